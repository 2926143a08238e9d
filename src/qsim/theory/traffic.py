"""Follow every class of job through a model, to find the links of its traffic equations."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from qsim import expr
from qsim.model import (
    Burst,
    Combine,
    Join,
    Node,
    Release,
    Seize,
    Separate,
    Server,
    Source,
    Split,
)
from qsim.model.fields.trees import value_tree
from qsim.model.nodes import BaseSource, Sender
from qsim.model.nodes.controller import Controller
from qsim.theory.arrivals import Span, arrival_rate, classes_made, share_of
from qsim.theory.carrying import Carriers
from qsim.theory.classes import JobClass, Packing, Relative, Unknowable
from qsim.theory.classifier import Classes, Classifier
from qsim.theory.evaluation import mean, outcomes, truth
from qsim.theory.index import ModelIndex
from qsim.theory.needs import amounts
from qsim.theory.quantities import UNKNOWN, merged
from qsim.theory.routing import Router

MAX_STATES = 300_000
_MAX_DEPTH = 10
EXIT = 0
"""The state of jobs that have left without a sink, or that cannot be followed."""
_KNOWN_TYPES = {"source", "burst", "sink", "junction", "server", "delay", "conveyor", "agv", "gate"}
_KNOWN_TYPES |= {"buffer", "seize", "release", "split", "join", "combine", "separate"}
_ORDER = JobClass(step=-1)
"""Stands at a source for a job that `make` has asked for."""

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
        index: ModelIndex,
        span: Span,
        packings: Mapping[str, Packing],
        rejoined: Mapping[Visit, int],
    ) -> None:
        self.index, self.packings, model = index, packings, index.model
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
        self.made_by_clock: Counter[int] = Counter()
        """The flow into each state that timed controllers make."""
        self.staying: dict[int, float] = {}
        """The share that does not balk, where some do."""
        self.assumed: dict[str, str] = {}
        """What was assumed at a node."""
        self.unknown: dict[str, str] = {}
        """Why jobs cannot be followed past a node."""
        self.unknown_within: set[str] = set()
        """Those of these nodes at which their own work is unknown too."""
        self._span = span
        self._model, self._classifier = model, Classifier(index)
        self._router = Router(index, span, self.assumed)
        self._carriers = Carriers(index.model, self.nodes)
        self._numbers: dict[Visit, int] = {}
        self._has_joins = any(isinstance(node, Join) for node in model.nodes)
        self._has_separates = any(isinstance(node, Separate) for node in model.nodes)
        for node in model.nodes:
            self._start(node)
        for state, (name, job) in enumerate(self.visits):  # which grows meanwhile
            if state != EXIT:
                node = self.nodes[name]
                moves = self._first_jobs(node) if job == _ORDER else self._moves(node, job, state)
                self.links.append(self._arrive(node, moves))

    def _start(self, node: Node) -> None:
        if isinstance(node, Controller) and value_tree(node.do).find(expr.Make):
            self.made_by_clock.update(self._arrive(node, self._firings(node)))
            self.made_by_clock.pop(EXIT, None)
        elif isinstance(node, Source) and node._has_arrivals:
            try:
                arrival_rate(node, self._span), mean(node.batch), mean(node.arrival or 0)
                self.starts[node.name] = self._arrive(node, self._first_jobs(node))
            except Unknowable as error:
                self.unknown[node.name] = str(error)
        elif isinstance(node, Burst) or (isinstance(node, Server) and node.initial):
            self.starts[node.name] = self._arrive(node, self._first_jobs(node))

    def _firings(self, controller: Controller) -> Iterator[Move]:
        """What it makes in a unit of time."""
        chance = 1 if controller.when is None else truth(value_tree(controller.when), JobClass())
        if controller.every is None or controller.after is not None or chance is None:
            raise Unknowable("how often it makes jobs depends on the run")
        active = Span(controller.start, math.inf if controller.stop is None else controller.stop)
        if active.end < self._span.end == math.inf:
            raise Unknowable("it makes jobs only for a while")
        rate = chance * share_of(self._span, active) / mean(controller.every)
        orders: list[Move] = []
        self._act(controller, "do", {JobClass(): rate}, orders)
        yield from orders

    def _arrive(self, node: Node, moves: Iterable[Move]) -> dict[int, float]:
        found: dict[int, float] = {}
        try:
            for move in moves:
                for target, job, gain in self._enter(*move):
                    state = self._number(Visit(target, job)) if target else EXIT
                    found[state] = found.get(state, 0.0) + gain
        except Unknowable as error:
            self.unknown.setdefault(node.name, str(error))
            return {EXIT: 1.0}
        return found

    def _enter(self, target: str, job: JobClass, gain: float) -> list[Move]:
        """A job as it is served. A join and a separate give `set` to what they send on."""
        node = self.nodes.get(target)
        if node is None or job == _ORDER or isinstance(node, Join | Separate):
            return [(target, job, gain)]
        try:
            orders: list[Move] = []
            jobs = self._entered(node, job, gain, orders)
            if vars(node).get("balk") and (orders or jobs.keys() != self._set(node, job).keys()):
                raise Unknowable("its actions change only the jobs that do not balk")
            return [*((target, each, part) for each, part in jobs.items()), *orders]
        except Unknowable as error:
            self.unknown.setdefault(target, str(error))
            self.unknown_within.add(target)
            return [(target, job, gain)]

    def _set(self, node: Node, job: JobClass) -> Classes:
        return self._classifier.give(job, vars(node)["set"].items())

    def _entered(self, node: Node, job: JobClass, gain: float, orders: list[Move]) -> Classes:
        jobs = {each: gain * chance for each, chance in self._set(node, job).items()}
        jobs = self._act(node, "on_enter", jobs, orders)
        if told := [(name, UNKNOWN) for name in self.index.told[node.name]]:
            before, jobs = jobs, defaultdict(float)
            for each, flow in before.items():
                for new, chance in self._classifier.give(each, told).items():
                    jobs[new] += flow * chance
        return self._act(node, "on_start", jobs, orders)

    def _act(self, node: Node, field: str, jobs: Classes, orders: list[Move]) -> Classes:
        """Run a field's actions. What they make is added to `orders`."""
        if (actions := vars(node).get(field)) is None:
            return jobs
        made: Counter[str] = Counter()
        jobs = self._classifier.act(jobs, value_tree(actions), made)
        for source, count in made.items():
            if math.isnan(count):
                self.unknown.setdefault(
                    source, "how many jobs it is asked to make depends on the run"
                )
            elif count:
                orders.append((source, _ORDER, count))
        return jobs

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
        if job.trip is not None:
            orders: list[Move] = []
            left = self._act(node, "on_leave", {job._replace(trip=None): 1.0}, orders)
            yield from ((job.trip.destination, each, flow) for each, flow in left.items())
            yield from orders
            return
        if node.type != "junction":
            job = job._replace(service=None)
        if isinstance(node, Split):
            original = _relative(job, len(node.into)) if self._has_joins else None
            job = job._replace(since=job.step)
            for route in node.into:
                yield from self._router.follow(node, route, job._replace(original=original), 1.0)
                job = job._replace(held=frozenset())  # counted once, with the first copy
        elif isinstance(node, Sender):
            staying = 1.0
            if isinstance(node, Server) and node.balk:
                staying = self._not_balking(node, node.balk["p"], job, state)
                yield from self._router.follow(node, node.balk["to"], job, 1 - staying)
            if isinstance(node, Combine) and node.timeout is not None:
                self.timeouts[state] = mean(node.timeout, job)
            for leaving, gain in self._leaving(node, job):
                yield from self._send(node, leaving, gain * staying)
        else:
            yield "", job, 1.0

    def _not_balking(self, server: Server, chance: Any, job: JobClass, state: int) -> float:
        self.staying[state] = math.nan
        if merged(outcomes(chance, job)).origins:
            self.assumed[server.name] = "jobs balk by their mean chance"
        self.staying[state] = 1 - min(max(mean(chance, job), 0.0), 1.0)
        return self.staying[state]

    def _send(self, node: Sender, job: JobClass, gain: float) -> Iterator[Move]:
        orders: list[Move] = []
        is_release = isinstance(node, Join | Separate)
        jobs = self._entered(node, job, gain, orders) if is_release else {job: gain}
        for finished, share in self._act(node, "on_finish", jobs, orders).items():
            for target, routed, part in self._router.follow(node, node.to, finished, share):
                left = self._act(node, "on_leave", {routed: part}, orders)
                for each, flow in left.items():
                    yield *self._carriers.divert(node, target, each), flow
        yield from orders

    def _leaving(self, node: Node, job: JobClass) -> list[tuple[JobClass, float]]:
        match node:
            case Seize(needs=needs):
                job = job._replace(held=job.held | set(amounts(needs, job)))
            case Release(resources=freed):
                kept = (held for held in job.held if freed and held[0] not in freed)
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

    def _step_after(self, carrier: JobClass, job: JobClass) -> int:
        """A job skips its next steps if they are those that its pack or its copy has taken."""
        taken = [step["at"] for step in self._router.steps(carrier)[carrier.since : carrier.step]]
        ahead = [step["at"] for step in self._router.steps(job)[job.step : job.step + len(taken)]]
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


def _relative(job: JobClass, among: float) -> Relative:
    depth = 1 + max((part.depth for part in (job.original, job.member) if part), default=0)
    if depth > _MAX_DEPTH:
        raise Unknowable("its jobs are split or packed again and again")
    return Relative(job, among, depth)
