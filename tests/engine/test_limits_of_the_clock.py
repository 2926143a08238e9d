"""Runs whose figures would mislead, because time is too coarse or work can never be done."""

import pytest

import qsim as q
from tests.engine.plant import expect, model, node, play, problems, server, shifts, source

pytestmark = pytest.mark.filterwarnings("ignore::qsim.StudyWarning")


def late_queue(start, mean, station=server):
    door = source(arrival={"exp": 2 * mean}, start=start, max=2000)
    return problems(play(door, station({"exp": mean}), until="empty"))


@pytest.mark.parametrize(("start", "mean"), [(1e17, 1), (1.7e9, 1e-7)])
def test_a_clock_too_coarse_for_the_times_is_a_problem(start, mean):
    assert "clock" in late_queue(start, mean)
    assert "clock" in late_queue(start, mean, lambda time: node("delay", "desk", time=time))


def test_a_late_start_with_times_that_the_clock_resolves_is_none():
    """The clock's step is then 2e-7, or a five-thousandth of the mean."""
    assert "clock" not in late_queue(1.7e9, 1e-3)


def test_nor_are_the_many_tiny_draws_of_a_skewed_distribution():
    skewed = {"gamma": {"shape": 0.05, "scale": 10}}
    assert "clock" not in problems(play(source(arrival=1), server(skewed), until=10_000))


def press(until):
    """Half of the jobs take longer than the shift of 8, which the model alone does not show."""
    restarting = server({"uniform": [4, 12]}, shifts=shifts(24, [8, 16]), on_close="restart")
    return model(source(arrival=1, max=30), restarting, until=until)


def test_work_that_restarts_and_is_longer_than_any_shift_ends_an_open_run_at_once():
    with pytest.raises(q.ModelError, match=r"'desk'.*longer than any shift.*restart"):
        q.run(press("empty"))


def test_it_is_a_problem_in_a_run_that_has_an_end():
    assert problems(q.run(press(2000)))["stuck"] == {"desk"}


def test_a_shift_that_runs_over_the_end_of_its_period_counts_whole():
    night = server(7, shifts=shifts(24, [20, 4]), on_close="restart")
    expect(play(source(times=[0]), night, until="empty"), "out", last=27)
