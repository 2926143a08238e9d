"""Follow every class of job through a model, to find the links of its traffic equations."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from qsim.model import (
    Combine,
    Join,
    Junction,
    Model,
    Node,
    Release,
    Seize,
    Separate,
    Server,
    Split,
)
from qsim.model.errors import shown
from qsim.model.fields.routes import branches, has_fixed_weights
from qsim.model.nodes import BaseSource, Sender
from qsim.theory.arrivals import Span, newborn
from qsim.theory.jobs import (
    Attributes,
    Job,
    Packing,
    Relative,
    Unknowable,
    look_up,
    mean,
    normalised,
)
from qsim.theory.work import capacity, service_time

MAX_STATES = 300_000
_MAX_DEPTH = 10
EXIT = 0
"""The state of jobs that have left without a sink, or that cannot be followed."""

Move = tuple[str, Job, float]
"""A target, the job as it goes there, and how many go for each that came."""


class Visit(NamedTuple):
    node: str
    job: Job


class Traffic:
    """States are visits of one class of job to one node, numbered as they are found.

    `packings` and `rejoined` are what an earlier pass over the same model has found.
    """

    def __init__(
        self,
        model: Model,
        span: Span,
        packings: Mapping[str, Packing],
        rejoined: Mapping[Visit, int],
    ) -> None:
        self.packings = packings
        self.rejoined = dict(rejoined)
        """The furthest step of its route that the copies of each original bring to a join."""
        self.is_stale = False
        """Whether an original was sent on before its furthest copy was found."""
        self.timeouts: dict[int, float] = {}
        """The mean timeout of the states at a `combine`."""
        self.nodes = {node.name: node for node in model.nodes}
        self.visits = [Visit("", Job())]
        self.states: dict[str, list[int]] = {}
        """Those of each node that jobs reach."""
        self.links: list[dict[int, float]] = [{}]
        self.starts: dict[str, dict[int, float]] = {}
        """For each node that makes jobs or holds some at time 0, their states and shares."""
        self.staying: dict[int, float] = {}
        """The share that does not balk, where some do."""
        self.guessed: dict[str, str] = {}
        """What was assumed at a node."""
        self.unknown: dict[str, str] = {}
        """Why jobs cannot be followed past a node."""
        self._model, self._span = model, span
        self._attributes = Attributes(model)
        self._numbers: dict[Visit, int] = {}
        self._has_joins = any(isinstance(node, Join) for node in model.nodes)
        self._has_separates = any(isinstance(node, Separate) for node in model.nodes)
        for node in model.nodes:
            if isinstance(node, BaseSource) or (isinstance(node, Server) and node.initial):
                self.starts[node.name] = self._arrive(node, self._first_jobs(node))
        for state, (name, job) in enumerate(self.visits):  # which grows meanwhile
            if state != EXIT:
                node = self.nodes[name]
                self.links.append(self._arrive(node, self._moves(node, job, state)))

    def _arrive(self, node: Node, moves: Iterator[Move]) -> dict[int, float]:
        found: dict[int, float] = {}
        try:
            for target, job, gain in moves:
                changes = vars(self.nodes[target])["set"].items() if target else ()
                for changed, chance in self._attributes.give(job, changes).items():
                    state = self._number(Visit(target, changed)) if target else EXIT
                    found[state] = found.get(state, 0.0) + gain * chance
        except Unknowable as error:
            self.unknown.setdefault(node.name, str(error))
            return {EXIT: 1.0}
        return found

    def _number(self, visit: Visit) -> int:
        if visit not in self._numbers:
            if len(self.visits) > MAX_STATES:
                raise Unknowable("there are too many classes of job to follow")
            self._numbers[visit] = len(self.visits)
            self.states.setdefault(visit.node, []).append(len(self.visits))
            self.visits.append(visit)
        return self._numbers[visit]

    def _first_jobs(self, node: Node) -> Iterator[Move]:
        if isinstance(node, BaseSource):
            for job, share in newborn(node, self._model, self._attributes):
                yield node.name, job, share
        else:
            yield node.name, Job(), 1.0

    def _moves(self, node: Node, job: Job, state: int) -> Iterator[Move]:
        if not isinstance(node, Junction):
            job = job._replace(service=None)
        if isinstance(node, Split):
            original = _relative(job, len(node.into)) if self._has_joins else None
            job = job._replace(since=job.step)
            for route in node.into:
                yield from self._follow(node, route, job._replace(original=original), 1.0)
                job = job._replace(held=frozenset())  # counted once, with the first copy
        elif isinstance(node, Server) and node.balk:
            away = min(mean(node.balk["p"], job), 1.0)
            self.staying[state] = 1 - away
            yield from self._follow(node, node.balk["to"], job, away)
            yield from self._follow(node, node.to, job, 1 - away)
        elif isinstance(node, Sender):
            if isinstance(node, Combine) and node.timeout is not None:
                self.timeouts[state] = mean(node.timeout, job)
            for leaving, gain in self._leaving(node, job):
                yield from self._follow(node, node.to, leaving, gain)

    def _leaving(self, node: Node, job: Job) -> list[tuple[Job, float]]:
        match node:
            case Seize(needs=needs):
                job = job._replace(held=job.held | {(n["resource"], n["n"]) for n in needs})
            case Release(resources=freed):
                kept = (claim for claim in job.held if freed and claim[0] not in freed)
                job = job._replace(held=frozenset(kept))
            case Join() if job.original:
                return [(self._rejoin(node, job, job.original.job), 1 / job.original.among)]
            case Separate() if job.member:
                step = self._step_after(job, job.member.job)
                return [(job.member.job._replace(step=step), job.member.among)]
            case Combine():
                full = Packing(node.size or sum((node.parts or {}).values()))
                size, used = self.packings.get(node.name, full)
                member = _relative(job, size) if self._has_separates else None
                pack = job._replace(member=member, since=job.step)
                packs = self._attributes.give(pack, [("kind", node.kind or job.kind)])
                share = used.get(job.kind, 1) / size
                return [(pack, chance * share) for pack, chance in packs.items()]
        return [(job, 1.0)]

    def _steps(self, job: Job) -> Sequence[Mapping[str, Any]]:
        return self._model.kinds.get(job.kind, {}).get("route") or ()

    def _step_after(self, carrier: Job, job: Job) -> int:
        """A job skips its next steps if they are those that its pack or its copy has taken."""
        taken = [step["at"] for step in self._steps(carrier)[carrier.since : carrier.step]]
        ahead = [step["at"] for step in self._steps(job)[job.step : job.step + len(taken)]]
        return job.step + len(taken) * (taken == ahead)

    def _rejoin(self, join: Join, copy: Job, original: Job) -> Job:
        """The original goes on from the furthest place that a copy has reached on its route."""
        step = self._step_after(copy, original)
        furthest = self.rejoined.setdefault(Visit(join.name, original), step)
        if step != furthest:
            self.guessed[join.name] = "in every split, one copy gets as far along the route as any"
        if step > furthest:
            self.is_stale = True
            self.rejoined[Visit(join.name, original)] = furthest = step
        return original._replace(step=furthest)

    def _follow(self, node: Node, route: Any, job: Job, gain: float) -> Iterator[Move]:
        if gain <= 0:
            return
        if route is None or (isinstance(route, str) and route in self.nodes):
            yield route or "", job, gain
        elif isinstance(route, str):
            steps = self._steps(job)
            if job.step >= len(steps):
                raise Unknowable(f"jobs of the kind {shown(job.kind)} have no next step there")
            step = steps[job.step]
            yield step["at"], job._replace(step=job.step + 1, service=step["service"]), gain
        else:
            for branch, share in normalised(self._weights(node, route, job)):
                yield from self._follow(node, branch, job, gain * share)

    def _weights(self, node: Node, route: Any, job: Job) -> list[tuple[Any, float]]:
        if not isinstance(route, Mapping):
            if not has_fixed_weights(route):
                self.guessed[node.name] = "jobs are routed by their mean weights"
            weights = [max(mean(branch["p"], job), 0) for branch in route]
            if not any(weights):
                raise Unknowable("the weights of a route are all 0 for some jobs")
            return list(zip(branches(route), weights, strict=True))
        if "by" in route:
            if "at" in route:
                self.guessed[node.name] = "jobs take the route for an empty queue"
            return [(look_up(route, job), 1.0)]
        choices = branches(route)
        if "cycle" in route or len(choices) == 1:
            return [(choice, 1.0) for choice in choices]
        self.guessed[node.name] = "jobs spread evenly over the targets that they choose from"
        return list(zip(choices, self._speeds(choices, job), strict=True))

    def _speeds(self, routes: Sequence[Any], job: Job) -> list[float]:
        """The jobs that each server can take in a unit of time, if the routes are all servers."""
        speeds = []
        for route in routes:
            server = self.nodes.get(route) if isinstance(route, str) else None
            if not isinstance(server, Server) or not (service := service_time(server, job)):
                return [1.0] * len(routes)
            speeds.append(capacity(server, self._span) / service)
        return speeds if any(speeds) else [1.0] * len(routes)


def _relative(job: Job, among: float) -> Relative:
    depth = 1 + max((part.depth for part in (job.original, job.member) if part), default=0)
    if depth > _MAX_DEPTH:
        raise Unknowable("its jobs are split or packed again and again")
    return Relative(job, among, depth)
