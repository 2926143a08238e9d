"""Results as JSON and as CSV."""

import csv
import io
import json

import pytest

import qsim as q
from qsim.report import render
from qsim.report.text import spreadsheet_text
from tests.report.samples import HOSTILE, deadlock, desk, nobody_comes


def strict_json(thing):
    return json.loads(render(thing, "json"), parse_constant=pytest.fail)


def csv_rows(thing):
    return list(csv.DictReader(io.StringIO(render(thing, "csv")), strict=True))


def test_every_kind_of_result_is_strict_json_with_a_format_and_a_version(any_result):
    data = strict_json(any_result)
    assert (data["format"], data["version"], data["time_unit"]) == (1, q.__version__, "min")


def test_every_kind_of_result_is_a_rectangular_csv_without_nan(any_result):
    rows = csv_rows(any_result)
    assert rows
    assert not any(None in row or {None, "nan"} & set(row.values()) for row in rows)


def test_json_holds_the_settings_and_each_estimate_in_full(study):
    data, wait = strict_json(study), study["desk.wait.mean"]
    settings = {"until": 1000, "warmup": 100, "replications": 8, "seed": 5, "confidence": 0.95}
    assert data["settings"] == settings
    assert list(data["metrics"]) == list(study)
    parts = ("mean", "half_width", "sd", "n", "pooled")
    assert data["metrics"]["desk.wait.mean"] == {part: getattr(wait, part) for part in parts}
    assert data["series"]["desk.queue"]["times"] == list(range(0, 1001, 100))


def test_what_is_undefined_is_null_in_json_and_empty_in_csv():
    result = q.run(nobody_comes(), metrics=["desk.wait.mean", "out.count"])
    assert strict_json(result)["metrics"] == {
        "desk.wait.mean": {"mean": None, "half_width": None, "sd": None, "n": 0},
        "out.count": {"mean": 0, "half_width": None, "sd": None, "n": 1},
    }
    assert render(result, "csv").splitlines() == [
        "metric,mean,half_width,low,high,sd,n",
        "desk.wait.mean,,,,,,0",
        "out.count,0.0,,,,,1",
    ]


def test_json_lists_a_problem_with_its_nodes_and_time():
    (problem,) = strict_json(q.run(deadlock()))["problems"]
    assert (problem["kind"], problem["nodes"], problem["time"]) == ("deadlock", ["a", "b"], 2)


def test_json_keeps_names_exactly(hostile):
    assert {f"{name}.utilization" for name in HOSTILE} <= strict_json(hostile)["metrics"].keys()


def test_a_comparison_has_its_differences_in_both_formats(comparison):
    gap = strict_json(comparison)["differences"]["two"]["desk.wait.mean"]
    rows = {
        row["scenario"]: row for row in csv_rows(comparison) if row["metric"] == "desk.wait.mean"
    }
    assert gap["mean"] == pytest.approx(float(rows["two"]["mean"]) - float(rows["base"]["mean"]))
    assert float(rows["two"]["difference"]) == gap["mean"]
    assert [row["verdict"] for row in rows.values()] == ["", "lower", "same"]


def test_a_sweep_has_its_points_and_the_best_in_json(sweep):
    data = strict_json(sweep)
    assert [point["meets"] for point in data["points"]] == [False, True, True]
    assert data["best"]["values"] == {"c": 2}


def test_a_swept_distribution_is_written_as_in_a_model_file():
    swept = q.sweep(desk(), {"desk.service": [q.Exp(mean=0.5)]}, metrics="out.count")
    assert strict_json(swept)["points"][0]["values"] == {"desk.service": {"exp": 0.5}}
    assert csv_rows(swept)[0]["desk.service"] == "{exp: 0.5}"


def test_no_name_in_a_csv_is_a_formula(hostile):
    assert "'=1+1.utilization" in {row["metric"] for row in csv_rows(hostile)}


@pytest.mark.parametrize("text", ["=A1", "+1", "-x", "@SUM(A1)", " =A1", "\n=A1"])
def test_whatever_starts_a_formula_gets_an_apostrophe(text):
    assert spreadsheet_text(text) == f"'{text}"
