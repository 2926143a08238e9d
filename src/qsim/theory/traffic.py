"""Follow every class of job through a model, to find the links of its traffic equations."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from qsim import expr
from qsim.expr import Expr
from qsim.model import Combine, Join, Model, Node, Release, Seize, Separate, Server, Split
from qsim.model.errors import shown
from qsim.model.fields.trees import route_tree
from qsim.model.nodes import BaseSource, Sender, routes_of
from qsim.theory.arrivals import Span, classes_made
from qsim.theory.classes import (
    Classifier,
    JobClass,
    Packing,
    Relative,
    Unknowable,
    mean,
    normalised,
    options,
)
from qsim.theory.work import capacity, service_time

MAX_STATES = 300_000
_MAX_DEPTH = 10
EXIT = 0
"""The state of jobs that have left without a sink, or that cannot be followed."""
_KNOWN_TYPES = {
    *(
        "source",
        "burst",
        "sink",
        "junction",
        "server",
        "delay",
        "conveyor",
        "agv",
        "gate",
        "buffer",
    ),
    *("seize", "release", "split", "join", "combine", "separate"),
}

Move = tuple[str, JobClass, float]
"""A target, the job as it goes there, and how many go for each that came."""


class Visit(NamedTuple):
    node: str
    job: JobClass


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
        self.visits = [Visit("", JobClass())]
        self.states: dict[str, list[int]] = {}
        """Those of each node that jobs reach."""
        self.links: list[dict[int, float]] = [{}]
        self.starts: dict[str, dict[int, float]] = {}
        """For each node that makes jobs or holds some at time 0, their states and shares."""
        self.staying: dict[int, float] = {}
        """The share that does not balk, where some do."""
        self.assumed: dict[str, str] = {}
        """What was assumed at a node."""
        self.unknown: dict[str, str] = {}
        """Why jobs cannot be followed past a node."""
        self._model, self._span = model, span
        self._classifier = Classifier(model)
        self._trees = {id(r): route_tree(r) for node in model.nodes for _, r in routes_of(node)}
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
                for changed, chance in self._classifier.give(job, changes).items():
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
            for job, share in classes_made(node, self._model, self._classifier):
                yield node.name, job, share
        else:
            yield node.name, JobClass(), 1.0

    def _moves(self, node: Node, job: JobClass, state: int) -> Iterator[Move]:
        if node.type not in _KNOWN_TYPES:
            raise Unknowable(f"theory does not cover a node of type {node.type}")
        if node.type != "junction":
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

    def _leaving(self, node: Node, job: JobClass) -> list[tuple[JobClass, float]]:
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
                packs = self._classifier.give(pack, [("kind", node.kind or job.kind)])
                share = used.get(job.kind, 1) / size
                return [(pack, chance * share) for pack, chance in packs.items()]
        return [(job, 1.0)]

    def _steps(self, job: JobClass) -> Sequence[Mapping[str, Any]]:
        return self._model.kinds.get(job.kind, {}).get("route") or ()

    def _step_after(self, carrier: JobClass, job: JobClass) -> int:
        """A job skips its next steps if they are those that its pack or its copy has taken."""
        taken = [step["at"] for step in self._steps(carrier)[carrier.since : carrier.step]]
        ahead = [step["at"] for step in self._steps(job)[job.step : job.step + len(taken)]]
        return job.step + len(taken) * (taken == ahead)

    def _rejoin(self, join: Join, copy: JobClass, original: JobClass) -> JobClass:
        """The original goes on from the furthest place that a copy has reached on its route."""
        step = self._step_after(copy, original)
        furthest = self.rejoined.setdefault(Visit(join.name, original), step)
        if step != furthest:
            self.assumed[join.name] = "in every split, one copy gets as far along the route as any"
        if step > furthest:
            self.is_stale = True
            self.rejoined[Visit(join.name, original)] = furthest = step
        return original._replace(step=furthest)

    def _follow(self, node: Node, route: Any, job: JobClass, gain: float) -> Iterator[Move]:
        """`route` is a tree, a route as it is written, or None for out of the model."""
        if gain <= 0:
            return
        match tree := route if isinstance(route, Expr | None) else self._trees[id(route)]:
            case None:
                yield "", job, gain
            case expr.Target(name) if name in self.nodes:
                yield name, job, gain
            case expr.Target():
                if job.step >= len(steps := self._steps(job)):
                    raise Unknowable(f"jobs of the kind {shown(job.kind)} have no next step there")
                step = steps[job.step]
                yield step["at"], job._replace(step=job.step + 1, service=step["service"]), gain
            case _:
                for branch, share in normalised(self._weights(node, tree, job)):
                    yield from self._follow(node, branch, job, gain * share)

    def _weights(self, node: Node, route: Expr, job: JobClass) -> Iterable[tuple[Expr, float]]:
        match route:
            case expr.WeightedMix(choices, weights):
                self.assumed[node.name] = "jobs are routed by their mean weights"
                if not any(means := [max(mean(weight, job), 0) for weight in weights]):
                    raise Unknowable("the weights of a route are all 0 for some jobs")
                return zip(choices, means, strict=True)
            case expr.Cycle() | expr.First(options=[_]) | expr.Least(options=[_]):
                return [(choice, 1.0) for choice in route.options]
            case expr.First() | expr.Least():
                self.assumed[node.name] = (
                    "jobs spread evenly over the targets that they choose from"
                )
                return zip(route.options, self._speeds(route.options, job), strict=True)
            case expr.Steps(expr.NodeState()):
                self.assumed[node.name] = "jobs take the route for an empty queue"
        return options(route, job)

    def _speeds(self, routes: Sequence[Expr], job: JobClass) -> list[float]:
        """The jobs that each server can take in a unit of time, if the routes are all servers."""
        speeds = []
        for route in routes:
            server = self.nodes.get(route.name) if isinstance(route, expr.Target) else None
            if not isinstance(server, Server) or not (service := service_time(server, job)):
                return [1.0] * len(routes)
            speeds.append(capacity(server, self._span) / service)
        return speeds if any(speeds) else [1.0] * len(routes)


def _relative(job: JobClass, among: float) -> Relative:
    depth = 1 + max((part.depth for part in (job.original, job.member) if part), default=0)
    if depth > _MAX_DEPTH:
        raise Unknowable("its jobs are split or packed again and again")
    return Relative(job, among, depth)
