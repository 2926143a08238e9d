import math

import numpy as np
import pytest
from scipy import stats

from qsim_core.lindley import mean_wait
from qsim_core.streams import Stream

SIZE, LEVEL = 200_000, 1e-4


def lognormal(mean, sd):
    variance = math.log1p((sd / mean) ** 2)
    return stats.lognorm(math.sqrt(variance), scale=mean * math.exp(-variance / 2)).cdf


def two_phases(x):
    """Balanced phases with a mean of 1 and a variance of 17/8: rates 1.6 and 0.4."""
    return 0.8 * stats.expon.cdf(x, scale=1 / 1.6) + 0.2 * stats.expon.cdf(x, scale=1 / 0.4)


CONTINUOUS = [
    ("uniform", {"low": 2, "high": 5}, stats.uniform(2, 3).cdf),
    ("exp", {"mean": 3}, stats.expon(scale=3).cdf),
    ("exp", {"mean": 1e-12}, stats.expon(scale=1e-12).cdf),
    ("tri", {"low": 1, "mode": 2, "high": 5}, stats.triang(0.25, 1, 4).cdf),
    ("tri", {"low": 1, "mode": 1, "high": 5}, stats.triang(0, 1, 4).cdf),
    ("tri", {"low": 1, "mode": 5, "high": 5}, stats.triang(1, 1, 4).cdf),
    ("normal", {"mean": 20, "sd": 2}, stats.norm(20, 2).cdf),
    ("normal", {"mean": 1, "sd": 2}, stats.truncnorm(-0.5, np.inf, 1, 2).cdf),
    ("normal", {"mean": 0, "sd": 1}, stats.halfnorm().cdf),
    ("lognormal", {"mean": 5, "sd": 2}, lognormal(5, 2)),
    ("lognormal", {"mean": 1, "sd": 30}, lognormal(1, 30)),
    ("lognormal", {"mean": 1, "sd": 1e-9}, lognormal(1, 1e-9)),
    ("erlang", {"k": 1, "mean": 2}, stats.expon(scale=2).cdf),
    ("erlang", {"k": 3, "mean": 6}, stats.erlang(3, scale=2).cdf),
    ("erlang", {"k": 5000, "mean": 1}, stats.erlang(5000, scale=1 / 5000).cdf),
    ("gamma", {"shape": 0.05, "scale": 2}, stats.gamma(0.05, scale=2).cdf),
    ("gamma", {"shape": 0.99, "scale": 1}, stats.gamma(0.99).cdf),
    ("gamma", {"shape": 2.5, "scale": 4}, stats.gamma(2.5, scale=4).cdf),
    ("weibull", {"shape": 0.4, "scale": 3}, stats.weibull_min(0.4, scale=3).cdf),
    ("weibull", {"shape": 6, "scale": 3}, stats.weibull_min(6, scale=3).cdf),
    ("hyperexp", {"mean": 1, "sd": math.sqrt(17 / 8)}, two_phases),
]


def draw(name, parameters, size=SIZE):
    return getattr(Stream(1, f"{name} {parameters}"), name)(size, **parameters)


@pytest.mark.parametrize(
    ("name", "parameters", "cdf"), CONTINUOUS, ids=[f"{row[0]} {row[1]}" for row in CONTINUOUS]
)
def test_draws_are_independent_and_follow_the_distribution_function(name, parameters, cdf):
    shares = cdf(draw(name, parameters))
    assert stats.kstest(shares, "uniform").pvalue > LEVEL
    # Kolmogorov's test hardly sees the tails.
    for tail in (shares < 0.001, shares > 0.999):
        assert stats.binomtest(tail.sum(), SIZE, 0.001).pvalue > LEVEL
    # Methods that draw in pairs or in blocks could tie a draw to a later one.
    for lag in (1, 32, 64, 128):
        for moment in (shares, (shares - 0.5) ** 2):
            assert abs(np.corrcoef(moment[:-lag], moment[lag:])[0, 1]) < 4.5 / math.sqrt(SIZE)


@pytest.mark.parametrize("mean", [0.1, 4, 9.99, 10, 19.5, 300, 1e9])
def test_poisson_draws_have_the_poisson_masses(mean):
    draws, poisson = draw("poisson", {"mean": mean}), stats.poisson(mean)
    edges = np.unique(poisson.ppf(np.linspace(0.0005, 0.9995, 40)))
    seen = np.bincount(np.searchsorted(edges, draws), minlength=len(edges) + 1)
    expected = SIZE * np.diff(poisson.cdf(edges), prepend=0, append=1)
    assert np.array_equal(draws, draws.round())
    assert stats.chisquare(seen, expected).pvalue > LEVEL


def test_empirical_draws_follow_the_normalised_weights():
    draws = draw("empirical", {"values": [9, 1, 4, 2.5], "weights": [0, 2, 5, 1]})
    values, seen = np.unique(draws, return_counts=True)
    assert values.tolist() == [1, 2.5, 4]
    assert stats.chisquare(seen, SIZE * np.array([2, 1, 5]) / 8).pvalue > LEVEL


def test_the_samplers_own_logarithm_agrees_with_numpy_to_rounding():
    expected = -np.log(Stream(9).uniform(SIZE))
    np.testing.assert_array_max_ulp(Stream(9).exp(SIZE, mean=1), expected, maxulp=2)


@pytest.mark.parametrize(
    ("name", "parameters", "constant"),
    [
        ("uniform", {"low": 3, "high": 3}, 3),
        ("tri", {"low": 3, "mode": 3, "high": 3}, 3),
        ("normal", {"mean": 3, "sd": 0}, 3),
        ("lognormal", {"mean": 3, "sd": 0}, 3),
        ("exp", {"mean": 0}, 0),
        ("poisson", {"mean": 0}, 0),
    ],
)
def test_a_distribution_without_spread_gives_its_constant(name, parameters, constant):
    assert set(draw(name, parameters, 500)) == {constant}


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("uniform", {"low": 2, "high": 1}),
        ("exp", {"mean": -1}),
        ("exp", {"mean": math.inf}),
        ("tri", {"low": 0, "mode": 3, "high": 2}),
        ("normal", {"mean": -50, "sd": 1}),
        ("normal", {"mean": 1, "sd": math.nan}),
        ("lognormal", {"mean": 0, "sd": 1}),
        ("erlang", {"k": 1.5, "mean": 1}),
        ("gamma", {"shape": 0, "scale": 1}),
        ("weibull", {"shape": -1, "scale": 1}),
        ("poisson", {"mean": 1e300}),
        ("hyperexp", {"mean": 2, "sd": 1}),
        ("empirical", {"values": [1, 2], "weights": [0, 0]}),
        ("empirical", {"values": [1, 2], "weights": [1]}),
    ],
)
def test_impossible_parameters_are_refused(name, parameters):
    with pytest.raises(ValueError):
        draw(name, parameters, 1)


def test_lindleys_recursion_gives_the_wait_of_an_mm1_queue():
    waits = [mean_wait(2, 1, 100_000, seed) for seed in range(30)]
    assert np.mean(waits) == pytest.approx(1, abs=4.5 * stats.sem(waits))
