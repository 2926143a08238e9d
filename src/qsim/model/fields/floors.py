"""The floor of a fleet: a graph of lanes, or a table of distances.

A graph is canonically {"nodes": {place: (x, y) | None} | None, "edges": (lane, ...)}, and a lane is
(from, to, length | None, {"oneway": bool, "capacity": int | None}). A table is
{from: {to: length}}, or the name of a file until the model has read it.
"""

import math
from collections.abc import Iterator, Mapping
from os import PathLike, fspath
from typing import Any, NamedTuple

from qsim.model.errors import Mistake, did_you_mean, shown
from qsim.model.fields.frozen import FrozenDict
from qsim.model.fields.numbers import AMOUNT, NUMBER, UNITS
from qsim.model.fields.validators import (
    FLAG,
    NAME,
    NAMES,
    RecordField,
    Validator,
    expected,
    is_list,
    listing,
    optional,
    record,
    row,
    table,
)

Graph = Mapping[str, Any]
Distances = Mapping[str, Mapping[str, float]]

_OPTIONS = record(
    oneway=RecordField(FLAG, "Whether the lane runs only in the direction written.", False),
    capacity=RecordField(UNITS, "How many vehicles may be in it, in both directions.", None),
)
_FULL_LANE = row("[from, to, length, {oneway: true}]", NAME, NAME, optional(AMOUNT), _OPTIONS)


def _read_lane(data: Any) -> Any:
    if is_list(data) and 2 <= len(data) <= 4:
        start, end, *rest = data
        options = rest.pop() if rest and (len(rest) == 2 or isinstance(rest[0], Mapping)) else None
        data = [start, end, rest[0] if rest else None, {} if options is None else options]
    return _FULL_LANE.read(data)


def _graph_mistakes(graph: Graph) -> Iterator[Mistake]:
    known = places_of(graph)
    for index, (start, end, length, _) in enumerate(graph["edges"]):
        for place in (start, end):
            if place not in known:
                problem = f"there is no place {shown(place)}{did_you_mean(place, known)}"
                yield Mistake(problem, ("edges", index))
            elif length is None and known[place] is None:
                problem = f"give this lane a length, or {shown(place)} its [x, y] under nodes"
                yield Mistake(problem, ("edges", index))
                break


def _is_empty(data: object) -> bool:
    return isinstance(data, Mapping) and not data


def _read_distances(data: object) -> Any:
    if isinstance(data, str | PathLike):
        return fspath(data)
    if not isinstance(data, Mapping):
        raise expected("{from: {to: length}}, or the name of a .csv or .xlsx file", data)
    return _TABLE.read(data)


_STRAIGHT_LANE = row("[from, to, {oneway: true}]", NAME, NAME, _OPTIONS)
_LANE = Validator(_read_lane, {"anyOf": [{**_FULL_LANE.schema, "minItems": 2}, _STRAIGHT_LANE]})
_POINT = optional(row("[x, y]", NUMBER, NUMBER))
_POINTS = table(  # TOML has no null, and saves an empty table in its place
    _POINT.around(lambda data: _POINT.read(None if _is_empty(data) else data), _POINT.schema)
)
_PLACES = Validator(
    lambda data: _POINTS.read(dict.fromkeys(NAMES.read(data)) if is_list(data) else data),
    {"anyOf": [_POINTS, listing(NAME)]},
)
GRAPH = record(
    nodes=RecordField(_PLACES, "The position of each place, for lanes without a length.", None),
    edges=RecordField(
        listing(_LANE, may_be_empty=True),
        "The lanes. They are two-way and straight unless they say otherwise.",
    ),
).with_check(_graph_mistakes)
_ROW = table(optional(AMOUNT)).then(
    lambda lengths: FrozenDict({to: it for to, it in lengths.items() if it is not None})
)
_TABLE = table(_ROW)
DISTANCES = Validator(_read_distances, {"anyOf": [_TABLE, {"type": "string"}]})


class Arc(NamedTuple):
    """A lane in one direction."""

    start: str
    end: str
    length: float
    lane: int
    """Its position among the edges."""


def places_of(graph: Graph) -> Mapping[str, Any]:
    """Each place, with its position or None."""
    listed: Mapping[str, Any] | None = graph["nodes"]
    if listed is None:
        return dict.fromkeys(place for lane in graph["edges"] for place in lane[:2])
    return listed


def arcs(graph: Graph) -> Iterator[Arc]:
    for lane, (start, end, length, options) in enumerate(graph["edges"]):
        if length is None:
            length = math.dist(graph["nodes"][start], graph["nodes"][end])
        yield Arc(start, end, length, lane)
        if not options["oneway"]:
            yield Arc(end, start, length, lane)


def capacities(graph: Graph | None) -> list[int | None]:
    """That of each lane. A pickle from an earlier release lacks the key."""
    return [lane[3].get("capacity") for lane in graph["edges"]] if graph else []


def listed_distance(distances: Distances, start: str, end: str) -> float:
    """One direction stands for both unless both are listed; inf if neither is."""
    for one, other in ((start, end), (end, start)):
        if one in distances and (length := distances[one].get(other)) is not None:
            return length
    return 0 if start == end else math.inf
