import numpy as np
import pytest
from scipy import stats

import qsim as q
from qsim import examples
from tests.study.models import assert_covers, clockwork, queue


def test_a_difference_is_the_paired_t_interval_corrected_for_the_scenarios():
    models = {"now": queue(), "fast": queue(service=0.9), "slow": queue(service=1.1)}
    comparison = q.compare(models, replications=30)
    now, fast = (comparison.scenarios[name].samples("desk.wait.mean") for name in ("now", "fast"))
    found = comparison.differences["fast"]["desk.wait.mean"]
    expected = stats.ttest_rel(fast, now).confidence_interval(0.975)
    assert (found.low, found.high) == pytest.approx(tuple(expected))
    assert (comparison.base, list(comparison.differences)) == ("now", ["fast", "slow"])


def test_each_figure_gets_a_verdict():
    comparison = q.compare({"now": queue(), "fast": queue(service=0.5)}, replications=30)
    verdicts = {name: gap.verdict for name, gap in comparison.differences["fast"].items()}
    assert verdicts["desk.wait.mean"] == "lower"
    assert verdicts["desk.idle"] == "higher"
    assert verdicts["door.made"] == "same"


def test_one_random_replication_decides_nothing_but_one_without_chance_does():
    with pytest.warns(UserWarning, match="one replication"):
        chance = q.compare({"now": queue(), "fast": queue(service=0.5)})
    assert chance.differences["fast"]["desk.wait.mean"].verdict == "unclear"
    exact = q.compare({"now": clockwork(), "two": clockwork().with_values({"desk.units": 2})})
    gap = exact.differences["two"]["desk.wait.mean"]
    assert (gap.mean, gap.verdict) == (-1.5, "lower")


def test_a_model_is_compared_with_its_own_scenarios():
    model = q.Model.from_dict(queue().to_dict() | {"scenarios": {"two": {"desk.units": 2}}})
    comparison = q.compare(model, replications=5)
    assert list(comparison.scenarios) == ["base", "two"]
    assert comparison.scenarios["two"].model.nodes[1].units == 2


def test_all_models_take_the_seeds_of_the_first():
    other = queue(seed=9, replications=2).with_values({"run.until": None})
    comparison = q.compare({"a": queue(seed=3, replications=6), "b": other})
    assert comparison.scenarios["b"].settings == comparison.scenarios["a"].settings
    assert comparison.differences["b"]["desk.wait.mean"].half_width == 0


def test_only_shared_metrics_have_a_difference():
    other = q.Model(q.Source("door", arrival=q.Exp(mean=2), to="out"), q.Sink("out"))
    differences = q.compare({"a": queue(), "b": other}, replications=3).differences["b"]
    assert "out.count" in differences
    assert "desk.wait.mean" not in differences


def test_with_a_precision_target_all_scenarios_run_equally_long():
    models = {"calm": queue(service=0.2), "busy": queue(service=1.8)}
    studies = q.compare(models, precision={"desk.response.mean": 0.05}).scenarios
    assert studies["calm"].settings.replications == studies["busy"].settings.replications > 100


@pytest.mark.parametrize(
    ("change", "words"), [({"time_unit": "h"}, "time units"), ({"run.until": 7}, "different ends")]
)
def test_models_whose_figures_do_not_compare_get_a_warning(change, words):
    model = clockwork().with_values({"time_unit": "min"})
    with pytest.warns(q.StudyWarning, match=words):
        q.compare({"a": model, "b": model.with_values(change)})


def test_a_mistyped_keyword_suggests_the_nearest():
    with pytest.raises(TypeError, match="did you mean 'replications'"):
        q.compare({"a": queue(), "b": queue()}, replicatons=3)


def test_one_model_without_scenarios_is_refused():
    with pytest.raises(ValueError, match="nothing to compare"):
        q.compare(queue())


@pytest.mark.parametrize(
    ("base", "other", "metric", "truth"),
    [
        (queue(), queue(service=0.5), "desk.wait.mean", 1 / 6 - 1),
        (queue(places=7), queue(places=9), "door.lost", 1000 * (1 / 2047 - 1 / 511)),
    ],
    ids=["common", "rare"],
)
def test_paired_intervals_cover_the_true_difference(base, other, metric, truth):
    options = {"until": 2050, "warmup": 50, "replications": 30, "metrics": metric, "workers": 1}
    comparisons = (q.compare({"a": base, "b": other}, seed=30 * k, **options) for k in range(400))
    assert_covers([each.differences["b"][metric] for each in comparisons], truth)


def test_pairing_saves_nine_tenths_of_the_replications_at_the_treatment_centre():
    centre = examples.load("treatment-centre")
    models = {"now": centre, "more": centre.with_values({"examination.units": 4})}
    metric = "out.kinds.other.cycle.mean"
    comparison = q.compare(models, replications=500, metrics=metric)
    independent = sum(np.var(each.samples(metric)) for each in comparison.scenarios.values())
    assert 0 < 10 * comparison.differences["more"][metric].sd ** 2 <= independent
