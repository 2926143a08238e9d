import math

import qsim as q
from tests.engine.plant import (
    departures,
    expect,
    expect_mean,
    job,
    model,
    play,
    server,
    shifts,
    sink,
    source,
)


def test_a_job_reneges_after_its_patience_and_goes_where_it_is_sent():
    result = play(job("a", 0), job("b", 1), server(10, renege={"after": 3, "to": "out"}))
    assert departures(result) == {"a": 10, "b": 4}
    expect(result, "desk", arrived=2, reneged=1, wait__n=1, queue__average=0.03)


def test_a_job_that_reneges_with_nowhere_to_go_is_removed():
    result = play(source(times=[0, 1]), server(10, renege={"after": 3}))
    expect(result, "out", count=1)
    expect(result, "wip", now=0, average=0.13)


def test_work_that_ends_as_patience_runs_out_saves_the_job():
    expect(play(source(times=[0, 0]), server(3, renege={"after": 3})), "desk", reneged=0)


def test_patience_runs_out_before_an_arrival_of_the_same_instant():
    result = play(source(times=[0, 1, 4]), server(10, queue=1, renege={"after": 3}))
    expect(result, "door", lost=0)


def test_patience_ends_for_good_at_the_first_start():
    desk = server(6, shifts=shifts(20, [0, 4]), renege={"after": 5})
    expect(play(source(times=[0]), desk), "out", last=22)


def test_a_renege_wakes_a_refused_sender():
    door = source(times=[0, 0, 0], on_full="block")
    expect(play(door, server(5, queue=1, renege={"after": 3})), "out", count=2, last=10)


def test_balking_may_depend_on_the_queue_and_comes_before_the_test_for_room():
    balk = {"p": {"by": "waiting", "at": [0, 2], "values": [0, 1]}, "to": "home"}
    result = play(source(times=[0], batch=5), server(queue=2, balk=balk), sink("home"))
    expect(result, "desk", arrived=5, balked=2, completed=3)
    assert (result["door.lost"], result["home.count"]) == (0, 2)


def test_balking_is_drawn_once_however_often_the_job_is_refused():
    door = source(arrival=0, on_full="block", max=100)
    plant = model(door, server(queue=0, balk={"p": 0.3}), until="empty")
    expect_mean(q.replicate(plant, replications=100), "desk.balked", 30)


def test_an_arrival_that_finds_no_room_overflows_down_the_chain():
    result = play(
        source(times=[0], batch=5),
        server(queue=1, overflow="spare"),
        server(name="spare", queue=0, overflow="home"),
        sink("home"),
    )
    expect(result, "desk", arrived=5, overflowed=3)
    expect(result, "spare", arrived=3, overflowed=2)
    expect(result, "door", lost=0)


def test_the_random_discipline_favours_no_place_in_the_queue():
    plant = model(*(job(name, 0) for name in "abcd"), server(1, discipline="random"))
    study = q.replicate(plant, replications=1000)
    for name in "bcd":
        expect_mean(study, f"desk.kinds.{name}.wait.mean", 2)
        assert math.isclose(study.samples(f"desk.kinds.{name}.wait.mean").max(), 3)
