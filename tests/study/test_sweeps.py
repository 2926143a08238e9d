import tracemalloc

import numpy as np
import pytest

import qsim as q
from tests.study.models import assert_same_bits, clockwork, queue


def test_the_last_path_varies_fastest():
    sweep = q.sweep(clockwork(), {"desk.units": np.arange(1, 3), "desk.service": [3, 5]})
    assert [tuple(point.values.values()) for point in sweep.points] == [
        (1, 3), (1, 5), (2, 3), (2, 5)
    ]  # fmt: skip
    assert [point.metrics["out.count"].mean for point in sweep.points] == [3, 2, 4, 3]
    assert sweep.best is None


def test_a_huge_sweep_drops_its_histograms_and_keeps_their_results(monkeypatch):
    monkeypatch.setattr("qsim.study.runs._FIGURES_KEPT_WHOLE", 0)
    sweep = q.sweep(queue(), {"desk.queue": [1, 2]}, replications=300, workers=4)
    assert sweep.points[1].metrics._record._totals == []
    assert_same_bits(sweep.points[1].metrics, q.replicate(queue(places=2), replications=300))


def test_a_point_is_the_study_of_its_model_whatever_the_workers():
    sweep = q.sweep(queue(), {"desk.units": [1, 2, 3]}, replications=300, workers=4)
    assert_same_bits(sweep.points[2].metrics, q.replicate(queue(units=3), replications=300))


def test_best_is_the_least_that_is_enough():
    # By Erlang C the mean waits with 3, 4 and 5 units are 1.40, 0.21 and 0.05.
    model = queue(gap=0.4, until=1100, warmup=100, replications=20)
    sweep = q.sweep(model, {"desk.units": range(3, 7)}, require="desk.wait.mean<=0.5")
    assert sweep.best.values == {"desk.units": 4}


def test_the_whole_interval_must_meet_the_requirement():
    model = queue(replications=10)
    wait = q.replicate(model)["desk.wait.mean"]

    def meets(bound):
        return (
            q.sweep(model, {"desk.units": [1]}, require=f"desk.wait.mean{bound}").best is not None
        )

    assert meets(f"<={wait.high}") and meets(f">={wait.low}")
    assert not meets(f"<{wait.high}") and not meets(f">{wait.mean}") and not meets(f"<={wait.mean}")


def test_all_requirements_count_and_may_be_percentages_or_durations():
    model = clockwork().with_values({"time_unit": "min"})
    require = ["desk.wait.max < 30 s", "desk.utilization <= 50%"]
    sweep = q.sweep(model, {"desk.units": [1, 2, 3, 4]}, require=require, metrics="out.count")
    assert sweep.best.values == {"desk.units": 3}


def test_one_random_replication_meets_no_requirement():
    with pytest.warns(UserWarning, match="one replication"):
        assert q.sweep(queue(), {"desk.units": [9]}, require="desk.wait.mean<5").best is None


def test_each_point_reaches_a_precision_target_by_itself():
    sweep = q.sweep(queue(), {"door.arrival.mean": [0.1, 20]}, precision={"door.made": 0.03})
    many_jobs, few_jobs = (point.metrics.settings.replications for point in sweep.points)
    assert many_jobs == 50 and few_jobs > 500


def test_notes_name_their_points_and_do_not_flood():
    options = {"precision": {"door.made": 0.001}, "max_replications": 50}
    with pytest.warns(UserWarning):
        notes = q.sweep(queue(), {"door.arrival.mean": range(2, 12)}, **options).notes
    assert notes[0].startswith("door.arrival.mean=2: door.made missed")
    assert notes[5:] == ("and 5 more notes like these",)


@pytest.mark.parametrize(
    ("vary", "require", "words"),
    [
        ({}, None, "something to vary"),
        ({"desk.units": []}, None, "list of values"),
        ({"desk.units": 3}, None, "list of values"),
        ({"desk.units": range(10**12)}, None, "100,000 points"),
        ({"desk.unit": [1]}, None, "units"),
        ({"desk.units": [1]}, "desk.wait.mean=2", "cannot read the requirement"),
        ({"desk.units": [1]}, "desk.wait.mean<soon", "cannot read the requirement"),
        ({"desk.units": [1]}, "desk.wiat.mean<2", "desk.wait.mean"),
        ({"desk.units": [1]}, "*.maen<2", "metric"),
    ],
)
def test_a_bad_sweep_is_refused(vary, require, words):
    with pytest.raises((ValueError, KeyError), match=words):
        q.sweep(queue(), vary, require=require)


def test_a_large_sweep_keeps_little_more_than_its_figures(monkeypatch):
    monkeypatch.setattr("qsim.study.runs._FIGURES_KEPT_WHOLE", 0)
    tracemalloc.start()
    sweep = q.sweep(queue(), {"desk.units": range(1, 201)}, replications=2)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak / 200 < 12_000
    assert_same_bits(sweep.points[2].metrics, q.replicate(queue(units=3), replications=2))


def test_a_metric_answers_to_each_of_its_names():
    measure = {"of": "wait", "at": ["desk"], "within": ["20 s"]}
    model = queue().with_values({"time_unit": "min", "measures": {"sl": measure}})
    name = "sl.within.20s"
    sweep = q.sweep(model, {"desk.units": [1, 3]}, require=f"{name}>0.9", precision={name: 0.2})
    assert sweep.best.values == {"desk.units": 3}
    assert sweep.best.metrics[name] == sweep.best.metrics["sl.within.0.3333333333333333"]
