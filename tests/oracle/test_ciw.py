"""Random networks in qsim and in Ciw, fed the same times and compared visit by visit."""

from math import inf
from random import Random

import ciw
import numpy as np
import pytest

from .replay import arrival_times, assert_same_visits, replay

JOBS = 150
KINDS = ("a", "b", "c")


class InTurn(ciw.dists.Distribution):
    """Ciw's own `Sequential` cannot be copied on Python 3.14."""

    def __init__(self, times):
        self.times, self.turn = times, -1

    def sample(self, t=None, ind=None):
        self.turn += 1
        return self.times[self.turn % len(self.times)]


class Listed(ciw.dists.Distribution):
    """Gives each customer the time in its own row of the trace."""

    def __init__(self, jobs, column):
        self.times = [job[column] for job in jobs]

    def sample(self, t=None, ind=None):
        return self.times[ind.id_number - 1]


class Network:
    """Three kinds of job, each with its own priority and its own route through a few stations."""

    def __init__(self, seed, loops=True):
        rng = self.rng = Random(seed)
        self.stations = [f"s{i}" for i in range(rng.randint(2, 5))]
        self.units = [rng.randint(1, 3) for _ in self.stations]
        self.routes = {}
        for kind in KINDS:
            route = rng.sample(self.stations, rng.randint(2, len(self.stations)))
            self.routes[kind] = [*route, route[0]] if loops else sorted(route)
        self.jobs = [
            {"time": time, "kind": rng.choice(KINDS), "patience": rng.uniform(0.5, 9)}
            | {s: rng.expovariate(1.3 / c) for s, c in zip(self.stations, self.units, strict=True)}
            for time in arrival_times(rng, JOBS)
        ]

    def in_qsim(self, folder, fields):
        nodes = [
            {"type": "server", "name": name, "service": {"attr": name}, "to": "next"}
            | ({} if "schedule" in extra else {"units": units})
            | extra
            for name, units, extra in zip(self.stations, self.units, fields, strict=True)
        ]
        kinds = {
            kind: {"priority": -rank, "route": [*self.routes[kind], "out"]}
            for rank, kind in enumerate(KINDS)
        }
        return replay({"nodes": nodes, "kinds": kinds}, self.jobs, "next", folder)

    def arrivals(self, kind):
        times = [0, *(job["time"] for job in self.jobs if job["kind"] == kind), inf]
        gaps = InTurn(np.diff(times).tolist())
        return [gaps if name == self.routes[kind][0] else None for name in self.stations]

    def listed(self, columns):
        return {kind: [Listed(self.jobs, column) for column in columns] for kind in KINDS}

    def routing(self, kind):
        numbers = [self.stations.index(name) + 1 for name in self.routes[kind][1:]]
        return ciw.routing.ProcessBased(lambda ind, simulation: list(numbers))

    def in_ciw(self, node_class=None, **options):
        network = ciw.create_network(
            arrival_distributions={kind: self.arrivals(kind) for kind in KINDS},
            service_distributions=self.listed(self.stations),
            routing={kind: self.routing(kind) for kind in KINDS},
            **{"number_of_servers": self.units} | options,
        )
        simulation = ciw.Simulation(network, node_class=node_class)
        simulation.simulate_until_max_time(100 * JOBS)
        visits = {name: [] for name in self.stations}
        for record in simulation.get_all_records(only=["service", "renege"]):
            born = self.jobs[record.id_number - 1]["time"]
            visits[self.stations[record.node - 1]].append(
                (born, record.arrival_date, record.exit_date)
            )
        return visits

    def check(self, folder, fields, **options):
        fields = fields if isinstance(fields, list) else [fields] * len(self.stations)
        log = self.in_qsim(folder, fields)
        assert_same_visits(log, ["born", "entry", "exit"], self.in_ciw(**options))


RANKS = {kind: rank for rank, kind in enumerate(KINDS)}
seeds = pytest.mark.parametrize("seed", range(5))


@seeds
def test_first_come_and_last_come_stations(seed, tmp_path):
    network = Network(seed)
    rules = [network.rng.choice(("fifo", "lifo")) for _ in network.stations]
    network.check(
        tmp_path,
        [{"discipline": rule} for rule in rules],
        service_disciplines=[getattr(ciw.disciplines, rule.upper()) for rule in rules],
    )


@seeds
def test_short_queues_lose_and_block(seed, tmp_path):
    network = Network(seed, loops=False)
    places = [network.rng.randint(0, 2) for _ in network.stations]
    network.check(tmp_path, [{"queue": count} for count in places], queue_capacities=places)


@seeds
@pytest.mark.parametrize("rule", [False, "resume", "restart"])
def test_priorities_with_and_without_preemption(seed, rule, tmp_path):
    network = Network(seed)
    fields = {"discipline": "priority"} | ({"preempt": rule} if rule else {})
    network.check(tmp_path, fields, priority_classes=(RANKS, [rule] * len(network.stations)))


@seeds
def test_reneging(seed, tmp_path):
    network = Network(seed)
    patience = network.listed(["patience"] * len(network.stations))
    fields = {"renege": {"after": {"attr": "patience"}}}
    network.check(tmp_path, fields, reneging_time_distributions=patience)


@seeds
def test_processor_sharing(seed, tmp_path):
    network = Network(seed)
    network.check(
        tmp_path,
        {"discipline": "sharing"},
        node_class=ciw.PSNode,
        number_of_servers=[inf] * len(network.stations),
        ps_thresholds=network.units,
    )


@seeds
def test_work_pauses_between_shifts(seed, tmp_path):
    network = Network(seed)
    network.check(
        tmp_path,
        {"shifts": {"period": 10, "windows": [[0, 8]]}},
        number_of_servers=[
            ciw.Schedule([units, 0], [8, 10], preemption="resume") for units in network.units
        ],
    )
