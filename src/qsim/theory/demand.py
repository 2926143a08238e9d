"""The work that flows of jobs make for the stations."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from qsim.model import Agv, Conveyor, Node, Source
from qsim.model.fields.trees import value_tree
from qsim.theory.arrivals import Span
from qsim.theory.belts import about_belt
from qsim.theory.classes import JobClass, Unknowable
from qsim.theory.downtime import repair_units
from qsim.theory.fleets import stops
from qsim.theory.traffic import Traffic
from qsim.theory.work import Station, capacity, occupation, units_used

Array = NDArray[np.float64]


class Demand:
    """The work for each unit of flow. Setups and empty travel are those of the flows in `mix`."""

    def __init__(self, traffic: Traffic, span: Span, mix: Array) -> None:
        self.stations = [node for node in traffic.nodes.values() if isinstance(node, Station)]
        self.standing = np.zeros(len(self.stations))
        """The units that are taken up whatever the flow."""
        self.times = np.zeros(len(mix))
        """The mean time that a visit occupies its node, by state; nan where it is unknown."""
        self.users: defaultdict[str, set[str]] = defaultdict(set)
        """The nodes at which jobs take up each station."""
        self.unknown: dict[str, str] = {}
        self.assumed: dict[str, str] = {}
        """What was assumed about the times at a node."""
        self.capacities = np.array([self._capacity(station, span) for station in self.stations])

        rows = {station.name: row for row, station in enumerate(self.stations)}
        entries: list[tuple[int, int, float]] = []
        for name, states in traffic.states.items():
            node, jobs = traffic.nodes[name], [traffic.visits[state].job for state in states]
            staying = np.array([traffic.staying.get(state, 1.0) for state in states])
            try:
                self.times[states] = staying * occupation(node, jobs, list(mix[states] * staying))
                if guess := _about_carrier(node, jobs, traffic):
                    self.assumed[name] = guess
            except Unknowable as error:
                self.times[states], self.unknown[name] = np.nan, str(error)
            for state, job in zip(states, jobs, strict=True):
                time = self.times[state] / (traffic.staying.get(state) or 1.0)
                for station, units in units_used(node, job, time):
                    entries.append((rows[station], state, units))
                    self.users[station].add(name)
                    if units != units:
                        self.unknown[station] = "how much of it is needed depends on the run"
        for node in self.stations:
            for resource, units in repair_units(node):
                self.standing[rows[resource]] += units
        self._usage = np.array(entries, [("row", int), ("state", int), ("units", float)])

    def _capacity(self, station: Station, span: Span) -> float:
        try:
            return float(capacity(station, span))
        except Unknowable as error:
            self.unknown[station.name] = str(error)
            return np.nan

    def work(self, flows: Array) -> Array:
        """The mean number of units that each station (rows) needs for each column of flows."""
        rows, states, units = self._usage["row"], self._usage["state"], self._usage["units"]
        work = np.zeros((len(self.stations), flows.shape[1]))
        np.add.at(work, rows, (units * self.times[states])[:, None] * flows[states])
        return work


def _about_carrier(node: Node, jobs: list[JobClass], traffic: Traffic) -> str | None:
    if isinstance(node, Agv):
        return _about_fleet(node, jobs, traffic)
    return about_belt(node) if isinstance(node, Conveyor) else None


def _about_fleet(fleet: Agv, jobs: list[JobClass], traffic: Traffic) -> str | None:
    """Empty travel is exact if it has one start or one end, or each job is drawn afresh."""
    picks, drops = map(set, stops(fleet, jobs))
    is_by_job = value_tree(fleet.empty_speed or fleet.speed).reads.job
    if len(drops) == 1 or (len(picks) == 1 and not is_by_job):
        return None
    if fleet.vehicles > 1:
        return "idle vehicles stand at independent places, and each job gets the nearest"
    states = set(traffic.states[fleet.name])
    senders = {
        visit.node
        for visit, links in zip(traffic.visits, traffic.links, strict=True)
        if not states.isdisjoint(links)
    }
    only = traffic.nodes[senders.pop()]
    is_fed_directly = isinstance(only, Source) and only.trace is None and only.to == fleet.name
    if is_fed_directly and not senders and fleet.discipline == "fifo" and not fleet.renege:
        return None
    return "jobs follow each other in random order"
