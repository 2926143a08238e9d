"""Each limit of docs/limits.md at full size, as a command under a cap on memory. Linux only.

An entry of LIMITS writes its files in the current folder and returns the command's arguments.
"""

import json
import os
import resource
import subprocess
import sys
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import tomli_w

from benchmarks.revisions import ROOT
from benchmarks.workloads import SINK, Workload, poisson_source, queue, server, workload

CAP = 8 * 10**9
MB = 2**20
SMALL = queue(1, 0.5, until=1)


class Outcome(NamedTuple):
    error: str
    megabytes: float
    seconds: float
    """Of processor time."""


def run(model: Workload, *flags: str, command: str = "run") -> list[str]:
    Path("m.json").write_text(json.dumps(model, separators=(",", ":")), encoding="utf-8")
    return [command, "m.json", *flags]


def chain(size: int, **fields: Any) -> list[dict]:
    """Servers in a row, from `s0` to the sink."""
    names = [*(f"s{index}" for index in range(size)), "out"]
    return [*(server(names[i], 1, names[i + 1], **fields) for i in range(size)), SINK]


def listed(count: int, time: float) -> Workload:
    door = {"type": "source", "name": "door", "times": [time] * count, "to": "out"}
    return workload(door, SINK, until="empty")


def large_file(suffix: str, size: int, write: Callable[[Workload], str]) -> list[str]:
    """A file of nothing but servers."""

    def text(count: int) -> str:
        return write(workload(poisson_source(1, "s0"), *chain(count), until=1))

    too_many = size // 70
    count = too_many * size // len(text(too_many))
    Path(f"m.{suffix}").write_text(text(count), encoding="utf-8")
    return ["run", f"m.{suffix}"]


def trace(rows: int, columns: int, size: int) -> list[str]:
    cell = "," + "0.123456789012345678901234"[: size // rows // columns - 1]
    with open("t.csv", "w", encoding="utf-8") as file:
        file.write(",".join(["time", *(f"a{index}" for index in range(1, columns))]) + "\n")
        file.writelines(
            f"{row:014}" + (cell[:-7] + f"{row:07}") * (columns - 1) + "\n"
            for row in range(rows - 1)
        )
    door = {"type": "source", "name": "door", "trace": "t.csv", "to": "out"}
    return run(workload(door, SINK, until="empty"))


def nodes(count: int) -> list[str]:
    """Ten jobs pass through them all."""
    door = poisson_source(1, "s0", max=10)
    return run(workload(door, *chain(count - 2), until="empty", replications=2))


def units() -> list[str]:
    door = poisson_source(100, "s0")
    return run(workload(door, *chain(10, units=1_000_000), until=20, replications=2))


def kinds(count: int, places: int) -> list[str]:
    door = poisson_source(count, "s0", kind={"choice": {f"k{i}": 1 for i in range(count)}}, stop=3)
    return run(workload(door, *chain(places - 1), until="empty", replications=2))


def stops(count: int) -> list[str]:
    places = [f"p{index}" for index in range(count)]
    graph = {
        "nodes": {place: [index, 0] for index, place in enumerate(places)},
        "edges": [places[index : index + 2] for index in range(count - 1)],
    }
    anywhere = {"by": "place", "map": {place: place for place in places}}
    fleet = {"type": "agv", "name": "fleet", "graph": graph, "speed": count, "home": "p0"}
    fleet |= {"pick": anywhere, "drop": anywhere, "to": "out"}
    door = poisson_source(1, "fleet", attrs={"place": {"choice": dict.fromkeys(places, 1)}})
    return run(workload(door, fleet, SINK, until=1000, replications=2))


def large_numbers() -> list[str]:
    belt = {"type": "conveyor", "name": "belt", "length": 1e9, "pitch": 1, "speed": 1e9}
    box = {"type": "combine", "name": "box", "size": 10**9, "timeout": 5, "to": "s0"}
    pool = {"type": "resource", "name": "pool", "capacity": 10**9}
    door = poisson_source(1, "belt", max=2**63 - 1)
    desk = chain(1, queue=2**63 - 1, needs=[{"resource": "pool"}])
    return run(workload(door, belt | {"to": "box"}, box, pool, *desk, until=100))


def jobs(count: int) -> list[str]:
    return run(workload(*chain(1, initial=count), until=1), "--max-jobs", str(count))


LIMITS: dict[str, Callable[[], list[str]]] = {
    "yaml": partial(large_file, "yaml", 4 * MB, json.dumps),
    "toml": partial(large_file, "toml", 16 * MB, tomli_w.dumps),
    "entries": lambda: run(listed(9_999_900, 1.125)),
    "trace": partial(trace, 5_000_000, 6, 500_000_000),
    "nodes": partial(nodes, 250_000),
    "units": units,
    "kinds": partial(kinds, 500, 500),
    "stops": partial(stops, 2000),
    "numbers": large_numbers,
    "jobs": partial(jobs, 50_000_000),
    "replications": lambda: run(SMALL, "--metrics=out.count", "--replications=2.5e8"),
    "figures": lambda: run(SMALL, "--replications=4e6", "--save=s.study"),
    "sweep": lambda: run(SMALL, "--vary=run.until=1..10.9999:0.0001", command="sweep"),
    "series": lambda: run(SMALL, "--series=*", "--until=999999", "--grid=1", "--format=json"),
}


def attempt(name: str) -> Outcome:
    with TemporaryDirectory() as folder, chdir(folder):
        # Written by a child, as a process passes its peak on to those that it starts.
        write = f"from {__name__} import LIMITS; print(*LIMITS[{name!r}]())"
        root = {"PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])}
        arguments = subprocess.check_output([sys.executable, "-c", write], env=os.environ | root)
        with subprocess.Popen(
            [sys.executable, "-m", "qsim", *arguments.decode().split(), "--workers=2"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=partial(resource.setrlimit, resource.RLIMIT_AS, (CAP, CAP)),
        ) as process:
            errors = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
    error = (errors.strip()[-200:] or f"wait status {status}") if status else ""
    return Outcome(error, usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime)
