import numpy as np
import pytest
from scipy.signal import lfilter

import qsim as q
from qsim.study.analysis.settling import correlation_time, mser5
from tests.study.models import clockwork, queue


def test_mser_cuts_where_the_start_ends():
    assert mser5(np.concatenate([np.full(40, 9.0), np.tile([1.0, 2.0], 100)])) == 40


def test_mser_finds_no_steady_state_in_a_trend():
    assert mser5(np.arange(500.0)) is None


def test_the_advice_outlasts_a_backlog():
    # 300 jobs drain at 1 - 0.5 a unit of time, so they are gone at about 600.
    model = queue(until=5000, warmup=10).with_values({"desk.initial": 300})
    advice = q.suggest_warmup(model)
    assert 550 < advice.warmup < 1000
    assert (advice.curve.mean[0], advice.settings.replications) == (299, 20)


def test_an_overloaded_model_has_no_steady_state():
    advice = q.suggest_warmup(queue(gap=0.9, until=2000))
    assert advice.warmup is None
    assert "No steady state" in advice.message


def test_a_stable_model_is_seldom_taken_for_unsteady():
    advice = [q.suggest_warmup(queue(until=1000), seed=20 * k) for k in range(40)]
    assert sum(each.warmup is None for each in advice) <= 2


def test_a_run_until_empty_is_told_that_it_may_need_no_warm_up():
    advice = q.suggest_warmup(queue().with_values({"door.max": 500}), until="empty")
    assert "starts and ends empty" in advice.message


def test_where_nobody_waits_no_warm_up_is_needed():
    assert q.suggest_warmup(clockwork(until=100).with_values({"desk.units": 2})).warmup == 0


def test_without_queues_the_jobs_in_the_model_are_judged():
    model = q.Model(
        q.Source("door", arrival=1, to="stay"), q.Delay("stay", time=100, to="out"), q.Sink("out")
    )
    assert q.suggest_warmup(model, until=1000).warmup == 100


@pytest.mark.parametrize("seed", [1, 3001])
def test_a_load_of_one_has_no_steady_state_whatever_the_curve(seed):
    advice = q.suggest_warmup(queue(gap=1, until=2000), seed=seed)
    assert advice.warmup is None
    assert "'desk' is offered 100%" in advice.message


@pytest.mark.parametrize("relief", [{"desk.queue": 5}, {"desk.renege": {"after": 3}}])
def test_an_overload_that_turns_jobs_away_settles(relief):
    assert q.suggest_warmup(queue(gap=0.5, until=2000).with_values(relief)).warmup < 1000


def test_the_correlation_time_is_that_of_an_autoregression():
    noise = np.random.default_rng(1).normal(size=(200, 1100))
    paths = lfilter([1], [1, -0.9], noise)[:, 100:]
    assert correlation_time(paths) == pytest.approx(0.9 / (1 - 0.9), rel=0.1)


def test_the_advice_at_a_high_load_outlasts_the_relaxation_time():
    relaxation = 1 / (1 - 0.9**0.5) ** 2  # of M/M/1, in service times
    advice = [q.suggest_warmup(queue(gap=1 / 0.9, until=5000), seed=20 * k) for k in range(10)]
    assert min(each.warmup for each in advice if each.warmup is not None) > relaxation
