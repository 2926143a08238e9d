import cProfile
import math
import pickle
import pstats

import numpy as np
import pytest

import qsim as q
from tests.study.models import assert_covers, assert_same_bits, clockwork, poisson, queue

QNP = """/DECLARE/ QUEUE IN, DESK;
/STATION/ NAME = IN; TYPE = SOURCE; SERVICE = EXP(1); TRANSIT = DESK;
/STATION/ NAME = DESK; SERVICE = EXP(0.5); TRANSIT = OUT;
/CONTROL/ TMAX = 20;
/EXEC/ BEGIN SIMUL; END;
/END/
"""


def test_a_run_gives_the_figures_of_a_worked_timeline():
    result = q.run(clockwork())  # services start at 2, 5, 8 and 11
    assert (result["door.made"], result["out.count"], result["desk.wait.mean"]) == (6, 3, 1.5)


def test_an_undefined_figure_is_nan():
    assert math.isnan(q.run(clockwork(), until=1)["desk.wait.mean"])


@pytest.mark.parametrize("call", [q.run, q.replicate])
def test_equal_results_compare_equal_even_with_undefined_figures(call):
    assert call(clockwork(), until=1) == call(clockwork(), until=1) != call(clockwork(), until=3)


def test_arguments_override_the_run_block_and_the_rest_comes_from_it():
    study = q.replicate(queue(warmup=10, replications=3, seed=7), until=50)
    settings = study.settings
    assert (settings.until, settings.warmup, settings.replications, settings.seed) == (50, 10, 3, 7)
    assert_same_bits(q.replicate(study.model), study)


def test_a_model_without_an_end_is_refused():
    with pytest.raises(q.ModelError, match="until"):
        q.run(queue().with_values({"run.until": None}))


@pytest.mark.parametrize("workers", [2, 5])
def test_the_workers_change_no_bit(workers):
    model = queue(gap=1, places=3, replications=700)
    assert_same_bits(q.replicate(model, workers=workers), q.replicate(model, workers=1))


def test_replication_k_is_the_run_with_seed_plus_k():
    study = q.replicate(queue(), replications=9, seed=20)
    alone = q.run(queue(), seed=26)
    np.testing.assert_array_equal([study.samples(name)[6] for name in alone], [*alone.values()])


def test_metrics_keeps_only_what_matches_and_changes_nothing():
    whole = q.replicate(queue(gap=1, places=1), replications=300)
    kept = q.replicate(whole.model, metrics=["desk.wait.mean", "*.utilization"])
    assert dict(kept) == {name: whole[name] for name in ("desk.wait.mean", "desk.utilization")}
    assert kept.problems == whole.problems != []


def test_an_estimate_is_that_of_its_samples():
    study = q.replicate(queue(), replications=40, confidence=0.8)
    derived = q.estimate(study.samples("out.count"), confidence=0.8)
    assert study["out.count"] == derived


def test_n_counts_the_replications_in_which_a_figure_is_defined():
    study = q.replicate(poisson(1), replications=100)
    assert study["out.first"].n == np.count_nonzero(study.samples("out.count")) < 100


def test_pooled_weighs_every_job_alike():
    study = q.replicate(queue(), until=30, replications=200)
    means, counts = study.samples("desk.wait.mean"), study.samples("desk.wait.n")
    assert study["desk.wait.mean"].pooled == pytest.approx(np.nansum(means * counts) / counts.sum())
    assert study["desk.utilization"].pooled is None


def test_a_pooled_percentile_is_that_of_all_the_waits_in_the_log():
    study = q.replicate(queue(), until=30, replications=400, workers=3)
    visits = study.log.to_frame().query("node == 'desk'")
    waits = np.sort((visits["start"] - visits["entry"]).dropna())
    found = study["desk.wait.p95"]
    assert found.pooled == pytest.approx(waits[int(0.95 * len(waits))], rel=0.005)
    assert found.pooled > found.high


def test_intervals_cover_a_known_mean_as_often_as_they_claim():
    studies = (q.replicate(poisson(30), replications=5, seed=5 * k, workers=1) for k in range(500))
    assert_covers([study["out.count"] for study in studies], 30)


def test_a_mistyped_metric_suggests_the_nearest():
    with pytest.raises(KeyError, match=r"desk\.wait\.mean"):
        q.run(queue())["desk.wiat.mean"]
    with pytest.raises(KeyError, match=r"desk\.wait\.mean"):
        q.replicate(queue(), metrics="desk.wiat.mean")


def test_changing_samples_does_not_change_the_study():
    study = q.replicate(clockwork(), replications=2)
    study.samples("out.count")[:] = 0
    assert study["out.count"].mean == 3


@pytest.mark.parametrize("call", [q.run, q.replicate, q.solve, q.suggest_warmup, q.Simulation])
def test_the_name_of_a_file_is_not_taken_for_a_model(call):
    with pytest.raises(TypeError, match=r"qsim\.load"):
        call("bank.yaml")


def test_estimates_are_right_also_when_summarised_a_few_columns_at_a_time():
    study = q.replicate(queue(until=30), replications=9000, workers=3)
    means = [np.nanmean(study.samples(name)) for name in reversed(list(study))]
    assert [study[name].mean for name in reversed(list(study))] == pytest.approx(means)


def test_python_works_by_the_chunk_and_not_by_the_replication():
    def calls(replications):
        with cProfile.Profile() as profile:
            q.replicate(poisson(1), replications=replications, workers=1)
        return pstats.Stats(profile).total_calls

    assert calls(20_000) < calls(10) + 100


def test_a_study_pickles():
    study = q.replicate(queue(), replications=4)
    assert_same_bits(pickle.loads(pickle.dumps(study)), study)


def test_rows_past_the_memory_limit_are_refused_before_running():
    with pytest.raises(ValueError, match=r"limit is 2 GB.*metrics="):
        q.replicate(queue(), replications=10**8)


def test_a_fault_at_run_time_reaches_the_caller_from_any_thread():
    with pytest.raises(q.ModelError, match="max_jobs"):
        q.replicate(queue(gap=0.1, max_jobs=50), replications=40, workers=3)


def test_several_replications_of_a_qnp_model_use_native_streams_and_say_so(tmp_path):
    (tmp_path / "desk.qnp").write_text(QNP)
    model = q.load(tmp_path / "desk.qnp")
    with pytest.warns(UserWarning, match="native streams"):
        study = q.replicate(model, replications=2000, seed=1)
    assert abs(study["IN.made"].mean - 20) < 4 * math.sqrt(20 / 2000)
    assert "native streams" in study.notes[0]
    assert q.replicate(model, replications=1).notes == ()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"workers": 0}, "workers"),
        ({"workers": 1.5}, "workers"),
        ({"replications": 0}, "replications"),
        ({"confidence": 95}, "confidence"),
        ({"batches": 1}, "batches"),
        ({"batches": 5, "replications": 3}, "one long run"),
        ({"precision": {"out.count": 5}}, "share of its mean"),
        ({"precision": {"out.count": "2%"}}, "share of its mean"),
        ({"precision": 0.02}, "names its metrics"),
        ({"max_replications": 100}, "precision target"),
        ({"grid": 5}, "needs series"),
    ],
)
def test_options_that_make_no_sense_are_refused(options, words):
    with pytest.raises(ValueError, match=words):
        q.replicate(queue(), **options)
