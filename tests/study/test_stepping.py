"""The interface of a stepped simulation. What its changes do to a run is tested with the engine."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import qsim as q
from tests.study.models import clockwork, shop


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


def test_variables_are_read_and_set_between_steps():
    sim = q.Simulation(shop())
    sim.run_until(2)
    assert sim.variables == {"stock": 5, "mode": "day", "sold": {"a": [0, 2]}}
    sim.set("variables.stock", 1)  # which sets off an order, to come at 3.5
    sim.set("variables.mode", "night")
    sim.run_until(3.5)
    assert (sim.variables["stock"], sim.variables["mode"]) == (1 - 2 + 6, "night")


def test_the_clock_stays_where_an_action_stopped_the_run():
    sim = q.Simulation(shop(**{"review.do": "make(order); stop()"}))
    sim.run_until(2)
    assert not sim.stopped
    sim.run_until(8)
    assert (sim.stopped, sim.now, sim.result()["out.count"]) == (True, 3, 3)
