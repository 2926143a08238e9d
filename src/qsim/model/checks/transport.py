"""Carriers must know the places that jobs are fetched from and brought to."""

import math
from collections.abc import Iterator

from qsim.expr import Target
from qsim.model.checks.network import ModelUnderCheck
from qsim.model.errors import Mistake, Path, did_you_mean, shown
from qsim.model.fields.floors import capacities
from qsim.model.fields.numbers import exceeds
from qsim.model.fields.validators import MISSING
from qsim.model.limits import MAX_STOPS, MAX_WAYS
from qsim.model.nodes import Node
from qsim.model.nodes.sources import Source
from qsim.model.nodes.transport import Agv, Carrier, Conveyor
from qsim.model.trips import Floor, Trips, place_of


def transport_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    carriers = [(path, node) for path, node in model.sound if isinstance(node, Carrier)]
    if not carriers:
        return
    floor = Floor(model)
    paths: dict[str, Path] = {node.name: path for path, node in model.sound}
    yield from _direct_mistakes(model, {node.name for _, node in carriers if node.to is None})
    for path, carrier in carriers:
        trips = floor.trips(carrier)
        found = [mistake.under(*path) for mistake in _field_mistakes(trips, not model.broken)]
        if not found and not model.broken:
            found = list(dict.fromkeys(_place_mistakes(trips, paths)))
        if found or model.broken:
            yield from found
        elif isinstance(carrier, Agv):
            yield from _way_mistakes(trips, carrier, path, paths)
        elif carrier.stations and not carrier.loop:
            yield from _backward_trips(trips, carrier, paths)


def _direct_mistakes(model: ModelUnderCheck, without_to: set[str]) -> Iterator[Mistake]:
    named = [(path, it.name) for path, it in model.pieces if isinstance(it, Target)]
    for name, kind in model.kinds.items():
        steps = enumerate(kind["route"] or ())
        named += [(("kinds", name, "route", index), step["at"]) for index, step in steps]
    for path, name in named:
        if name in without_to:
            problem = f"{shown(name)} has no `to` of its own, so a job cannot be sent to it"
            yield Mistake(f"{problem}; give it one, or name it in `via`", path)


def _field_mistakes(trips: Trips, is_certain: bool) -> Iterator[Mistake]:
    carrier = trips.carrier
    if carrier.via is not None and (carrier.to is None or carrier.via == carrier.name):
        yield Mistake("only its own `to` can be carried, and only by another carrier", ("via",))
    if isinstance(carrier, Agv) and carrier.graph is None:
        yield from carrier._floor_mistakes()
    if trips.senders or not is_certain:
        return
    if carrier.to is None:
        yield Mistake(f"{MISSING}, unless some node names this one in `via`", ("to",))
    elif isinstance(carrier, Conveyor):
        problem = "this field is for `via`, and no node names this belt there"
        for name in ("stations", "queue"):
            if vars(carrier)[name] is not None:
                advice = "; to let jobs wait before it, add a buffer" * (name == "queue")
                yield Mistake(problem + advice, (name,))


def _place_mistakes(trips: Trips, paths: dict[str, Path]) -> Iterator[Mistake]:
    known, carrier = trips.places, shown(trips.carrier.name)
    if known is None:
        return
    ends: list[tuple[Node, str]] = [(node, "this node's jobs") for node in trips.senders]
    ends += [(end, f"jobs from {shown(origin.name)}") for origin, end in trips.listed]
    for node, jobs in {node.name: (node, jobs) for node, jobs in reversed(ends)}.values():
        if (place := place_of(node)) not in known:
            hint = did_you_mean(place, known) or "; add it there, or give this node a `place`"
            problem = f"{carrier} carries {jobs}, but has no place {shown(place)}{hint}"
            yield Mistake(
                problem, (*paths[node.name], "place" if vars(node).get("place") else "name")
            )


def _way_mistakes(
    trips: Trips, fleet: Agv, path: Path, paths: dict[str, Path]
) -> Iterator[Mistake]:
    if len(trips.stops) > MAX_STOPS + 1:
        yield Mistake(f"a fleet may pick and drop at {MAX_STOPS:,} places at most", path)
    elif fleet.graph is None:
        for start, end in dict.fromkeys(trips.legs()):
            if fleet._listed(start, end) == math.inf:
                problem = f"a vehicle may have to go from {shown(start)} to {shown(end)}"
                yield Mistake(f"{problem}, and that distance is not given", (*path, "distances"))
    elif any(capacities(fleet.graph)) and len(trips.stops) * len(trips.places or ()) > MAX_WAYS:
        problem = f"with capacities, its stops times its places may be {MAX_WAYS:,} at most"
        yield Mistake(problem, (*path, "graph"))
    elif trips.listed:
        stops: list[tuple[Path, str]] = [((*path, "pick"), it) for it in fleet._ends("pick")[:1]]
        for trip in trips.listed:
            stops += [((*paths[trip.origin.name], "via"), place_of(end)) for end in trip]
        stops.append(((*path, "home"), trips.home))
        yield from fleet._missing_paths(list(dict.fromkeys(stops)))


def _backward_trips(trips: Trips, belt: Conveyor, paths: dict[str, Path]) -> Iterator[Mistake]:
    at = belt.stations or {}
    for origin, destination in trips.listed:
        start, end = place_of(origin), place_of(destination)
        if exceeds(at[start], at[end]):
            problem = f"{shown(end)} lies before {shown(start)} on {shown(belt.name)}"
            yield Mistake(f"{problem}, which is no loop", (*paths[origin.name], "via"))


def likely_transport_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    carriers = [node for node in model.nodes if isinstance(node, Carrier)]
    floor = Floor(model)
    known = {place for node in carriers for place in node._known_places or ()}
    shared = {place_of(node) for nodes in floor.senders.values() for node in nodes}
    for path, node in model.sound:
        if (place := vars(node).get("place")) and place not in known and place not in shared:
            problem = f"no fleet or belt has a place {shown(place)}, so no job is carried there"
            yield Mistake(problem + did_you_mean(place, known), (*path, "place"))
        if isinstance(node, Source) and node.on_full == "lose" and node.via is None and carriers:
            for belt in floor.targets(node, node):
                if isinstance(belt, Conveyor):
                    yield Mistake(
                        f"a job is lost whenever it finds the entrance of {shown(belt.name)} "
                        "taken, even if the belt is nearly empty; put a buffer between them",
                        (*path, "to"),
                    )
        if isinstance(node, Agv) and node.graph is None:
            yield from (each.under(*path) for each in _zeros_for_blanks(node, floor))


def _zeros_for_blanks(fleet: Agv, floor: Floor) -> Iterator[Mistake]:
    for start, end in floor.trips(fleet).legs():
        if fleet._listed(start, end) == 0 and (back := fleet._listed(end, start)):
            yield Mistake(
                f"from {shown(start)} to {shown(end)} is 0, and the way back {back:g}; leave the "
                "entry out if one direction stands for both",
                ("distances",),
            )
            return
