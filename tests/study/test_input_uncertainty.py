"""Intervals that cover the chance in the data behind a fit."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import qsim as q
from qsim.report import render

pytestmark = pytest.mark.filterwarnings("ignore::qsim.StudyWarning")


def fit(values, family="exp"):
    return {"fit": {"file": pd.DataFrame({"x": values}), "column": "x", "family": family}}


def desk(source, service, **run):
    return q.Model(
        q.Source("in", **source, to="desk"),
        q.Server("desk", service=service, to="out"),
        q.Sink("out"),
        time_unit="h",
        run={"until": 4000, "warmup": 200, "replications": 40, **run},
    )


def uncertain(model, **options):
    return q.replicate(model, input_uncertainty=True, **options)


def test_the_half_width_is_that_of_the_data_s_mean_and_the_input_is_named():
    generator = np.random.default_rng(1)
    gaps, work = generator.exponential(2, 5000), generator.exponential(1, 200)
    study = uncertain(desk({"arrival": fit(gaps)}, fit(work)))
    for metric, data, name in (
        ("desk.service.mean", work, "desk.service"),
        ("in.made", gaps, "in.arrival"),
    ):
        found = study[metric]
        error = found.mean * data.std() / data.mean() / len(data) ** 0.5
        # The sd of 32 bootstrap samples is itself good to 13%.
        assert found.input_half_width == pytest.approx(
            2 * np.hypot(error, found.half_width / 2), rel=0.45
        )
        assert json.loads(render(study, "json"))["inputs"][metric]["input"] == name
    assert "The fit of desk.service contributes most" in " ".join(str(study).split())
    assert study["desk.wait.mean"].mean == q.replicate(study.model)["desk.wait.mean"].mean
    assert q.replicate(study.model)["desk.wait.mean"].input_half_width is None


@pytest.mark.soak
@pytest.mark.parametrize("source", ["gaps", "rate"])
def test_intervals_cover_the_true_wait_over_repeated_data_sets(source):
    """M/G/1 at a load of 0.5 with a gamma of shape 2 waits 0.75, by Pollaczek and Khinchine."""
    trials, covered, covered_by_runs = 120, 0, 0
    for trial in range(trials):
        generator = np.random.default_rng(trial)
        if source == "gaps":
            arrivals = {"arrival": fit(generator.exponential(2, 400))}
        else:
            instants = pd.DataFrame({"time": 24 * 30 * generator.random(generator.poisson(360))})
            arrivals = {"rate": {"fit": {"file": instants, "step": "1 d", "period": "1 d"}}}
        model = desk(arrivals, fit(generator.gamma(2, 0.5, 400), "gamma"), seed=1000 * trial)
        found = uncertain(model, metrics="desk.wait.mean", workers=1)["desk.wait.mean"]
        covered += abs(found.mean - 0.75) <= found.input_half_width
        covered_by_runs += abs(found.mean - 0.75) <= found.half_width
    low, high = stats.binom(trials, 0.95).ppf([0.002, 0.99])
    assert low <= covered <= high and covered_by_runs < trials / 2


def test_it_is_the_same_for_any_workers_and_is_stored(tmp_path):
    model = desk({"rate": 0.5}, fit(np.random.default_rng(1).exponential(1, 100)), replications=6)
    one, two = (uncertain(model, workers=it, checkpoint=tmp_path / str(it)) for it in (1, 2))
    one.save(tmp_path / "one.study")
    widths = {
        it["desk.wait.mean"].input_half_width
        for it in (one, two, q.load_study(tmp_path / "one.study"))
    }
    assert len(widths) == 1 and "input_half_width" in one.to_frame()


def test_requirements_and_differences_go_by_the_wider_interval():
    model = desk({"rate": 0.5}, fit(np.random.default_rng(1).exponential(1, 100)), replications=10)
    found = uncertain(model)["desk.service.mean"]
    bound = f"desk.service.mean<={found.mean + 2 * found.half_width}"
    assert q.sweep(model, {"desk.units": [1]}, require=bound).best
    assert not q.sweep(model, {"desk.units": [1]}, require=bound, input_uncertainty=True).best
    two = model.with_values({"desk.units": 2})
    gaps = q.compare({"one": model, "two": two}, input_uncertainty=True).differences["two"]
    assert gaps["desk.wait.mean"].input_half_width > 2 * gaps["desk.wait.mean"].half_width
    assert (
        gaps["desk.service.mean"].input_half_width < found.input_half_width / 20
    )  # one fit in both


def test_it_needs_a_fit_and_replications():
    with pytest.raises(q.StudyError, match="the model has none"):
        uncertain(desk({"rate": 0.5}, 1))
    with pytest.raises(q.StudyError, match="at least 2 replications"):
        uncertain(desk({"rate": 0.5}, fit([1, 2, 4])), replications=1)
