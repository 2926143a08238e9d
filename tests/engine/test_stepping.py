import numpy as np
import pytest

import qsim as q
from tests.engine.plant import expect, model, needs, node, resource, server, source
from tests.engine.showroom import SHOWROOM


def test_a_run_cut_into_steps_and_read_on_the_way_gives_the_bits_of_the_whole():
    simulation = q.Simulation(SHOWROOM, seed=4)
    for time in (0, 0.1, 7 / 3, 20, 20, 123.456, SHOWROOM.run.until):
        simulation.run_until(time)
        simulation.result()
    np.testing.assert_equal(dict(simulation.result()), dict(q.run(SHOWROOM, seed=4)))


def test_resetting_the_statistics_is_a_warm_up():
    simulation = q.Simulation(SHOWROOM, seed=4)
    simulation.run_until(100)
    simulation.reset_statistics()
    simulation.run_until(SHOWROOM.run.until)
    np.testing.assert_equal(dict(simulation.result()), dict(q.run(SHOWROOM, seed=4, warmup=100)))


def after_change(nodes, at, path, value, until=100):
    simulation = q.Simulation(model(*nodes))
    simulation.run_until(at)
    simulation.set(path, value)
    simulation.run_until(until)
    return simulation.result()


def test_opening_a_gate_lets_its_jobs_through_at_once():
    nodes = source("lock", times=[1, 2]), node("gate", "lock", open=False)
    result = after_change(nodes, 40, "lock.open", True)
    expect(result, "out", count=2, first=40, last=40)
    expect(result, "lock", toggles=1, open_fraction=0.6)


def test_new_units_start_waiting_jobs_at_once():
    result = after_change([server(10, initial=4)], 5, "desk.units", 3)
    expect(result, "out", count=4, last=20)


def test_taking_units_away_pauses_the_job_started_last():
    result = after_change([source(times=[0, 1]), server(10, units=2)], 5, "desk.units", 1)
    expect(result, "out", first=10, last=16)


def test_more_capacity_meets_waiting_claims_at_once():
    nodes = resource("crew", 1), server(10, units=2, initial=2, needs=needs("crew"))
    result = after_change(nodes, 4, "crew.capacity", 2)
    expect(result, "out", first=10, last=14)
    expect(result, "crew", average_capacity=1.96)


def test_a_new_service_time_holds_from_the_next_start():
    expect(after_change([server(10, initial=3)], 5, "desk.service", 1), "out", first=10, last=12)


def test_a_new_gap_holds_from_the_next_arrival():
    result = after_change([source("out", arrival=10, max=3)], 5, "door.arrival", 1)
    expect(result, "out", first=10, last=12)


def test_a_distribution_can_replace_a_constant():
    result = after_change(
        [source(arrival=1), server(0.5)], 0, "desk.service", q.Exp(mean=0.2), 10_000
    )
    assert result["desk.service.mean"] == pytest.approx(0.2, rel=4.5 / 100)


def test_a_finer_constant_refines_the_tick_so_that_ties_stay_exact():
    # Ten services of 0.1 must end with the shift, or the last is paused until the next.
    desk = server(1, initial=11, shifts={"period": 50, "windows": [[0, 2]]})
    result = after_change([desk], 0.5, "desk.service", 0.1, until=10)
    expect(result, "out", count=11, first=1, last=2)
    expect(result, "desk", utilization=0.2, wait__max=1.9, service__max=1, present__average=1.65)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("desk.units", -1),
        ("desk.unit", 2),
        ("dusk.units", 2),
        ("desk.service", -1),
        ("desk.to", "desk"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused_and_changes_nothing(path, value):
    simulation = q.Simulation(model(server(10, initial=2)))
    simulation.run_until(5)
    with pytest.raises(ValueError):
        simulation.set(path, value)
    simulation.run_until(100)
    expect(simulation.result(), "out", count=2, last=20)


@pytest.mark.parametrize("time", [4, float("nan"), float("inf")])
def test_the_clock_goes_only_forward_and_not_for_ever(time):
    simulation = q.Simulation(model(source(arrival=1), server()))
    simulation.run_until(5)
    with pytest.raises(ValueError):
        simulation.run_until(time)
