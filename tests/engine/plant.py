"""Shorthand for the small models of the engine's tests, whose timelines are worked on paper."""

import math

import pytest

import qsim as q


def node(type, name, to="out", **fields):
    return {"type": type, "name": name, "to": to, **fields}


def source(to="desk", name="door", **fields):
    return node("source", name, to, **fields)


def job(name, at, to="desk", priority=0, **attrs):
    """A source of one job, whose kind is `name`, so that `departures` can tell it from the rest."""
    return source(to, name, times=[at], kind=name, priority=priority, attrs=attrs)


def trace(times, **columns):
    return {"path": "log.csv", "times": times, "columns": columns, "rows": [*range(len(times))]}


def server(service=1, to="out", name="desk", **fields):
    return node("server", name, to, service=service, **fields)


def sink(name):
    return {"type": "sink", "name": name}


def resource(name, capacity=None, **fields):
    return {"type": "resource", "name": name, "capacity": capacity, **fields}


def needs(*resources, **fields):
    return [{"resource": name, **fields} for name in resources]


def shifts(period, *windows):
    return {"period": period, "windows": list(windows)}


def levels(step, *values):
    """A timetable that keeps its last value."""
    return {"step": step, "values": list(values), "repeat": False}


def model(*nodes, until=100, warmup=0, run=None, **top):
    """The nodes and a sink called `out`."""
    given = [{key: value for key, value in each.items() if value is not None} for each in nodes]
    settings = {"until": until, "warmup": warmup, **(run or {})}
    return q.Model.from_dict({"nodes": [*given, sink("out")], "run": settings, **top})


def play(*nodes, **settings):
    return q.run(model(*nodes, **settings))


def departures(result):
    """When each `job` reached `out`. Those that did not are left out."""
    times = {
        each.name: each.times[0] + result[f"out.kinds.{each.name}.cycle.mean"]
        for each in result.model.nodes
        if each.type == "source" and each.kind == each.name
    }
    return {name: round(time, 9) for name, time in times.items() if not math.isnan(time)}


def expect(result, owner, **figures):
    """Check figures of one node. In their names, two underscores stand for a dot."""
    found = {name: result[f"{owner}.{name.replace('__', '.')}"] for name in figures}
    assert found == pytest.approx(figures, rel=1e-12, abs=0, nan_ok=True)


def problems(result):
    return {problem.kind: set(problem.nodes) for problem in result.problems}


def expect_mean(study, metric, exact):
    """The estimate is precise enough to tell, and within 4.5 standard errors of `exact`."""
    estimate = study[metric]
    error = estimate.sd / math.sqrt(estimate.n)
    assert error < 0.02 * exact, metric
    assert estimate.mean == pytest.approx(exact, abs=4.5 * error), metric
