"""Offered loads with skills, batch machines and causes of downtime."""

import math

import pytest

import qsim as q
from qsim.theory import loads
from tests.engine.plant import model, resource, server, sink, source

DOOR = source(rate=1, kind={"choice": {"a": 3, "b": 1}})


def stations(*nodes):
    return {station.node: station for station in loads(model(DOOR, *nodes)).stations}


def test_needs_by_kind_load_each_resource_with_its_own_jobs():
    needs = {"by": "kind", "map": {"a": "x", "b": ["x", {"resource": "y", "n": 2}]}}
    found = stations(resource("x", 4), resource("y", 4), server(2, units=9, needs=needs))
    assert (found["x"].load, found["y"].load) == pytest.approx((0.5, 0.25))


def test_needs_by_a_condition_are_split_by_its_chance():
    needs = {"if": "kind == 'b'", "then": "x", "else": {"resource": "y", "n": "1 + (kind == 'a')"}}
    found = stations(resource("x", 4), resource("y", 4), server(2, units=9, needs=needs))
    assert (found["x"].load, found["y"].load) == pytest.approx((0.125, 0.75))


def test_what_depends_on_the_alternative_taken_is_unknown():
    needs = {"first": ["x", "y"], "as": "agent"}
    service = {"by": "agent", "map": {"y": 5}, "default": 1}
    found = stations(resource("x"), resource("y"), server(service, needs=needs))
    assert all(math.isnan(station.load) for station in found.values())
    assert stations(resource("x"), resource("y"), server(0.5, needs=needs))["desk"].load == 0.5


def test_a_batch_machine_is_rated_at_full_loads():
    oven = server("1 + batch_size / 2", batch={"max": 4}, needs="x")
    found = stations(resource("x", 2), oven)
    assert (found["desk"].load, found["x"].load) == pytest.approx((0.75, 0.375))
    assert not found["desk"].exact and not found["x"].exact


@pytest.mark.parametrize(
    ("breakdown", "load", "crew", "is_exact"),
    [
        ({"every": 10, "mttr": 2}, 0.25 / 0.8, 0.4, True),
        ({"every": 10, "mttr": 2, "all": True}, 0.25 / 0.8, 0.2, True),
        ({"clock": "jobs", "mtbf": 5, "mttr": 1}, 0.35, 0.2, True),
        ({"mtbf": 8, "mttr": 2, "defer": True}, 0.25 / 0.8, 0.4, False),
    ],
)
def test_stops_take_from_the_server_and_from_their_crew(breakdown, load, crew, is_exact):
    found = stations(resource("x"), server(0.5, units=2, breakdown=[breakdown | {"needs": "x"}]))
    assert (found["desk"].load, found["x"].load) == pytest.approx((load, crew))
    assert found["desk"].exact == is_exact


def test_causes_add_up():
    causes = [{"every": 10, "mttr": 2}, {"mtbf": 4, "mttr": 1, "clock": "busy"}]
    assert stations(server(0.4, breakdown=causes))["desk"].load == pytest.approx(0.5 / 0.8)


def test_the_flow_of_jobs_that_are_pushed_out_is_unknown():
    line = server(0.5, discipline="priority", queue=1, push_out="other")
    found = stations(line, server(1, name="other"))
    assert math.isnan(found["other"].load) and found["desk"].load == 0.5


def test_jobs_that_are_pushed_out_may_go_on_along_their_route():
    line = server(0.5, discipline="priority", queue=1, push_out="other")
    kinds = {"item": {"route": ["out"]}}
    found = loads(model(source(rate=1), line, server(1, "next", "other"), kinds=kinds))
    assert [station.node for station in found.stations if math.isnan(station.load)] == ["other"]


@pytest.mark.parametrize(
    "fields",
    [
        {"batch": {"max": 2}},
        {"breakdown": [{"every": 10, "mttr": 1}]},
        {"discipline": "priority", "queue": 1, "push_out": "home"},
    ],
)
def test_no_closed_form_is_claimed(fields):
    with pytest.raises(q.ModelError, match=r"batch|breakdown|push_out"):
        q.solve(model(source(rate=1), server({"exp": 0.5}, **fields), sink("home")))
