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
    resource,
    server,
    shifts,
    source,
)


def desk(service=10, preempt="resume", **fields):
    return server(service, discipline="priority", preempt=preempt, **fields)


def user(name, service, priority, n=1):
    return server(service, name=name, needs=needs("crew", priority=priority, n=n))


@pytest.mark.parametrize(("preempt", "done"), [("resume", 12), ("restart", 16)])
def test_the_victim_resumes_or_restarts(preempt, done):
    result = play(job("low", 0), job("high", 4, priority=1, service=2), desk(preempt=preempt))
    assert departures(result) == {"high": 6, "low": done}
    expect(result, "desk", preemptions=1, wait__n=2, wait__max=0, queue__max=0)


@pytest.mark.parametrize(("preempt", "mean"), [("restart", 6 + 6), ("resample", 6 + 4)])
def test_only_resample_draws_the_service_again(preempt, mean):
    # A draw of 2 is over before the interruption, so every victim had drawn 6.
    service = {"empirical": [[2, 1], [6, 1]]}
    plant = model(job("low", 0), job("high", 4, priority=1, service=2), desk(service, preempt))
    study = q.replicate(plant, replications=2000)
    expect_mean(study, "out.kinds.low.cycle.mean", (2 + mean) / 2)


def test_the_victim_is_the_lowest_priority_and_the_latest_started_among_equals():
    result = play(
        job("early", 0),
        job("late", 1),
        job("middle", 2, priority=1),
        job("high", 3, priority=2, service=2),
        desk(units=3),
    )
    assert departures(result) == {"early": 10, "late": 13, "middle": 12, "high": 5}


def test_an_equal_priority_does_not_interrupt():
    assert departures(play(job("a", 0), job("b", 1), desk())) == {"a": 10, "b": 20}


def test_the_victim_waits_first_in_its_priority_outside_the_limit_on_places():
    result = play(
        job("victim", 0), job("waiting", 1), job("high", 4, priority=1, service=2), desk(queue=1)
    )
    assert departures(result) == {"high": 6, "victim": 12, "waiting": 22}


def test_a_victim_has_no_patience_left_to_lose():
    result = play(job("low", 0), job("high", 1, priority=1), desk(renege={"after": 3}))
    assert departures(result) == {"high": 11, "low": 20}


def test_the_victim_needs_a_new_setup_after_another_kind():
    result = play(job("low", 0), job("high", 4, priority=1, service=2), desk(setup=1))
    assert departures(result) == {"high": 7, "low": 14}


def test_pre_emption_and_a_closing_shift_add_up():
    plant = desk(5, shifts=shifts(10, [0, 6]))
    assert departures(play(job("low", 0), job("high", 2, priority=1), plant)) == {
        "high": 11,
        "low": 14,
    }


def test_a_claim_interrupts_as_few_services_as_it_needs():
    result = play(
        resource("crew", 3, preempt="resume"),
        job("a", 0, "x"),
        job("b", 1, "y"),
        job("high", 2, "z"),
        user("x", 10, 0),
        user("y", 10, 0),
        user("z", 3, 1, n=2),
    )
    assert departures(result) == {"a": 10, "b": 14, "high": 5}


def test_a_claim_interrupts_nothing_if_that_would_not_be_enough():
    result = play(
        resource("crew", 2, preempt="resume"),
        job("low", 0, "x"),
        job("top", 0, "y"),
        job("high", 2, "z"),
        user("x", 5, 0),
        user("y", 10, 2),
        user("z", 3, 1, n=2),
    )
    assert departures(result) == {"low": 5, "top": 10, "high": 13}


def test_a_seized_resource_is_never_taken_away():
    result = play(
        resource("crew", 1, preempt="resume"),
        source("take", times=[0]),
        node("seize", "take", "desk", needs=needs("crew")),
        server(10),
        job("high", 2, "z"),
        user("z", 3, 1),
    )
    assert departures(result) == {"high": 13}
