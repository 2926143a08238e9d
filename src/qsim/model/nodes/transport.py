"""The nodes that carry jobs: belts and vehicles.

A fleet's graph is canonically {"nodes": {place: (x, y)}, "edges": (lane, ...)}, and a lane is
(from, to, length | None, {"oneway": bool}). `lanes` gives them one way each, with lengths.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any

from qsim.expr import Label
from qsim.model.errors import Mistake, Path, did_you_mean, shown
from qsim.model.fields.numbers import AMOUNT, LIMIT, NUMBER, POSITIVE, UNITS, exceeds
from qsim.model.fields.part import part
from qsim.model.fields.roles import (
    TIME_FIELD,
    Trait,
    ValueRole,
)
from qsim.model.fields.timetables import Timetable
from qsim.model.fields.trees import value_tree
from qsim.model.fields.validators import (
    FLAG,
    NAME,
    RecordField,
    Validator,
    is_list,
    listing,
    optional,
    record,
    row,
    table,
)
from qsim.model.fields.values import Value, by_attribute
from qsim.model.limits import MAX_JOBS, MAX_STOPS
from qsim.model.nodes.base import Fields, Sender
from qsim.model.nodes.downtime import BREAKDOWN, Breakdown, deferring_mistakes
from qsim.model.nodes.line import Line
from qsim.model.nodes.shared import SHIFTS_FIELD
from qsim.model.walks import reachable


@part
class Conveyor(Sender):
    """A belt on which items keep their order and accumulate behind a refused one.

    Args:
        length: The length of the belt.
        speed: The distance that it moves in one unit of time.
        pitch: The length that one item takes up.
        shifts: When the belt runs: {period, windows}.
        breakdown: How the belt fails: {mtbf, mttr, clock, needs}.
    """

    type = "conveyor"
    _traits = Sender._traits | Trait.PRESENT
    length: Annotated[float, POSITIVE]
    speed: Annotated[float, POSITIVE]
    pitch: Annotated[float, POSITIVE]
    shifts: Annotated[Timetable | None, SHIFTS_FIELD] = None
    breakdown: Annotated[Breakdown | None, BREAKDOWN] = None

    @property
    def _may_refuse(self) -> bool:
        return True

    def _mistakes(self) -> Iterator[Mistake]:
        yield from deferring_mistakes(self)
        if exceeds(self.pitch, self.length):
            problem = f"{self.pitch} is more than the belt's length of {self.length}"
            yield Mistake(f"{problem}, so no item fits", ("pitch",))
        elif self.length / self.pitch > MAX_JOBS:
            yield Mistake(f"a belt may have at most {MAX_JOBS:,} slots", ("pitch",))


_OPTIONS = record(
    oneway=RecordField(FLAG, "Whether the lane runs only in the direction written.", False)
)
_FULL_LANE = row("[from, to, length, {oneway: true}]", NAME, NAME, optional(AMOUNT), _OPTIONS)


def _read_lane(data: Any) -> Any:
    if is_list(data) and 2 <= len(data) <= 4:
        start, end, *rest = data
        options = rest.pop() if rest and (len(rest) == 2 or isinstance(rest[0], Mapping)) else None
        data = [start, end, rest[0] if rest else None, {} if options is None else options]
    return _FULL_LANE.read(data)


_STRAIGHT_LANE = row("[from, to, {oneway: true}]", NAME, NAME, _OPTIONS)
_LANE = Validator(_read_lane, {"anyOf": [{**_FULL_LANE.schema, "minItems": 2}, _STRAIGHT_LANE]})
_GRAPH = record(
    nodes=RecordField(table(row("[x, y]", NUMBER, NUMBER)), "The position of each place."),
    edges=RecordField(
        listing(_LANE, may_be_empty=True),
        "The lanes. They are two-way and straight unless they say otherwise.",
    ),
)
_PLACE = Validator(
    lambda data: (_PLACES if isinstance(data, Mapping) else NAME).read(data), {}, "place"
)
_PLACES: Validator = by_attribute(_PLACE)
_PLACE.schema = {"anyOf": [NAME, _PLACES]}
_PLACE_FIELD = _PLACE.with_role(ValueRole("label"))


def lanes(graph: Fields) -> Iterator[tuple[str, str, float]]:
    """(from, to, length) for each direction in which a lane may be driven."""
    for start, end, length, options in graph["edges"]:
        if length is None:
            length = math.dist(graph["nodes"][start], graph["nodes"][end])
        yield start, end, length
        if not options["oneway"]:
            yield end, start, length


@part
class Agv(Line):
    """A fleet of vehicles that carry one job each along shortest paths.

    Args:
        graph: The floor: {nodes: {place: [x, y]}, edges: [[from, to, length, {oneway}]]}.
        vehicles: The number of vehicles.
        speed: The distance that a vehicle drives in one unit of time.
        pick: Where jobs are fetched: a place, or a {by, map} table of places.
        drop: Where they are brought: a place, or such a table.
        home: Where the vehicles start; by default the pick, if that is one place.
        load: The time to load.
        unload: The time to unload.
    """

    type = "agv"
    _states = (*Line._states, "busy", "idle", "up", "units")
    graph: Annotated[Fields, _GRAPH]
    vehicles: Annotated[int, UNITS] = 1
    speed: Annotated[float, POSITIVE]
    pick: Annotated[str | Fields, _PLACE_FIELD]
    drop: Annotated[str | Fields, _PLACE_FIELD]
    home: Annotated[str | None, NAME] = None
    load: Annotated[Value, TIME_FIELD] = 0
    unload: Annotated[Value, TIME_FIELD] = 0
    queue: Annotated[int | None, LIMIT] = None

    @property
    def _most_units(self) -> int:
        return self.vehicles

    def _ends(self, field: str) -> list[str]:
        """The places that `pick`, `drop` or `home` can be, without repeats."""
        ends = () if vars(self)[field] is None else value_tree(vars(self)[field]).outcomes()
        return list(dict.fromkeys(end.text for end in ends if isinstance(end, Label)))

    def _mistakes(self) -> Iterator[Mistake]:
        if self.home is None and not (isinstance(self.pick, str) and isinstance(self.drop, str)):
            yield Mistake("this field is required when pick or drop is a table", ("home",))
        known, all_known = self.graph["nodes"], True
        for path, place in self._places():
            if place not in known:
                all_known = False
                yield Mistake(f"there is no place {shown(place)}{did_you_mean(place, known)}", path)
        if len({*self._ends("pick"), *self._ends("drop")}) > MAX_STOPS:
            yield Mistake(f"a fleet may pick and drop at {MAX_STOPS:,} places at most", ("pick",))
        elif all_known:
            yield from self._missing_paths()

    def _places(self) -> Iterator[tuple[Path, str]]:
        for index, lane in enumerate(self.graph["edges"]):
            yield from ((("graph", "edges", index), place) for place in lane[:2])
        for name in ("pick", "drop", "home"):
            yield from (((name,), place) for place in self._ends(name))

    def _missing_paths(self) -> Iterable[Mistake]:
        """Stops that cannot reach each other. A vehicle may have to go from any to any."""
        onward, back = defaultdict(list), defaultdict(list)
        for start, end, _ in lanes(self.graph):
            onward[start].append(end)
            back[end].append(start)
        hub = self._ends("pick")[0]
        from_hub, to_hub = reachable([hub], onward), reachable([hub], back)
        for path, place in self._places():
            if path[0] in ("pick", "drop") and place not in from_hub:
                yield Mistake(f"no path leads from {shown(hub)} to {shown(place)}", path)
            elif path[0] != "graph" and place not in to_hub:
                yield Mistake(f"no path leads from {shown(place)} to {shown(hub)}", path)
