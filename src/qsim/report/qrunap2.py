"""One run, reported as QRUNAP2 reports it."""

from collections.abc import Mapping

import numpy as np

from qsim.model import Model, Server, Sink, Source
from qsim.model.nodes import most_units
from qsim.report.json_file import Json, dump
from qsim.study.notes import warn
from qsim.study.replication import replicate, run
from qsim.version import __version__

_TRACE_STEPS = 200


def report(model: Model) -> str:
    """Run a model of sources, servers and sinks once, and give QRUNAP2's JSON."""
    for node in model.nodes:
        if not isinstance(node, Source | Server | Sink):
            problem = f"the format qrunap2 covers sources, servers and sinks, but no {node.type}"
            raise model._error(problem, node.name)
    if model.run.warmup:
        warn(["The format qrunap2 has no warm-up, so its figures cover the whole run."])
    sources = [node.name for node in model.nodes if isinstance(node, Source)]
    servers = [node for node in model.nodes if isinstance(node, Server)]
    waits = _measure_names(model, servers)
    measures = {name: {"of": "wait", "at": [at], "over": "finished"} for at, name in waits.items()}
    model = model.with_values({"measures": measures, "run.warmup": 0})

    horizon = _horizon(model)
    times = horizon * np.arange(_TRACE_STEPS + 1) / _TRACE_STEPS
    grid, place = np.unique(np.minimum(times, horizon), return_inverse=True)
    study = replicate(model, replications=1, series="wip", grid=grid)
    figures = {metric: estimate.mean for metric, estimate in study.items()}
    stations = [
        _station(node, figures, waits) for node in model.nodes if isinstance(node, Source | Server)
    ]
    initial = sum(server.initial for server in servers)
    generated = sum(int(figures[f"{name}.made"]) for name in sources)
    remaining = int(figures["wip.now"] + sum(figures[f"{name}.blocked"] for name in sources))
    trace = zip(times.tolist(), study.series["wip"].mean[place], strict=True)
    return dump(
        {
            "version": __version__,
            "seed": model.run.seed,
            "horizon": horizon,
            "events": sum(station["completed"] for station in stations),
            "initial": initial,
            "generated": generated,
            "exited": initial + generated - remaining,  # jobs that were lost or gave up, too
            "remaining": remaining,
            "stations": stations,
            "trace": [{"time": time, "population": int(jobs)} for time, jobs in trace],
        }
    )


def _measure_names(model: Model, servers: list[Server]) -> dict[str, str]:
    """A name for each server's measure of finished waits, longer than any node's."""
    stem = "w" * max(len(node.name) for node in model.nodes)
    return {server.name: f"{stem}{index}" for index, server in enumerate(servers)}


def _horizon(model: Model) -> float:
    until = model.run.until
    return float(until) if isinstance(until, int | float) else run(model)["run.time"]


def _station(node: Source | Server, figures: Mapping[str, float], waits: Mapping[str, str]) -> Json:
    def figure(name: str, of_a_source: float | None) -> float | None:
        return of_a_source if isinstance(node, Source) else figures[f"{node.name}.{name}"]

    is_source = isinstance(node, Source)
    completed = int(figures[f"{node.name}.{'made' if is_source else 'completed'}"])
    return {
        "name": node.name,
        "source": is_source,
        "capacity": most_units(node) if isinstance(node, Server) else 1,
        "completed": completed,
        "remaining": int(figure("remaining", 0) or 0),
        "mean_number": figure("present.average", 0.0),
        "mean_queue": figure("queue.average", 0.0),
        "utilization": figure("utilization", 0.0),
        "throughput": completed / figures["run.time"] if figures["run.time"] else None,
        "mean_wait": None if is_source else figures[f"{waits[node.name]}.mean"],
        "mean_response": figure("response.mean", None),
    }
