"""The figures and series that were asked for, and what the core must observe to give them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from qsim.lowering.outputs.block import Block
from qsim.lowering.outputs.catalog import Figure, FigureSpec, Group, groups, levels
from qsim.lowering.outputs.formulas import Formulas, formula_trees
from qsim.lowering.outputs.patterns import Patterns, matching, unknown_level
from qsim.lowering.rows.context import LoweringContext, Row
from qsim.lowering.rows.ticks import Floats
from qsim.lowering.rows.values import FieldPath
from qsim.model import Model
from qsim.model.errors import shown
from qsim.model.measures import measured_word
from qsim_core.engine import TALLY_FIGURES

_MOMENTS: dict[str, dict[str, tuple[str, ...]]] = {
    "wait": {"started": ("starts",), "finished": ("finishes",), "all": ("starts", "gives_up")},
    "response": {"started": ("responds",)},
    "cycle": {"started": ("cycles",)},
    "waiting": {"started": ("is_waiting",)},
    "present": {"started": ("is_present",)},
}
_OWN_FIGURES = range(1, len(TALLY_FIGURES))  # those that need moments

Chosen = tuple[Group, Sequence[FigureSpec]]


class OutputPlan:
    """The outputs of a run. `chosen` holds the groups that have a wanted figure, and the core
    observes only those."""

    def __init__(
        self,
        model: Model,
        kinds: Sequence[str],
        metrics: Iterable[str] | None,
        series: Iterable[str] | None,
    ) -> None:
        self.chosen: list[Chosen] = [(group, group.shape.cells) for group in groups(model, kinds)]
        if (
            model.measures
            or model.variables
            or any("." in node.name for node in model.nodes)
            or "." in "".join(kinds)
        ):
            self._refuse_clashes(model)
        self._formulas = None
        if formula_trees(model):
            self._formulas = Formulas(model, _names(self.chosen), metrics)
            metrics = None if metrics is None else self._formulas.inputs
        if metrics is not None:
            self._keep(Patterns(model._synonyms.get(name, [name])[0] for name in metrics))
        self._observed = _names(self.chosen)
        self.names = self._formulas.names if self._formulas else self._observed
        self._levels = levels(model) if series else {}
        self.series_names = tuple(matching(series or (), list(self._levels), unknown_level))

    def _refuse_clashes(self, model: Model) -> None:
        names = _names(self.chosen)
        if len(set(names)) < len(names):
            name = next(name for name, count in Counter(names).items() if count > 1)
            owners = [
                group.owner for group, cells in self.chosen if name in _names([(group, cells)])
            ]
            problem = f"{shown(owners[0])} and {shown(owners[-1])} would both report {shown(name)}"
            raise model._error(f"{problem}; rename one of them", owners[-1], "name")

    def _keep(self, wanted: Patterns) -> None:
        every_name = (group.prefix + cell.suffix for group, cells in self.chosen for cell in cells)
        self.chosen = [
            (group, kept)
            for group, cells in self.chosen
            if wanted.may_match(group.prefix)
            and (kept := [cell for cell in cells if wanted.match(group.prefix + cell.suffix)])
        ]
        wanted.require_all(_names(self.chosen), every_name)

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        observed = tuple(
            Figure(
                group.prefix + cell.suffix,
                group.owner or cell.suffix.partition(".")[0],
                cell.unit,
                cell.is_percentile,
            )
            for group, cells in self.chosen
            for cell in cells
        )
        return self._formulas.figures(observed) if self._formulas else observed

    def finish(self, block: Block, starts: float | Floats) -> Block:
        """The core's rows as rows of `names`. `starts` is when each row's window began."""
        return self._formulas.apply(block, self._observed, starts) if self._formulas else block

    def tallies(self) -> list[Chosen]:
        """In the order of the core's table of tallies."""
        return [each for each in self.chosen if each[0].shape.section == "tally"]

    def tables(self, context: LoweringContext, nodes: list[Row]) -> Row:
        """The tables of what to observe. A node's own tallies are entered in its row."""
        observers = _Observers(context, nodes)
        sections, columns, start = [], [], 0
        for group, cells in self.chosen:
            sections.append((group.shape.section, observers.add(group, cells)))
            columns += [start + cell.position for cell in cells]
            start += group.shape.width
        probes = [
            (section, observers.gauge(owner) if section == "gauge" else owner, name)
            for section, owner, name in map(self._levels.__getitem__, self.series_names)
        ]
        return observers.tables | {"sections": sections, "columns": columns, "probes": probes}


def _names(chosen: Iterable[Chosen]) -> tuple[str, ...]:
    return tuple([group.prefix + cell.suffix for group, cells in chosen for cell in cells])


class _Observers:
    def __init__(self, context: LoweringContext, nodes: list[Row]) -> None:
        self._context, self._nodes = context, nodes
        self.tables: Row = {"tallies": [], "gauges": [], "observers": [], "kind_tallies": []}

    def add(self, group: Group, cells: Sequence[FigureSpec]) -> int | tuple[int, ...]:
        """The position of the group's node, cause, tally or gauge in its table."""
        feed, *source = group.feed
        if feed in ("model", "node"):
            return int(source[0]) if source else 0
        if feed == "cause":
            return tuple(source)
        if group.shape.section == "gauge":
            return self.gauge(group.feed)
        is_time = any(cell.unit == "time" for cell in group.shape.cells)
        index = self._tally(group, cells, is_time=is_time)
        if feed == "own":
            self._nodes[source[0]].setdefault("tallies", {})[source[1]] = index
        elif feed == "kind":
            node, kind, which = source
            kind = self._context.labels.kind_index[kind]
            self.tables["kind_tallies"].append((node, kind, which, index))
        else:
            self._observe(source[0], index)
        return index

    def _tally(self, group: Group, cells: Sequence[FigureSpec], *, is_time: bool) -> int:
        shape, tallies = group.shape, self.tables["tallies"]
        is_whole = cells is shape.cells
        moments = is_whole or any(cell.position in _OWN_FIGURES for cell in cells)
        bins = is_whole or any(cell.is_percentile for cell in cells)
        bounds = [self._context.tick.count(bound) if is_time else bound for bound in shape.bounds]
        tallies.append((moments, bins, shape.percents, bounds, is_time))
        return len(tallies) - 1

    def gauge(self, feed: tuple[Any, ...]) -> int:
        """Add the gauge of a variable's entry, of a level by expression, or of a count of jobs."""
        gauges, values, name = self.tables["gauges"], self._context.values, feed[1]
        if feed[0] == "variable":
            gauges.append(((), (), values.memory.cell(name, feed[2])))
            return len(gauges) - 1
        measure, watched = self._context.model.measures[name], None
        if measured_word(measure):
            self._observe(name, len(gauges))
        else:
            watched = values.watched(measure["level"], FieldPath(None, f"measures.{name}.level"))
        gauges.append((measure["percentiles"], measure["within"], watched))
        return len(gauges) - 1

    def _observe(self, name: str, observer: int) -> None:
        context, measure = self._context, self._context.model.measures[name]
        kind = context.labels.kind_index.get(measure["kind"], -1)
        moments: Sequence[str] = ("enters",)
        value: tuple[int, ...] = ()
        if word := measured_word(measure):
            moments = _MOMENTS[word][measure["over"]]
        else:
            value = (context.values.number(measure["of"], FieldPath(None, f"measures.{name}.of")),)
        self.tables["observers"] += [
            (context.index[node], moment, kind, observer, *value)
            for node in measure["at"]
            for moment in moments
        ]
