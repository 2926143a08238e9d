"""Pooled metrics and ratios: their values, and the honesty of their intervals."""

import math

import numpy as np
import pytest
from scipy.optimize import brentq

import qsim as q
from tests.study.models import assert_covers, assert_same_bits, queue

pytestmark = pytest.mark.filterwarnings("ignore::qsim.StudyWarning")


def days(**run):
    """A quiet day has 10 jobs on average, which take 1 each, and a busy one 40, which take 3."""
    return q.Model(
        q.Source(
            "door", rate="40 if busy else 10", attrs={"size": "exponential(1 + 2 * busy)"}, to="out"
        ),
        q.Sink("out"),
        variables={"busy": {"empirical": [0, 1]}},
        measures={
            "size": {"of": "size", "at": "out", "within": [2], "percentiles": [90]},
            "each": {"ratio": ["size.sum", "out.count"]},
            "priced": {"formula": "each ^ 2 + out.count / 10"},
        },
        run={"until": 1} | run,
    )


def share_within(size):
    return 0.2 * (1 - math.exp(-size)) + 0.8 * (1 - math.exp(-size / 3))


TRUTHS = {
    "size.mean.pooled": 2.6,
    "size.within.2.pooled": share_within(2),
    "size.p50.pooled": brentq(lambda size: share_within(size) - 0.5, 0, 99),
    "size.p90.pooled": brentq(lambda size: share_within(size) - 0.9, 0, 99),
    "each": 2.6,
    "priced": 2.6**2 + 2.5,
}


@pytest.fixture(scope="module")
def studies():
    model = days(replications=60)
    return [q.replicate(model, seed=1 + 60 * k, metrics=TRUTHS, workers=1) for k in range(400)]


@pytest.mark.parametrize("metric", TRUTHS)
def test_the_interval_covers_the_figure_over_all_jobs(studies, metric):
    assert_covers([study[metric] for study in studies], TRUTHS[metric])


def test_a_pooled_metric_is_the_pooled_value_of_its_figure():
    names = ["desk.wait.mean", "desk.wait.p95", "out.cycle.p50"]
    study = q.replicate(queue(), replications=30, metrics=[*names, "*.pooled"])
    for name in names:
        assert study[f"{name}.pooled"].mean == pytest.approx(study[name].pooled, rel=1e-12)


def test_a_ratio_has_the_textbook_interval():
    study = q.replicate(days(replications=50))
    above, below = study.samples("size.sum"), study.samples("out.count")
    ratio = above.sum() / below.sum()
    error = np.std(above - ratio * below, ddof=1) / below.mean() / math.sqrt(50)
    assert study["each"].mean == pytest.approx(ratio)
    assert study["each"].half_width == pytest.approx(2.009575 * error)


def test_only_a_name_asks_for_a_pooled_metric_and_it_changes_no_other():
    plain = q.replicate(queue(), replications=5)
    more = q.replicate(queue(), replications=5, metrics=["*", "desk.wait.p95.pooled"])
    assert {*more} - {*plain} == {"desk.wait.p95.pooled"}
    assert all(more[name] == plain[name] for name in plain)
    with pytest.raises(KeyError, match="there is no metric"):
        q.run(queue(), metrics="desk.utilization.pooled")


def test_they_are_the_same_for_any_workers_after_a_checkpoint_and_when_stored(tmp_path):
    options = {"replications": 300, "metrics": TRUTHS}
    study = q.replicate(days(), workers=1, **options)
    q.replicate(days(), checkpoint=tmp_path / "work", **options | {"replications": 100})
    assert_same_bits(study, q.replicate(days(), workers=3, checkpoint=tmp_path / "work", **options))
    q.replicate(days(), replications=9).save(tmp_path / "days.study")
    stored = q.load_study(tmp_path / "days.study")
    assert_same_bits(stored, q.replicate(days(), replications=9))
    assert len(stored.log.to_frame()) == 2 * stored.samples("out.count").sum()


def test_precision_and_comparisons_take_a_pooled_metric():
    metric = "size.mean.pooled"
    found = q.replicate(days(), precision={metric: 0.02})[metric]
    assert 0.015 < found.half_width / found.mean <= 0.02
    doubled = days().with_values({"measures.size.of": "2 * size"})
    compared = q.compare({"a": days(), "b": doubled}, replications=50, metrics=metric)
    gap, base = compared.differences["b"][metric], compared.scenarios["a"][metric]
    assert (gap.mean, gap.half_width) == pytest.approx((base.mean, base.half_width))


def test_a_ratio_over_nothing_is_undefined():
    model = days().with_values({"measures.each.ratio": ["1", "0 * out.count"]})
    assert q.replicate(model, replications=3)["each"].n == 0


@pytest.mark.parametrize(
    ("ratio", "words"),
    [
        (["size.sum"], "two formulas"),
        (["size.summ", "1"], "did you mean 'size.sum'"),
        (["size.mean.pooled", "1"], "no figure of one"),
        (["priced", "1"], "cannot depend on itself"),
    ],
)
def test_a_bad_ratio_is_refused(ratio, words):
    with pytest.raises(q.ModelError, match=words):
        q.run(days().with_values({"measures.each.ratio": ratio}))
