"""When actions run and conditions are tested, beside blocking, edges and each other."""

import math

import pytest

import qsim as q
from tests.engine.plant import (
    departures,
    expect,
    expect_mean,
    job,
    model,
    needs,
    node,
    play,
    problems,
    resource,
    server,
    shifts,
    source,
)


def controller(do, name="rule", **fields):
    return {"type": "controller", "name": name, "do": do, **fields}


def test_a_junctions_set_is_worked_out_when_a_blocked_job_really_passes():
    result = play(
        source("first", times=[0, 0], attrs={"left": 0}),
        server(1, "fork", "first", on_leave="job.left = now"),
        node("junction", "fork", "desk", set={"stamp": "now + left"}),
        server(10, queue=0),
        measures={"stamps": {"of": "stamp", "at": "out"}},
    )
    expect(result, "stamps", min=2, max=22)


def test_a_draw_that_routed_a_blocked_job_stands_when_it_passes():
    by_size = {"if": "size < 0.5", "then": "desk", "else": "big"}
    result = play(
        source("first", arrival=1),
        server(0.1, "fork", "first"),
        node("junction", "fork", by_size, set={"size": "random()"}),
        server(3, queue=0),
        server(3, name="big", queue=0),
        measures={name: {"of": "size", "at": at} for name, at in [("a", "desk"), ("b", "big")]},
    )
    assert result["a.max"] < 0.5 <= result["b.min"]


def test_a_refused_job_in_a_buffer_gives_way_to_a_higher_priority():
    jobs = job("a", 0, "line"), job("b", 1, "line"), job("c", 2, "line", priority=1)
    line = node("buffer", "line", "desk", discipline="priority")
    assert departures(play(*jobs, line, server(5, queue=0))) == {"a": 5, "c": 10, "b": 15}


def test_a_refused_job_can_give_up_and_the_next_takes_its_turn():
    jobs = (job(name, at, "line") for name, at in zip("abc", (0, 1, 4), strict=True))
    line = node("buffer", "line", "desk", renege={"after": 3.5, "to": "out"})
    assert departures(play(*jobs, line, server(5, queue=0))) == {"a": 5, "b": 4.5, "c": 10}


def test_two_gates_that_watch_one_stock_are_served_in_the_order_of_the_nodes():
    gates = (node("gate", name, open="stock > 0", on_leave="stock -= 1") for name in ("g1", "g2"))
    result = play(
        job("a", 0, "g2"),
        job("b", 1, "g1"),
        *gates,
        controller("stock += 1", times=[5, 7]),
        variables={"stock": 0},
    )
    assert departures(result) == {"b": 5, "a": 7}


def test_a_job_at_a_gate_does_not_count_itself_in_wip():
    gate = node("gate", "release", "walk", open="wip - release.waiting < 2")
    result = play(source("release", times=[0] * 5), gate, node("delay", "walk", time=10))
    expect(result, "walk", inside__max=2)
    expect(result, "out", count=5, last=30)


def test_a_job_made_as_a_shift_ends_does_not_start_in_it():
    result = play(
        controller("make(door)", times=[8]),
        source(),
        server(1, shifts=shifts(24, [0, 8]), on_close="finish"),
    )
    expect(result, "out", last=25)


def test_a_controller_sees_the_value_that_a_timetable_takes_at_its_instant():
    result = play(
        source("out", times=[0]),
        controller("seen += rush", every=4, start=4, stop=4),
        variables={"seen": 0, "rush": {"timetable": {"step": 1, "values": [0, 0, 0, 0, 7]}}},
    )
    expect(result, "seen", now=7)


def test_on_duty_from_a_timetable_acts_as_that_schedule_does():
    staffing = {"step": 3, "values": [2, 0, 1]}
    failing = {"breakdown": {"mtbf": 2, "mttr": 1}, "on_close": "finish"}
    door = source(arrival=1)
    scheduled = play(door, server(2, schedule=staffing, **failing))
    watched = play(
        door,
        server(2, units=2, on_duty="staff", **failing),
        variables={"staff": {"timetable": staffing}},
    )
    names = [name for name in scheduled if name.startswith(("desk.", "out."))]
    assert [watched[name] for name in names] == pytest.approx(
        [scheduled[name] for name in names], nan_ok=True
    )


def test_a_key_that_changes_picks_the_job_that_gets_a_freed_resource():
    jobs = job("a", 0, rush=0), job("b", 1, rush=1), job("c", 2, rush=9)
    rule = {"highest": "rush * (now - job.entered)"}
    desk = server(5, units=2, needs=needs("crew"), discipline=rule)
    assert departures(play(resource("crew"), *jobs, desk)) == {"a": 5, "c": 10, "b": 15}


def test_a_slow_refill_keeps_an_open_run_going_while_a_job_waits_for_it():
    gate = node("gate", "desk", open="stock >= 500")
    refill = controller("stock += 1", every=1, start=1)
    result = play(source(times=[0]), gate, refill, variables={"stock": 0}, until="empty")
    expect(result, "run", time=500)
    assert problems(result) == {}


def test_a_controller_that_never_frees_the_job_leaves_it_stuck():
    gate = node("gate", "desk", open="stock < 0")
    refill = controller("stock += 1", every=1, start=1)
    result = play(source(times=[3]), gate, refill, variables={"stock": 0}, until="empty")
    expect(result, "run", time=3)
    assert problems(result)["stuck"] == {"desk"}


def test_jobs_that_make_each_other_in_no_time_stop_the_run():
    sink = {"type": "sink", "name": "desk", "on_enter": "make(echo)"}
    with pytest.raises(q.ModelError, match="for ever"):
        play(source(times=[1]), source(name="echo"), sink)


def test_arrivals_at_a_rate_that_keeps_changing_are_poisson():
    """The rate is 3 half of the time and 0 otherwise, so the count has mean and variance 150."""
    flip = controller("on = 1 - on", every=0.25, start=0.25)
    flipping = model(source("out", rate="3 * on", stop=100), flip, variables={"on": 1})
    study = q.replicate(flipping, replications=2000, metrics=["out.count"])
    expect_mean(study, "out.count", 150)
    assert study["out.count"].sd ** 2 == pytest.approx(150, abs=4.5 * 150 * math.sqrt(2 / 2000))


def test_a_level_below_zero_has_its_extremes_percentiles_and_shares():
    """It is -2.5 for 10, -5 for 60 and 1 for 30."""
    steps = controller("x = -5", times=[10]), controller("x = 1", "other", times=[70])
    measure = {"level": "x", "percentiles": [50, 65, 90], "within": [-3]}
    result = play(source("out", times=[0]), *steps, variables={"x": -2.5}, measures={"m": measure})
    expect(result, "m", min=-5, max=1, average=-2.95, p50=-5, p65=-2.5, p90=1)
    assert result["m.within.-3"] == 0.6


def test_a_tally_of_negative_numbers_pools_over_replications():
    measure = {"of": "gauss(-3, 1)", "at": "out"}
    study = q.replicate(model(source("out", arrival=0.1), measures={"m": measure}), replications=20)
    assert study["m.mean"].pooled == pytest.approx(study["m.mean"].mean, rel=1e-12)
    assert study["m.p95"].pooled == pytest.approx(-3 + 1.645, abs=0.07)
    assert study["m.mean"].mean == pytest.approx(-3, abs=4.5 / math.sqrt(20_000))


def test_a_first_life_reads_the_variables_and_the_nodes_as_a_run_starts():
    """Every replication must find `later` empty, whatever the one before left there."""
    wear = {"mtbf": "life + 100 * later.busy", "mttr": 1000}
    nodes = source(times=[0]), server(1, "later", breakdown=wear), server(500, name="later")
    study = q.replicate(model(*nodes, variables={"life": "3 + 1"}), replications=3, workers=1)
    assert study.samples("desk.down").tolist() == [0.96] * 3


@pytest.mark.parametrize("until", ["empty", {"completed": 2, "at": "out"}])
def test_a_source_whose_rate_is_0_for_now_keeps_an_open_run_going(until):
    door = source("out", rate="on", max=2)
    switched = play(door, controller("on = 1", times=[5]), variables={"on": 0}, until=until)
    timetable = {"timetable": {"step": 5, "values": [0, 1], "repeat": False}}
    timed = play(door, variables={"on": timetable}, until=until)
    for result in (switched, timed):
        expect(result, "out", count=2)
        assert result["out.first"] > 5
