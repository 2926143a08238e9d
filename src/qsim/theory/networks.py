"""Choose the formula for each station of a Markovian network, open or closed."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from qsim.model import Delay, Model, Node, Server, Sink, Source
from qsim.model.fields.trees import route_tree
from qsim.model.walks import reachable
from qsim.theory.arrivals import Span, arrival_rate
from qsim.theory.closed import gordon_newell
from qsim.theory.conditions import is_exponential, mean_square, shares
from qsim.theory.equations import balance, circuits
from qsim.theory.evaluation import mean, outcomes
from qsim.theory.quantities import quantity
from qsim.theory.stations import (
    NoClosedForm,
    SteadyState,
    birth_death,
    erlang_c,
    pollaczek_khinchine,
)

_FAIR = "fifo", "random", "sharing"
_NEEDS_PRODUCT_FORM = (
    "in a network, a server needs exponential service or sharing, an unlimited queue, "
    "and no reneging"
)


class Network:
    """A solved network. Nodes are numbered as in the model."""

    def __init__(self, model: Model) -> None:
        self.states: dict[int, SteadyState] = {}
        """Of the servers and delays that jobs visit in the long run."""
        self._nodes = nodes = model.nodes
        self._numbers = {node.name: number for number, node in enumerate(nodes)}
        self._links = [self._outflow(node, served=1.0, reneged=0.0) for node in nodes]
        rates = [arrival_rate(node, Span()) if isinstance(node, Source) else 0 for node in nodes]
        jobs = [vars(node).get("initial") or vars(node).get("count", 0) for node in nodes]
        starts = [at for at in range(len(nodes)) if rates[at] or jobs[at]]
        used = reachable(starts, dict(enumerate(self._links)))
        self._links = [links if at in used else {} for at, links in enumerate(self._links)]
        roots = circuits(self._links)
        if any(rates):
            if roots:
                raise NoClosedForm("jobs that get here never leave", nodes[roots[0]].name)
            self._open(self._flows(rates))
            self.outflows = self._flows(rates)
            """What reaches each node once losses are taken off, in an open network."""
        elif len(roots) == 1 and not any(isinstance(nodes[at], Sink) for at in used):
            self._closed(roots[0], [nodes[at] for at in sorted(used)], sum(jobs))
            self.outflows = [0.0] * len(nodes)
        else:
            raise NoClosedForm("without arrivals, all jobs must stay in one and the same circuit")

    def _outflow(self, node: Node, served: float, reneged: float) -> dict[int, float]:
        renege = vars(node).get("renege") or {}
        links: dict[int, float] = {}
        for route, part in ((vars(node).get("to"), served), (renege.get("to"), reneged)):
            for name, share in shares(route_tree(route)) if route else ():
                links[self._numbers[name]] = links.get(self._numbers[name], 0.0) + part * share
        return links

    def _flows(self, inflow: ArrayLike, *held: int) -> list[float]:
        flows = balance(self._links, np.array(inflow, dtype=float)[:, None], held)[:, 0]
        if not np.isfinite(flows).all():
            raise NoClosedForm("its traffic equations have no solution")
        return list(flows.tolist())

    def _open(self, flows: list[float]) -> None:
        """Jackson's theorem, and beside it servers that meet no other station."""
        stations = {at for at, node in enumerate(self._nodes) if isinstance(node, Server | Delay)}
        onward = dict(enumerate(self._links))
        fed = reachable((to for at in stations if flows[at] for to in onward[at]), onward)
        blocks = any(isinstance(node, Source) and node.on_full == "block" for node in self._nodes)
        for at, (node, rate) in enumerate(zip(self._nodes, flows, strict=True)):
            if rate and (time := _time_without_queue(node)) is not None:
                self.states[at] = SteadyState(rate, rate * mean(time), 0.0, 0.0)
            elif rate and isinstance(node, Server):
                if node.queue is not None or not _has_product_form(node):
                    if at in fed or not stations.isdisjoint(reachable(onward[at], onward)):
                        raise NoClosedForm(_NEEDS_PRODUCT_FORM, node.name)
                    if node.queue is not None and blocks:
                        raise NoClosedForm("a source that it blocks is not Poisson", node.name)
                state = self.states[at] = _with_poisson_arrivals(node, rate)
                self._links[at] = self._outflow(
                    node, state.throughput / rate, state.reneging / rate
                )

    def _closed(self, root: int, used: list[Node], population: int) -> None:
        for node in used:
            if isinstance(node, Server) and node.units < math.inf:
                may_fill = node.queue is not None and node.queue + node.units < population
                if may_fill or not _has_product_form(node):
                    raise NoClosedForm(_NEEDS_PRODUCT_FORM, node.name)
        visits = self._flows(np.arange(len(self._nodes)) == root, root)
        times = {
            at: time
            for at, node in enumerate(self._nodes)
            if visits[at]
            and (time := vars(node).get("service", vars(node).get("time"))) is not None
        }
        ends = [end for time in times.values() for end, _ in outcomes(time)]
        if not any(quantity(end).is_continuous for end in ends):
            raise NoClosedForm("with no continuous draw in the circuit, jobs may keep in step")
        if idle := [at for at, time in times.items() if not mean(time)]:
            raise NoClosedForm("it takes no time", self._nodes[idle[0]].name)
        only, *others = (self._nodes[at] for at in times)
        if not others and vars(only).get("discipline", "fifo") not in _FAIR:
            reason = "its queue never empties, so some jobs may never be served"
            raise NoClosedForm(reason, only.name, "discipline")
        solved = gordon_newell(
            [visits[at] for at in times],
            [mean(time) for time in times.values()],
            [min(vars(self._nodes[at]).get("units", population), population) for at in times],
            population,
        )
        self.states = dict(zip(times, solved, strict=True))


def _time_without_queue(node: Node) -> Any:
    """A server with unlimited units is a delay."""
    if isinstance(node, Server) and node.units == math.inf:
        return node.service
    return node.time if isinstance(node, Delay) else None


def _has_product_form(server: Server) -> bool:
    return not server.renege and (server.discipline == "sharing" or is_exponential(server.service))


def _with_poisson_arrivals(server: Server, rate: float) -> SteadyState:
    name, units, time = server.name, server.units, server.service or 0
    service = mean(time)
    if not service:
        raise NoClosedForm("it takes no time", name)
    if server.queue == 0:  # nobody waits, and Erlang's loss formula holds for any service time
        return birth_death(rate, service, units, 0, 0.0)
    if server.renege:
        patience = server.renege["after"]
        if not (is_exponential(time) and is_exponential(patience) and server.discipline == "fifo"):
            raise NoClosedForm("Erlang A needs fifo, and exponential service and patience", name)
        return birth_death(rate, service, units, server.queue, 1 / mean(patience))
    if server.queue is not None:
        if not _has_product_form(server):
            raise NoClosedForm("a limited queue needs exponential service", name)
        return birth_death(rate, service, units, server.queue, 0.0)
    if (load := rate * service / units) > 1 - 1e-12:  # a load of 1 on paper may round to less
        raise NoClosedForm(f"its load is {load:.4g}, so its queue grows without end", name)
    if _has_product_form(server):
        return erlang_c(rate, service, units)
    if units > 1:
        raise NoClosedForm("several units need exponential service", name)
    if not math.isfinite(second_moment := mean_square(time)):
        raise NoClosedForm("the variance of its service is not known, or not finite", name)
    return pollaczek_khinchine(rate, service, second_moment)
