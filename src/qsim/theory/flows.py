"""The flow through each state, also where no rate of arrival sets it.

A source that never runs dry, a closed circuit and a crowd bring as much as the stations can take.
Each such drive is solved at an arbitrary pace, and then scaled to its own bottleneck.
"""

import math
from collections import Counter

import numpy as np

from qsim.model import Burst, Server, Source, Split
from qsim.model.nodes import has_an_end
from qsim.model.walks import reachable
from qsim.theory.arrivals import Span, arrival_rate, never_runs_dry
from qsim.theory.chain import balance, circuits, reversed_links
from qsim.theory.demand import Array, Demand
from qsim.theory.traffic import Traffic

_MAX_ENTRIES = 20_000_000
_SATURATING = 1e100  # a drive's pace is set by a station that is never idle


class Flows:
    def __init__(self, traffic: Traffic, span: Span) -> None:
        self._traffic = traffic
        self._onward = dict(enumerate(traffic.links))
        self.uncounted: list[str] = []
        """Bursts and sources whose jobs pass through, but at no rate."""
        roots = circuits(traffic.links)
        streams, drives, endless = self._sources(span, roots)
        self.swelling = [root for root in roots if root in endless]
        """A state of each circuit that jobs keep entering and never leave."""
        drives += [{root: 1.0} for root in roots if root not in endless]
        self.is_crowd = not (streams or drives or roots)
        if self.is_crowd:
            drives = [self._crowd()]
        self.driven = reachable((state for drive in drives for state in drive), self._onward)
        """The states whose flow has been scaled to a bottleneck."""

        size = len(traffic.links)
        if size * len(drives) > _MAX_ENTRIES:
            drives = []
        inflows = np.zeros((size, 1 + len(drives)))
        for column, inflow in enumerate([streams, *drives]):
            inflows[list(inflow), column] = list(inflow.values())
        flows = balance(traffic.links, inflows, held=roots)
        self.streamed: Array = flows[:, 0]
        """What the sources with a rate bring about."""
        self.streamed[list(reachable(self.swelling, self._onward))] = math.inf
        self.total = self.streamed.copy()
        if drives:
            demand = Demand(traffic, span, flows.sum(axis=1) * _SATURATING)
            paces = self._paces(demand, flows)
            paces = np.minimum(paces, self._closed_paces(demand, flows, drives, set(roots)))
            for pace, flow in zip(paces, flows.T[1:], strict=True):
                self.total[flow != 0] += flow[flow != 0] * (pace if pace < math.inf else math.nan)
        else:
            self.total[list(self.driven)] = math.nan

    def _sources(
        self, span: Span, roots: list[int]
    ) -> tuple[dict[int, float], list[dict[int, float]], set[int]]:
        """The known inflow, the drives, and the states that endless sources reach."""
        feeding = reachable(roots, reversed_links(self._traffic.links))
        streams: dict[int, float] = {}
        drives, endless = [], set[int]()
        for name, shares in self._traffic.starts.items():
            node = self._traffic.nodes[name]
            if isinstance(node, Source) and not has_an_end(node):
                endless.update(shares)
            elif isinstance(node, Server) or feeding.issuperset(shares):
                continue  # these jobs are soon gone, or fill a circuit
            if isinstance(node, Source) and never_runs_dry(node):
                drives.append(shares)
            elif isinstance(node, Source) and (rate := arrival_rate(node, span)):
                streams |= {state: rate * share for state, share in shares.items()}
            else:
                self.uncounted.append(name)
        return streams, drives, reachable(endless, self._onward)

    def _head_count(self, name: str) -> float:
        node = self._traffic.nodes[name]
        if isinstance(node, Burst | Server):
            return node.count if isinstance(node, Burst) else node.initial
        return vars(node)["max"] or math.inf

    def _crowd(self) -> dict[int, float]:
        crowd: Counter[int] = Counter()
        for name, shares in self._traffic.starts.items():
            count = self._head_count(name)
            count = count if count < math.inf else 1
            crowd.update({state: count * share for state, share in shares.items()})
        return dict(crowd)

    @staticmethod
    def _paces(demand: Demand, flows: Array) -> Array:
        """The most that each drive can bring, where drives that meet share alike."""
        work = demand.work(flows)
        spare = np.maximum(demand.capacities - demand.standing - work[:, 0], 0)[:, None]
        work = work[:, 1:]
        alone = np.where(work > 0, spare / work, math.inf).min(axis=0, initial=math.inf)
        together = np.where(work > 0, work * alone, 0).sum(axis=1, keepdims=True)
        excess = np.where((work > 0) & (spare > 0), together / spare, 1).max(axis=0, initial=1)
        paces: Array = alone / excess
        return paces

    def _closed_paces(
        self, demand: Demand, flows: Array, drives: list[dict[int, float]], roots: set[int]
    ) -> Array:
        """A circuit also cannot turn faster than its jobs would if none of them ever waited."""
        if any(isinstance(node, Split) for node in self._traffic.nodes.values()):
            return np.full(len(drives), math.inf)  # the times of parallel copies do not add up
        population = sum(map(self._head_count, self._traffic.starts))
        is_circuit = [roots.issuperset(drive) for drive in drives]
        return np.where(is_circuit, population / (demand.times @ flows[:, 1:]), math.inf)
