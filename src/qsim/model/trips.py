"""The trips that `via` asks of fleets and belts, as far as the routes show them."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import pairwise, product
from typing import NamedTuple

from qsim.expr import CalledRoute, Label, targets
from qsim.model.fields.roles import Trait
from qsim.model.fields.trees import route_tree, value_tree
from qsim.model.jobs import HasJobs
from qsim.model.nodes.base import Node, Sender
from qsim.model.nodes.flow import Sink
from qsim.model.nodes.sources import BaseSource
from qsim.model.nodes.transport import Agv, Carrier


class Trip(NamedTuple):
    origin: Sender
    destination: Node


def place_of(node: Node) -> str:
    return vars(node).get("place") or node.name


def senders_by_carrier(model: HasJobs) -> dict[str, list[Sender]]:
    senders: dict[str, list[Sender]] = {}
    for node in model.nodes:
        if isinstance(node, Sender) and node.via is not None:
            senders.setdefault(node.via, []).append(node)
    return senders


class Trips:
    """Those of one carrier, for the nodes that name it."""

    def __init__(self, floor: "Floor", carrier: Carrier, senders: list[Sender]) -> None:
        self.carrier, self.senders, self._floor = carrier, senders, floor
        self.places: Collection[str] | None = carrier._known_places

    def is_on_the_way(self, node: Node) -> bool:
        """A junction that is at none of the places only helps to choose the destination."""
        is_junction = Trait.PASSES_THROUGH in node._traits and vars(node)["via"] is None
        return is_junction and place_of(node) not in (self.places or ())

    def is_needed(self, origin: Node, destination: Node) -> bool:
        if place_of(origin) == place_of(destination):
            return False
        is_known = self.places is None or place_of(destination) in self.places
        return is_known or not isinstance(destination, Sink)

    @cached_property
    def listed(self) -> list[Trip]:
        return [
            Trip(origin, destination)
            for origin in self.senders
            for destination in self._destinations(origin)
            if self.is_needed(origin, destination)
        ]

    def _destinations(self, origin: Sender) -> Iterator[Node]:
        passed, seen = [origin], set[str]()
        for node in passed:  # which grows with the junctions on the way
            for target in self._floor.targets(node, origin):
                if target.name not in seen:
                    seen.add(target.name)
                    if isinstance(target, Sender) and self.is_on_the_way(target):
                        passed.append(target)
                    else:
                        yield target

    @property
    def home(self) -> str:
        assert isinstance(self.carrier, Agv)
        own = self.carrier._ends("home") + self.carrier._ends("pick")
        return own[0] if own else place_of(self.senders[0])

    @cached_property
    def stops(self) -> dict[str, int]:
        """The places where a vehicle can stand, numbered from its home."""
        assert isinstance(self.carrier, Agv)
        own = self.carrier._ends("pick") + self.carrier._ends("drop")
        served = self.served if self.senders else ()
        return {place: at for at, place in enumerate(dict.fromkeys([self.home, *own, *served]))}

    @property
    def served(self) -> list[str]:
        """The carrier's places at which some node is."""
        return [place for place in self.places or () if place in self._floor.numbers]

    def legs(self) -> Iterator[tuple[str, str]]:
        """From where to where a vehicle may have to drive, loaded or empty."""
        assert isinstance(self.carrier, Agv)
        loaded = [(place_of(origin), place_of(destination)) for origin, destination in self.listed]
        picks, drops = self.carrier._ends("pick"), self.carrier._ends("drop")
        yield from loaded
        yield from product(picks, drops)
        yield from product(
            dict.fromkeys([self.home, *drops, *(drop for _, drop in loaded)]),
            dict.fromkeys([*picks, *(pick for pick, _ in loaded)]),
        )


class Floor:
    """A model's places, and the trips between them. A name that leads nowhere is passed over."""

    def __init__(self, model: HasJobs) -> None:
        self._model = model
        self.senders = senders_by_carrier(model)
        self._trips: dict[str, Trips] = {}

    def trips(self, carrier: Carrier) -> Trips:
        if carrier.name not in self._trips:
            self._trips[carrier.name] = Trips(self, carrier, self.senders.get(carrier.name, []))
        return self._trips[carrier.name]

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Of the places at which nodes are."""
        places = dict.fromkeys(map(place_of, self._model.nodes))
        return {place: number for number, place in enumerate(places)}

    @cached_property
    def _named(self) -> dict[str, Node]:
        return {node.name: node for node in self._model.nodes}

    @cached_property
    def _next_steps(self) -> dict[str, dict[str, None]]:
        """What `next` can be from each node: the step after it, or for a source the first."""
        routes = {name: kind["route"] or () for name, kind in self._model.kinds.items()}
        following: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for route in routes.values():
            for step, after in pairwise(route):
                following[step["at"]][after["at"]] = None
        for node in self._model.nodes:
            if isinstance(node, BaseSource) and "kind" not in node.set and node.kind is not None:
                kinds = (end for end in value_tree(node.kind).outcomes() if isinstance(end, Label))
                for kind in () if vars(node).get("trace") else kinds:
                    following[node.name] |= {s["at"]: None for s in routes.get(kind.text, ())[:1]}
        return following

    def targets(self, node: Sender, origin: Sender) -> Iterator[Node]:
        """Where `to` leads for a job that has come from `origin`, or is there."""
        step = node.name if node.name in self._next_steps else origin.name
        changes_kind = "kind" in node.set or "kind" in origin.set
        route = route_tree(() if node.to is None else node.to)
        is_listed = all(called.is_listed for called in route.find(CalledRoute))
        for name in targets(route) if is_listed else ():
            if name in self._named:
                yield self._named[name]
            elif not changes_kind:
                names = self._next_steps.get(step, ())
                yield from (self._named[each] for each in names if each in self._named)
