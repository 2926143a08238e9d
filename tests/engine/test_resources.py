import pytest

from tests.engine.plant import (
    departures,
    expect,
    job,
    levels,
    needs,
    node,
    play,
    problems,
    resource,
    server,
    shifts,
    source,
)


def user(name, service, *resources, to="out", **need):
    return server(service, to, name, needs=needs(*resources or ["crew"], **need))


def test_a_unit_that_waits_for_a_resource_is_idle():
    result = play(
        resource("crew", 3),
        job("a", 0, "x"),
        job("b", 0, "y"),
        user("x", 10, n=2),
        user("y", 5, n=2),
    )
    assert departures(result) == {"a": 10, "b": 15}
    expect(result, "y", idle=0.95, wait__mean=10)
    expect(result, "crew", capacity=3, in_use=0, peak_in_use=2, average_in_use=0.3, utilization=0.1)


def test_needs_are_taken_together_or_not_at_all():
    result = play(
        resource("crew", 1),
        resource("tool", 1),
        job("a", 0, "x"),
        job("both", 1, "y"),
        job("c", 2, "z"),
        user("x", 10),
        user("y", 1, "crew", "tool"),
        user("z", 3, "tool"),
    )
    assert departures(result) == {"a": 10, "both": 11, "c": 5}


def test_claims_are_met_by_priority_and_then_by_age():
    result = play(
        resource("crew", 1),
        *(job(name, at, name.upper()) for at, name in enumerate("abcd")),
        user("A", 10),
        user("C", 1),
        user("B", 1),
        user("D", 1, priority=1),
    )
    assert departures(result) == {"a": 10, "d": 11, "b": 12, "c": 13}


@pytest.mark.parametrize(("overtake", "small_done"), [(True, 3), (False, 12)])
def test_a_claim_that_does_not_fit_is_passed_over_unless_that_is_forbidden(overtake, small_done):
    result = play(
        resource("crew", 2, overtake=overtake),
        job("a", 0, "x"),
        job("large", 1, "y"),
        job("small", 2, "z"),
        user("x", 10),
        user("y", 1, n=2),
        user("z", 1),
    )
    assert departures(result) == {"a": 10, "large": 11, "small": small_done}


def test_a_freed_resource_goes_to_the_waiting_then_the_destination_then_the_next_job():
    result = play(
        resource("crew", 1),
        job("a", 0, "x"),
        job("next", 0, "x"),
        job("waiting", 1, "z"),
        user("x", 4, to="y"),
        user("y", 2),
        user("z", 1),
    )
    assert departures(result) == {"waiting": 5, "a": 7, "next": 13}


def test_no_claim_of_lower_priority_goes_before_the_next_job():
    result = play(
        resource("crew", 1),
        job("a", 0, "x"),
        job("next", 0, "x"),
        job("waiting", 1, "z"),
        user("x", 4, priority=1),
        user("z", 1),
    )
    assert departures(result) == {"a": 4, "next": 8, "waiting": 9}


def test_a_drop_in_capacity_interrupts_nothing():
    crew = resource("crew", schedule=levels(10, 1, 0, 2))
    result = play(crew, job("a", 0, "x"), job("b", 0, "x"), user("x", 15), until=40)
    assert departures(result) == {"a": 15, "b": 35}
    expect(result, "crew", capacity=2, average_capacity=1.25, utilization=0.6)


def test_resources_are_kept_while_paused_and_returned_when_blocked():
    desk = server(6, "shut", needs=needs("crew"), shifts=shifts(10, [0, 4]))
    shut = node("gate", "shut", open=False, queue=0)
    result = play(resource("crew", 1), source(times=[0]), desk, shut)
    expect(result, "crew", average_in_use=0.12, in_use=0)


def test_a_freed_resource_wakes_a_refused_sender():
    result = play(
        resource("crew", 1),
        job("a", 0, "x"),
        source(times=[1], on_full="block"),
        user("x", 10),
        server(2, queue=0, needs=needs("crew")),
    )
    expect(result, "out", count=2, last=12)


@pytest.mark.parametrize(("released", "second_done"), [(["bed"], 11), (["gown"], 16)])
def test_seized_resources_are_kept_until_released_or_the_job_leaves(released, second_done):
    result = play(
        resource("bed", 1),
        resource("gown", 2),
        job("a", 0, "admit"),
        job("b", 1, "admit"),
        node("seize", "admit", "desk", needs=needs("bed", "gown")),
        server(3, "discharge"),
        node("release", "discharge", "walk", resources=released),
        node("delay", "walk", time=5),
    )
    assert departures(result) == {"a": 8, "b": second_done}
    expect(result, "admit", wait__max=second_done - 9, queue__max=1)
    expect(result, "gown", in_use=0)


def test_a_job_that_reneges_out_of_the_model_returns_what_it_seized():
    result = play(
        resource("bed", 1),
        job("a", 0),
        job("b", 1, "admit"),
        node("seize", "admit", "desk", needs=needs("bed")),
        server(50, renege={"after": 4}),
    )
    expect(result, "bed", average_in_use=0.04, in_use=0)


def test_two_jobs_that_each_hold_what_the_other_needs_deadlock():
    result = play(
        resource("crew", 1),
        resource("tool", 1),
        job("a", 0, "take crew"),
        job("b", 0, "take tool"),
        node("seize", "take crew", "walk", needs=needs("crew")),
        node("seize", "take tool", "walk", needs=needs("tool")),
        node("delay", "walk", {"by": "kind", "map": {"a": "x", "b": "y"}}, time=2),
        user("x", 1, "tool"),
        user("y", 1, "crew"),
    )
    assert {"x", "y"} <= problems(result)["deadlock"]
