"""Everything that is timed, by name.

An entry of TIMINGS prepares its inputs and returns the work. The work returns how many units it
did, mostly completed visits, so that its time can be given per unit.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import qsim as q
from benchmarks import logic, parts
from benchmarks.parts import Work
from benchmarks.workloads import WORKLOADS, Workload, backlog, many_skills, queue, resized, ring
from qsim import examples
from qsim.lowering import lower

SINGLE, SHORT = WORKLOADS["single"], WORKLOADS["short"]
EXAMPLES = ("call-centre", "treatment-centre", "job-shop", "plant")
BACKLOG_FEATURES = ("reneging", "priorities", "pre-emption", "sharing")

# The slow peers get less work; their cost per visit does not depend on the amount.
PEER_RUNS = {
    "simpy": {
        "single": {"until": 50_000},
        "wide": {"until": 500},
        "ring": {"until": 5000},
        "line": {"until": 8000},
        "short": {"replications": 250},
        "crowd": {"until": 2},
        "calls": {"replications": 25},
        "skills": {"replications": 50},
    },
    "ciw": {
        "single": {"until": 15_000},
        "wide": {"until": 150},
        "ring": {"until": 1500},
        "short": {"replications": 75},
    },
    "cimba": {"single": {}, "wide": {}, "short": {}},
}


@cache
def scratch() -> TemporaryDirectory:
    return TemporaryDirectory()


def scratch_file(name: str, text: str) -> Path:
    path = Path(scratch().name, name)
    path.write_text(text, encoding="utf-8")
    return path


def visit_counts(workload: Workload) -> list[str]:
    visited = [node for node in workload["nodes"] if node["type"] in ("server", "delay")]
    return [f"{node['name']}.completed" for node in visited]


def simulate(workload: Workload, workers: int = 1, **options: object) -> Work:
    model, counts = q.Model.from_dict(workload), visit_counts(workload)
    counted = q.replicate(model, metrics=counts)
    visits = sum(counted.samples(name).sum() for name in counts)

    def work() -> float:
        q.replicate(model, workers=workers, **options)
        return visits

    return work


def example(name: str) -> Work:
    return simulate(examples.load(name).to_dict())


def peer_model(peer: str, name: str) -> Callable[[Workload, int], dict[str, float]]:
    return import_module(f"benchmarks.peers.in_{peer}").MODELS[name]


def simulate_in_peer(peer: str, name: str) -> Work:
    workload, run = resized(WORKLOADS[name], **PEER_RUNS[peer][name]), peer_model(peer, name)
    # A shortened crowd would overweigh the start of its processes, so each is credited as a visit.
    starts = sum(node.get("count", 0) for node in workload["nodes"])

    def work() -> float:
        figures = run(workload, 1)
        visits = starts + sum(figures[count] for count in visit_counts(workload))
        return visits * workload["run"]["replications"]

    return work


def core_alone(workload: Workload) -> Work:
    """The compiled loop on an engine that is already built."""
    program = lower(q.Model.from_dict(workload))
    runner, seeds = program.runner(), range(1, workload["run"]["replications"] + 1)
    columns = [program.names.index(name) for name in visit_counts(workload)]
    return lambda: runner.run(seeds).values[:, columns].sum()


def sweep(points: int, replications: int) -> Work:
    model = q.Model.from_dict(resized(SHORT, replications=replications))
    services = [{"exp": mean} for mean in np.linspace(0.99, 1.01, points).tolist()]
    visits = points * q.replicate(model).samples("desk.completed").sum()

    def work() -> float:
        q.sweep(model, {"desk.service": services}, workers=1)
        return visits

    return work


def once(action: Callable[[], object]) -> Work:
    def work() -> float:
        action()
        return 1

    return work


def validate(nodes: int) -> Work:
    return once(partial(q.Model.from_dict, ring(nodes, until=100)))


def validate_template(nodes: int, *, flat: bool = False) -> Work:
    """A ring of servers from one loop, or the flat model that it comes to."""
    server = {"type": "server", "name": "m${i}", "service": {"exp": "1 + $i / $n"}, "initial": 1}
    loop = {"for": {"i": "1..$n"}, **server, "to": "m${i % n + 1}"}
    data = {"params": {"n": nodes}, "nodes": [loop]}
    if flat:
        data = q.Model.from_dict(data)._to_data(lambda trace: trace, flat=True)
    return once(partial(q.Model.from_dict, data))


def load_and_lower(nodes: int) -> Work:
    path = scratch_file(f"ring-{nodes}.json", json.dumps(ring(nodes, until=100)))
    return once(lambda: lower(q.load(path)))


def load_trace(rows: int, dated: bool = False) -> Work:
    """Numbers in no order, or the dates of a year's log."""
    rng = np.random.default_rng(1)
    times = rng.uniform(0, rows, rows).round(3)
    if dated:
        times = (np.datetime64("2026-01-01") + np.sort(times * 31).astype("m8[s]")).astype(str)
    columns = times, rng.choice(["new", "old"], rows), rng.random(rows)
    lines = map("{},{},{:.3f}\n".format, *(column.tolist() for column in columns))
    trace = scratch_file(f"trace-{dated}.csv", "time,kind,service\n" + "".join(lines))
    door = {"type": "source", "name": "door", "trace": trace.name, "to": "desk"}
    model = SINGLE | {"time_unit": "min", "nodes": [door, *SINGLE["nodes"][1:]]}
    path = scratch_file(f"trace-{dated}.json", json.dumps(model))
    return once(lambda: lower(q.load(path)))


def process(*arguments: str) -> Work:
    command = [sys.executable, *arguments]
    return once(partial(subprocess.run, command, check=True, capture_output=True))


def command_line() -> Work:
    path = scratch_file("small.json", json.dumps(resized(SHORT, replications=20)))
    return process("-m", "qsim", "run", str(path))


TIMINGS: dict[str, Callable[[], Work]] = {
    **{f"qsim/{name}": partial(simulate, workload) for name, workload in WORKLOADS.items()},
    **{
        f"{peer}/{name}": partial(simulate_in_peer, peer, name)
        for peer, runs in PEER_RUNS.items()
        for name in runs
    },
    **{f"qsim/{name}": partial(example, name) for name in EXAMPLES},
    "qsim/ring/events": partial(simulate, WORKLOADS["ring"], engine="events"),
    "qsim/single/one-metric": partial(simulate, SINGLE, metrics=["desk.wait.mean"]),
    "qsim/short/as-one-run": partial(simulate, resized(SHORT, until=850_000, replications=1)),
    "qsim/short/core": partial(core_alone, SHORT),
    **{
        f"qsim/{name}/threads-{workers}": partial(simulate, workload, workers)
        for name, workload in [
            ("short", resized(SHORT, replications=50_000)),
            ("long", resized(SINGLE, replications=8)),
        ]
        for workers in (1, 2)
    },
    "qsim/stations-1000": partial(simulate, ring(1000, until=6000)),
    "qsim/stations-1000/events": partial(simulate, ring(1000, until=6000), engine="events"),
    "qsim/units-10000": partial(simulate, queue(10_000, 0.9, until=200)),
    **{
        f"qsim/{feature}/{waiting}": partial(simulate, backlog(feature, waiting, visits=1_000_000))
        for feature in BACKLOG_FEATURES
        for waiting in (1000, 100_000)
    },
    "qsim/skills/50-kinds": partial(simulate, many_skills(50, visits=1_000_000)),
    "qsim/skills/100000-waiting": partial(simulate, many_skills(2, 1_000_000, waiting=100_000)),
    "qsim/sweep": partial(sweep, points=1000, replications=200),
    "qsim/validate-10000": partial(validate, 10_000),
    "qsim/template-10000": partial(validate_template, 10_000),
    "qsim/template-10000/flat": partial(validate_template, 10_000, flat=True),
    "qsim/load-1000": partial(load_and_lower, 1000),
    "qsim/load-10000": partial(load_and_lower, 10_000),
    "qsim/trace": partial(load_trace, 1_000_000),
    "qsim/trace/dates": partial(load_trace, 1_000_000, dated=True),
    "qsim/command": command_line,
    "numpy/import": partial(process, "-c", "import numpy"),
    **logic.TIMINGS,
    **parts.TIMINGS,
}
