"""What jobs carry, as numbers: the codes of labels, the slots of attributes, the kinds."""

import re
from collections.abc import Iterator

import numpy as np

from qsim.lowering.ticks import Floats
from qsim.model import Model
from qsim.model.jobs import kinds_made, traces
from qsim.model.nodes import BaseSource
from qsim.model.trace import Column
from qsim.model.validators import as_text

Slot = tuple[int, str | None]
"""An attribute's slot or -1, and what stands in for a job that lacks it."""

KIND: Slot = -1, "kind"
PRIORITY: Slot = -1, "priority"

_FIRST_LABEL = -(2.0**1000)  # the core's HIGHEST_LABEL
_SPACING = 2.0**-32
_NUMERAL = re.compile(r"-?\d{1,100}(\.\d+)?(e-\d+)?", re.ASCII)
_BUILT_IN = ("kind", "priority", "previous")


class Labels:
    def __init__(self, model: Model) -> None:
        self._codes: dict[str, float] = {}
        self._texts: dict[float, str] = {}
        self._headers = {header for _, trace in traces(model) for header in trace.columns}
        self._headers -= {"kind", "priority"}
        self._given = {self.attribute(name) for name in _names_given(model)} | self._headers
        self.slots: dict[str | int, int] = {}
        self.kinds_made = kinds_made(model) or (str(BaseSource.kind),)
        self.kinds = sorted(self.kinds_made, key=self.code)
        self.kind_index = {kind: index for index, kind in enumerate(self.kinds)}

    def code(self, label: str) -> float:
        """A numeral is its number, since labels compare as text and 1 matches "1"."""
        if label not in self._codes:
            is_numeral = _NUMERAL.fullmatch(label) and as_text(float(label)) == label
            code = float(label) if is_numeral else _FIRST_LABEL * (1 + len(self._codes) * _SPACING)
            self._codes[label], self._texts[code] = code, label
        return self._codes[label]

    def text(self, code: float) -> str:
        return self._texts.get(code, f"{code:.12g}")

    def cells(self, column: Column) -> Floats:
        codes = np.array([*map(self.code, column.labels), np.nan])
        return np.where(column.codes >= 0, codes[column.codes], column.numbers)

    def attribute(self, name: str) -> str:
        """A trace's column serves in any letter case."""
        return name.casefold() if name.casefold() in self._headers else name

    def is_given(self, name: str) -> bool:
        return self.attribute(name) in self._given

    def slot(self, name: str) -> int:
        return self.slots.setdefault(self.attribute(name), len(self.slots))

    def spare_slot(self, number: int) -> int:
        """A slot that no attribute has."""
        return self.slots.setdefault(number, len(self.slots))

    def to_read(self, name: str) -> Slot:
        return self.slot(name) if self.is_given(name) else -1, name if name in _BUILT_IN else None


def _names_given(model: Model) -> Iterator[str]:
    for node in model.nodes:
        fields = vars(node)
        yield from fields.get("attrs", ())
        yield from (name for name in fields.get("set", ()) if name not in ("kind", "priority"))
    for kind in model.kinds.values():
        yield from kind["attrs"]
