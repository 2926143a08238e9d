import math

import numpy as np
import pytest
from scipy import stats

import qsim as q


def test_an_estimate_is_the_textbook_t_interval():
    values = np.random.default_rng(1).gamma(2, size=12)
    found = q.estimate(values, confidence=0.9)
    expected = stats.t.interval(0.9, 11, values.mean(), stats.sem(values))
    assert (found.low, found.high) == pytest.approx(expected, rel=1e-12)
    assert (found.n, found.sd) == (12, pytest.approx(values.std(ddof=1)))


def test_undefined_values_are_left_out():
    assert q.estimate([1, math.nan, 3]) == q.estimate([1, 3])


@pytest.mark.parametrize("values", [[], [math.nan]])
def test_no_values_give_no_mean(values):
    found = q.estimate(values)
    assert found.n == 0
    assert np.isnan([found.mean, found.sd, found.half_width]).all()


def test_one_value_gives_a_mean_but_no_interval():
    found = q.estimate([4])
    assert found.mean == 4
    assert np.isnan([found.sd, found.low, found.high]).all()


def test_equal_values_have_exactly_no_spread():
    assert q.estimate([0.1] * 3) == q.Estimate(mean=0.1, half_width=0, sd=0, n=3)


def test_a_large_offset_does_not_cost_the_spread():
    assert q.estimate(1e15 + np.array([1, 2, 3])).sd == 1


def test_the_callers_values_are_left_alone():
    values = np.array([1, math.nan, 3])
    q.estimate(values)
    np.testing.assert_array_equal(values, [1, math.nan, 3])


def test_values_may_come_from_any_iterable():
    assert q.estimate(x / 2 for x in (2, 4)) == q.estimate({"a": 1, "b": 2}.values())


def test_an_estimate_prints_the_digits_that_it_supports_or_those_asked_for():
    found = q.Estimate(mean=3.14159, half_width=0.0432, sd=1, n=9)
    assert (str(found), f"{found:.3f}") == ("3.14 ±0.04", "3.142 ±0.043")


def test_a_table_of_values_and_a_confidence_in_percent_are_refused():
    with pytest.raises(ValueError, match="one value per replication"):
        q.estimate([[1, 2], [3, 4]])
    with pytest.raises(ValueError, match="between 0 and 1"):
        q.estimate([1, 2], confidence=95)
