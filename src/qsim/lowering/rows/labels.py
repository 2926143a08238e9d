"""What jobs carry, as numbers: the codes of labels, the slots of attributes, the kinds."""

import re

import numpy as np

from qsim.lowering.rows.ticks import Floats
from qsim.model import Model
from qsim.model.fields.validators import as_text
from qsim.model.jobs import Carried, uses
from qsim.model.nodes import BaseSource
from qsim.model.rules import Rules
from qsim.model.trace import Column

Slot = tuple[int, str | None]
"""Where a job keeps a value: an attribute's position or -1, and the built-in value (kind,
priority or previous) that is read if the job lacks that attribute."""

KIND: Slot = -1, "kind"
PRIORITY: Slot = -1, "priority"

HIGHEST_LABEL = -(2.0**1000)  # as in the core
_SPACING = 2.0**-32
_NUMERAL = re.compile(r"-?\d{1,100}(\.\d+)?(e-\d+)?", re.ASCII)
_BUILT_IN = ("kind", "priority", "previous")


class Labels:
    """A label is held as a double far below every number that a model can have."""

    def __init__(self, model: Model) -> None:
        self._codes: dict[str, float] = {}
        self._texts: dict[float, str] = {}
        self.model = model
        self.uses = list(uses(model))
        self.carried = Carried(model, self.uses)
        self.rules = Rules(model.nodes, self.uses)
        given = self.carried.given
        self._given = {name for name in given if any(use.sets_attribute for use in given[name])}
        self._given |= self.carried.headers - {"kind", "priority"}
        self.slots: dict[str | int, int] = {}
        self.kinds_made = self.carried.kinds() or (str(BaseSource.kind),)
        self.kinds = sorted(self.kinds_made, key=self.code)
        self.kind_index = {kind: index for index, kind in enumerate(self.kinds)}

    def code(self, label: str) -> float:
        """The double that stands for a label. That of "1" is 1, since labels compare as text."""
        if label not in self._codes:
            is_numeral = _NUMERAL.fullmatch(label) and as_text(float(label)) == label
            code = float(label) if is_numeral else HIGHEST_LABEL * (1 + len(self._codes) * _SPACING)
            self._codes[label], self._texts[code] = code, label
        return self._codes[label]

    def text(self, code: float) -> str:
        return self._texts.get(code, f"{code:.12g}")

    def label(self, code: float) -> str | None:
        """None for a number."""
        return self._texts.get(code) if code <= HIGHEST_LABEL else None

    def cells(self, column: Column) -> Floats:
        codes = np.array([*map(self.code, column.labels), np.nan])
        return np.where(column.codes >= 0, codes[column.codes], column.numbers)

    def attribute(self, name: str) -> str:
        return self.carried.name(name)

    def is_given(self, name: str) -> bool:
        is_open = self.carried.is_open and name not in _BUILT_IN
        return is_open or self.attribute(name) in self._given

    def slot(self, name: str) -> int:
        return self.slots.setdefault(self.attribute(name), len(self.slots))

    def spare_slot(self, number: int) -> int:
        """A slot that no attribute has."""
        return self.slots.setdefault(number, len(self.slots))

    def to_read(self, name: str) -> Slot:
        return self.slot(name) if self.is_given(name) else -1, name if name in _BUILT_IN else None
