"""Long runs against textbook results, which are written out here so as not to trust qsim.theory."""

import math

import numpy as np
import pytest
from scipy import stats

import qsim as q
from tests.engine.plant import expect_mean, model, node, server, source


def poisson(rate, to="desk", **fields):
    return source(to, arrival={"exp": 1 / rate}, **fields)


def steady(*nodes, **top):
    return q.replicate(model(*nodes, warmup=500, until=10_000, **top), replications=30)


def birth_and_death(birth, death, states=200):
    """The stationary distribution, from the rates out of each state."""
    weights = np.cumprod([1, *(birth(n) / death(n + 1) for n in range(states - 1))])
    return weights / weights.sum()


def test_mm1_with_the_tail_of_its_response():
    measures = {"m": {"of": "present", "at": "desk", "within": [2]}}
    study = steady(poisson(0.6), server({"exp": 1}), measures=measures)
    expect_mean(study, "desk.utilization", 0.6)
    expect_mean(study, "desk.wait.mean", 1.5)
    expect_mean(study, "desk.queue.average", 0.9)
    expect_mean(study, "desk.response.p95", math.log(20) / 0.4)
    expect_mean(study, "m.within.2", 1 - 0.6**3)


def test_mmck_loses_the_share_of_its_last_state():
    states = birth_and_death(lambda n: 3, lambda n: min(n, 3), states=8)
    study = steady(poisson(3), server({"exp": 1}, units=3, queue=4))
    expect_mean(study, "door.lost", 3 * 9500 * states[-1])
    expect_mean(study, "desk.present.average", states @ range(8))


def test_erlang_a_reneges_in_proportion_to_the_queue():
    waiting = np.maximum(np.arange(200) - 4, 0)
    states = birth_and_death(lambda n: 4.5, lambda n: min(n, 4) + waiting[n] / 2)
    study = steady(poisson(4.5), server({"exp": 1}, units=4, renege={"after": {"exp": 2}}))
    expect_mean(study, "desk.queue.average", states @ waiting)
    expect_mean(study, "desk.reneged", 9500 * (states @ waiting) / 2)


@pytest.mark.parametrize("discipline", ["fifo", "lifo", "random"])
def test_pollaczek_khinchine_holds_for_any_order_that_is_blind_to_service(discipline):
    study = steady(poisson(0.5), server({"uniform": [0, 2]}, discipline=discipline))
    expect_mean(study, "desk.wait.mean", 0.5 * (4 / 3) / (2 * 0.5))


def test_sharing_is_insensitive_to_the_distribution():
    study = steady(poisson(0.6), server({"lognormal": [1, 1.5]}, discipline="sharing"))
    expect_mean(study, "desk.response.mean", 1 / 0.4)


@pytest.mark.parametrize(
    ("preempt", "high", "low"),
    [(None, 1 + 0.6 / 0.7, 1 + 0.6 / (0.7 * 0.4)), ("resume", 1 / 0.7, 1 / (0.7 * 0.4))],
)
def test_two_priorities_follow_cobham(preempt, high, low):
    study = steady(
        poisson(0.3, name="a", kind="high", priority=1),
        poisson(0.3, name="b", kind="low"),
        server({"exp": 1}, discipline="priority", preempt=preempt),
    )
    expect_mean(study, "desk.kinds.high.response.mean", high)
    expect_mean(study, "desk.kinds.low.response.mean", low)


def test_a_jackson_network_with_rework_has_a_product_form():
    rework = [{"to": "desk", "p": 0.2}, {"to": "out", "p": 0.8}]
    study = steady(poisson(0.4), server({"exp": 1}, "check"), server({"exp": 0.5}, rework, "check"))
    expect_mean(study, "out.cycle.mean", (0.5 / 0.5 + 0.25 / 0.75) / 0.4)


def test_the_machine_repair_model():
    states = birth_and_death(lambda n: (5 - n) / 8, lambda n: 1, states=6)
    study = steady(
        node("delay", "work", "desk", time={"exp": 8}), server({"exp": 1}, "work", initial=5)
    )
    expect_mean(study, "desk.utilization", 1 - states[0])


@pytest.mark.parametrize("places", [0, 3])
def test_two_equal_machines_with_a_buffer_between(places):
    study = steady(
        source(arrival=0, on_full="block"),
        server({"exp": 1}, "second", queue=0),
        server({"exp": 1}, name="second", queue=places),
    )
    expect_mean(study, "out.throughput", (places + 2) / (places + 3))


@pytest.mark.parametrize(("clock", "down"), [("calendar", 0.2), ("busy", 0.4 * 5 / 20)])
def test_the_share_of_time_down_follows_the_clock(clock, down):
    breakdown = {"mtbf": {"weibull": [1, 20]}, "mttr": {"lognormal": [5, 2]}, "clock": clock}
    expect_mean(steady(poisson(0.4), server({"exp": 1}, breakdown=breakdown)), "desk.down", down)


def test_a_fork_into_two_mm1_queues_follows_flatto_and_hahn():
    study = steady(
        poisson(0.5, "fork"),
        {"type": "split", "name": "fork", "into": ["left", "right"]},
        server({"exp": 1}, "meet", "left"),
        server({"exp": 1}, "meet", "right"),
        node("join", "meet"),
    )
    expect_mean(study, "out.cycle.mean", (12 - 0.5) / 8 * 2)


@pytest.mark.parametrize("confidence", [0.8, 0.95])
def test_intervals_cover_the_true_mean_as_often_as_they_say(confidence):
    # Erlang's loss formula: one unit offered a load of 1 is busy half the time.
    plant = model(poisson(1), server({"exp": 1}, queue=0), warmup=10, until=60)
    trials, size, covered = 600, 4, 0
    for trial in range(trials):
        estimate = q.replicate(
            plant,
            replications=size,
            seed=1 + trial * size,
            confidence=confidence,
            workers=1,
            metrics=["desk.utilization"],
        )["desk.utilization"]
        covered += estimate.low <= 0.5 <= estimate.high
    assert stats.binomtest(covered, trials, confidence).pvalue > 1e-3
