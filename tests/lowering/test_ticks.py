import math
import random

import numpy as np
import pytest

import qsim as q
from qsim.lowering.rows.ticks import ConstantCollector
from tests.engine.plant import expect, model, node, play, server, shifts, source, trace

each_unit = pytest.mark.parametrize("unit", [1e-12, 1e-3, 1 / 60, 1, 1.1, math.pi, 3600, 1e9])


def tick_of(constants, *lists):
    collector = ConstantCollector()
    for constant in constants:
        collector.count(constant)
    for times in lists:
        collector.count_all(times)
    return collector.best_tick()


def meets_on_paper(tick, unit=1):
    counts = short, long, whole = [tick.count(time * unit) for time in (0.1, 0.7, 0.8)]
    return all(count % 1 == 0 for count in counts) and short + long == whole


@each_unit
def test_the_tick_is_the_greatest_common_divisor_on_paper(unit):
    rng = random.Random(1)
    for _ in range(100):
        thousandths = [rng.randint(1, 10 ** rng.randint(1, 5)) for _ in range(rng.randint(1, 60))]
        times = [count / 1000 * unit for count in thousandths]
        tick, divisor = tick_of(times), math.gcd(*thousandths)
        assert [tick.count(time) for time in times] == [count // divisor for count in thousandths]


def test_thirds_and_sevenths_fit_beside_decimals():
    tick = tick_of([1 / 3, 2 / 7, 0.1])
    assert [tick.count(time) for time in (1 / 3, 2 / 7, 0.1, 1)] == [70, 60, 21, 210]


@each_unit
@pytest.mark.parametrize("count", [1, 5, 25])
def test_arbitrary_doubles_do_not_crowd_out_decimals(unit, count):
    rng = random.Random(count)
    for _ in range(20):
        others = [10 ** rng.uniform(-5, 5) for _ in range(count)]
        assert meets_on_paper(tick_of(time * unit for time in (0.1, 0.7, 0.8, *others)), unit)


@pytest.mark.parametrize("seed", range(5))
def test_nor_do_a_thousand_of_them(seed):
    rng = random.Random(seed)
    assert meets_on_paper(tick_of([0.1, 0.7, 0.8, *(rng.uniform(0, 9) for _ in range(1000))]))


def test_a_time_that_does_not_fit_keeps_its_value():
    tick = tick_of([0.1, 0.7, math.sqrt(2) / 100])
    assert tick.count(0.1) == 1
    assert tick.count(math.sqrt(2) / 100) == pytest.approx(math.sqrt(2) / 10, rel=1e-15)


def test_only_rounding_is_snapped_away():
    tick = tick_of([0.1])
    times = [0.1 + 0.2, 0.3 + 1e-13]
    assert tick.count(times[0]) == 3 < tick.count(times[1])
    assert tick.count_all(times).tolist() == [tick.count(time) for time in times]


def test_listed_times_refine_the_tick_only_if_all_of_them_fit():
    assert tick_of([1], [0.25, 7.1]).count(1) == 20
    assert tick_of([1], [0.25, 7.1, math.e]).count(1) == 1


def test_one_sources_arbitrary_times_do_not_spoil_anothers():
    assert meets_on_paper(tick_of([0.8], np.random.default_rng(1).uniform(0, 99, 50), [0.1, 0.7]))


def leaves_with_the_shift(*nodes, unit=1, at=0.8):
    """The desk closes at 0.8, so a service that is a hair late ends a period later."""
    desk = server(0.1 * unit, shifts=shifts(2.4 * unit, [0, 0.8 * unit]))
    expect(play(*nodes, desk, until=(at + 1) * unit), "out", count=1, last=at * unit)


@each_unit
def test_a_traced_time_meets_an_edge(unit):
    leaves_with_the_shift(source(trace=trace([0.7 * unit])), unit=unit)


@each_unit
@pytest.mark.parametrize("given", ["attrs", "set", "trace", "copy", "empirical"])
def test_attributes_that_are_used_as_times_meet_an_edge(unit, given):
    parts = {"a": 0.07 * unit, "b": 0.63 * unit}
    fields = {
        "attrs": {"attrs": parts},
        "set": {"set": parts},
        "trace": {"times": None, "trace": trace([0], A=[parts["a"]], B=[parts["b"]])},
        "copy": {"attrs": {"a": parts["a"], "c": parts["b"]}, "set": {"b": {"attr": "c"}}},
        "empirical": {"attrs": {name: {"empirical": [[parts[name], 1]] * 2} for name in parts}},
    }[given]
    leaves_with_the_shift(
        source("one", **{"times": [0], **fields}),
        node("delay", "one", "two", time={"attr": "a"}),
        node("delay", "two", "desk", time={"attr": "b"}),
        unit=unit,
    )


@each_unit
def test_ties_hold_billions_of_units_into_a_run(unit):
    result = play(
        source("walk", arrival=0.7 * unit, start=2.4e9 * unit, max=1),
        node("delay", "walk", "desk", time=0.1 * unit),
        source(name="later", times=[2_400_000_000.7 * unit]),
        server(0.1 * unit, queue=0),
        until=2_400_000_000.9 * unit,
    )
    expect(result, "desk", completed=2, blocked=0, wait__max=0, response__max=0.1 * unit)


def test_the_horizon_and_the_warm_up_do_not_shape_the_tick():
    nodes = source(arrival={"exp": 1}), server(0.7)
    plain, odd = (play(*nodes, until=until) for until in (50, 50 + 1 / 7e5))
    assert plain["desk.wait.sd"] == odd["desk.wait.sd"]


@each_unit
def test_a_new_constant_meets_an_edge_and_leaves_the_past_alone(unit):
    desk = server(0.8 * unit, shifts=shifts(2.4 * unit, [0, 0.8 * unit]))
    simulation = q.Simulation(
        model(source(times=[0] + [2.4 * unit] * 8), desk, source("out", "rain", rate=9 / unit))
    )
    simulation.run_until(1.6 * unit)
    before = dict(simulation.result())
    simulation.set("desk.service", 0.1 * unit)
    assert dict(simulation.result()) == pytest.approx(before, rel=1e-9, abs=0, nan_ok=True)
    simulation.run_until(3.2 * unit)
    expect(simulation.result(), "desk", completed=9, wait__max=0.7 * unit)


@pytest.mark.slow
def test_an_edge_is_met_a_billion_periods_into_a_run():
    end = 2_400_000_000.8
    nodes = source(times=[2_400_000_000.7]), server(0.1, shifts=shifts(2.4, [0, 0.8]))
    expect(play(*nodes, until=end), "out", count=1, last=end)
