"""Every figure and level that a model has, in the order in which they are reported."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from qsim.expr import Type
from qsim.lowering.outputs.overall import GRID
from qsim.lowering.outputs.parts import part_labels, period_count
from qsim.lowering.rows.labels import Labels
from qsim.model import Gate, Model, Node, Server
from qsim.model.fields.roles import Trait
from qsim.model.fields.trees import value_tree
from qsim.model.jobs import uses
from qsim.model.logic import variables_of
from qsim.model.measures import Measure, is_formula, is_level, measured_word, number_names
from qsim.model.nodes.downtime import causes_of
from qsim.model.rules import Rules
from qsim.model.trips import senders_by_carrier
from qsim_core.engine import GAUGE_FIGURES, NODE_FIGURES, NODE_LEVELS, NODE_TALLIES, TALLY_FIGURES


class Figure(NamedTuple):
    name: str
    owner: str
    """A node, a measure, `run` or `wip`."""
    unit: str
    """count, share, time, rate, distance, or number for what an expression gives."""
    percentile: bool


class FigureSpec(NamedTuple):
    """One figure among those that the core writes together."""

    suffix: str
    position: int
    unit: str
    is_percentile: bool = False


class Shape(NamedTuple):
    """What the core writes for a node, a tally or a gauge, and which of that has a name."""

    section: str
    width: int
    cells: tuple[FigureSpec, ...]
    percents: tuple[float, ...] = ()
    bounds: tuple[float, ...] = ()
    stem: str = ""
    """What the suffixes of a tally's own figures begin with."""


class Group(NamedTuple):
    owner: str
    prefix: str
    shape: Shape
    feed: tuple[Any, ...]
    """("model",), ("node", index), ("own", index, tally), ("kind", index, kind, which),
    ("cause", index, its position),
    ("measure", its name), ("period", the measure, its number), ("by", the measure, a label) or
    ("variable", its name, the entry's offset)."""


Chosen = tuple[Group, Sequence[FigureSpec]]
"""A group, and those of its figures that are wanted."""

_MEAN = TALLY_FIGURES.index("mean")


def has_pooled(cell: FigureSpec) -> bool:
    """Whether this figure of a tally also has a value over all the replications' observations."""
    return cell.position == _MEAN or cell.is_percentile or cell.unit == "share"


def grid_suffixes(shape: Shape) -> list[str]:
    return _grid_suffixes(shape.stem)


@cache
def _grid_suffixes(stem: str) -> list[str]:
    return [f"{stem}\0{percent}" for percent in GRID]


def with_grid(shape: Shape) -> Shape:
    """A tally that also gives the percentiles behind the interval of a pooled one."""
    end = len(TALLY_FIGURES) + len(shape.percents)
    cells = [c._replace(position=c.position + len(GRID) * (c.position >= end)) for c in shape.cells]
    cells += [FigureSpec(s, at, "number", True) for at, s in enumerate(grid_suffixes(shape), end)]
    percents = (*shape.percents, *GRID)
    return shape._replace(width=shape.width + len(GRID), cells=tuple(cells), percents=percents)


def _own_shape(section: str, units: Mapping[str, str]) -> Shape:
    cells = tuple(
        FigureSpec(name, position, unit) for position, (name, unit) in enumerate(units.items())
    )
    return Shape(section, len(cells), cells)


def _tally_shape(
    percents: Sequence[float] = (), bounds: Sequence[float] = (), unit: str = "time"
) -> Shape:
    percents = tuple(dict.fromkeys((50, 95, *percents)))
    named = [(name, "count" if name == "n" else unit, False) for name in TALLY_FIGURES]
    named += [(f"p{percent}", unit, True) for percent in number_names(percents)]
    for bound in number_names(bounds):
        named += [(f"within.{bound}", "share", False), (f"count_within.{bound}", "count", False)]
    cells = tuple(FigureSpec(name, at, unit, ranks) for at, (name, unit, ranks) in enumerate(named))
    return Shape("tally", len(cells), cells, percents, tuple(bounds))


def _gauge_shape(
    figures: Sequence[str], unit: str, percents: Sequence[float] = (), bounds: Sequence[float] = ()
) -> Shape:
    """Every gauge writes all of GAUGE_FIGURES, of which `figures` are reported."""
    named = [(f"p{percent}", unit) for percent in number_names(percents)]
    named += [(f"within.{bound}", "share") for bound in number_names(bounds)]
    cells = [FigureSpec(name, GAUGE_FIGURES.index(name), unit) for name in figures]
    cells += [FigureSpec(name, at, of) for at, (name, of) in enumerate(named, len(GAUGE_FIGURES))]
    width = len(GAUGE_FIGURES) + len(named)
    return Shape("gauge", width, tuple(cells), tuple(percents), tuple(bounds))


def _measure_shape(measure: Measure) -> Shape:
    asked, is_word = (measure["percentiles"], measure["within"]), measured_word(measure)
    if not is_level(measure):
        return _tally_shape(*asked, "time" if is_word else "number")
    if is_word:
        return _gauge_shape(("average", "max", "now"), "count", *asked)
    return _gauge_shape(("average", "min", "max", "now"), "number", *asked)


def _node_tally(name: str, count: str | None = None, unit: str = "time") -> Shape:
    """Only a measure reports its sum. Per kind, the number observed has a name of its own."""
    shape = _tally_shape(unit=unit)
    cells = [c._replace(suffix=f"{name}.{c.suffix}") for c in shape.cells if c.suffix != "sum"]
    counted = [FigureSpec(count, 0, "count")] if count else []
    return shape._replace(cells=(*counted, *cells), stem=f"{name}.")


_MODEL = _own_shape("model", NODE_FIGURES["model"])
_NODES = {name: _own_shape("node", units) for name, units in NODE_FIGURES.items()}
_TALLIES = {name: _node_tally(name) for names in NODE_TALLIES.values() for name in names}
_CAUSE = _own_shape("cause", NODE_FIGURES["cause"])
_SIZES = _node_tally("batch_size", unit="count")
_WITHOUT_BATCHES = _NODES["server"]._replace(
    cells=tuple(cell for cell in _NODES["server"].cells if cell.suffix != "batches")
)
_BY_KIND = {
    Trait.RESPONSE: ((1, _node_tally("response", "completed")), (0, _TALLIES["wait"])),
    Trait.CYCLE: ((1, _node_tally("cycle", "count")),),
}
_VARIABLE = _gauge_shape(("average", "min", "max", "now", "change"), "number")
_GATE_STATE = ("open", "open_fraction", "toggles")
_MOST_ENTRIES = 100


def groups(labels: Labels) -> Iterator[Group]:
    model, kinds = labels.model, labels.kinds_made
    yield Group("", "", _MODEL, ("model",))
    for index, (node, type_) in enumerate(_with_core_types(model)):
        yield from _node_groups(index, node, type_, kinds if len(kinds) > 1 else ())
    for name, feed in _variables(model):
        yield Group(feed[1], f"{name}.", _VARIABLE, feed)
    for name, measure in model.measures.items():
        if not is_formula(measure):
            yield Group(name, f"{name}.", shape := _measure_shape(measure), ("measure", name))
            for number in range(period_count(model, name)):
                yield Group(name, f"{name}.period.{number}.", shape, ("period", name, number))
            for label in part_labels(labels, name):
                yield Group(name, f"{name}.by.{label}.", shape, ("by", name, label))


def _variables(model: Model) -> Iterator[tuple[str, tuple[str, str, int]]]:
    """The name and feed of each number, also in a small list or table that is assigned to."""
    declared = variables_of(model)
    has_lists = any(each.shape.items for each in declared.values())
    rules = Rules(model.nodes, uses(model) if has_lists else ())
    for name, (shape, *_) in declared.items():
        is_assigned = name in rules.assigned or rules.has_functions
        if not shape.items or (is_assigned and shape.size <= _MOST_ENTRIES):
            for steps, offset, type_ in shape.entries():
                if type_ is Type.NUMBER:
                    yield ".".join((name, *steps)), ("variable", name, offset)


def _with_core_types(model: Model) -> Iterator[tuple[Node, str]]:
    """A belt that `via` names is a type of its own in the core, with further figures."""
    named = senders_by_carrier(model)
    for node in model.nodes:
        yield node, "station_belt" if node.type == "conveyor" and node.name in named else node.type


def _node_groups(index: int, node: Node, type_: str, kinds: Sequence[str]) -> Iterator[Group]:
    name, prefix = node.name, f"{node.name}."
    shape = _NODES[type_]
    if isinstance(node, Gate) and value_tree(node.open).reads.job:  # open to some jobs only
        shape = shape._replace(cells=tuple(c for c in shape.cells if c.suffix not in _GATE_STATE))
    has_batch = isinstance(node, Server) and node.batch is not None
    if isinstance(node, Server) and not has_batch:
        shape = _WITHOUT_BATCHES
    yield Group(name, prefix, shape, ("node", index))
    for position, cause in enumerate(causes_of(node)):
        if cause["name"] is not None:
            feed = "cause", index, position
            yield Group(name, f"{prefix}causes.{cause['name']}.", _CAUSE, feed)
    for tally in NODE_TALLIES[type_]:
        if tally == "batch_size":
            yield from [Group(name, prefix, _SIZES, ("own", index, tally))] * has_batch
        elif tally != "repair" or vars(node)["breakdown"]:
            yield Group(name, prefix, _TALLIES[tally], ("own", index, tally))
    by_kind = [each for trait in _BY_KIND if trait in node._traits for each in _BY_KIND[trait]]
    for kind in kinds if by_kind else ():
        for which, shape in by_kind:
            yield Group(name, f"{prefix}kinds.{kind}.", shape, ("kind", index, kind, which))


def levels(model: Model) -> dict[str, tuple[str, Any, str]]:
    """The levels that can be sampled, each as a probe of the core: (section, owner, name).
    The owner of a gauge is its feed."""
    found: dict[str, tuple[str, Any, str]] = {"wip": ("model", 0, "wip")}
    for index, (node, type_) in enumerate(_with_core_types(model)):
        for name in NODE_LEVELS[type_]:
            found[f"{node.name}.{name}"] = "node", index, name
    for name, measure in model.measures.items():
        if is_level(measure):
            found[name] = "gauge", ("measure", name), name
    found |= {name: ("gauge", feed, name) for name, feed in _variables(model)}
    return found
