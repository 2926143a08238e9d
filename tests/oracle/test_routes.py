"""Packs and copies within the routes of kinds, in the engine and the exact simulator."""

import pytest

import qsim as q
from tests.properties.agreement import assert_close
from tests.properties.trial import Run

from .plant import simulate

NODES = {
    "pack": {"type": "combine", "size": 2, "to": "next"},
    "crate": {"type": "combine", "size": 2, "to": "next"},
    "unpack": {"type": "separate", "to": "next"},
    "fork": {"type": "split", "into": ["next", "aside"]},
    "aside": {"type": "delay", "time": 2.5, "to": "meet"},
    "meet": {"type": "join", "to": "next"},
    "oven": {"type": "server", "service": 1.5, "to": "next"},
    "finish": {"type": "server", "service": 0.5, "to": "next"},
    "out": {"type": "sink"},
}


@pytest.mark.parametrize(
    ("first", "second", "baked"),
    [
        ("pack oven unpack finish out", "pack oven unpack out", 4),
        ("pack oven unpack finish out", "finish pack oven unpack oven out", 8),
        ("pack oven unpack out", "pack finish oven out", 8),
        ("pack crate oven unpack finish unpack out", "pack crate oven unpack finish unpack out", 2),
        ("fork oven meet finish out", "fork meet oven out", 8),
        ("pack fork oven meet unpack out", "pack fork oven meet unpack finish out", 4),
        ("fork pack oven unpack meet out", "fork pack oven unpack meet finish out", 4),
    ],
)
def test_no_step_that_a_pack_or_copy_took_is_taken_again(first, second, baked):
    """Four jobs of each of two kinds come in turn, so that a pack has one of each."""
    routes = {"a": first.split(), "b": second.split()}
    sources = [
        {"type": "source", "name": kind, "kind": kind, "times": times, "to": "next"}
        for kind, times in (("a", [0, 4, 8, 12]), ("b", [2, 6, 10, 14]))
    ]
    used = {*routes["a"], *routes["b"]} | ({"aside"} if "fork" in first else set())
    data = {
        "kinds": {kind: {"route": route} for kind, route in routes.items()},
        "nodes": [*sources, *({"name": name, **NODES[name]} for name in NODES if name in used)],
        "run": {"until": 50},
    }
    run = Run(q.Model.from_dict(data))
    assert run.figures["oven.completed"] == baked
    assert_close(run, run.figures | simulate(data))
