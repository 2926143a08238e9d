"""Derived figures: formulas, ratios and pooled metrics, worked out from the core's rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

import numpy as np

from qsim import expr
from qsim.lowering.outputs import overall
from qsim.lowering.outputs.block import Block
from qsim.lowering.outputs.catalog import Chosen, Figure, grid_suffixes, has_pooled
from qsim.lowering.outputs.overall import POOLED, Overall, Rule
from qsim.lowering.outputs.patterns import matching
from qsim.lowering.rows.ticks import Floats
from qsim.model import Model
from qsim.model.errors import shown
from qsim.model.fields.trees import value_tree
from qsim.model.walks import reachable

_WINDOW, _CLOCK = "run.window", "run.time"
_SIDE = "\0"  # between the name of a ratio and the number of one of its formulas


def formula_trees(model: Model) -> dict[str, expr.Expr]:
    """Those of each replication: formulas, and the two sides of each ratio."""
    trees = {}
    for name, measure in model.measures.items():
        if measure.get("formula") is not None:
            trees[name] = value_tree(measure["formula"])
        for side, formula in enumerate(measure.get("ratio") or ()):
            trees[f"{name}{_SIDE}{side}"] = value_tree(formula)
    return trees


def _pooled_rules(chosen: Iterable[Chosen]) -> Iterator[tuple[str, Rule]]:
    for group, cells in chosen:
        for cell in cells if group.shape.section == "tally" else ():
            if has_pooled(cell):
                name, count = group.prefix + cell.suffix, f"{group.prefix}{group.shape.stem}n"
                if cell.is_percentile:
                    grid = [group.prefix + suffix for suffix in grid_suffixes(group.shape)]
                    yield name + POOLED, overall.Percentile(name, count, grid)
                else:
                    yield name + POOLED, overall.Ratio(name, count, is_mean=True)


class Formulas:
    """The derived figures among the wanted `metrics`, given all the `figures` of the core.

    `inputs` are the figures that the core must give: those wanted, and those that others read.
    """

    def __init__(
        self,
        model: Model,
        chosen: Sequence[Chosen],
        figures: Sequence[str],
        metrics: Sequence[str] | None,
    ) -> None:
        self._model = model
        self._trees = formula_trees(model)
        own = list(dict.fromkeys(name.partition(_SIDE)[0] for name in self._trees))
        for name in sorted({*own} & {*figures, _WINDOW}):
            problem = f"{shown(name)} is the name of another figure; rename the measure"
            raise model._error(problem, field=f"measures.{name}")
        listed = [*figures, *own]
        read = (name for tree in self._trees.values() for name in expr.figures_in(tree))
        by_name = [name for name in (*(metrics or ()), *read) if name.endswith(POOLED)]
        rules = dict(_pooled_rules(chosen)) if by_name else {}
        for name in rules.keys() & listed:  # a figure that has such a name of its own keeps it
            del rules[name]
        self._wanted = listed if metrics is None else self._matching(metrics, listed, rules)
        for name in (name for name in own if name not in self._trees):
            rules[name] = overall.Ratio(f"{name}{_SIDE}0", f"{name}{_SIDE}1")
        known = dict.fromkeys([*listed, *rules, _WINDOW])
        reads = {name: self._figures_read(name, known) for name in self._trees}
        reads |= {name: list(rule.inputs) for name, rule in rules.items()}
        needed = reachable(self._wanted, reads | {_WINDOW: [_CLOCK]})
        reads = {n: reads[n] for n in reads if n in needed or not n.endswith(POOLED)}
        order = [name for name in self._in_order(reads) if name in needed]
        late = self._overall_rules(order, rules)
        self._order = [name for name in order if name in self._trees and name not in late]
        self.inputs = needed - {*self._trees, *late, _WINDOW}
        read_late = [name for rule in late.values() for name in rule.inputs]
        self._given = [n for n in dict.fromkeys([*self._wanted, *read_late]) if n not in late]
        self.overall = Overall(self._given, self._wanted, late) if late else None

    def _matching(
        self, metrics: Sequence[str], listed: Sequence[str], pooled: Mapping[str, Rule]
    ) -> list[str]:
        """A pooled metric follows its figure, and only a pattern that ends like it matches it."""
        by_name = [each for each in metrics if each.endswith(POOLED)]
        if not (by_name and pooled):
            return matching(metrics, listed)
        names = [n for name in listed for n in (name, name + POOLED) if n == name or n in pooled]
        rest = [each for each in metrics if each not in by_name]
        found = {*matching(by_name, names), *matching(rest, listed)}
        return [name for name in names if name in found]

    def _overall_rules(self, order: Iterable[str], rules: Mapping[str, Rule]) -> dict[str, Rule]:
        """The needed ones, with each formula that reads one."""
        late: dict[str, Rule] = {}
        for name in order:
            if name in rules:
                late[name] = rules[name]
            elif name in self._trees:
                tree = self._trees[name]
                reads = {n: self._model._synonyms.reported(n) for n in expr.figures_in(tree)}
                if found := [each for each in reads.values() if each in late]:
                    if _SIDE in name:
                        problem = f"a ratio sums over replications, and {shown(found[0])} is no "
                        raise self._error(name, f"{problem}figure of one")
                    late[name] = overall.Formula(tree, reads, found)
        return late

    def _error(self, formula: str, problem: str) -> Exception:
        name, is_side, _ = formula.partition(_SIDE)
        field = "ratio" if is_side or name not in self._trees else "formula"
        return self._model._error(problem, field=f"measures.{name}.{field}")

    def _figures_read(self, formula: str, known: Mapping[str, None]) -> list[str]:
        tree, reported = self._trees[formula], self._model._synonyms.reported
        for name in expr.figures_in(tree):
            if reported(name) not in known:
                raise self._error(formula, expr.unknown_figure(tree, name, list(known)))
        return [*map(reported, expr.figures_in(tree))]

    def _in_order(self, reads: Mapping[str, Sequence[str]]) -> list[str]:
        """Each figure after those that it reads."""
        try:
            return list(TopologicalSorter(reads).static_order())
        except CycleError as error:
            circle = [name for name in error.args[1][::-1] if _SIDE not in name]
            problem = f"a formula cannot depend on itself: {' reads '.join(map(shown, circle))}"
            raise self._error(circle[0], problem) from None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._wanted)

    def figures(self, given: Iterable[Figure]) -> tuple[Figure, ...]:
        known = {figure.name: figure for figure in given}

        def figure(name: str) -> Figure:
            if name in self._model.measures and name not in known:
                return Figure(name, name, "number", False)
            return known.get(name) or known[name.removesuffix(POOLED)]._replace(name=name)

        return tuple(map(figure, self._wanted))

    def apply(self, block: Block, given: Sequence[str], starts: float | Floats) -> Block:
        """The block with the columns that each replication has. `starts` is when each row's window
        began."""
        columns = dict(zip(given, block.values.T, strict=True))
        if _CLOCK in columns:
            columns[_WINDOW] = np.maximum(columns[_CLOCK] - starts, 0)
        rows, reported = len(block.values), self._model._synonyms.reported
        for name in self._order:
            found = expr.over_columns(self._trees[name], lambda n: columns[reported(n)])
            columns[name] = np.broadcast_to(found, rows)
        values = np.empty((rows, len(self._given)))
        for position, name in enumerate(self._given):
            values[:, position] = columns[name]
        return block._replace(values=values)


def solved_formulas(model: Model, figures: Mapping[str, float]) -> dict[str, float]:
    """The formulas that read only these figures, in the order in which they can be worked out."""
    known = dict(figures)
    pending = {name: tree for name, tree in formula_trees(model).items() if _SIDE not in name}
    while ready := [n for n, tree in pending.items() if known.keys() >= {*expr.figures_in(tree)}]:
        for name in ready:
            known[name] = expr.over_columns(pending.pop(name), lambda n: np.array(known[n])).item()
    return {name: value for name, value in known.items() if name not in figures}
