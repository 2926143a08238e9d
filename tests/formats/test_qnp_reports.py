"""`--format qrunap2` against a simulation that follows the manual's order of draws and events."""

import heapq
import itertools
import json
import math
from collections import deque
from dataclasses import dataclass, field

import pytest

import qsim as q
from qsim.cli import main


@dataclass
class Station:
    name: str
    law: str
    mean: float
    to: str
    units: int = 1
    """0 for a source."""
    initial: int = 0
    busy: int = 0
    line: deque = field(default_factory=deque)
    visits: list = field(default_factory=list)
    """The wait and the response of each finished visit."""
    busy_area: float = 0
    line_area: float = 0


class Network:
    def __init__(self, rows, seed):
        self.stations = {row[0]: Station(*row) for row in rows}
        self.state, self.now, self.events, self.order = seed, 0.0, [], itertools.count()
        for station in self.stations.values():
            if not station.units:
                self.schedule(station, 0)
            for _ in range(station.initial):
                self.admit(station)

    def schedule(self, station, entry):
        time = station.mean
        if station.law == "EXP":
            self.state ^= self.state << 13 & 0xFFFFFFFF
            self.state ^= self.state >> 17
            self.state ^= self.state << 5 & 0xFFFFFFFF
            time *= -math.log((self.state + 0.5) / 2**32)
        heapq.heappush(self.events, (self.now + time, next(self.order), station, entry, self.now))

    def admit(self, station):
        station.line.append(self.now)
        self.serve(station)

    def serve(self, station):
        if station.line and station.busy < station.units:
            station.busy += 1
            self.schedule(station, station.line.popleft())

    def advance(self, time):
        for station in self.stations.values():
            station.busy_area += station.busy * (time - self.now)
            station.line_area += len(station.line) * (time - self.now)
        self.now = time

    def population_at(self, until):
        while self.events[0][0] <= until:
            time, _, station, entry, start = heapq.heappop(self.events)
            self.advance(time)
            station.visits.append((start - entry, time - entry))
            if station.units:
                station.busy -= 1
                self.serve(station)
            else:
                self.schedule(station, time)
            if station.to != "OUT":
                self.admit(self.stations[station.to])
        self.advance(until)
        return sum(station.busy + len(station.line) for station in self.stations.values())

    def row(self, station):
        done = len(station.visits)
        means = [sum(times) / done for times in zip(*station.visits, strict=True)]
        wait, response = means if done and station.units else (None, None)
        return {
            "name": station.name,
            "source": not station.units,
            "capacity": station.units or 1,
            "completed": done,
            "remaining": station.busy + len(station.line),
            "mean_number": (station.busy_area + station.line_area) / self.now,
            "mean_queue": station.line_area / self.now,
            "utilization": station.busy_area / self.now / (station.units or 1),
            "throughput": done / self.now,
            "mean_wait": wait,
            "mean_response": response,
        }


def write(rows, horizon, folder):
    blocks = [
        f"/STATION/ NAME={each.name}; SERVICE={each.law}({each.mean}); TRANSIT={each.to};"
        + (f"TYPE=MULTIPLE({each.units}); INIT={each.initial};" if each.units else "TYPE=SOURCE;")
        for each in itertools.starmap(Station, reversed(rows))
    ]
    names = ", ".join(row[0] for row in rows)
    ending = f"/CONTROL/ TMAX={horizon}; /EXEC/ SIMUL; /END/"
    (folder / "net.qnp").write_text("\n".join([f"/DECLARE/ QUEUE {names};", *blocks, ending]))
    return str(folder / "net.qnp")


NETWORKS = {
    "two sources": [
        ("B", "EXP", 0.6, "OUT", 1, 2),
        ("IN", "EXP", 1.5, "A", 0),
        ("A", "EXP", 2, "B", 2, 3),
        ("SIDE", "CST", 3, "B", 0),
        ("IDLE", "EXP", 1, "OUT"),
    ],
    "closed": [
        ("A", "EXP", 1, "B", 1, 5),
        ("B", "CST", 1.7, "A", 2),
        ("LOOP", "EXP", 3, "LOOP", 2, 3),
    ],
    "ties": [("A", "CST", 2, "B", 2, 1), ("IN", "CST", 1, "A", 0), ("B", "EXP", 0.9, "OUT")],
    "rounding": [("IN", "CST", 0.1, "A", 0), ("A", "CST", 0.3, "OUT", 3)],
}


@pytest.mark.parametrize("seed", [None, 1, 2**32 - 1])
@pytest.mark.parametrize("name", NETWORKS)
def test_a_report_equals_that_of_the_plain_simulation(name, seed, tmp_path, monkeypatch, capsys):
    rows, horizon = NETWORKS[name], 300
    flags = ["--format", "qrunap2", *(["--seed", str(seed)] if seed else [])]
    monkeypatch.setattr("sys.argv", ["qsim", "run", write(rows, horizon, tmp_path), *flags])
    with pytest.raises(SystemExit):
        main()
    report = json.loads(capsys.readouterr().out)

    network = Network(rows, seed or 42)
    times = [horizon * point / 200 for point in range(201)]
    trace = [{"time": time, "population": network.population_at(time)} for time in times]
    stations = network.stations.values()
    expected = {
        "version": q.__version__,
        "seed": seed or 42,
        "horizon": horizon,
        "events": sum(len(each.visits) for each in stations),
        "initial": sum(each.initial for each in stations),
        "generated": sum(len(each.visits) for each in stations if not each.units),
        "exited": sum(len(each.visits) for each in stations if each.to == "OUT"),
        "remaining": trace[-1]["population"],
        "stations": [pytest.approx(network.row(each), abs=1e-9) for each in stations],
        "trace": trace,
    }
    assert list(report.items()) == list(expected.items())


@pytest.mark.parametrize("seed", [0, 2**32])
def test_a_seed_that_is_no_state_of_the_generator_is_refused(seed, tmp_path):
    with pytest.raises(ValueError, match="seed"):
        q.run(q.load(write(NETWORKS["closed"], 10, tmp_path)), seed=seed)


def test_replications_do_not_start_alike_as_neighbouring_states_would(tmp_path):
    model = q.load(write([("IN", "EXP", 1, "OUT", 0)], 1, tmp_path))
    with pytest.warns(UserWarning, match="streams"):
        made = q.replicate(model, replications=1000, seed=1)["IN.made"]
    assert abs(made.mean - 1) < 4 / math.sqrt(1000)


def test_a_delay_that_the_clock_cannot_resolve_is_an_error(tmp_path):
    rows = [("IN", "CST", 1e6, "A", 0), ("A", "CST", 1e-20, "OUT")]
    with pytest.raises(q.ModelError, match="'A'"):
        q.run(q.load(write(rows, 2e6, tmp_path)))
