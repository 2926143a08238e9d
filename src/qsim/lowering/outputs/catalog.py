"""Every figure and level that a model has, in the order in which they are reported."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from qsim.model import Model, Node
from qsim.model.measures import number_names
from qsim_core.engine import LEVEL_FIGURES, NODE_FIGURES, NODE_LEVELS, NODE_TALLIES, TALLY_FIGURES


class Figure(NamedTuple):
    name: str
    owner: str
    """A node, a measure, `run` or `wip`."""
    unit: str
    """count, share, time, rate or distance."""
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


class Group(NamedTuple):
    owner: str
    prefix: str
    shape: Shape
    feed: tuple[Any, ...]
    """("model",), ("node", index), ("own", index, tally), ("kind", index, kind, which) or
    ("measure", the measure)."""


def _own_shape(section: str, units: Mapping[str, str]) -> Shape:
    cells = tuple(
        FigureSpec(name, position, unit) for position, (name, unit) in enumerate(units.items())
    )
    return Shape(section, len(cells), cells)


def _tally_shape(percents: Sequence[float] = (), bounds: Sequence[float] = ()) -> Shape:
    percents = tuple(dict.fromkeys((50, 95, *percents)))
    named = [(name, "count" if name == "n" else "time", False) for name in TALLY_FIGURES]
    named += [(f"p{percent}", "time", True) for percent in number_names(percents)]
    for bound in number_names(bounds):
        named += [(f"within.{bound}", "share", False), (f"count_within.{bound}", "count", False)]
    cells = tuple(FigureSpec(name, at, unit, ranks) for at, (name, unit, ranks) in enumerate(named))
    return Shape("tally", len(cells), cells, percents, tuple(bounds))


def _gauge_shape(percents: Sequence[float], bounds: Sequence[float]) -> Shape:
    units = dict.fromkeys(
        (*LEVEL_FIGURES, *(f"p{each}" for each in number_names(percents))), "count"
    )
    units |= {f"within.{bound}": "share" for bound in number_names(bounds)}
    return _own_shape("gauge", units)._replace(percents=tuple(percents), bounds=tuple(bounds))


def _node_tally(name: str, count: str | None = None) -> Shape:
    """Only a measure reports its sum. Per kind, the number observed has a name of its own."""
    shape = _tally_shape()
    cells = [c._replace(suffix=f"{name}.{c.suffix}") for c in shape.cells if c.suffix != "sum"]
    return shape._replace(cells=(*([FigureSpec(count, 0, "count")] if count else []), *cells))


_MODEL = _own_shape("model", NODE_FIGURES["model"])
_NODES = {name: _own_shape("node", units) for name, units in NODE_FIGURES.items()}
_TALLIES = {name: _node_tally(name) for names in NODE_TALLIES.values() for name in names}
_BY_KIND = {
    "server": ((1, _node_tally("response", "completed")), (0, _TALLIES["wait"])),
    "sink": ((1, _node_tally("cycle", "count")),),
}


def is_level(measure: Mapping[str, Any]) -> bool:
    return measure["of"] in ("waiting", "present")


def groups(model: Model, kinds: Sequence[str]) -> Iterator[Group]:
    yield Group("", "", _MODEL, ("model",))
    for index, node in enumerate(model.nodes):
        yield from _node_groups(index, node, kinds if len(kinds) > 1 else ())
    for name, measure in model.measures.items():
        shape_of = _gauge_shape if is_level(measure) else _tally_shape
        shape = shape_of(measure["percentiles"], measure["within"])
        yield Group(name, f"{name}.", shape, ("measure", measure))


def _node_groups(index: int, node: Node, kinds: Sequence[str]) -> Iterator[Group]:
    name, prefix = node.name, f"{node.name}."
    yield Group(name, prefix, _NODES[node.type], ("node", index))
    for tally in NODE_TALLIES[node.type]:
        if tally != "repair" or vars(node)["breakdown"]:
            yield Group(name, prefix, _TALLIES[tally], ("own", index, tally))
    for kind in kinds if node.type in _BY_KIND else ():
        for which, shape in _BY_KIND[node.type]:
            yield Group(name, f"{prefix}kinds.{kind}.", shape, ("kind", index, kind, which))


def levels(model: Model) -> dict[str, tuple[str, Any, str]]:
    """The levels that can be sampled, each as a probe of the core: (section, owner, name)."""
    found: dict[str, tuple[str, Any, str]] = {"wip": ("model", 0, "wip")}
    for index, node in enumerate(model.nodes):
        for name in NODE_LEVELS[node.type]:
            found[f"{node.name}.{name}"] = "node", index, name
    for name, measure in model.measures.items():
        if is_level(measure):
            found[name] = "gauge", measure, name
    return found
