import numpy as np
import pytest

import qsim as q
from tests.study.models import clockwork, queue, shop


def test_a_series_follows_a_worked_timeline():
    series = q.replicate(clockwork(), series="desk.queue", grid=2).series["desk.queue"]
    assert series.times.tolist() == [0, 2, 4, 6, 8, 10, 12]
    assert series.mean.tolist() == [0, 0, 1, 1, 1, 2, 2]


def test_the_band_follows_the_filling_of_an_infinite_server_queue():
    model = q.Model(
        q.Source("door", arrival=q.Exp(mean=0.1), to="stay"),
        q.Delay("stay", time=q.Exp(mean=1), to="out"),
        q.Sink("out"),
    )
    study = q.replicate(model, until=4, replications=1000, series="wip", grid=[0.5, 1, 4])
    wip = study.series["wip"]
    truth = 10 * (1 - np.exp(-wip.times))  # Poisson, so this is also the variance
    assert (abs(wip.mean - truth) < 4 * np.sqrt(truth / 1000)).all()
    assert wip.high - wip.low == pytest.approx(2 * 1.96 * np.sqrt(truth / 1000), rel=0.1)


def test_series_change_no_figure():
    plain = q.replicate(queue(), replications=5)
    sampled = q.replicate(plain.model, series="*.queue")
    np.testing.assert_equal([x.mean for x in sampled.values()], [x.mean for x in plain.values()])
    assert (list(plain.series), list(sampled.series)) == ([], ["desk.queue"])


def test_a_level_that_was_not_sampled_says_how_to_get_it():
    with pytest.raises(KeyError, match="series='wip'"):
        q.replicate(queue()).series["wip"]


def test_a_step_may_be_a_duration_and_ends_on_the_last_time():
    model = queue(until=0.3).with_values({"time_unit": "h"})
    times = q.replicate(model, series="wip", grid="6 min").series["wip"].times
    assert times.tolist() == [0, 0.1, 0.2, 0.3]


def test_listed_times_may_be_durations():
    model = queue().with_values({"time_unit": "min"})
    times = q.replicate(model, series="wip", grid=[5, "1 h"]).series["wip"].times
    assert times.tolist() == [5, 60]


def test_runs_of_uneven_length_are_sampled_to_the_end_of_the_longest():
    model = queue().with_values({"door.max": 5, "run.until": "empty", "run.replications": 10})
    study = q.replicate(model, series="wip")
    wip = study.series["wip"]
    assert wip.times[-1] == study.samples("run.time").max()
    assert (wip.n[0], wip.n[-1]) == (10, 1)


@pytest.mark.parametrize("grid", [0, -1, 1e-9, [], [2, 1], [-1, 1], [1, np.nan]])
def test_a_bad_grid_is_refused(grid):
    with pytest.raises(ValueError, match="grid"):
        q.replicate(queue(), series="wip", grid=grid)


@pytest.mark.parametrize("name", ["desk.wait", "desk.wait.mean", "*.cycle"])
def test_a_series_of_a_tally_is_told_what_can_be_sampled(name):
    with pytest.raises(KeyError, match=r"is not a level: .* not a tally"):
        q.replicate(queue(), series=name)


def test_a_figure_of_a_level_is_pointed_to_the_level():
    with pytest.raises(KeyError, match=r"did you mean 'desk\.queue'"):
        q.replicate(queue(), series="desk.queue.average")


def test_variables_and_levels_by_expression_are_series():
    series = q.replicate(shop(), series=["stock", "sold.a.1", "low"], grid=1).series
    assert series["stock"].mean.tolist() == [9, 7, 5, 3, 1, 5, 3, 1, 5]
    assert series["sold.a.1"].mean.tolist() == list(range(9))
    assert series["low"].mean.tolist() == [0, 0, 0, 1, 1, 0, 1, 1, 0]
