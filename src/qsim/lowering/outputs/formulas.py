"""Measures by formula: further columns, worked out from the rows that the core returns."""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

import numpy as np

from qsim import expr
from qsim.lowering.outputs.block import Block
from qsim.lowering.outputs.catalog import Figure
from qsim.lowering.outputs.patterns import matching
from qsim.lowering.rows.ticks import Floats
from qsim.model import Model
from qsim.model.errors import shown
from qsim.model.fields.trees import value_tree
from qsim.model.measures import is_formula
from qsim.model.walks import reachable

_WINDOW, _CLOCK = "run.window", "run.time"


def formula_trees(model: Model) -> dict[str, expr.Expr]:
    return {
        name: value_tree(measure["formula"])
        for name, measure in model.measures.items()
        if is_formula(measure)
    }


class Formulas:
    """The formulas among the wanted `metrics`, given the names of all the other `figures`.

    `inputs` are the figures that the core must give: those wanted, and those that formulas read.
    """

    def __init__(self, model: Model, figures: Sequence[str], metrics: Iterable[str] | None) -> None:
        self._model = model
        self._trees = formula_trees(model)
        for name in sorted(self._trees.keys() & {*figures, _WINDOW}):
            problem = f"{shown(name)} is the name of another figure; rename the measure"
            raise model._error(problem, field=f"measures.{name}")
        known = dict.fromkeys([*figures, *self._trees, _WINDOW])
        self._reads = {name: self._figures_read(name, known) for name in self._trees}
        self._wanted = [*figures, *self._trees]
        if metrics is not None:
            self._wanted = matching(map(self._reported, metrics), self._wanted)
        needed = reachable(self._wanted, self._reads | {_WINDOW: [_CLOCK]})
        self._order = [name for name in self._in_order() if name in needed and name in self._trees]
        self.inputs = [name for name in figures if name in needed]

    def _reported(self, name: str) -> str:
        return self._model._synonyms.get(name, (name,))[0]

    def _figures_read(self, measure: str, known: Mapping[str, None]) -> list[str]:
        tree = self._trees[measure]
        for name in expr.figures_in(tree):
            if self._reported(name) not in known:
                problem = expr.unknown_figure(tree, name, list(known))
                raise self._model._error(problem, field=f"measures.{measure}.formula")
        return [self._reported(name) for name in expr.figures_in(tree)]

    def _in_order(self) -> list[str]:
        """Each formula after those that it reads."""
        try:
            return list(TopologicalSorter(self._reads).static_order())
        except CycleError as error:
            circle = error.args[1][::-1]
            problem = f"a formula cannot depend on itself: {' reads '.join(map(shown, circle))}"
            raise self._model._error(problem, field=f"measures.{circle[0]}.formula") from None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._wanted)

    def figures(self, given: Iterable[Figure]) -> tuple[Figure, ...]:
        known = {figure.name: figure for figure in given}
        return tuple(known.get(n) or Figure(n, n, "number", False) for n in self._wanted)

    def apply(self, block: Block, given: Sequence[str], starts: float | Floats) -> Block:
        """The block with the wanted columns. `starts` is when each row's window began."""
        columns = dict(zip(given, block.values.T, strict=True))
        if _CLOCK in columns:
            columns[_WINDOW] = np.maximum(columns[_CLOCK] - starts, 0)
        rows = len(block.values)
        for name in self._order:
            found = expr.over_columns(self._trees[name], lambda n: columns[self._reported(n)])
            columns[name] = np.broadcast_to(found, rows)
        values = np.empty((rows, len(self._wanted)))
        for position, name in enumerate(self._wanted):
            values[:, position] = columns[name]
        return block._replace(values=values)


def solved_formulas(model: Model, figures: Mapping[str, float]) -> dict[str, float]:
    """The formulas that read only these figures, in the order in which they can be worked out."""
    known, pending = dict(figures), formula_trees(model)
    while ready := [n for n, tree in pending.items() if known.keys() >= {*expr.figures_in(tree)}]:
        for name in ready:
            known[name] = expr.over_columns(pending.pop(name), lambda n: np.array(known[n])).item()
    return {name: value for name, value in known.items() if name not in figures}
