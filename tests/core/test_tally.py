import math

import numpy as np
import pytest

from qsim_core.tally import Tally

SAMPLES = {
    "waits": lambda rng, size: rng.exponential(9, size) * (rng.random(size) < 0.7),
    "heavy tail": lambda rng, size: rng.pareto(0.5, size),
    "both signs": lambda rng, size: rng.normal(0.5, 3, size),
    "tiny": lambda rng, size: rng.lognormal(-60, 3, size),
    "rising": lambda rng, size: np.geomspace(1e-9, 1e9, size),
    "falling": lambda rng, size: np.geomspace(1e9, 1e-9, size),
    "few values": lambda rng, size: rng.choice([0.1, 2, 7.5], size),
}


def tally_of(values):
    tally = Tally()
    tally.add(values)
    return tally


def figures(tally):
    return [tally.n, tally.mean, tally.sd, tally.min, tally.max, tally.percentile(95)]


@pytest.mark.parametrize("size", [2, 100, 255, 256, 257, 1000, 2_000_003])
@pytest.mark.parametrize("sample", SAMPLES)
def test_the_figures_are_numpys_over_all_observations(sample, size):
    values = SAMPLES[sample](np.random.default_rng(size), size)
    tally, ordered = tally_of(values), np.sort(values)
    assert (tally.n, tally.min, tally.max) == (size, ordered[0], ordered[-1])
    assert tally.mean == pytest.approx(values.mean(), rel=1e-11, abs=0)
    assert tally.sd == pytest.approx(values.std(ddof=1), rel=1e-11, abs=0)
    for permille in (0, 1, 100, 290, 500, 950, 999, 1000):
        exact = ordered[min(permille * size // 1000, size - 1)]
        found = tally.percentile(permille / 10)
        assert found == pytest.approx(exact, rel=0.005, abs=0)
        assert tally.min <= found <= tally.max


def test_the_deviation_survives_a_large_offset():
    noise = np.random.default_rng(1).integers(0, 8, 100_000)
    assert tally_of(1e12 + noise).sd == pytest.approx(noise.std(ddof=1), rel=1e-5)


def test_a_constant_is_its_own_mean_and_percentile():
    assert figures(tally_of([0.1] * 1000)) == [1000, 0.1, 0, 0.1, 0.1, 0.1]


def test_reading_between_observations_changes_nothing():
    values = np.random.default_rng(1).exponential(size=3000)
    watched = Tally()
    for piece in np.array_split(values, 47):
        watched.add(piece)
        figures(watched)
    assert figures(watched) == figures(tally_of(values))


def test_what_is_undefined_is_nan():
    np.testing.assert_equal(figures(Tally()), [0, *[math.nan] * 5])
    np.testing.assert_equal(figures(tally_of(4)), [1, 4, math.nan, 4, 4, 4])


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_an_array_with_a_value_that_is_not_finite_is_refused_whole(bad):
    tally = Tally()
    with pytest.raises(ValueError, match="finite"):
        tally.add([1, bad])
    assert tally.n == 0


@pytest.mark.parametrize("percent", [-1, 100.5, math.nan])
def test_a_percent_out_of_range_is_refused(percent):
    with pytest.raises(ValueError, match="0 to 100"):
        tally_of([1, 2]).percentile(percent)
