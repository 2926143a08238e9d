"""Offered loads: the work that reaches each station if all before it keep up, over its capacity."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from qsim.model import Model
from qsim.model.errors import shown
from qsim.model.garbage import uncollected
from qsim.model.nodes import BaseSource
from qsim.theory.arrivals import Span, arrival_span
from qsim.theory.caveats import Caveats, crew_warnings
from qsim.theory.constants import with_constants
from qsim.theory.demand import Demand
from qsim.theory.evaluation import limited_effort
from qsim.theory.flows import Flows
from qsim.theory.index import ModelIndex
from qsim.theory.packing import packings
from qsim.theory.traffic import EXIT, Traffic

_MOST_PASSES = 12


@dataclass(frozen=True)
class Load:
    node: str
    type: str
    rate: float
    """Arrivals per unit of time; nan for a resource, and where it is unknown."""
    load: float
    """1 is all that the station can do; nan where it is unknown."""
    exact: bool
    """False where the load rests on an assumption that a note states."""


@dataclass(frozen=True)
class Loads:
    model: Model
    stations: tuple[Load, ...]
    """Servers, conveyors, fleets and resources, in the model's order."""
    flows: Mapping[tuple[str, str], float]
    """Jobs per unit of time on each link that jobs can take; nan where it is unknown."""
    bottleneck: Load | None
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
    trips: Mapping[tuple[str, str, str], float]
    """The part of the flows that `via` makes, by sender, carrier and destination."""
    engine: str | None = None
    """In the report of `qsim check`, the engine that the model gets: "blocks" or "events"."""
    engine_field: str | None = None
    """There, the field that needs the event loop."""

    _kind = "check"


@np.errstate(all="ignore")  # inf and nan are answers here
@limited_effort()
@uncollected()
def loads(written: Model) -> Loads:
    """Solve the traffic equations of a model."""
    model = with_constants(written)
    span = arrival_span(model)
    traffic, flows = _solve(ModelIndex(model), span)
    demand = Demand(traffic, span, flows.total)
    caveats = Caveats(model, traffic, flows, demand)
    work = (
        demand.work(np.stack([flows.total, flows.from_arrivals], axis=1)) + demand.standing[:, None]
    )

    stations, overloads = [], []
    for node, (total, from_arrivals), capacity in zip(
        demand.stations, work, demand.capacities, strict=True
    ):
        users = demand.users[node.name] | {node.name}
        rate = float(flows.total[traffic.states.get(node.name, [])].sum())
        is_wanted = total > 0 or bool(demand.users[node.name])
        load = float(total / capacity) if capacity else math.inf if is_wanted else 0.0
        is_unreached = not caveats.unknown.isdisjoint(users)
        is_unknown = math.isnan(load) or is_unreached
        station = Load(
            node.name,
            node.type,
            math.nan if is_unreached or node.type == "resource" else rate,
            math.nan if is_unknown else load,
            exact=not is_unknown and caveats.approximate.isdisjoint(users),
        )
        stations.append(station)
        if station.load == math.inf or (not is_unknown and from_arrivals / capacity > 1 - 1e-9):
            overloads.append(station)

    known = [station for station in stations if station.load > 0]
    return Loads(
        written,
        tuple(stations),
        _links(traffic, flows, caveats),
        max(known, key=lambda station: round(station.load, 9), default=None),
        (*map(_overload, overloads), *caveats.warnings, *crew_warnings(traffic)),
        tuple(caveats.notes),
        _trips(traffic, flows, caveats),
    )


def _solve(index: ModelIndex, span: Span) -> tuple[Traffic, Flows]:
    """One pass is enough, unless what a `combine` or a `join` sends on depends on the result."""
    traffic = Traffic(index, span, {}, {})
    for _ in range(_MOST_PASSES):
        flows = Flows(traffic, span)
        found = packings(traffic, flows)
        if found == traffic.packings and not traffic.is_stale:
            return traffic, flows
        traffic = Traffic(index, span, found, traffic.rejoined)
    return traffic, Flows(traffic, span)


def _overload(station: Load) -> str:
    name, about = shown(station.node), "" if station.exact else "about "
    if station.load == math.inf:
        return f"{name} is overloaded: it is not on duty while jobs arrive, or they never leave."
    if math.isclose(station.load, 1):
        return f"{name} is offered {about}all that it can do, so any variation builds a queue."
    return f"{name} is overloaded: it is offered {about}{station.load:.3g} times what it can do."


def _links(traffic: Traffic, flows: Flows, caveats: Caveats) -> dict[tuple[str, str], float]:
    links: defaultdict[tuple[str, str], float] = defaultdict(float)
    for link, flow in _state_links(traffic, flows):
        links[link] += math.nan if link[0] in caveats.unknown else flow
    return {**links, **dict.fromkeys(caveats.unmeasured_links, math.nan)}


def _trips(traffic: Traffic, flows: Flows, caveats: Caveats) -> dict[tuple[str, str, str], float]:
    trips: defaultdict[tuple[str, str, str], float] = defaultdict(float)
    for (carrier, job), flow in zip(traffic.visits, flows.total.tolist(), strict=True):
        if job.trip:
            is_known = job.trip.sender not in caveats.unknown
            trips[job.trip.sender, carrier, job.trip.destination] += flow if is_known else math.nan
    return dict(trips)


def _state_links(traffic: Traffic, flows: Flows) -> Iterator[tuple[tuple[str, str], float]]:
    for visit, targets, flow in zip(
        traffic.visits, traffic.links, flows.total.tolist(), strict=True
    ):
        for target, gain in targets.items():
            to = traffic.visits[target].node
            if target != EXIT and not isinstance(traffic.nodes[to], BaseSource):
                yield (visit.node, to), flow * gain
