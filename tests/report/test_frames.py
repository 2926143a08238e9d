import io

import pandas as pd
import pytest

import qsim as q
from qsim.report import render
from tests.report.samples import desk


@pytest.mark.parametrize("kind", ["run", "study", "comparison", "sweep", "warmup", "solution"])
def test_the_frame_of_a_result_is_its_csv_file(results, kind):
    written = pd.read_csv(io.StringIO(render(results[kind], "csv")))
    pd.testing.assert_frame_equal(results[kind].to_frame(), written)


def test_the_frame_of_estimates_has_a_row_for_each_metric(study):
    frame, wait = study.to_frame().set_index("metric"), study["desk.wait.mean"]
    assert list(frame.index) == list(study)
    assert frame.loc["desk.wait.mean"].to_dict() == {
        part: getattr(wait, part) for part in ("mean", "half_width", "low", "high", "sd", "n")
    }


def test_a_row_of_the_frame_of_replications_is_the_single_run_with_its_seed(study):
    frame = study.to_frame("replications")
    assert list(frame.columns) == ["replication", "seed", "metric", "value"]
    (row,) = frame.query("replication == 3 and metric == 'desk.wait.mean'").itertuples()
    assert (row.seed, row.value) == (8, q.run(desk(), seed=8)["desk.wait.mean"])


@pytest.mark.filterwarnings("ignore::qsim.StudyWarning")
def test_batches_are_numbered_and_have_no_seed():
    frame = q.replicate(desk(), batches=3, metrics="out.count").to_frame("replications")
    assert list(frame.columns) == ["batch", "metric", "value"]
    assert frame.value.sum() == q.run(desk())["out.count"]


def test_the_frame_of_series_has_a_row_for_each_level_and_time(study):
    frame = study.to_frame("series")
    assert set(frame.level) == {"desk.queue"}
    assert list(frame.time) == list(range(0, 1001, 100))
    assert list(frame.high) == list(study.series["desk.queue"].high)


def test_a_study_without_series_says_how_to_get_them():
    with pytest.raises(ValueError, match="series="):
        q.replicate(desk()).to_frame("series")


def test_a_swept_parameter_does_not_take_the_column_of_the_count():
    model = q.Model.from_dict(desk().to_dict() | {"params": {"c": 1, "n": 1}})
    frame = q.sweep(model, {"n": [4, 5]}, metrics="out.count").to_frame()
    assert (list(frame["$n"]), list(frame["n"])) == ([4, 5], [8, 8])
