import math

import numpy as np
import pytest

from qsim_core.level import TimeAverage


def test_the_average_weighs_each_value_by_how_long_it_was_held():
    rng = np.random.default_rng(1)
    times, values = 10 + rng.exponential(size=5001).cumsum(), rng.normal(3, 2, 5000)
    level = TimeAverage(values[0], start=times[0])
    for time, value in zip(times[1:-1], values[1:], strict=True):
        level.set(time, value)
    assert level.average(times[-1]) == pytest.approx(np.average(values, weights=np.diff(times)))
    assert (level.now, level.max) == (values[-1], values.max())


def test_a_value_counts_for_the_maximum_only_if_it_lasts_or_is_the_latest():
    level = TimeAverage(1)
    level.set(2, 9)
    assert level.max == 9
    level.set(2, 0)
    assert level.max == 1


def test_asking_for_the_average_does_not_move_the_clock():
    level = TimeAverage(4)
    assert level.average(100) == 4
    level.set(1, 0)
    assert level.average(2) == 2


def test_there_is_no_average_before_time_has_passed():
    assert math.isnan(TimeAverage(3, start=5).average(5))


@pytest.mark.parametrize(("time", "value"), [(4, 1), (math.nan, 1), (math.inf, 1), (6, math.nan)])
def test_going_back_in_time_and_what_is_not_finite_are_refused(time, value):
    with pytest.raises(ValueError, match="finite"):
        TimeAverage(start=5).set(time, value)
