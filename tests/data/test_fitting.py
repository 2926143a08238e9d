"""Fits to draws from SciPy, whose family and parameters are known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import qsim as q
from qsim.model.fitting.candidate import Candidate
from qsim.model.fitting.likelihood import tail

N = 4000
SIGMA = np.sqrt(np.log(1.64))
FAMILIES = {
    "exp": ({"mean": 5}, stats.expon(0, 5)),
    "gamma": ({"mean": 5, "sd": 5 / 2.5**0.5}, stats.gamma(2.5, 0, 2)),
    "erlang": ({"k": 3, "mean": 6}, stats.gamma(3, 0, 2)),
    "lognormal": ({"mean": 5, "sd": 4}, stats.lognorm(SIGMA, 0, 5 / 1.64**0.5)),
    "weibull": ({"shape": 1.8, "scale": 7}, stats.weibull_min(1.8, 0, 7)),
    "loglogistic": ({"shape": 4, "scale": 3}, stats.fisk(4, 0, 3)),
    "pareto": ({"shape": 3, "scale": 2}, stats.pareto(3, 0, 2)),
    "normal": ({"mean": 10, "sd": 2}, stats.truncnorm(-5, np.inf, 10, 2)),
    "gauss": ({"mean": 1, "sd": 2}, stats.norm(1, 2)),
    "uniform": ({"low": 2, "high": 9}, stats.uniform(2, 7)),
    "tri": ({"low": 2, "mode": 4, "high": 12}, stats.triang(0.2, 2, 10)),
    "pert": ({"low": 2, "mode": 4, "high": 12}, stats.beta(1.8, 4.2, 2, 10)),
    "beta": ({"a": 0.7, "b": 1.5, "low": 1, "high": 4}, stats.beta(0.7, 1.5, 1, 3)),
    "poisson": ({"mean": 3}, stats.poisson(3)),
    "geometric": ({"p": 0.3}, stats.geom(0.3)),
    "binomial": ({"n": 8, "p": 0.7}, stats.binom(8, 0.7)),
    "integer": ({"low": 2, "high": 9}, stats.randint(2, 10)),
}


def draws(law, n=N, seed=1):
    return law.rvs(n, random_state=np.random.default_rng(seed))


@pytest.mark.parametrize("name", FAMILIES)
def test_each_family_has_the_distribution_function_that_scipy_gives_it(name):
    parameters, law = FAMILIES[name]
    x = law.ppf([0.01, 0.3, 0.7, 0.99]) + 0.25
    assert tail(Candidate(name, parameters), x, False) == pytest.approx(law.cdf(x), abs=1e-9)
    assert tail(Candidate(name, parameters), x, True) == pytest.approx(law.sf(x), abs=1e-9)


@pytest.mark.soak
@pytest.mark.parametrize("name", FAMILIES)
def test_each_family_is_recovered_from_its_own_draws(name):
    parameters, law = FAMILIES[name]
    fit = q.fit(draws(law))
    best = fit.candidates[name == "erlang"]  # which is a gamma, and so never likelier than that
    assert (best.name, best.shift, fit.notes[name == "gauss" :]) == (name, 0, ())
    # No parameter here has a standard error above 3% of itself, or of the spread.
    assert best.parameters == pytest.approx(parameters, rel=0.1, abs=0.1)


def test_a_hyperexponential_is_recovered_from_its_two_phases():
    generator = np.random.default_rng(1)
    rare = (1 - (3 / 5) ** 0.5) / 2  # for a mean of 5 and an sd of 10
    values = generator.exponential(2.5 / np.where(generator.random(N) < rare, rare, 1 - rare))
    best = q.fit(values).best
    assert (best.name, best.parameters) == (
        "hyperexp",
        pytest.approx({"mean": 5, "sd": 10}, rel=0.13),
    )


def test_the_estimate_bic_and_ks_are_those_of_scipy():
    values = draws(stats.gamma(2.5, 0, 2), 500)
    law = stats.gamma(*stats.gamma.fit(values, floc=0))
    best = q.fit(values, family="gamma").best
    assert best.parameters == pytest.approx({"mean": law.mean(), "sd": law.std()}, rel=1e-3)
    assert best.bic == pytest.approx(2 * np.log(500) - 2 * law.logpdf(values).sum(), abs=0.1)
    assert best.ks == pytest.approx(stats.kstest(values, law.cdf).statistic, abs=1e-3)


def test_censored_values_count_as_larger():
    patience, wait = draws(stats.expon(0, 4)), draws(stats.expon(0, 2), seed=2)
    seen = np.minimum(patience, wait)
    fit = q.fit(seen, censored=wait < patience, family="exp")
    assert fit.best.parameters["mean"] == pytest.approx(
        seen.sum() / (patience <= wait).sum(), rel=1e-3
    )


@pytest.mark.parametrize(
    ("change", "best", "words"),
    [
        (lambda x: x + 60 * (np.arange(len(x)) % 3 == 0) * (x > 3), "empirical", "No family fits"),
        (lambda x: (x / 2).round() * 2, "exp", "rounded to multiples of 2"),
        (lambda x: x * (np.random.default_rng(3).random(len(x)) > 0.2), "exp", "are zero"),
        (lambda x: np.sort(x.reshape(-1, 50)).ravel(), "exp", "Neighbouring values are correlated"),
        (lambda x: x[:8], "exp", "only 8 values"),
    ],
)
def test_it_says_plainly_what_is_odd_about_the_values(change, best, words):
    fit = q.fit(change(draws(stats.expon(0, 5), 1000)))
    assert fit.best.name == best and words in " ".join(fit.notes)
    q.Server("desk", service=fit.value, to="out")


def test_groups_get_a_fit_each_and_a_table_to_paste():
    frame = pd.DataFrame({"Type": ["a", "b", "b"] * 2, "Talk": ["90 s", "2 min", "0:02"] * 2})
    fit = q.fit(frame, "talk", by="type")
    assert fit.value == {"by": "Type", "map": {"a": "90 s", "b": "120 s"}}
    assert (fit.n, fit.groups["b"].n) == (6, 4)
    assert set(fit.to_frame().group.dropna()) == {"a", "b"}


def arrivals(factors, rates, seed=1):
    generator = np.random.default_rng(seed)
    hours = [
        24 * day + hour + generator.random(generator.poisson(factor * rate))
        for day, factor in enumerate(factors)
        for hour, rate in enumerate(rates)
    ]
    return pd.DataFrame(
        {"at": pd.Timestamp("2026-03-02") + pd.to_timedelta(np.concatenate(hours), "h")}
    )


@pytest.mark.parametrize("sd", [0, 0.2])
def test_rates_and_their_factor_are_recovered(sd):
    factors = 1 + sd * np.resize([1, -1], 60)
    rates = np.array([0] * 8 + [20, 50, 30] + [0] * 13)
    fit = q.fit(arrivals(factors, rates), arrivals="at")
    assert (fit.per, fit.rate["step"], fit.periods) == ("1 h", "1 h", 60)
    assert (np.abs(fit.rate["values"] - rates) <= 4 * np.sqrt(rates / 60)).all()
    assert (fit.rate_factor or {"gamma": {"sd": 0}})["gamma"]["sd"] == pytest.approx(sd, abs=0.05)
    q.Source("in", rate=fit.rate, per=fit.per, rate_factor=fit.rate_factor, to="out")


def test_a_log_that_starts_at_noon_does_not_lower_the_morning():
    log = arrivals([1] * 4, [100] * 24)
    rates = q.fit(log[log["at"] >= "2026-03-02 12:00"], arrivals="at").rate["values"]
    assert np.mean(rates[:12]) == pytest.approx(100, abs=4 * (100 / 36) ** 0.5)


def test_a_change_of_the_clocks_moves_no_rush_hour():
    log = pd.DataFrame({"at": ["2026-03-28T09:30+01:00", "2026-03-29T09:30+02:00"]})
    assert q.fit(log, arrivals="at").rate["values"][9] == 1


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ([], {}, "no values"),
        (["a"], {}, "expected numbers"),
        (pd.DataFrame({"a": ["x", "y", "Total"], "b": [1, 2, 3]}), {}, "in a row 'Total'"),
        ([1, np.inf], {}, "finite"),
        ([1, 2], {"censored": [1, 1]}, "every value is censored"),
        ([1, 2], {"step": "1 h"}, "needs the option 'arrivals'"),
        (pd.DataFrame({"a": [1], "b": [2]}), {}, "say which of 'a', 'b'"),
        (pd.DataFrame({"a": [1, 2], "b": [1, 7]}), {"column": "a", "censored": "b"}, "row 2"),
        (pd.DataFrame({"a": ["1 h", "3"]}), {}, "the option 'unit'"),
        (pd.DataFrame({"a": [1, 2]}), {"arrivals": "a"}, "bare numbers"),
        (pd.DataFrame({"a": ["8:00"]}), {"arrivals": "a", "step": 15}, "such as 1h"),
        (pd.DataFrame({"a": ["8:00"]}), {"arrivals": "a", "step": "7 h"}, "whole number of steps"),
    ],
)
def test_bad_data_is_refused(data, options, words):
    with pytest.raises(q.StudyError, match=words):
        q.fit(data, **options)
