"""The shares in which a route sends a class of job to its targets."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from qsim import expr
from qsim.expr import Expr
from qsim.model import Node, Server
from qsim.model.errors import shown
from qsim.theory.arrivals import Span
from qsim.theory.classes import JobClass, Unknowable
from qsim.theory.evaluation import is_by_queue, mean, normalised, options
from qsim.theory.index import ModelIndex
from qsim.theory.work import capacity, service_time


class Router:
    def __init__(self, index: ModelIndex, span: Span, assumed: dict[str, str]) -> None:
        """What it assumes at a node is entered in `assumed`."""
        self._nodes = {node.name: node for node in index.model.nodes}
        self._kinds, self._span, self._assumed = index.model.kinds, span, assumed
        self._trees = index.route_trees

    def steps(self, job: JobClass) -> Sequence[Mapping[str, Any]]:
        """The route of the job's kind."""
        return self._kinds.get(job.kind, {}).get("route") or ()

    def follow(
        self, node: Node, route: Any, job: JobClass, gain: float
    ) -> Iterator[tuple[str, JobClass, float]]:
        """`route` is a tree, a route as it is written, or None for out of the model."""
        if gain <= 0:
            return
        match tree := route if isinstance(route, Expr | None) else self._trees[id(route)]:
            case None:
                yield "", job, gain
            case expr.Target(name) if name in self._nodes:
                yield name, job, gain
            case expr.Target():
                if job.step >= len(steps := self.steps(job)):
                    raise Unknowable(f"jobs of the kind {shown(job.kind)} have no next step there")
                step = steps[job.step]
                yield step["at"], job._replace(step=job.step + 1, service=step["service"]), gain
            case _:
                for branch, share in normalised(self._weights(node, tree, job)):
                    yield from self.follow(node, branch, job, gain * share)

    def _weights(self, node: Node, route: Expr, job: JobClass) -> Iterable[tuple[Expr, float]]:
        match route:
            case expr.WeightedMix(choices, weights):
                self._assumed[node.name] = "jobs are routed by their mean weights"
                if not any(means := [max(mean(weight, job), 0) for weight in weights]):
                    raise Unknowable("the weights of a route are all 0 for some jobs")
                return zip(choices, means, strict=True)
            case expr.Cycle() | expr.First(options=[_]) | expr.Least(options=[_]):
                return [(choice, 1.0) for choice in route.options]
            case expr.First() | expr.Least():
                self._assumed[node.name] = (
                    "jobs spread evenly over the targets that they choose from"
                )
                return zip(route.options, self._speeds(route.options, job), strict=True)
            case _ if is_by_queue(route):
                self._assumed[node.name] = "jobs take the route for an empty queue"
        if (picked := options(route, job)) is None:
            raise Unknowable("where its jobs go cannot be worked out without a run")
        return picked

    def _speeds(self, routes: Sequence[Expr], job: JobClass) -> list[float]:
        """The jobs that each server can take in a unit of time, if the routes are all servers."""
        speeds = []
        for route in routes:
            server = self._nodes.get(route.name) if isinstance(route, expr.Target) else None
            if not isinstance(server, Server) or not (service := service_time(server, job)):
                return [1.0] * len(routes)
            speeds.append(capacity(server, self._span) / service)
        return speeds if 0 < sum(speeds) < math.inf else [1.0] * len(routes)
