"""The nodes that carry jobs: belts and vehicles."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path as Folder
from typing import Annotated, Any, Self

from qsim.expr import Label, Number
from qsim.model.errors import Mistake, ModelError, Path, did_you_mean, shown
from qsim.model.fields.data import replaced
from qsim.model.fields.floors import DISTANCES, GRAPH, Distances, arcs, listed_distance, places_of
from qsim.model.fields.lookups import by_attribute
from qsim.model.fields.numbers import AMOUNT, LIMIT, POSITIVE, UNITS, exceeds
from qsim.model.fields.part import part
from qsim.model.fields.roles import ROUTE_FIELD, TIME_FIELD, Trait, ValueRole
from qsim.model.fields.routes import Route
from qsim.model.fields.timetables import Timetable
from qsim.model.fields.trees import value_tree
from qsim.model.fields.validators import FLAG, MISSING, NAME, Validator, table
from qsim.model.fields.values import AMOUNT_VALUE, Value
from qsim.model.limits import MAX_JOBS, MAX_STOPS
from qsim.model.nodes.base import Fields, Sender
from qsim.model.nodes.downtime import BREAKDOWN, Breakdown, deferring_mistakes
from qsim.model.nodes.line import Line
from qsim.model.nodes.shared import SHIFTS_FIELD, constant_or
from qsim.model.walks import reachable


def _never_zero(value: Value) -> Iterator[Mistake]:
    for end in value_tree(value).outcomes():
        if isinstance(end, Number) and end.value <= 0:
            yield Mistake(f"must be positive, not {end.text}")


_POSITIVE_FIELD = (
    constant_or(POSITIVE, AMOUNT_VALUE).with_check(_never_zero).with_role(ValueRole("number"))
)


@part
class Conveyor(Sender):
    """A belt on which items keep their order.

    Args:
        to: Where jobs go from its end. A belt that only serves `via` needs none.
        length: The length of the belt.
        speed: The distance that it moves in one unit of time.
        pitch: The length that an item takes up. It may depend on the job.
        shifts: When the belt runs: {period, windows}.
        breakdown: How the belt fails: {mtbf, mttr, clock, needs}.
        accumulate: Whether items close up behind a refused one, or the whole belt stops.
        stations: For `via`: how far along the belt each place is.
        loop: Whether its end meets its start. A refused item then goes round again.
        queue: For `via`: how many jobs may wait to get on, at all stations together.
    """

    type = "conveyor"
    _traits = Sender._traits | Trait.PRESENT | Trait.CARRIES
    to: Annotated[Route | None, ROUTE_FIELD] = None  # type: ignore[assignment]
    length: Annotated[float, POSITIVE]
    speed: Annotated[float, POSITIVE]
    pitch: Annotated[Value, _POSITIVE_FIELD]
    shifts: Annotated[Timetable | None, SHIFTS_FIELD] = None
    breakdown: Annotated[Breakdown | None, BREAKDOWN] = None
    accumulate: Annotated[bool, FLAG] = True
    stations: Annotated[Mapping[str, float] | None, table(AMOUNT)] = None
    loop: Annotated[bool, FLAG] = False
    queue: Annotated[int | None, LIMIT] = None

    @property
    def _may_refuse(self) -> bool:
        return True

    @property
    def _known_places(self) -> Collection[str] | None:
        """None for a belt without stations, which takes every job from its start to its end."""
        return self.stations

    def _mistakes(self) -> Iterator[Mistake]:
        yield from deferring_mistakes(self)
        for end in value_tree(self.pitch).outcomes():
            if isinstance(end, Number) and exceeds(end.value, self.length):
                problem = f"{end.value} is more than the belt's length of {self.length}"
                yield Mistake(f"{problem}, so no item fits", ("pitch",))
            elif isinstance(end, Number) and self.length / end.value > MAX_JOBS:
                yield Mistake(f"a belt may have at most {MAX_JOBS:,} slots", ("pitch",))
        for place, position in (self.stations or {}).items():
            if exceeds(position, self.length):
                problem = f"{position} is beyond the belt's length of {self.length}"
                yield Mistake(problem, ("stations", place))
        if self.stations is not None and not 2 <= len(self.stations) <= MAX_STOPS:
            yield Mistake(f"a belt has from 2 to {MAX_STOPS:,} stations", ("stations",))
        if self.loop and self.stations is None:
            yield Mistake("a loop needs `stations`, at which items get on and off", ("loop",))
        elif self.loop and self.to is not None:
            yield Mistake("a loop has no end to leave by; name it in `via` instead", ("to",))


_PLACE = Validator(
    lambda data: (_PLACES if isinstance(data, Mapping) else NAME).read(data), {}, "place"
)
_PLACES: Validator = by_attribute(_PLACE)
_PLACE.schema = {"anyOf": [NAME, _PLACES]}
_PLACE_FIELD = _PLACE.with_role(ValueRole("label"))


@part
class Agv(Line):
    """A fleet of vehicles, or of people, that carry one job each.

    Args:
        to: Where jobs go from the drop. A fleet that only serves `via` needs no `to`, `pick`
            or `drop`.
        graph: The floor, crossed by shortest paths:
            {nodes: {place: [x, y]}, edges: [[from, to, length, {oneway, capacity}]]}.
        distances: In place of `graph`: {from: {to: length}}, or a from-to table in a file.
        vehicles: The number of vehicles.
        speed: The distance that a vehicle drives in one unit of time, drawn for each leg.
        empty_speed: The same without a job; by default `speed`.
        pick: Where jobs are fetched: a place, or a {by, map} table of places.
        drop: Where they are brought: a place, or such a table.
        home: Where the vehicles start; by default the pick, if that is one place, or else the
            place of the first node that names the fleet in `via`.
        load: The time to load.
        unload: The time to unload.
        shifts: When the vehicles are on duty: {period, windows}.
        breakdown: How each fails: {mtbf, mttr, clock, needs}. A trip is finished first.
    """

    type = "agv"
    _traits = Line._traits | Trait.CARRIES | Trait.HAS_UNITS
    _states = (*Line._states, "busy", "idle", "up", "units")
    to: Annotated[Route | None, ROUTE_FIELD] = None  # type: ignore[assignment]
    graph: Annotated[Fields | None, GRAPH] = None
    distances: Annotated[Distances | str | PathLike[str] | None, DISTANCES] = None
    vehicles: Annotated[int, UNITS] = 1
    speed: Annotated[Value, _POSITIVE_FIELD]
    empty_speed: Annotated[Value | None, _POSITIVE_FIELD] = None
    pick: Annotated[str | Fields | None, _PLACE_FIELD] = None
    drop: Annotated[str | Fields | None, _PLACE_FIELD] = None
    home: Annotated[str | None, NAME] = None
    load: Annotated[Value, TIME_FIELD] = 0
    unload: Annotated[Value, TIME_FIELD] = 0
    queue: Annotated[int | None, LIMIT] = None
    shifts: Annotated[Timetable | None, SHIFTS_FIELD] = None
    breakdown: Annotated[Breakdown | None, BREAKDOWN] = None

    @property
    def _most_units(self) -> int:
        return self.vehicles

    @property
    def _table(self) -> Distances:
        return self.distances if isinstance(self.distances, Mapping) else {}

    @property
    def _known_places(self) -> Collection[str]:
        if self.graph is not None:
            return places_of(self.graph)
        return dict.fromkeys([*self._table, *(to for row in self._table.values() for to in row)])

    def _ends(self, field: str) -> list[str]:
        """The places that `pick`, `drop` or `home` can be, without repeats."""
        ends = () if vars(self)[field] is None else value_tree(vars(self)[field]).outcomes()
        return list(dict.fromkeys(end.text for end in ends if isinstance(end, Label)))

    def _with_files(self, folder: Folder, time_unit: str | None) -> Self:
        if not isinstance(self.distances, str):
            return self
        from qsim.model.table.from_to import read_distances  # on use, for a quick start

        try:
            listed = read_distances(self.distances, folder)
        except ValueError as error:
            raise ModelError(str(error), field="distances") from None
        return replaced(self, ("distances",), DISTANCES.read(listed))

    def _mistakes(self) -> Iterator[Mistake]:
        given: dict[str, Any] = {name: vars(self)[name] for name in ("pick", "drop", "to")}
        if absent := [name for name in given if given[name] is None]:
            yield from (Mistake(MISSING, (name,)) for name in absent if len(absent) < len(given))
        elif self.home is None and not (isinstance(self.pick, str) and isinstance(self.drop, str)):
            yield Mistake("this field is required when pick or drop is a table", ("home",))
        yield from self._clashes("graph", "distances")
        if self.graph is None and self.distances is None:
            yield Mistake(f"{MISSING}, unless there are `distances`", ("graph",))
        elif self.graph is not None:
            yield from self._floor_mistakes()

    def _floor_mistakes(self) -> Iterator[Mistake]:
        """Of the fleet's own places. Those of `via` are checked with the model."""
        known = self._known_places
        ends = [((name,), place) for name in ("pick", "drop", "home") for place in self._ends(name)]
        unknown = [(path, place) for path, place in ends if place not in known]
        for path, place in unknown:
            yield Mistake(f"there is no place {shown(place)}{did_you_mean(place, known)}", path)
        if len({*self._ends("pick"), *self._ends("drop")}) > MAX_STOPS:
            yield Mistake(f"a fleet may pick and drop at {MAX_STOPS:,} places at most", ("pick",))
        elif self.graph is not None and self.pick is not None and not unknown:
            yield from self._missing_paths(ends)

    def _missing_paths(self, stops: Sequence[tuple[Path, str]]) -> Iterator[Mistake]:
        """Stops that cannot reach each other. A vehicle may have to go from any to any."""
        onward: dict[str, list[str]] = {}
        back: dict[str, list[str]] = {}
        for start, end, *_ in arcs(self.graph or {}):
            onward.setdefault(start, []).append(end)
            back.setdefault(end, []).append(start)
        hub = stops[0][1]
        from_hub, to_hub = reachable([hub], onward), reachable([hub], back)
        for path, place in stops:
            if path[-1] != "home" and place not in from_hub:
                yield Mistake(f"no path leads from {shown(hub)} to {shown(place)}", path)
            elif place not in to_hub:
                yield Mistake(f"no path leads from {shown(place)} to {shown(hub)}", path)

    def _listed(self, start: str, end: str) -> float:
        return listed_distance(self._table, start, end)


Carrier = Agv | Conveyor
