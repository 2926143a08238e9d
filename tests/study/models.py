"""Small models whose true figures are known, and what the tests of studies share."""

import math

import numpy as np

import qsim as q


def queue(gap=2.0, service=1.0, units=1, places=None, **run):
    """M/M/c. With the defaults the load is 0.5 and the mean wait is 1."""
    return q.Model(
        q.Source("door", arrival=q.Exp(mean=gap), to="desk"),
        q.Server("desk", service=q.Exp(mean=service), units=units, queue=places, to="out"),
        q.Sink("out"),
        run={"until": 100} | run,
    )


def clockwork(**run):
    """A job at 2, 4, 6... and 3 to serve each, so job k (from 0) waits k."""
    return q.Model(
        q.Source("door", arrival=2, to="desk"),
        q.Server("desk", service=3, to="out"),
        q.Sink("out"),
        run={"until": 12} | run,
    )


def poisson(mean):
    """`out.count` is a Poisson variable."""
    return q.Model(
        q.Source("door", arrival=q.Exp(mean=1 / mean), to="out"), q.Sink("out"), run={"until": 1}
    )


def traced(folder):
    """Three arrivals read from a file, which is gone by the time the model is used."""
    (folder / "calls.csv").write_text("time\n1\n2.5\n4\n")
    model = q.Model(
        q.Source("door", trace=folder / "calls.csv", to="desk"),
        q.Server("desk", service=q.Exp(mean=1), to="out"),
        q.Sink("out"),
        run={"until": 50},
    )
    (folder / "calls.csv").unlink()
    return model


def assert_same_bits(study, other):
    assert list(study) == list(other)
    for name in study:
        np.testing.assert_array_equal(study.samples(name), other.samples(name), err_msg=name)
        assert repr(study[name]) == repr(other[name]), name
    assert study.problems == other.problems


def assert_covers(estimates, truth, level=0.95):
    """The share of intervals that hold `truth` is within three standard errors of `level`,
    and a point more, since t intervals are exact only for normal figures."""
    hits = [each.low <= truth <= each.high for each in estimates]
    assert abs(np.mean(hits) - level) < 0.01 + 3 * math.sqrt(level * (1 - level) / len(hits))


def shop(**changes):
    """A sale of 2 at times 1, 2, 3... At 3 and 6 the stock is 4 or less, and 6 come 1.5 later."""
    data = {
        "variables": {"stock": 9, "mode": {"label": "day"}, "sold": {"table": {"a": [0, 0]}}},
        "nodes": [
            {"type": "source", "name": "door", "arrival": 1, "to": "till"},
            {"type": "buffer", "name": "till", "to": "out"},
            {"type": "sink", "name": "out", "on_enter": "stock -= 2; sold['a'][1] += 1"},
            {"type": "controller", "name": "review", "when": "stock <= 4", "do": "make(order)"},
            {"type": "source", "name": "order", "to": "lead"},
            {"type": "delay", "name": "lead", "time": 1.5, "to": "shelf"},
            {"type": "sink", "name": "shelf", "on_enter": "stock += 6"},
        ],
        "measures": {
            "low": {"level": "stock < 4"},
            "left": {"of": "stock", "at": ["out"]},
            "cost": {"formula": "stock.average + 10 * review.fired"},
        },
        "run": {"until": 8},
    }
    return q.Model.from_dict(data).with_values(changes)


def with_function(service, **run):
    return queue(**run).with_values({"desk.service": service})
