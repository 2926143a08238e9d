"""The cells that bytecode works on: variables first, then constants and temporaries."""

from collections.abc import Mapping, Sequence
from typing import NewType

from qsim.expr import Label, Number
from qsim.lowering.rows.labels import Labels
from qsim.model.logic import Declared

Cell = NewType("Cell", int)


class Memory:
    def __init__(self, variables: Mapping[str, Declared], labels: Labels) -> None:
        self.variables, self._labels = variables, labels
        self.cells: list[float] = []
        """What each holds as a replication starts."""
        self.keys: list[list[float]] = []
        """The lists that `find` searches."""
        self._places: dict[str, tuple[int, int]] = {}
        self._constants: dict[float, Cell] = {}
        self._key_lists: dict[tuple[str, ...], int] = {}
        for index, (name, declared) in enumerate(variables.items()):
            self._places[name] = index, len(self.cells)
            for tree in declared.initial:
                self.cells.append(self.code(tree) if isinstance(tree, Number | Label) else 0.0)

    def code(self, constant: Number | Label) -> float:
        is_label = isinstance(constant, Label)
        return self._labels.code(constant.text) if is_label else float(constant.range[0])

    def index(self, variable: str) -> int:
        return self._places[variable][0]

    def cell(self, variable: str, offset: int = 0) -> Cell:
        return Cell(self._places[variable][1] + offset)

    def temporary(self) -> Cell:
        self.cells.append(0.0)
        return Cell(len(self.cells) - 1)

    def constant(self, value: float) -> Cell:
        if value not in self._constants:
            self._constants[value] = cell = self.temporary()
            self.cells[cell] = float(value)
        return self._constants[value]

    def key_list(self, labels: Sequence[str]) -> int:
        labels = tuple(labels)
        if labels not in self._key_lists:
            self._key_lists[labels] = len(self.keys)
            self.keys.append([*map(self._labels.code, labels)])
        return self._key_lists[labels]
