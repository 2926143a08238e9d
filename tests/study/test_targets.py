import json

import pytest

import qsim as q
from qsim.report import render
from tests.study.models import clockwork, queue


def verdicts(outcome):
    return [each["verdict"] for each in json.loads(render(outcome, "json"))["targets"]]


def test_each_target_is_met_missed_or_unclear():
    model = queue(until=2000, warmup=100, replications=20)
    wait = q.replicate(model)["desk.wait.mean"]
    bounds = (wait.high + 0.01, wait.low - 0.01, wait.mean)
    study = q.replicate(model.with_values({"targets": [f"desk.wait.mean <= {b}" for b in bounds]}))
    assert verdicts(study) == ["met", "missed", "unclear"]
    assert str(study).split("\n")[3].startswith("Target met: Mean wait at desk")


def test_one_run_tells_only_of_a_model_without_chance():
    targets = {"targets": "desk.utilization < 99%"}
    assert verdicts(q.run(clockwork().with_values(targets))) == ["met"]
    assert verdicts(q.run(queue().with_values(targets), metrics="wip.max")) == ["unclear"]


@pytest.mark.parametrize(("bound", "verdict"), [(3, "met"), (2.5, "missed")])
def test_a_star_means_every_match_that_has_a_value(bound, verdict):
    """Nobody comes in the first period, and the last job to start has waited 3."""
    measure = {"of": "wait", "at": "desk", "every": 2}
    changes = {"measures.w": measure, "targets": [f"w.period.*.mean <= {bound}"]}
    assert verdicts(q.run(clockwork().with_values(changes))) == [verdict]


def test_a_sweep_takes_the_targets_and_warns_of_a_miss_over_all_jobs():
    """At loads of 0.2 and 0.8, half need not wait on the mean day, but only 32% of all jobs."""
    model = q.Model(
        q.Source("in", rate=1, rate_factor=q.Empirical(values=[0.2, 0.8]), to="desk"),
        q.Server("desk", service=q.Exp(mean=1), to="out"),
        q.Sink("out"),
        measures={"sl": {"of": "wait", "at": "desk", "within": [0]}},
        targets=["sl.within.0 >= 42%"],
        run={"until": 1000, "warmup": 100, "replications": 300},
    )
    with pytest.warns(q.StudyWarning, match=r"require sl\.within\.0\.pooled"):
        assert q.sweep(model, {"desk.units": [1, 2]}).best.values == {"desk.units": 1}
    swept = q.sweep(model, {"desk.units": [1, 2]}, require="sl.within.0.pooled >= 42%")
    assert swept.best.values == {"desk.units": 2}


def test_a_share_without_its_percent_sign_gets_a_warning():
    with pytest.warns(q.StudyWarning, match="write 80%"):
        q.replicate(queue(replications=2).with_values({"targets": ["desk.utilization < 80"]}))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"targets": ["desk.wait.mean = 2"]}, "cannot read the target"),
        ({"targets": ["1 < desk.wait.mean < 2"]}, "cannot read the target"),
        ({"targets": ["desk.wait.mean < $most"]}, "most"),
        ({"targets": ["desk.wiat.mean < 2"]}, "'targets'.*did you mean 'desk.wait.mean'"),
        ({"start_time": "8:00"}, "needs a time_unit"),
        ({"start_time": "25:00", "time_unit": "h"}, "a time of day"),
    ],
)
def test_a_bad_target_or_start_time_is_refused(changes, words):
    with pytest.raises(q.ModelError, match=words):
        q.run(queue().with_values(changes))


@pytest.mark.parametrize("suffix", ["yaml", "json", "toml"])
def test_the_new_fields_are_saved(tmp_path, suffix):
    model = queue().with_values(
        {
            "time_unit": "min",
            "start_time": "8:30",
            "targets": ["w.mean < 90 s"],
            "desk.service": {"scaled": [1.5, {"exp": 1}]},
            "measures.w": {"of": "wait", "at": "desk", "every": "hour", "by": "kind", "label": "W"},
            "measures.r": {"ratio": ["w.sum", "w.n"]},
        }
    )
    model.save(path := tmp_path / f"model.{suffix}")
    assert q.load(path) == model
