import math

import pytest

from tests.engine.plant import departures, expect, job, node, play, problems, server, source


def test_every_figure_of_a_worked_queue():
    # Served from 1 to 4, 4 to 7 and 7 to 10; the fourth has just started.
    result = play(source(times=[1, 2, 3, 9]), server(3), until=10)
    expect(result, "desk", arrived=4, completed=3, throughput=0.3, remaining=1)
    expect(result, "desk", utilization=0.9, idle=0.1, blocked=0, down=0)
    expect(result, "desk", queue__average=0.7, queue__max=2, queue__now=0)
    expect(result, "desk", present__average=1.6, present__max=3, present__now=1)
    expect(result, "desk", wait__n=4, wait__mean=1.75, wait__min=0, wait__max=4)
    expect(result, "desk", service__n=3, service__mean=3, service__sd=0, service__p95=3)
    expect(result, "desk", response__n=3, response__mean=5, response__sd=2)
    expect(result, "out", count=3, first=4, last=10, cycle__mean=5)
    expect(result, "wip", average=1.6, max=3, now=1)
    assert result["desk.wait.p50"] == pytest.approx(2, rel=0.005)
    assert result["desk.wait.p95"] == pytest.approx(4, rel=0.005)


def test_what_never_happened_is_undefined_and_not_zero():
    result = play(source(times=[200]), server())
    expect(result, "desk", wait__n=0, wait__mean=math.nan, wait__p50=math.nan, utilization=0)
    expect(result, "out", count=0, first=math.nan, last=math.nan)


def test_a_level_that_lasts_no_time_is_no_maximum():
    expect(play(source(times=[1], batch=3), server(0)), "desk", completed=3, present__max=0)


def test_shares_are_of_all_units():
    expect(play(source(times=[0, 0, 0]), server(10, units=4)), "desk", utilization=0.075)


def test_initial_jobs_are_there_at_time_zero():
    result = play(server(2, units=2, initial=3))
    expect(result, "out", count=3, first=2, last=4, cycle__max=4)


@pytest.mark.parametrize(
    ("discipline", "order"),
    [
        ("fifo", "abcd"),
        ("lifo", "dcba"),
        ("priority", "bdca"),
        ("shortest", "cadb"),
        ({"lowest": "due"}, "dacb"),
    ],
)
def test_the_discipline_orders_the_waiting_and_equals_come_first_served(discipline, order):
    result = play(
        job("first", 0, service=10, due=0),
        job("a", 1, priority=-1, service=2, due=5),
        job("b", 2, priority=3, service=4, due=9),
        job("c", 3, priority=0, service=1, due=5),
        job("d", 4, priority=3, service=2, due=1),
        server(discipline=discipline),
    )
    times = departures(result)
    assert sorted(times, key=times.get) == ["first", *order]


def test_sharing_serves_all_at_once_and_none_faster_than_one_unit():
    # Alone or in pairs at full speed; from 2 to 5 three share two units.
    result = play(
        job("a", 0, service=4),
        job("b", 1, service=6),
        job("c", 2, service=3),
        server(units=2, discipline="sharing"),
    )
    assert departures(result) == {"a": 5, "b": 8, "c": 6}


def test_a_sharing_server_has_room_for_its_units_and_its_queue():
    result = play(source(times=[0], batch=5), server(2, discipline="sharing", queue=2))
    expect(result, "door", lost=2)
    expect(result, "out", first=6, last=6)


def test_a_setup_comes_between_kinds_and_is_working_time_outside_wait_and_service():
    result = play(source(times=[0, 0], kind="red"), job("blue", 0), server(2, setup=5))
    assert departures(result) == {"blue": 11}
    expect(result, "desk", setups=1, utilization=0.11, service__max=2, wait__max=4)
    expect(result, "desk", kinds__red__completed=2, kinds__blue__response__mean=11)


def test_a_setup_may_depend_on_the_previous_kind():
    setup = {"by": "previous", "map": {"a": 10, "b": 20, "c": 40}}
    result = play(job("a", 0), job("b", 0), job("c", 0), server(1, setup=setup))
    assert departures(result) == {"a": 1, "b": 12, "c": 33}


def test_a_job_takes_the_lowest_numbered_free_unit():
    # Both units are free at 10, and only the first has served this kind.
    result = play(
        source(times=[0, 10], kind="red"), job("blue", 0, service=5), server(2, units=2, setup=9)
    )
    expect(result, "desk", setups=0, completed=3)


def test_a_delay_lets_jobs_overtake():
    result = play(
        job("slow", 0, "walk", pace=9),
        job("quick", 1, "walk", pace=2),
        node("delay", "walk", time={"attr": "pace"}),
        until=5,
    )
    assert departures(result) == {"quick": 3}
    expect(result, "walk", completed=1, inside__average=1.4, inside__now=1, time__mean=5.5)


def test_an_overloaded_server_is_saturated_and_leaves_work_unfinished():
    found = problems(play(source(arrival=1), server(2)))
    assert found["saturated"] == {"desk"}
    assert "unfinished" in found


def test_a_busy_server_with_nobody_waiting_is_not_saturated():
    assert problems(play(source(arrival=1), server(1))) == {}
