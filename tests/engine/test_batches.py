"""Batch machines."""

import numpy as np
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
    resource,
    server,
    source,
)


def oven(service=10, most=3, least=1, same=None, timeout=None, **fields):
    batch = {"min": least, "max": most, "same": same, "timeout": timeout}
    return server(service, batch=batch, **fields)


def test_all_who_arrive_in_one_instant_are_in_line_before_a_load_starts():
    walk = node("delay", "walk", "desk", time=2)
    result = play(
        job("a", 2), job("b", 0, "walk"), walk, job("c", 2), job("d", 2), job("e", 12), oven()
    )
    assert departures(result) == {"a": 12, "b": 12, "c": 12, "d": 22, "e": 22}
    expect(result, "desk", batches=2, completed=5, batch_size__mean=2.5, wait__mean=2, service__n=2)
    expect(result, "desk", utilization=0.2, response__n=5)


def test_a_short_load_starts_when_its_oldest_job_has_timed_out():
    jobs = job("a", 0), job("b", 3), job("c", 20), job("d", 21), job("e", 22)
    result = play(*jobs, oven(least=3, timeout=5))
    assert departures(result) == {"a": 15, "b": 15, "c": 32, "d": 32, "e": 32}


def test_of_the_groups_that_can_start_that_of_the_foremost_job_does():
    recipes = {"a": 1, "b": 1, "c": 2, "d": 3, "e": 4, "f": 4, "g": 3}
    jobs = [job(name, at, recipe=recipe) for at, (name, recipe) in enumerate(recipes.items())]
    result = play(*jobs, oven(least=2, same="recipe"))
    assert departures(result) == {"a": 11, "b": 11, "d": 21, "g": 21, "e": 31, "f": 31}


def test_a_load_is_taken_in_the_order_of_the_line_and_timed_by_its_first_job():
    jobs = [
        job(name, 0, priority=rank, work=rank) for name, rank in zip("abc", (1, 5, 3), strict=True)
    ]
    result = play(*jobs, oven("work * batch_size", most=2, discipline="priority"))
    assert departures(result) == {"b": 10, "c": 10, "a": 11}


def test_the_unit_is_blocked_until_the_last_job_has_gone():
    packer = server(2, name="packer", queue=0)
    result = play(*(job(name, 0) for name in "abcd"), oven(to="packer"), packer)
    assert departures(result) == {"a": 12, "b": 14, "c": 16, "d": 26}
    expect(result, "desk", blocked=0.04)


def test_needs_can_grow_with_the_load():
    desk = oven(needs={"resource": "racks", "n": "batch_size"})
    result = play(resource("racks", 3), job("a", 0), job("b", 0), desk)
    expect(result, "racks", peak_in_use=2, average_in_use=0.2)


def test_a_job_that_frees_the_operator_is_in_the_load_that_he_starts():
    before = server(5, "desk", "before", needs="operator")
    result = play(
        resource("operator"), job("a", 0, "before"), job("b", 1), before, oven(needs="operator")
    )
    assert departures(result) == {"a": 15, "b": 15}


def test_actions_run_for_each_job_of_a_load():
    desk = oven("begun", on_start="begun += 1", on_finish="done += batch_size")
    result = play(job("a", 0), job("b", 0), desk, variables={"begun": 0, "done": 0})
    assert (result["out.last"], result["done.now"]) == (2, 4)


def test_a_job_that_gives_up_leaves_its_group_short():
    desk = oven(least=2, renege={"after": 4})
    result = play(job("a", 0), job("b", 5), job("c", 6), desk)
    assert departures(result) == {"b": 16, "c": 16}


def test_the_bulk_service_queue_agrees_with_its_formula():
    # With loads of 1 to b, the number waiting while busy is geometric in a root r (Bailey, 1954).
    rate, most = 2, 4
    r = min(
        x.real
        for x in np.roots([1, *[0] * (most - 1), -(rate + 1), rate])
        if abs(x.imag) < 1e-12 < x.real
    )
    busy = rate / (1 - r + rate)
    plant = model(source(rate=rate), oven({"exp": 1}, most), until=10_000, warmup=100)
    study = q.replicate(plant, replications=20)
    expect_mean(study, "desk.utilization", busy)
    expect_mean(study, "desk.queue.average", busy * r / (1 - r))


@pytest.mark.parametrize(
    ("desk", "words"),
    [
        (oven(least=3, queue=2), "a load of 3 can never gather in 2 places"),
        (oven(timeout=1, queue=0), "never gather"),
        (oven(least=4), "at least the min of 4"),
        (oven(same="colour"), "colour"),
        (oven(discipline="sharing"), "batch.*under sharing"),
        (oven(discipline="shortest"), "cannot be used with 'batch'"),
        (oven(discipline={"lowest": "now - job.born"}), "cannot be used with 'batch'"),
        (oven(discipline="priority", preempt="resume"), "preempt.*together with 'batch'"),
        (oven(needs="crew"), "'crew' has 'preempt'"),
    ],
)
def test_what_a_batch_machine_cannot_do_is_refused(desk, words):
    with pytest.raises(q.ModelError, match=words):
        model(resource("crew", preempt="resume"), job("a", 0), desk)


@pytest.mark.parametrize("most", range(1, 7))
def test_the_limit_on_events_may_fall_while_a_load_waits_for_the_end_of_an_instant(most):
    doors = [q.Source(name, arrival=1, to="oven") for name in "abc"]
    oven = q.Server("oven", service=0.5, batch={"max": 3}, to="out")
    run = {"until": {"completed": 99, "at": "out"}, "max_events": most}
    with pytest.raises(q.ModelError, match="has not ended"):
        q.run(q.Model(*doors, oven, q.Sink("out"), run=run))
