"""Causes of downtime: their clocks, their turns, and the shares of time that they take."""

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
    source,
)

ENDLESS = source(arrival=0, on_full="block")


def test_a_cause_that_falls_due_while_the_unit_is_down_waits_its_turn():
    # a is down 10-15, 25-30 and 40-45; b, due at 12, is down 15-18, and again 30-33.
    causes = [{"name": "a", "mtbf": 10, "mttr": 5}, {"name": "b", "mtbf": 12, "mttr": 3}]
    result = play(job("x", 9), server(2, breakdown=causes), job("y", 29), until=40)
    assert departures(result) == {"x": 19, "y": 35}
    expect(result, "desk", failures=5, causes__a__share=10 / 40, causes__b__share=6 / 40)
    expect(result, "desk", causes__a__count=3, causes__b__count=2, failed=0.4, down=0.4)


def test_a_path_reaches_a_cause_by_its_name():
    causes = [{"mtbf": 1000, "mttr": 1}, {"name": "pm", "every": 60, "mttr": 5}]
    changed = model(job("x", 0), server(breakdown=causes)).with_values(
        {"desk.breakdown.pm.mttr": 8}
    )
    expect(q.run(changed), "desk", failed=0.08)


def test_each_cause_keeps_its_own_working_clock():
    # Stops after 3, 5, 6 and 9 of work, of 1, 10, 1 and 1.
    causes = [{"mtbf": 3, "mttr": 1, "clock": "busy"}, {"mtbf": 5, "mttr": 10, "clock": "busy"}]
    assert play(job("x", 50), server(9.5, breakdown=causes))["out.last"] == 72.5


def test_a_tool_is_changed_after_so_many_jobs():
    change = {"clock": "jobs", "mtbf": 4, "mttr": 2, "planned": True}
    result = play(ENDLESS, server(2, queue=0, breakdown=change), until=100)
    expect(result, "desk", completed=40, maintenance=0.2, failed=0, failures=0, utilization=0.8)


def test_fixed_times_do_not_drift_when_a_stop_is_deferred():
    # Work 3-12, stop 12-14 (due at 5), stop 15-17, stop 25-27.
    stop = {"name": "pm", "every": 10, "start": 5, "mttr": 2, "defer": True}
    result = play(
        job("x", 3, work=9),
        job("y", 16, work=1),
        server({"attr": "work"}, breakdown=stop),
        until=30,
    )
    assert departures(result) == {"x": 12, "y": 18}
    expect(result, "desk", causes__pm__count=3, failed=0.2)


def test_stops_that_were_missed_are_made_up():
    stop = {"every": 10, "mttr": 1, "defer": True}
    result = play(
        job("x", 0, work=35),
        job("y", 1, work=1),
        server({"attr": "work"}, breakdown=stop),
        until=39.5,
    )
    assert departures(result) == {"x": 35, "y": 39}


def test_one_stop_for_all_units_counts_once_and_takes_one_crew():
    stop = {"mtbf": 10, "mttr": 5, "all": True, "needs": "crew"}
    result = play(
        resource("crew"), job("x", 8), job("y", 9), server(4, units=3, breakdown=stop), until=20
    )
    assert departures(result) == {"x": 17, "y": 18}
    expect(result, "desk", failures=1, failed=0.25, repair__n=1)
    expect(result, "crew", utilization=0.25)


def test_a_deferred_stop_for_all_starts_when_the_last_job_is_done():
    # Units stop at 10 (idle), 12 and 13; the repair is 13-18.
    stop = {"every": 100, "start": 10, "mttr": 5, "all": True, "defer": True}
    result = play(job("x", 8), job("y", 9), job("z", 11), server(4, units=3, breakdown=stop))
    assert departures(result) == {"x": 12, "y": 13, "z": 22}
    expect(result, "desk", failed=(8 + 6 + 5) / 300)


def test_down_is_split_and_a_repair_outside_shifts_is_time_off_duty():
    causes = [
        {"every": 100, "start": 55, "mttr": 10},
        {"every": 100, "start": 20, "mttr": 4, "planned": True},
    ]
    result = play(job("x", 0), server(units=2, shifts=shifts(100, [0, 60]), breakdown=causes))
    expect(result, "desk", failed=0.05, maintenance=0.04, off_duty=0.4, down=0.49, hours=120)


def test_hours_include_overtime():
    crew = resource("crew", schedule={"period": 100, "steps": [[0, 10, 3]]})
    desk = server(8, units=2, shifts=shifts(100, [0, 10]), on_close="finish", needs="crew")
    result = play(crew, job("x", 7), desk)
    assert (result["desk.hours"], result["crew.hours"]) == (25, 35)


@pytest.mark.parametrize(
    ("warmup", "until", "time"), [(0, 100, 4), (3, 100, 2), (0, 3.5, 2), (5, 9, 2)]
)
def test_setting_up_counts_only_the_setup_that_is_worked_in_the_window(warmup, until, time):
    # The setup is worked 1-3 and, after a stop, 6-8.
    stop = {"every": 1000, "start": 3, "mttr": 3}
    desk = server(1, setup=4, breakdown=stop)
    result = play(job("x", 0), job("y", 0), desk, warmup=warmup, until=until)
    expect(result, "desk", setting_up=time / (until - warmup))


def test_a_belt_has_causes_too():
    causes = [
        {"name": "jam", "mtbf": 30, "mttr": 2},
        {"name": "oil", "every": 1000, "start": 1, "mttr": 5},
    ]
    belt = node("conveyor", "desk", length=4, speed=1, pitch=1, breakdown=causes)
    result = play(job("x", 0), belt)
    assert result["out.last"] == 9
    expect(result, "desk", causes__jam__share=0.06, causes__oil__count=1)


def test_two_working_clocks_lose_time_in_proportion():
    causes = [
        {"name": "a", "mtbf": {"exp": 20}, "mttr": {"exp": 2}, "clock": "busy"},
        {"name": "b", "mtbf": {"exp": 50}, "mttr": {"exp": 15}, "clock": "busy", "planned": True},
    ]
    study = q.replicate(
        model(ENDLESS, server(3, queue=0, breakdown=causes), until=20_000), replications=20
    )
    for metric, ratio in {"utilization": 1, "failed": 0.1, "maintenance": 0.3}.items():
        expect_mean(study, f"desk.{metric}", ratio / 1.4)


def test_deferring_a_stop_avoids_the_deadlock_over_its_crew():
    def run(**fields):
        stop = {"every": 50, "start": 1, "mttr": 2, "needs": "crew", **fields}
        return play(resource("crew"), job("x", 0), server(5, needs="crew", breakdown=[stop]))

    assert problems(run())["deadlock"] == {"desk", "crew"}
    assert not problems(run(defer=True))


@pytest.mark.parametrize(
    ("breakdown", "words"),
    [
        ({"mttr": 1}, "breakdown.mtbf.*unless there is an 'every'"),
        ({"every": 5, "mtbf": 5, "mttr": 1}, "together with 'every'"),
        ({"every": 5, "mttr": 1, "clock": "busy"}, "goes by the calendar"),
        ({"every": 5, "mttr": 5}, "stops never end"),
        ({"mtbf": 5, "start": 1, "mttr": 1}, "breakdown.start"),
        ({"mtbf": 2.5, "mttr": 1, "clock": "jobs"}, "whole number"),
        ([{"name": "a", "mtbf": 5, "mttr": 1}] * 2, "another cause has the name 'a'"),
        ([{"mtbf": 5, "mttr": 1}] * 101, "may be 100 causes"),
    ],
)
def test_a_cause_that_makes_no_sense_is_refused(breakdown, words):
    with pytest.raises(q.ModelError, match=words):
        model(job("x", 0), server(breakdown=breakdown))
