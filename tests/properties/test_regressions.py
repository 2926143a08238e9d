"""The smallest model of each fault that generated models have shown, worked on paper."""

import pytest

from tests.engine.plant import (
    departures,
    expect,
    job,
    levels,
    needs,
    node,
    play,
    resource,
    server,
    shifts,
    source,
)


def deadlocks(result):
    return [(set(each.nodes), each.time) for each in result.problems if each.kind == "deadlock"]


def seize(name, to, *resources, **fields):
    return node("seize", name, to, needs=needs(*resources, **fields))


def test_an_edge_that_moves_nothing_does_not_prolong_a_stuck_run():
    # The two are never on duty together, and each return of one offers room to the held job.
    day = resource("day", schedule={"step": 5, "values": [1, 0]})
    night = resource("night", schedule={"step": 5, "values": [0, 1]})
    desk = server(needs=needs("day", "night"), queue=0)
    door = source(times=[2], on_full="block")
    result = play(door, desk, day, night, until="empty", run={"max_events": 10_000})
    expect(result, "run", time=2)


def test_a_stuck_run_lasts_until_the_work_was_stopped():
    desk = server(10, units=None, schedule=levels(4, 1, 0))
    expect(play(job("a", 1), desk, until="empty"), "run", time=4)


def test_a_sender_that_ends_with_the_headway_does_not_pass_one_refused_before():
    belt = node("conveyor", "belt", length=2, pitch=1, speed=1)
    press = server(1, "belt", "press", initial=5)  # puts a job on the belt at 1, 2, 3...
    late = job("late", 1.5, "lathe")
    result = play(press, late, server(0.25, "belt", "lathe"), belt)
    assert departures(result) == {"late": 4}  # refused at 1.75, so first in at 2


def test_a_server_whose_unit_failed_as_its_work_ended_is_not_available():
    route = {"least": ["near", "far"], "count": "present", "available": True}
    near = server(1, route, "near", initial=1, breakdown={"mtbf": 1, "mttr": 50})
    expect(play(near, server(1, name="far", initial=3), until=10), "far", arrived=4)


def test_a_job_let_in_without_a_waiting_place_gets_its_resources():
    # The urgent next job of the saw cannot start unless `a` leaves, and `a` only by starting.
    saw = server(1, "desk", "saw", needs=needs("hand", priority=1))
    desk = server(3, needs=needs("hand"), queue=0)
    result = play(job("a", 0, "saw"), job("b", 0, "saw"), saw, desk, resource("hand", 1))
    assert departures(result) == {"a": 4, "b": 8}
    expect(result, "desk", queue__max=0)


def test_the_turn_of_a_period_does_not_reorder_edges():
    # Both open at 11. The first one's edge was scheduled at 2, the second one's at 5.
    first = node("gate", "first", "desk", shifts=shifts(10, [1, 2]))
    second = node("gate", "second", "desk", shifts=shifts(11, [0, 5]))
    result = play(job("a", 6, "first"), job("b", 6, "second"), first, second, server())
    assert departures(result) == {"a": 12, "b": 13}


def test_a_deadlock_keeps_its_time_through_shifts_and_repairs():
    desk = server(needs=needs("key"), shifts=shifts(10, [0, 8]), breakdown={"mtbf": 3, "mttr": 2})
    nodes = job("a", 1, "take"), seize("take", "desk", "key"), desk, resource("key", 1)
    for until in (2, 4, 9, 12, 100):
        assert deadlocks(play(*nodes, until=until)) == [({"desk", "key"}, 1)]


def test_jobs_that_join_a_deadlock_do_not_change_its_time():
    nodes = seize("take", "desk", "keys"), server(needs=needs("keys", n=3)), resource("keys", 3)
    assert deadlocks(play(source("take", times=[1, 2, 3]), *nodes)) == [({"desk", "keys"}, 1)]


def test_a_deadlock_through_a_join_closes_when_the_holder_gets_there():
    result = play(
        job("a", 0, "fork"),
        {"type": "split", "name": "fork", "into": ["take", "take"]},
        seize("take", "desk", "key"),
        server(3, "meet"),
        node("join", "meet"),
        resource("key", 1),
    )
    assert deadlocks(result) == [({"take", "key"}, 3)]


def test_a_belt_deadlocks_if_its_repair_needs_what_an_item_holds():
    breakdown = {"mtbf": 2, "mttr": 1, "needs": needs("crew")}
    belt = node("conveyor", "belt", length=5, pitch=1, speed=1, breakdown=breakdown)
    result = play(job("a", 1, "take"), seize("take", "belt", "crew"), belt, resource("crew", 1))
    assert deadlocks(result) == [({"belt", "crew"}, 2)]


@pytest.mark.parametrize("preempt", [None, "resume"])
def test_a_holder_deadlocks_behind_a_claim_that_it_may_not_overtake(preempt):
    result = play(
        job("a", 0, "one"),
        seize("one", "desk", "keys"),
        server(3, "another"),
        seize("another", "out", "keys"),
        job("b", 1, "both"),
        server(name="both", needs=needs("keys", n=2)),
        resource("keys", 2, overtake=False, preempt=preempt),
    )
    assert deadlocks(result) == [({"another", "both", "keys"}, 3)]


@pytest.mark.parametrize(
    "way",
    [
        node("delay", "way", "desk", time=4),
        node("conveyor", "way", "desk", length=4, pitch=1, speed=1),
    ],
    ids=["delay", "belt"],
)
def test_a_holder_is_part_of_a_deadlock_as_soon_as_the_job_ahead_is_refused(way):
    desk = server(needs=needs("keys"), queue=0)
    nodes = source("take", times=[1, 3]), seize("take", "way", "keys"), way, desk
    for until in (6, 100):
        result = play(*nodes, resource("keys", 2), until=until)
        assert deadlocks(result) == [({"way", "desk", "keys"}, 5)]


def test_work_due_on_a_failed_unit_is_no_deadlock_when_a_count_ends_the_run_first():
    breakdown = {"mtbf": 2, "mttr": 1, "needs": needs("crew")}
    desk = server(2, initial=1, needs=needs("crew"), breakdown=breakdown)
    nodes = server(2, name="other", initial=1), desk, resource("crew", 1)
    assert deadlocks(play(*nodes, until={"completed": 1, "at": "other"})) == []


def test_a_constant_that_is_compared_with_the_clock_is_on_its_tick():
    # In hours, the tick is 0.7 minutes, of which 0.035 is three: but not in binary.
    rule = {"type": "controller", "name": "rule", "times": [4.9 / 60, 0.105]}
    rule |= {"when": "now % 0.07 >= 0.035", "do": "seen += 1"}
    expect(
        play(rule, source("out", arrival=0.7 / 60), until=10 / 60, variables={"seen": 0}),
        "seen",
        now=1,
    )
