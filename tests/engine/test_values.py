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
    source,
)


@pytest.mark.parametrize(
    ("time", "mean", "variance"),
    [
        ({"exp": {"rate": 0.5}}, 2, 4),
        ({"uniform": [1, 7]}, 4, 3),
        ({"tri": [0, 3, 6]}, 3, 1.5),
        ({"normal": [20, 2]}, 20, 4),
        ({"lognormal": [5, 2]}, 5, 4),
        ({"erlang": [4, 8]}, 8, 16),
        ({"gamma": {"mean": 3, "sd": 2}}, 3, 4),
        ({"weibull": [0.5, 1]}, 2, 20),
        ({"hyperexp": {"mean": 2, "sd": 3}}, 2, 9),
        ({"poisson": 3}, 3, 3),
        ({"empirical": [[1, 3], [5, 1]]}, 2, 3),
        ({"mix": [[0, 1], [{"mix": [[4, 1], [{"exp": 4}, 1]]}, 1]]}, 2, 8),
    ],
    ids=str,
)
def test_a_draw_in_a_model_has_the_moments_of_its_distribution(time, mean, variance):
    # The gap of 0.1 makes the clock run in ticks, to which the draws must be scaled.
    plant = model(source("walk", arrival=0.1), node("delay", "walk", time=time), until=2000)
    study = q.replicate(plant, replications=20, metrics=["walk.time.mean", "walk.time.sd"])
    expect_mean(study, "walk.time.mean", mean)
    expect_mean(study, "walk.time.sd", variance**0.5)


def test_a_choice_draws_labels_by_weight():
    door = source("out", arrival=0.1, kind={"choice": {"red": 1, "blue": 3}})
    expect_mean(q.replicate(model(door), replications=30), "out.kinds.red.count", 250)


def test_tables_and_attributes_nest():
    inner = {"by": "size", "map": {"large": {"attr": "priority"}}, "default": 2}
    time = {"by": "kind", "map": {"a": 1}, "default": inner}
    result = play(
        job("a", 0, "walk", size="large"),
        job("b", 0, "walk", size="small"),
        job("c", 0, "walk", priority=7, size="large"),
        node("delay", "walk", time=time),
    )
    assert departures(result) == {"a": 1, "b": 2, "c": 7}


@pytest.mark.parametrize("count", ["waiting", "present"])
def test_a_table_by_count_leaves_out_the_job_itself(count):
    # At the starts, 0, 2, 1 and 0 others are there.
    service = {"by": count, "at": [0, 2], "values": [10, 1]}
    result = play(*(job(name, at) for at, name in enumerate("abcd")), server(service))
    assert departures(result) == {"a": 10, "b": 11, "c": 21, "d": 31}


def test_set_works_on_entry_in_the_order_written():
    changes = {"before": {"attr": "size"}, "size": 1, "after": {"attr": "size"}}
    result = play(
        source(times=[0], attrs={"size": 5}),
        server({"attr": "before"}, "walk", set=changes),
        node("delay", "walk", time={"attr": "after"}),
    )
    expect(result, "out", last=6)


def test_a_priority_set_on_entry_orders_that_queue():
    desk = server(5, discipline="priority", set={"priority": {"attr": "rank"}})
    result = play(job("a", 0, rank=0), job("b", 1, rank=1), job("c", 2, rank=2), desk)
    assert departures(result) == {"a": 5, "c": 10, "b": 15}


def test_a_kind_gives_defaults_that_its_source_may_override():
    kinds = {"rush": {"priority": 1, "attrs": {"service": 2}}}
    result = play(
        source(name="plain", times=[0, 0]),
        source(name="usual", times=[1], kind="rush"),
        source(name="demoted", times=[1], kind="rush", priority=-1, attrs={"service": 3}),
        server(10, discipline="priority"),
        kinds=kinds,
    )
    expect(result, "out", kinds__rush__cycle__min=11, kinds__rush__cycle__max=24)


@pytest.mark.parametrize("attrs", [{"pace": "brisk"}, {"pace": -1}, {}])
def test_an_attribute_that_is_no_time_is_an_error_and_not_a_guess(attrs):
    with pytest.raises(q.ModelError, match=r"walk|pace"):
        play(
            job("good", 0, "walk", pace=1),
            job("bad", 1, "walk", **attrs),
            node("delay", "walk", time={"attr": "pace"}),
        )
