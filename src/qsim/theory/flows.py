"""The flow through each state, also where no rate of arrival sets it.

A saturating input brings as much as the stations can take: a source whose gap is 0, a closed
circuit, or a population that comes at once. Each is solved at an arbitrary rate, and then scaled
to its own bottleneck.
"""

import math
from collections import Counter

import numpy as np

from qsim.model import Burst, Server, Source, Split
from qsim.model.nodes import has_an_end
from qsim.model.walks import reachable
from qsim.theory.arrivals import Span, arrival_rate, is_saturating
from qsim.theory.demand import Array, Demand
from qsim.theory.equations import balance, circuits, reversed_links
from qsim.theory.traffic import Traffic

_MAX_ENTRIES = 20_000_000
_SATURATING = 1e100  # such an input's rate is set by a station that is never idle


class Flows:
    def __init__(self, traffic: Traffic, span: Span) -> None:
        self._traffic = traffic
        self._onward = dict(enumerate(traffic.links))
        self.uncounted: list[str] = []
        """Bursts and sources whose jobs pass through, but at no rate."""
        roots = circuits(traffic.links)
        arrivals, inputs, endless = self._sources(span, roots)
        self.traps = [root for root in roots if root in endless]
        """A state of each circuit that jobs keep entering and never leave."""
        inputs += [{root: 1.0} for root in roots if root not in endless]
        self.has_no_rates = bool(traffic.starts) and not (arrivals or inputs or roots)
        if self.has_no_rates:
            inputs = [self._population()]
        self.scaled = reachable((state for entry in inputs for state in entry), self._onward)
        """The states whose flow has been scaled to a bottleneck."""

        size = len(traffic.links)
        if size * len(inputs) > _MAX_ENTRIES:
            inputs = []
        inflows = np.zeros((size, 1 + len(inputs)))
        for column, inflow in enumerate([arrivals, *inputs]):
            inflows[list(inflow), column] = list(inflow.values())
        flows = balance(traffic.links, inflows, held=roots)
        self.from_arrivals: Array = flows[:, 0]
        """The part of the flow that comes from sources with a rate."""
        self.from_arrivals[list(reachable(self.traps, self._onward))] = math.inf
        self.total = self.from_arrivals.copy()
        if inputs:
            demand = Demand(traffic, span, flows.sum(axis=1) * _SATURATING)
            rates = self._rates(demand, flows)
            rates = np.minimum(rates, self._closed_rates(demand, flows, inputs, set(roots)))
            for rate, flow in zip(rates, flows.T[1:], strict=True):
                self.total[flow != 0] += flow[flow != 0] * (rate if rate < math.inf else math.nan)
        else:
            self.total[list(self.scaled)] = math.nan

    def _sources(
        self, span: Span, roots: list[int]
    ) -> tuple[dict[int, float], list[dict[int, float]], set[int]]:
        """The known inflow, the saturating inputs, and the states that endless sources reach."""
        feeding = reachable(roots, reversed_links(self._traffic.links))
        arrivals: Counter[int] = Counter()
        inputs, endless = [], set[int]()
        for name, shares in self._traffic.starts.items():
            node = self._traffic.nodes[name]
            if isinstance(node, Source) and not has_an_end(node):
                endless.update(shares)
            elif isinstance(node, Server) or feeding.issuperset(shares):
                continue  # these jobs are soon gone, or fill a circuit
            if isinstance(node, Source) and is_saturating(node):
                inputs.append(shares)
            elif isinstance(node, Source) and (rate := arrival_rate(node, span)):
                arrivals.update({state: rate * share for state, share in shares.items()})
            else:
                self.uncounted.append(name)
        arrivals.update(self._traffic.made_by_clock)
        return dict(arrivals), inputs, reachable(endless, self._onward)

    def _head_count(self, name: str) -> float:
        node = self._traffic.nodes[name]
        if isinstance(node, Burst | Server):
            return node.count if isinstance(node, Burst) else node.initial
        return vars(node)["max"] or math.inf

    def _population(self) -> dict[int, float]:
        jobs: Counter[int] = Counter()
        for name, shares in self._traffic.starts.items():
            count = self._head_count(name)
            count = count if count < math.inf else 1
            jobs.update({state: count * share for state, share in shares.items()})
        return dict(jobs)

    @staticmethod
    def _rates(demand: Demand, flows: Array) -> Array:
        """The most that each input can bring, where inputs that meet share alike."""
        work = demand.work(flows)
        spare = np.maximum(demand.capacities - demand.standing - work[:, 0], 0)[:, None]
        work = work[:, 1:]
        alone = np.where(work > 0, spare / work, math.inf).min(axis=0, initial=math.inf)
        together = np.where(work > 0, work * alone, 0).sum(axis=1, keepdims=True)
        excess = np.where((work > 0) & (spare > 0), together / spare, 1).max(axis=0, initial=1)
        rates: Array = alone / excess
        return rates

    def _closed_rates(
        self, demand: Demand, flows: Array, inputs: list[dict[int, float]], roots: set[int]
    ) -> Array:
        """A circuit also cannot turn faster than its jobs would if none of them ever waited."""
        if any(isinstance(node, Split) for node in self._traffic.nodes.values()):
            return np.full(len(inputs), math.inf)  # the times of parallel copies do not add up
        population = sum(map(self._head_count, self._traffic.starts))
        is_circuit = [roots.issuperset(entry) for entry in inputs]
        return np.where(is_circuit, population / (demand.times @ flows[:, 1:]), math.inf)
