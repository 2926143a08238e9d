import pytest

from tests.engine.plant import (
    departures,
    expect,
    job,
    levels,
    play,
    server,
    shifts,
    source,
)

MORNINGS = shifts(10, [0, 4])


@pytest.mark.parametrize(
    ("on_close", "done", "working", "down", "on_duty"),
    [("pause", 11, 3, 12, 8), ("restart", 13, 5, 12, 8), ("finish", 5, 3, 11, 9)],
)
def test_a_closing_shift_pauses_restarts_or_finishes_the_job(
    on_close, done, working, down, on_duty
):
    result = play(source(times=[2]), server(3, shifts=MORNINGS, on_close=on_close), until=20)
    expect(result, "out", last=done)
    expect(result, "desk", utilization=working / 20, down=down / 20, service__mean=3, wait__n=1)
    expect(result, "desk", scheduled_utilization=working / on_duty, queue__max=0)


def test_work_due_at_the_edge_completes_and_nothing_new_starts():
    result = play(job("a", 0), job("b", 0), server(4, shifts=MORNINGS))
    assert departures(result) == {"a": 4, "b": 14}
    expect(result, "desk", wait__max=10)


def test_a_window_may_run_over_the_end_of_the_period():
    result = play(source(times=[0]), server(7, shifts=shifts(10, [8, 2])))
    expect(result, "out", last=19)


def test_an_edge_that_changes_nothing_interrupts_nothing():
    always = shifts(10, [0, 5], [5, 10])
    expect(play(source(times=[0]), server(25, shifts=always, on_close="restart")), "out", last=25)


def test_the_first_step_listed_wins_an_overlap_and_the_last_may_be_endless():
    schedule = {"steps": [[10, 20, 0], [5, None, 1]]}
    expect(play(source(times=[0]), server(50, schedule=schedule)), "out", last=65)


def test_a_drop_takes_idle_units_first_and_shares_are_of_the_highest_level():
    result = play(source(times=[0]), server(20, schedule=levels(5, 4, 1)), until=20)
    expect(result, "desk", completed=1, utilization=20 / 80, idle=15 / 80, down=45 / 80)


def test_a_drop_interrupts_the_latest_started_who_resume_in_order_before_any_waiting():
    result = play(
        job("a", 0, service=12),
        job("b", 1, service=12),
        job("c", 2, service=12),
        job("waiting", 3, priority=9, service=1),
        server(schedule=levels(10, 3, 1), discipline="priority"),
    )
    assert departures(result) == {"a": 12, "b": 15, "c": 19, "waiting": 20}


def test_after_a_drop_with_overtime_nothing_starts_until_below_the_new_level():
    result = play(
        job("a", 0, service=12),
        job("b", 0, service=15),
        job("waiting", 1, service=1),
        server(schedule=levels(10, 2, 1), on_close="finish"),
    )
    assert departures(result) == {"a": 12, "b": 15, "waiting": 16}


def test_a_drop_takes_a_blocked_unit_before_it_interrupts_work():
    result = play(
        job("holder", 0, "slow"),
        job("blocked", 0, service=1),
        job("working", 2, service=15),
        server(
            to={"by": "kind", "map": {"blocked": "slow"}, "default": "out"},
            schedule=levels(10, 2, 1),
        ),
        server(30, name="slow", queue=0),
    )
    # The blocked job takes its own service time, 1, at `slow` too.
    assert departures(result) == {"holder": 30, "blocked": 31, "working": 17}


def test_waiting_places_stay_open_off_duty_and_a_paused_job_takes_none():
    result = play(source(times=[3, 5, 6]), server(2, shifts=MORNINGS, queue=1))
    expect(result, "door", lost=1)
    expect(result, "out", first=11, last=13)


def test_a_blocked_job_leaves_a_unit_that_is_off_duty():
    result = play(
        source(times=[0, 0]),
        server(1, "slow", shifts=MORNINGS),
        server(5, name="slow", queue=0),
        until=10,
    )
    expect(result, "slow", wait__n=2, utilization=0.9)
    expect(result, "desk", blocked=0.2, down=0.6)


def test_the_start_of_a_shift_wakes_a_refused_sender():
    result = play(source(times=[6], on_full="block"), server(1, shifts=MORNINGS, queue=0))
    expect(result, "out", last=11)
