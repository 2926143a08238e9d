"""What a station can do in a unit of time, and what its jobs ask of it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from qsim.expr import Label
from qsim.model import Agv, Conveyor, Delay, Node, Resource, Server
from qsim.model.fields.frozen import FrozenDict
from qsim.model.nodes import most_units
from qsim.theory.arrivals import Span, average
from qsim.theory.belts import headways
from qsim.theory.classes import JobClass, Unknowable
from qsim.theory.evaluation import mean, mean_count
from qsim.theory.fleets import trip_times

Station = Server | Conveyor | Agv | Resource


def capacity(station: Station, span: Span) -> float:
    """The mean number of units that are on duty and not broken."""
    if isinstance(station, Resource):
        return average(station.schedule or station.capacity, span)
    units: float = station.vehicles if isinstance(station, Agv) else 1
    if isinstance(station, Server):
        on_duty = station.units if station.on_duty is None else station.on_duty
        units = average(station.schedule or on_duty, span)
    up = 1.0
    if station.breakdown:
        mtbf, mttr = mean(station.breakdown["mtbf"]), mean(station.breakdown["mttr"])
        up = mtbf / (mtbf + mttr)
    return units * average(station.shifts or 1, span) * up


def service_time(server: Server, job: JobClass) -> float:
    for service in (job.service, job.attrs.get("service"), server.service):
        if service is not None:
            return mean(service, job)
    raise Unknowable("some of its jobs have no service time")


def occupation(node: Node, jobs: Sequence[JobClass], flows: Sequence[float]) -> list[float]:
    """How long each class of job occupies a unit of the node, or stays in a delay.

    The flows matter where that depends on the job before, which is taken to be a random one.
    """
    total = math.fsum(flows)
    shares = [flow / total if 0 < total < math.inf else 1 / len(flows) for flow in flows]
    if isinstance(node, Server):
        setups = _setups(node, jobs, shares)
        return [service_time(node, job) + setup for job, setup in zip(jobs, setups, strict=True)]
    if isinstance(node, Conveyor):
        return headways(node, jobs, shares)
    if isinstance(node, Agv):
        return trip_times(node, jobs, shares, total)
    return [mean(node.time, job) if isinstance(node, Delay) else 0.0 for job in jobs]


def _setups(server: Server, jobs: Sequence[JobClass], shares: Sequence[float]) -> Iterator[float]:
    kinds: defaultdict[str, float] = defaultdict(float)
    for job, share in zip(jobs, shares, strict=True):
        kinds[job.kind] += share
    for job in jobs:
        yield math.fsum(
            share
            * mean(server.setup, job._replace(attrs=FrozenDict(job.attrs, previous=Label(kind))))
            for kind, share in kinds.items()
            if server.setup is not None and kind != job.kind
        )


def amounts(needs: Sequence[Any], job: JobClass) -> Iterator[tuple[str, float]]:
    """The mean amount of each resource that is needed; nan where it is unknown."""
    for need in needs:
        try:
            yield need["resource"], mean_count(need["n"], job)
        except Unknowable:
            yield need["resource"], math.nan


def units_used(node: Node, job: JobClass) -> Iterator[tuple[str, float]]:
    """The units of each station that are taken up for as long as a job occupies the node."""
    yield from job.held
    if isinstance(node, Server | Conveyor | Agv):
        yield node.name, 1
    if isinstance(node, Server):
        yield from amounts(node.needs, job)
    if (breakdown := vars(node).get("breakdown")) and breakdown["clock"] == "busy":
        repair = _or_nan(breakdown["mttr"]) / _or_nan(breakdown["mtbf"])
        yield from ((name, count * repair) for name, count in amounts(breakdown["needs"], job))


def repair_units(node: Node) -> Iterator[tuple[str, float]]:
    """The mean units of each resource that repairs take whether or not there are jobs."""
    if (breakdown := vars(node).get("breakdown")) and breakdown["clock"] == "calendar":
        mtbf, mttr = _or_nan(breakdown["mtbf"]), _or_nan(breakdown["mttr"])
        broken = (most_units(node) or 1) * mttr / (mtbf + mttr)
        yield from (
            (name, count * broken) for name, count in amounts(breakdown["needs"], JobClass())
        )


def _or_nan(value: Any) -> float:
    try:
        return mean(value)
    except Unknowable:
        return math.nan
