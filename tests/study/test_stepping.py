"""The interface of a stepped simulation. What its changes do to a run is tested with the engine."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import qsim as q
from tests.study.models import clockwork


def test_the_clock_takes_durations():
    simulation = q.Simulation(clockwork().with_values({"time_unit": "min"}))
    simulation.run_until("2 h")
    assert (simulation.now, simulation.result()["door.made"]) == (120, 60)


def test_a_result_states_the_window_that_it_covers():
    simulation = q.Simulation(clockwork(warmup=5))
    windows = []
    for time in (3, 20, 30):
        simulation.run_until(time)
        result = simulation.result()
        windows.append((result.settings.warmup, result.settings.until))
        simulation.reset_statistics()
    assert windows == [(0, 3), (5, 20), (20, 30)]


def test_a_second_thread_is_refused_while_the_first_is_stepping(monkeypatch):
    simulation = q.Simulation(clockwork())
    with ThreadPoolExecutor(1) as other:
        monkeypatch.setattr(
            "qsim.lowering.Stepper.run_until", lambda *_: other.submit(simulation.result).result()
        )
        with pytest.raises(RuntimeError, match="another thread"):
            simulation.run_until(5)
    assert simulation.result()["door.made"] == 0
