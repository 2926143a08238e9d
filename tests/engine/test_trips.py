"""`via`, with a fleet as the carrier."""

import math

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
    problems,
    resource,
    server,
    shifts,
    sink,
    source,
)

TABLE = {"a": {"b": 3, "c": 5}, "b": {"c": 4}, "c": {"a": 7}}


def porters(**fields):
    return node("agv", "porters", None, **{"distances": TABLE, "speed": 1, "home": "a"} | fields)


def at(place, fields):
    return fields | {"place": place, "via": "porters"}


def door(to="end", **fields):
    return at("a", source(to, **fields))


def end(place="b", name="end"):
    return sink(name) | {"place": place}


def test_a_job_is_carried_from_place_to_place_along_its_route():
    result = play(door("desk", times=[0]), at("b", server(2, "end")), end("c"), porters(load=1))
    expect(result, "end", last=1 + 3 + 2 + 1 + 4)
    expect(result, "porters", trips=2, loaded_distance=7, empty_distance=0)


def test_there_is_no_trip_within_a_place_or_to_a_sink_that_is_at_none():
    result = play(door("desk", times=[0]), at("a", server(2)), porters(load=1))
    expect(result, "out", last=2)
    expect(result, "porters", trips=0)


def test_distances_are_used_as_given_and_one_direction_stands_for_both():
    # Back from c is 7 as listed, though by way of b it is no longer. Back from b is 3.
    expect(play(door(times=[0, 0]), end("c"), porters()), "end", last=5 + 7 + 5)
    expect(play(door(times=[0, 0]), end("b"), porters()), "end", last=3 + 3 + 3)
    detour = TABLE | {"a": {"b": 3, "c": 50}}
    expect(play(door(times=[0]), end("c"), porters(distances=detour)), "end", last=50)


def test_the_vehicles_start_at_the_first_place_that_calls_on_them():
    nodes = at("c", source("end", times=[0])), end("b"), porters(home=None)
    expect(play(*nodes), "porters", empty_distance=0, loaded_distance=4)


def test_a_job_frees_its_unit_and_waits_within_the_carriers_queue():
    def run(queue):
        nodes = source(times=[0], batch=3), at("a", server(1, "end")), end(), porters(queue=queue)
        return play(*nodes, until=20)

    expect(run(None), "desk", blocked=0)
    # The second is blocked from 2 until the porter is free at 4, and the third from 5 to 10.
    expect(run(0), "desk", blocked=7 / 20)


def test_a_vehicle_is_blocked_until_the_destination_takes_its_job():
    nodes = job("holder", 0), at("a", job("load", 0)), server(10, queue=0) | {"place": "b"}
    result = play(*nodes, porters())
    assert departures(result) == {"holder": 10, "load": 20}
    expect(result, "porters", trip__mean=10)


def test_a_step_keeps_its_service_time_over_the_trip():
    kinds = {"item": {"route": [{"at": "desk", "service": 6}, "end"]}}
    nodes = door("next", times=[0]), at("b", server(None, "next")), end("c"), porters()
    expect(play(*nodes, kinds=kinds), "end", last=3 + 6 + 4)


def test_a_junction_at_no_place_only_chooses_the_destination():
    fork = node("junction", "fork", {"cycle": ["end", "far"]})
    result = play(door("fork", times=[0, 20]), fork, end("b"), end("c", "far"), porters())
    assert (result["end.last"], result["far.last"], result["fork.entered"]) == (3, 28, 2)


def test_a_junction_at_a_place_is_a_destination_and_may_send_on_by_the_same_fleet():
    hub = at("b", node("junction", "hub", "end"))
    result = play(door("hub", times=[0]), hub, end("c"), porters())
    expect(result, "porters", trips=2, loaded_distance=7)


def test_first_sends_a_job_only_to_a_destination_that_has_room():
    desks = server(20, name="one", queue=0, place="b"), server(10, name="two", queue=0, place="c")
    choosing = at("a", job("load", 1, {"first": ["one", "two"]})) | {"on_full": "block"}
    nodes = job("x", 0, "one"), job("y", 0, "two"), choosing, *desks, porters()
    # It sets out when the second desk is free at 10, and is born then.
    expect(play(*nodes), "out", last=10 + 5 + 10)


def test_a_job_that_gives_up_waiting_is_not_carried_later():
    own = {"pick": "a", "drop": "c", "to": "out"}
    impatient = porters(renege={"after": 1, "to": "rest"}) | own
    result = play(door(times=[0, 0]), node("delay", "rest", "porters", time=9), end(), impatient)
    expect(result, "out", count=1, last=10 + 3 + 5)


def test_actions_run_once_at_the_sender_and_at_the_carrier():
    counting = porters(on_enter="n += 10", on_leave="n += 100", queue=0)
    nodes = door(times=[0, 0], on_full="block", on_leave="n += 1"), end(), counting
    result = play(*nodes, variables={"n": 0})
    assert (result["n.now"], result["end.last"]) == (222, 9)


def test_the_log_has_a_row_for_the_trip():
    result = q.run(model(door(times=[2]), end("c"), porters(home="b", vehicles=2)))
    [row] = result.log.to_frame().query("node == 'porters'").to_dict("records")
    assert (row["entry"], row["start"], row["exit"], row["unit"]) == (2, 2, 10, 0)


def test_empty_legs_have_their_own_speed_and_a_speed_may_depend_on_the_job():
    expect(play(door(times=[0, 0]), end(), porters(empty_speed=3)), "end", last=3 + 1 + 3)
    slow = porters(speed="0.5 if kind == 'heavy' else 1", empty_speed=10)
    result = play(at("a", job("heavy", 0, "end")), at("a", job("light", 0, "end")), end(), slow)
    expect(result, "end", first=6, last=6 + 0.3 + 3)


def test_a_speed_is_drawn_for_each_leg():
    # Each leg takes 3 / U(1, 3), whose mean is 1.5 ln 3 and whose mean square is 3.
    nodes = door(arrival=10), end(), porters(speed={"uniform": [1, 3]}, home="b")
    study = q.replicate(model(*nodes, until=2000), replications=20)
    expect_mean(study, "porters.trip.mean", 3 * math.log(3))
    expect_mean(study, "porters.trip.sd", math.sqrt(2 * (3 - (1.5 * math.log(3)) ** 2)))


def test_a_speed_of_0_stops_the_run():
    with pytest.raises(q.ModelError, match=r"'speed': .*not a speed"):
        play(door(times=[0], attrs={"v": 0}), end(), porters(speed={"attr": "v"}))


def test_a_destination_that_only_shows_in_the_run_is_named():
    kinds = {"item": {"route": ["desk"]}}
    nodes = source("lobby", times=[0]), at("a", node("delay", "lobby", "next", time=1)), server()
    with pytest.raises(q.ModelError, match="node 'lobby': a job is bound for 'desk'"):
        play(*nodes, porters(), kinds=kinds)


def test_a_trip_under_way_is_finished_after_the_shift_and_none_starts():
    result = play(door(times=[0, 0]), end(), porters(shifts=shifts(50, [0, 2], [10, 50])), until=20)
    expect(result, "end", first=3, last=16)
    expect(result, "porters", utilization=9 / 20, down=7 / 20, off_duty=7 / 20, failed=0)


def test_a_vehicle_that_fails_finishes_its_trip_and_then_takes_the_whole_repair():
    failing = porters(breakdown={"mtbf": 2, "mttr": 5, "clock": "busy"})
    result = play(door(times=[0, 0]), end(), failing, until=16)
    expect(result, "end", first=3, last=8 + 6)
    expect(result, "porters", failures=2, failed=7 / 16, down=7 / 16, repair__mean=5)


def test_vehicles_are_charged_after_so_many_trips_at_a_shared_charger():
    charge = {"name": "charge", "clock": "jobs", "mtbf": 1, "mttr": 4, "planned": True}
    charging = porters(vehicles=2, breakdown=charge | {"needs": "plug"})
    result = play(door(times=[0, 0]), end(), charging, resource("plug"), until=20)
    expect(result, "porters", maintenance=(4 + 8) / 40, failures=0, causes__charge__count=2)


def test_a_condition_sees_vehicles_come_on_duty():
    gate = at("a", node("gate", "hold", "end", open="porters.idle > 0"))
    result = play(source("hold", times=[0]), gate, end(), porters(shifts=shifts(50, [10, 50])))
    expect(result, "hold", wait__max=10)


def carts(*edges, **fields):
    return porters(distances=None, graph={"edges": list(edges)}, vehicles=2, **fields)


def test_vehicles_wait_at_the_entrance_of_a_full_lane_and_keep_the_lane_they_are_in():
    lanes = ["a", "b", 2, {"capacity": 1}], ["b", "c", 10, {"capacity": 1}]
    result = play(door(times=[0, 0, 0]), end("c"), carts(*lanes) | {"vehicles": 3}, until=32)
    expect(result, "end", first=12, last=32, cycle__mean=22)
    expect(result, "porters", held_up=((2 + 8) + (12 + 8)) / 96)


def test_a_lane_is_shared_by_both_directions_first_come_first_served():
    # The first is at b at 10. The second has waited for the lane since 0, so the first starts
    # back at 20, and carries the third job from 30.
    result = play(door(times=[0, 0, 0]), end(), carts(["a", "b", 10, {"capacity": 1}]))
    expect(result, "end", first=10, last=40, cycle__mean=70 / 3)


def test_vehicles_that_meet_head_on_in_two_single_lanes_are_deadlocked():
    lanes = ["a", "b", 4, {"capacity": 1}], ["b", "c", 4, {"capacity": 1}]
    # The first drops its job at 8 and starts back; the second sets out at 9.
    result = play(door(times=[0, 8.5, 9]), end("c"), carts(*lanes) | {"vehicles": 2}, until="empty")
    [deadlock] = [problem for problem in result.problems if problem.kind == "deadlock"]
    assert (deadlock.nodes, deadlock.time) == (("porters",), 13)
    assert "lanes" in deadlock.message


def test_waiting_for_a_lane_is_no_deadlock():
    result = play(door(times=[0, 0]), end(), carts(["a", "b", 10, {"capacity": 1}]), until=5)
    assert "deadlock" not in problems(result)


def test_a_blocked_vehicle_that_its_destination_needs_is_a_deadlock():
    nodes = door("desk", times=[0, 4]), at("b", server(20, "end", queue=0)), end("c")
    assert "deadlock" not in problems(play(*nodes, porters(queue=0), until=22))
    assert problems(play(*nodes, porters(queue=0)))["deadlock"] == {"desk", "porters"}


def test_a_function_may_choose_the_destination():
    nodes = door(lambda sim: "end", times=[0]), server(), end("c"), porters()
    expect(play(*nodes), "end", last=5)


def test_speeds_and_distances_follow_parameters():
    fleet = porters(speed="$v", distances={"a": {"b": "2 * $d"}})
    built = model(door(times=[0]), end(), fleet, params={"v": 1, "d": 3})
    expect(q.run(built.with_values({"v": 4, "d": 10})), "end", last=5)
    expect(q.run(built.with_values({"porters.distances.a.b": 7})), "end", last=7)
