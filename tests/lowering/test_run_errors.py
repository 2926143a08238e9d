"""The messages of faults that show only as a model runs."""

import re

import pytest

import qsim as q
from tests.engine.plant import node, play, server, sink, source

ONE = {"times": [2.5]}
OTHER = source("out", "other", times=[9], attrs={"size": 1}, kind="b")

FAULTS = {
    "no match": (
        [source(**ONE, attrs={"size": "huge"}), server(to={"by": "size", "map": {"s": "out"}})],
        "'desk', field 'to': the 'size' 'huge' matches no entry of the map, which has no default",
    ),
    "no key": (
        [source(**ONE), server({"by": "size", "map": {1: 2}}), OTHER],
        "'desk', field 'service': a job without 'size' matches no entry",
    ),
    "no attribute": (
        [source(**ONE), node("delay", "desk", time={"attr": "size"}), OTHER],
        "'desk', field 'time': a job has no attribute 'size' (at time 2.5)",
    ),
    "negative time": (
        [source(**ONE, priority=-0.3), server({"attr": "priority"})],
        "'desk', field 'service': '-0.3' is not a time",
    ),
    "text for a time": (
        [source(**ONE), server({"attr": "kind"})],
        "'desk', field 'service': 'item' is not a time",
    ),
    "text for a number": (
        [source(**ONE), server(set={"priority": {"attr": "kind"}})],
        "'desk', field 'set.priority': 'item' is not a number",
    ),
    "unknown kind": (
        [source(**ONE, attrs={"x": {"exp": 1}}), server(set={"kind": {"attr": "x"}})],
        "is not a kind that the model makes (at time 2.5, with seed 1)",
    ),
    "no part": (
        [source(**ONE), node("combine", "desk", parts={"b": 2}), OTHER],
        "'desk': a job of kind 'item' is not one of the parts",
    ),
    "no service": (
        [source(**ONE), server(None), source(name="side", times=[9], attrs={"service": 1})],
        "'desk': a job of kind 'item' has no service time",
    ),
    "rounding": (
        [source(times=[1e18]), server(0.5)],
        "'desk', field 'service': the clock cannot advance: a time of 0.5 is lost to rounding",
    ),
}


@pytest.mark.parametrize(("nodes", "message"), FAULTS.values(), ids=FAULTS)
def test_a_fault_names_its_place_and_its_cause(nodes, message):
    with pytest.raises(q.ModelError, match=re.escape(message)):
        play(*nodes, until=2e18)


def test_running_past_the_end_of_a_route_is_a_fault():
    with pytest.raises(q.ModelError, match=r"'desk'.*kind 'item'.*no further step \(at time 3.5\)"):
        play(source("next", **ONE), server(to="next"), kinds={"item": {"route": ["desk"]}})


def test_an_overloaded_model_stops_and_names_its_fullest_node():
    nodes = source("fast", arrival=1), server(0.5, "desk", "fast"), server(2)
    with pytest.raises(q.ModelError, match=r"'desk'.*holds 5,000 jobs.*raise run\.max_jobs"):
        play(*nodes, until=1e12, run={"max_jobs": 5000})


def test_a_count_that_cannot_be_reached_says_how_far_it_got():
    with pytest.raises(q.ModelError, match=r"'out'.*counted 2 jobs, and nothing will move again"):
        play(source("out", times=[1, 2]), until={"completed": 3, "at": "out"})


def test_a_run_that_does_not_empty_stops_at_the_limit_on_events():
    with pytest.raises(q.ModelError, match=r"not ended after 2,000 events.*run\.max_events"):
        play(source(**ONE), server(to="desk"), until="empty", run={"max_events": 2000})


LOOPS = {
    "server": [source(**ONE), server(0, "desk")],
    "two servers": [source(**ONE), server(0, "desk2"), server(0, "desk", "desk2", queue=0)],
    "sharing": [source(**ONE), server(0, "desk", discipline="sharing")],
    "gate": [source(**ONE), node("gate", "desk", "desk")],
    "release": [source(**ONE), node("separate", "desk", "desk")],
    "combine": [
        source(**ONE),
        node("combine", "desk", "desk2", size=1),
        node("separate", "desk2", "desk"),
    ],
    "reneging": [source(**ONE), server(99, initial=1, renege={"after": 0, "to": "desk"})],
    "source": [source("out", "desk", arrival=0, on_full="block")],
    "losing source": [source("full", "desk", arrival=0), server(9, name="full", queue=0)],
    "empty batches": [source("out", "desk", arrival=0, batch={"poisson": 0})],
    "breakdowns": [source(**ONE), server(breakdown={"mtbf": {"mix": [[0, 1]]}, "mttr": 0})],
    "fleet": [
        source(**ONE),
        node(
            "agv",
            "desk",
            "desk",
            graph={"nodes": {"a": [0, 0]}, "edges": []},
            vehicles=1,
            speed=1,
            pick="a",
            drop="a",
        ),
    ],
}


@pytest.mark.parametrize("nodes", LOOPS.values(), ids=LOOPS)
def test_an_endless_instant_is_an_error_that_names_a_node_of_the_loop(nodes):
    with pytest.raises(q.ModelError, match="'desk"):
        play(*nodes, sink("spare"))
