import pytest

import qsim as q
from tests.engine.plant import (
    expect,
    expect_mean,
    levels,
    model,
    node,
    play,
    problems,
    server,
    sink,
    source,
)


def test_the_first_arrival_is_a_gap_after_the_start_and_one_at_the_stop_happens():
    expect(play(source("out", arrival=3, start=2, stop=11)), "out", count=3, first=5, last=11)


def test_the_maximum_counts_lost_jobs_and_cuts_a_batch():
    result = play(source(arrival=10, batch=3, max=5), server(1, queue=0))
    expect(result, "door", made=5, lost=3)
    assert problems(result) == {"lost": {"door"}}


def test_each_job_of_a_batch_is_routed_by_itself():
    result = play(source({"cycle": ["out", "side"]}, times=[1], batch=5), sink("side"))
    assert (result["out.count"], result["side.count"]) == (3, 2)


def test_a_held_job_is_born_when_it_enters_and_the_next_gap_starts_with_the_last():
    # Enter at 1, 5, 9; the next batch comes at 10 and its first enters at 13.
    result = play(source(arrival=1, batch=3, on_full="block"), server(4, queue=0), until=12)
    expect(result, "door", made=6, lost=0, blocked=3)
    expect(result, "out", count=2, cycle__max=4)
    expect(result, "wip", max=1)


def test_listed_arrivals_line_up_behind_a_held_one():
    result = play(source(times=[0, 1, 2], on_full="block"), server(5, queue=0))
    expect(result, "out", count=3, last=15)


def test_a_blocking_source_without_a_gap_never_runs_dry():
    result = play(source(arrival=0, on_full="block"), server(4, queue=2))
    expect(result, "desk", completed=25, utilization=1, queue__average=2)


def test_a_burst_is_born_at_zero_and_waits_outside_for_room():
    crowd = node("burst", "crowd", "desk", count=5, at=2)
    result = play(crowd, server(3, queue=1), until=6)
    expect(result, "crowd", made=5, waiting=2)
    expect(result, "out", count=1, cycle__mean=5)
    expect(result, "wip", now=2)


def test_each_job_of_a_burst_sets_out_at_its_own_draw():
    crowd = model(node("burst", "crowd", count=100, at={"uniform": [0, 10]}), until=3)
    study = q.replicate(crowd, replications=400)
    expect_mean(study, "crowd.made", 30)
    assert study["crowd.made"].sd == pytest.approx(21**0.5, rel=4.5 / 800**0.5)


def test_a_varying_rate_is_exact_and_silent_where_it_is_zero():
    door = source("out", rate=levels(10, 0, 600, 0, 6, 0), per=60)
    whole = q.replicate(model(door), replications=1000)
    expect_mean(whole, "door.made", 101)
    assert whole.samples("out.first").min() > 10
    assert whole.samples("out.last").max() < 40
    assert q.replicate(model(door, warmup=20, until=30), replications=1000)["door.made"].mean == 0
    expect_mean(q.replicate(model(door, warmup=30), replications=4000), "door.made", 1)


def test_the_rate_factor_is_drawn_once_for_each_replication():
    door = source("out", rate=10, rate_factor={"empirical": [[0, 1], [2, 1]]})
    made = q.replicate(model(door), replications=100).samples("door.made")
    busy = made[made > 0]
    assert 25 < len(busy) < 75
    assert abs(busy - 2000).max() < 4.5 * 2000**0.5


def test_a_batch_may_be_a_draw():
    study = q.replicate(model(source("out", arrival=1, batch={"poisson": 1.5})), replications=50)
    expect_mean(study, "door.made", 150)


def test_a_trace_is_replayed_in_order_of_time_with_its_columns(tmp_path):
    trace = tmp_path / "log.csv"
    trace.write_text("time,kind,priority,service\n2,rush,1,1\n0,plain,0,4\n1,plain,0,3\n")
    result = play(source(trace=str(trace)), server(99, discipline="priority"))
    expect(result, "out", kinds__rush__cycle__mean=3, kinds__plain__count=2, last=8)


@pytest.mark.parametrize("on_full", ["lose", "block"])
def test_millions_of_jobs_in_one_instant_are_no_endless_loop_if_they_have_a_max(on_full):
    result = play(source("out", arrival=0, max=2_500_000, on_full=on_full))
    expect(result, "out", count=2_500_000, last=0)


def test_max_events_stops_a_run_that_would_reach_its_goal_soon_after():
    settings = {"until": {"completed": 20, "at": "out"}}
    assert play(source("out", arrival=1), **settings, run={"max_events": 20})["run.time"] == 20
    with pytest.raises(q.ModelError, match=r"after 10 events.*at time 11"):
        play(source("out", arrival=1), **settings, run={"max_events": 10})
