import math

import pytest

import qsim as q
from tests.engine.plant import (
    departures,
    expect,
    job,
    model,
    node,
    play,
    problems,
    server,
    shifts,
    source,
)


def test_events_at_the_horizon_happen_and_nothing_is_drained():
    result = play(source(arrival=2), server(4), until=6)
    expect(result, "door", made=3)
    expect(result, "desk", completed=1, remaining=2)
    expect(result, "run", time=6, events=4)


def test_the_warm_up_takes_the_events_at_its_own_instant_with_it():
    result = play(source(arrival=2), server(2), warmup=4, until=10)
    expect(result, "door", made=3)
    expect(result, "out", count=3, first=6, last=10, throughput=0.5)


def test_an_observation_counts_whole_in_the_window_in_which_it_is_recorded():
    result = play(source(times=[0, 0]), server(7), warmup=5, until=15)
    expect(result, "desk", wait__n=1, wait__mean=7, response__mean=10.5, utilization=0.9)
    expect(result, "desk", queue__average=0.2, queue__max=1)


def test_the_warm_up_does_not_renew_a_sources_allowance():
    expect(play(source("out", arrival=1, max=5), warmup=3), "door", made=2)


def test_work_ends_before_an_arrival_of_the_same_instant():
    result = play(source(arrival=3, start=1, max=4), server(3, queue=0))
    expect(result, "door", lost=0)


def test_arrivals_of_one_instant_come_in_the_order_of_the_model():
    assert departures(play(job("b", 1), job("a", 1), server(2))) == {"b": 3, "a": 5}


def test_ends_of_one_instant_come_in_the_order_in_which_they_were_scheduled():
    result = play(
        job("late", 3, "short"),
        job("early", 0, "long"),
        node("delay", "short", "desk", time=1),
        node("delay", "long", "desk", time=4),
        server(2),
    )
    assert departures(result) == {"early": 6, "late": 8}


@pytest.mark.parametrize("unit", [1e-12, 1 / 60, 1, 1.1, 1e9])
def test_decimal_times_meet_as_on_paper_in_any_unit(unit):
    result = play(
        source("walk", times=[0.1 * unit]),
        node("delay", "walk", "desk", time=0.2 * unit),
        server(0.3 * unit, shifts=shifts(2.4 * unit, [0, 0.6 * unit])),
        until=0.6 * unit,
    )
    expect(result, "out", count=1, last=0.6 * unit)


def test_edges_do_not_drift_many_periods_into_a_run():
    desk = server(0.7, shifts=shifts(2.4, [0.1, 0.8]))
    late = model(source(times=[2_400_000.1]), desk, until=2_400_000.8)
    expect(q.run(late), "out", count=1)


def test_a_run_until_empty_ends_when_the_last_job_leaves():
    expect(play(source(arrival=1, max=3), server(5), until="empty"), "run", time=16)


def test_a_run_until_empty_lasts_to_the_latest_stop():
    expect(play(source(arrival=4, stop=11), server(1), until="empty"), "run", time=11)


def test_a_run_until_empty_ends_at_the_last_movement_when_the_rest_is_stuck():
    result = play(
        source(times=[1]),
        server(2, "shut", shifts=shifts(10, [0, 5])),
        node("gate", "shut", open=False),
        until="empty",
    )
    expect(result, "run", time=3)


def test_a_run_that_empties_inside_its_warm_up_has_nothing_to_report():
    result = play(source(times=[1]), server(2), until="empty", warmup=50)
    expect(result, "desk", completed=0, utilization=math.nan, wait__mean=math.nan)


def test_a_count_to_end_on_starts_after_the_warm_up():
    result = play(source(arrival=2), server(1), warmup=4, until={"completed": 3, "at": "desk"})
    expect(result, "run", time=9)


def test_a_count_that_is_never_reached_stops_at_the_limit_on_events():
    never = {"completed": 1, "at": "desk"}
    with pytest.raises(q.ModelError, match="max_events"):
        play(source("out", arrival=1), server(), until=never, run={"max_events": 1000})


def test_an_endless_instant_is_an_error_that_names_the_node():
    with pytest.raises(q.ModelError, match="spin"):
        play(source("spin", times=[1]), node("delay", "spin", "spin", time=0))


def test_a_delay_that_the_clock_is_too_large_to_show_is_an_error():
    with pytest.raises(q.ModelError, match="spin"):
        play(source("spin", times=[1e18]), node("delay", "spin", "spin", time=1), until=2e18)


def test_a_model_that_fills_memory_stops_at_the_limit_on_jobs():
    with pytest.raises(q.ModelError, match="max_jobs"):
        play(source(arrival=1), server(1000), until=1e6, run={"max_jobs": 500})


def test_a_plant_that_keeps_up_has_no_problems():
    assert problems(play(source(arrival=2), server(1))) == {}
