"""What a station can do in a unit of time, and what its jobs ask of it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from qsim.expr import Label, Number
from qsim.model import Agv, Conveyor, Delay, Node, Resource, Server
from qsim.model.fields.frozen import FrozenDict
from qsim.model.nodes.batch import BATCH_SIZE
from qsim.model.trace import service_at
from qsim.theory.arrivals import Span, average
from qsim.theory.belts import headways
from qsim.theory.classes import JobClass, Unknowable
from qsim.theory.downtime import availability, units_for_wear
from qsim.theory.evaluation import mean
from qsim.theory.fleets import trip_times
from qsim.theory.needs import amounts

Station = Server | Conveyor | Agv | Resource


def capacity(station: Station, span: Span) -> float:
    """The mean number of units that are on duty and not broken."""
    if isinstance(station, Resource):
        return average(station.schedule or station.capacity, span)
    units: float = station.vehicles if isinstance(station, Agv) else 1
    if isinstance(station, Server):
        on_duty = station.units if station.on_duty is None else station.on_duty
        units = average(station.schedule or on_duty, span)
    return units * average(station.shifts or 1, span) * availability(station)


def service_time(server: Server, job: JobClass) -> float:
    own = (job.attrs.get(name) for name in (service_at(server.name), "service"))
    for service in (job.service, *own, server.service):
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
        jobs = [_in_full_load(node, job) for job in jobs]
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


def full_load(server: Server) -> float:
    """The most jobs that a unit can take at a time; nan if there is no bound."""
    most = min(server.batch["max"], server.queue or math.inf) if server.batch else 1
    return most if most < math.inf else math.nan


def _in_full_load(server: Server, job: JobClass) -> JobClass:
    is_untold = BATCH_SIZE in job.attrs and job.attrs[BATCH_SIZE].mean is None
    if not server.batch or not is_untold or math.isnan(full_load(server)):
        return job
    return job._replace(attrs=FrozenDict({**job.attrs, BATCH_SIZE: Number(full_load(server))}))


def units_used(node: Node, job: JobClass, time: float) -> Iterator[tuple[str, float]]:
    """The units of each station that are taken up for the `time` that a job occupies the node."""
    yield from job.held
    if not isinstance(node, Server | Conveyor | Agv):
        return
    used, jobs = [(node.name, 1.0), *units_for_wear(node, time)], 1.0
    if isinstance(node, Server):
        used += amounts(node.needs, _in_full_load(node, job))
        jobs = full_load(node)
    yield from ((name, units / jobs) for name, units in used)
