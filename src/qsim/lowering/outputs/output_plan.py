"""The figures and series that were asked for, and what the core must observe to give them."""

from collections import Counter
from collections.abc import Container, Iterable
from functools import cached_property

from qsim.lowering.outputs.block import Block
from qsim.lowering.outputs.catalog import Chosen, Figure, grid_suffixes, groups, levels, with_grid
from qsim.lowering.outputs.formulas import Formulas, formula_trees
from qsim.lowering.outputs.observers import Observers
from qsim.lowering.outputs.overall import POOLED
from qsim.lowering.outputs.patterns import Patterns, UnknownMetric, matching, unknown_level
from qsim.lowering.rows.context import LoweringContext, Row
from qsim.lowering.rows.labels import Labels
from qsim.lowering.rows.ticks import Floats
from qsim.model import Model
from qsim.model.errors import shown
from qsim.model.targets import split_bound


class OutputPlan:
    """The outputs of a run. `chosen` holds the groups that have a wanted figure, and the core
    observes only those."""

    def __init__(
        self, labels: Labels, metrics: Iterable[str] | None, series: Iterable[str] | None
    ) -> None:
        model = labels.model
        self.chosen: list[Chosen] = [(group, group.shape.cells) for group in groups(labels)]
        if (
            model.measures
            or model.variables
            or any("." in node.name for node in model.nodes)
            or "." in "".join(labels.kinds_made)
        ):
            self._refuse_clashes(model)
        wanted = None if metrics is None else [*map(model._synonyms.reported, metrics)]
        if targets := self._targets(model):
            is_listed = wanted is None and not any(name.endswith(POOLED) for name in targets)
            wanted = None if is_listed else [*(["*"] if wanted is None else wanted), *targets]
        self._formulas = None
        if formula_trees(model) or any(name.endswith(POOLED) for name in wanted or ()):
            self._formulas = Formulas(model, self.chosen, _names(self.chosen), wanted)
            self._keep_inputs(self._formulas.inputs)
        elif wanted is not None:
            self._keep(Patterns(wanted))
        self.overall = self._formulas.overall if self._formulas else None
        self._observed = _names(self.chosen)
        self.names = self._formulas.names if self._formulas else self._observed
        self._levels = levels(model) if series else {}
        self.series_names = tuple(matching(series or (), list(self._levels), unknown_level))

    def _targets(self, model: Model) -> list[str]:
        """The metrics that the model's targets are set on, which every run keeps."""
        names = [model._synonyms.reported(split_bound(text).metric) for text in model.targets]
        try:
            if names:
                Formulas(model, self.chosen, _names(self.chosen), names)
        except UnknownMetric as error:
            raise model._error(str(error), field="targets") from None
        return names

    def _keep_inputs(self, inputs: Container[str]) -> None:
        chosen = self.chosen
        self.chosen = []
        for group, cells in chosen:
            shape = group.shape
            if shape.section == "tally" and group.prefix + grid_suffixes(shape)[0] in inputs:
                group = group._replace(shape=with_grid(shape))
                cells = group.shape.cells
            if kept := [cell for cell in cells if group.prefix + cell.suffix in inputs]:
                self.chosen.append((group, kept))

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
        observers = Observers(context, nodes)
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
