import pytest

import qsim as q
from tests.engine.plant import (
    departures,
    expect,
    expect_mean,
    job,
    model,
    node,
    play,
    server,
    shifts,
    sink,
    source,
)


def test_random_routes_nest_and_their_weights_are_normalised():
    inner = [{"to": "left", "p": 1}, {"to": "right", "p": 3}]
    door = source([{"to": inner, "p": 8}, {"to": "out", "p": 2}], arrival=0.1)
    study = q.replicate(model(door, sink("left"), sink("right")), replications=50)
    for name, count in {"left": 200, "right": 600, "out": 200}.items():
        expect_mean(study, f"{name}.count", count)


@pytest.mark.parametrize(
    "route",
    [
        {"by": "attr", "key": "zone", "map": {"1": "desk"}, "default": "out"},
        {"by": "zone", "map": {"1": "desk", "north": "out"}},
        {"by": "kind", "map": {"a": "desk", "b": "out"}},
        {"by": "priority", "map": {"2": "desk", "0": "out"}},
    ],
)
def test_a_table_routes_by_attribute_kind_or_priority_compared_as_text(route):
    result = play(
        job("a", 0, route, priority=2, zone=1), job("b", 0, route, zone="north"), server(7)
    )
    assert departures(result) == {"a": 7, "b": 0}


def test_a_job_that_matches_no_entry_stops_the_run():
    with pytest.raises(q.ModelError, match="fork"):
        play(
            job("a", 1, "fork", zone=3), node("junction", "fork", {"by": "zone", "map": {1: "out"}})
        )


def test_a_table_routes_by_the_length_of_a_queue():
    route = {"by": "waiting", "of": "desk", "at": [0, 2], "values": ["desk", "out"]}
    expect(play(source(route, times=[0], batch=6), server()), "desk", arrived=3)


@pytest.mark.parametrize(
    ("route", "to_left"),
    [
        ({"least": ["left", "right"]}, 2),  # a job weighs 6 on the left and 2 on the right
        ({"least": ["right", "left"]}, 2),
        ({"least": ["left", {"to": "right", "extra": 13}]}, 4),
        ({"least": ["left", "right"], "count": "present"}, 4),
        ({"least": ["left", "right"], "count": "waiting"}, 3),
    ],
)
def test_least_takes_the_lightest_and_the_first_listed_in_a_tie(route, to_left):
    result = play(
        source(route, times=[0], batch=7), server(6, name="left"), server(6, name="right", units=3)
    )
    expect(result, "left", arrived=to_left)


def test_least_breaks_a_tie_between_delays_by_their_jobs():
    walks = [node("delay", name, time=9) for name in ("left", "right")]
    result = play(source({"least": ["left", "right"]}, times=[0], batch=5), *walks)
    expect(result, "left", completed=3)


@pytest.mark.parametrize(("opens", "to_left"), [(0, 0), (20, 2)])
def test_least_passes_over_a_closed_server_unless_all_are_closed(opens, to_left):
    result = play(
        source({"least": ["left", "right"], "available": True}, times=[1], batch=4),
        server(name="left", shifts=shifts(100, [50, 100])),
        server(name="right", shifts=shifts(100, [opens, 100])),
    )
    expect(result, "left", arrived=to_left)


def test_the_last_waiting_job_jockeys_and_keeps_its_entry_time():
    lanes = {"least": ["left", "right"], "count": "present", "jockey": 2}
    result = play(
        job("a", 0, lanes, service=20),
        job("b", 1, lanes, service=4),
        job("c", 2, lanes, service=1),
        server(name="left"),
        server(name="right"),
    )
    assert departures(result) == {"a": 20, "b": 5, "c": 6}
    expect(result, "right", wait__max=3)


def test_first_takes_the_first_with_room_or_whichever_has_room_first():
    result = play(
        *(job(name, 0, "walk") for name in "abc"),
        node("delay", "walk", {"first": ["left", "right"]}, time=1),
        server(10, name="left", queue=0),
        server(3, name="right", queue=0),
    )
    assert departures(result) == {"a": 11, "b": 4, "c": 7}


def test_first_prefers_real_room_to_an_overflow():
    result = play(
        source({"first": ["left", "right"]}, times=[0], batch=3),
        server(name="left", queue=0, overflow="out"),
        server(name="right", queue=0),
    )
    assert (result["left.overflowed"], result["right.completed"]) == (1, 1)


def test_next_follows_the_kinds_route_and_its_service_times_come_first():
    kinds = {
        "a": {"route": [{"at": "saw", "service": 2}, "drill", "saw", "out"]},
        "b": {"route": ["drill", {"at": "saw", "service": 1}, "out"], "attrs": {"service": 30}},
    }
    machines = server(5, "next", "saw"), server(7, "next", "drill")
    result = play(job("a", 0, "next"), job("b", 20, "next"), *machines, kinds=kinds)
    assert departures(result) == {"a": 14, "b": 51}


def test_a_new_kind_starts_its_route_afresh():
    kinds = {"raw": {"route": ["oven"]}, "baked": {"route": ["desk", "out"]}}
    oven = server(4, "next", "oven", set={"kind": "baked"})
    expect(
        play(source("next", times=[0], kind="raw"), oven, server(1, "next"), kinds=kinds),
        "out",
        last=5,
    )


def test_running_past_the_end_of_a_route_is_an_error():
    with pytest.raises(q.ModelError, match="desk"):
        play(job("a", 0, "next"), server(1, "next"), kinds={"a": {"route": ["desk"]}})


def test_the_weights_of_a_random_route_may_depend_on_the_job():
    scrap = {"by": "kind", "map": {"fine": 0, "crude": {"attr": "flaws"}}}
    route = [{"to": "scrap", "p": scrap}, {"to": "out", "p": 1}]
    mixed = source(route, arrival=1, kind={"choice": {"fine": 1, "crude": 1}}, attrs={"flaws": 3})
    study = q.replicate(model(mixed, sink("scrap"), until=1000), replications=50)
    assert study["scrap.kinds.fine.count"].mean == 0
    expect_mean(study, "scrap.count", 1000 / 2 * 3 / 4)


def test_weights_that_are_all_zero_for_a_job_stop_the_run():
    route = [{"to": "out", "p": {"attr": "share"}}]
    with pytest.raises(q.ModelError, match=r"'door'.*'to'.*all 0"):
        play(source(route, arrival=1, attrs={"share": 0}))


def test_junctions_may_form_a_circle_that_has_a_way_out():
    again = node("junction", "sort", [{"to": "back", "p": 3}, {"to": "out", "p": 1}])
    circle = model(source("sort", arrival=1), again, node("junction", "back", "sort"), until=1000)
    study = q.replicate(circle, replications=50)
    assert study["out.count"].mean == 1000
    expect_mean(study, "sort.entered", 1000 / (1 / 4))
