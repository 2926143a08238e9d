"""Values and rates that a model fits to its files."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import qsim as q
from qsim.study.checking import check_model

pytestmark = pytest.mark.filterwarnings("ignore::qsim.StudyWarning")

TALK = {"fit": {"file": "calls.csv", "column": "talk", "family": "gamma", "unit": "s"}}
# Three days, with 1, 2 and 3 calls in the hour from 9:00 and 2 each in the next.
STARTS = [
    f"2026-05-0{day + 4} {hour}:{10 * call:02}"
    for day in range(3)
    for hour, calls in ((9, day + 1), (10, 2))
    for call in range(calls)
]


@pytest.fixture(autouse=True)
def calls(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    talk = np.random.default_rng(1).gamma(3, 40, 400).round(1)
    pd.DataFrame({"talk": talk}).to_csv("calls.csv", index=False)
    Path("starts.csv").write_text("\n".join(["started", *STARTS]))
    return talk


def desk(service=1, source=None, **fields):
    return {
        "time_unit": "min",
        "nodes": [
            {"type": "source", "name": "in", **(source or {"arrival": {"exp": 4}}), "to": "desk"},
            {"type": "server", "name": "desk", "service": service, "to": "out"},
            {"type": "sink", "name": "out"},
        ],
        "run": {"until": 1440},
        **fields,
    }


def figures(data):
    model = data if isinstance(data, q.Model) else q.Model.from_dict(data)
    return dict(q.run(model))


def refusal(data):
    with pytest.raises(q.ModelError) as error:
        q.Model.from_dict(data)
    return str(error.value)


def test_a_fitted_gamma_has_the_mean_of_its_data(calls):
    [load] = check_model(q.Model.from_dict(desk(TALK))).stations
    assert load.load == pytest.approx(calls.mean() / 60 / 4, rel=1e-4)


@pytest.mark.parametrize("shape", ["plain", "shifted", "zeros", "two humps"])
def test_a_fit_draws_what_its_pasted_value_does(shape):
    generator = np.random.default_rng(2)
    values = generator.exponential(60, 600)
    values += {"shifted": 90, "two humps": 900 * (np.arange(600) % 2)}.get(shape, 0)
    values *= (np.arange(600) % 5 > 0) if shape == "zeros" else 1
    pd.DataFrame({"x": values}).to_csv("x.csv", index=False)
    fit = q.fit("x.csv", unit="s")
    assert (bool(fit.best.shift), bool(fit.best.zeros)) == (shape == "shifted", shape == "zeros")
    fitted = figures(desk({"fit": {"file": "x.csv", "column": "x", "unit": "s"}}))
    assert fitted == pytest.approx(figures(desk(fit.value)), rel=1e-9, nan_ok=True)


def test_a_fit_is_kept_through_changes_saving_and_storage():
    model = q.Model.from_dict(desk(TALK, params={"c": 1}))
    model.save("beside.yaml")
    assert "found" not in Path("beside.yaml").read_text()
    Path("elsewhere").mkdir()
    model.save("elsewhere/model.toml")
    q.replicate(model).save("desk.study")
    hours = model.with_values({"time_unit": "h"})
    exponential = model.with_values({"desk.service.fit.family": "exp"})
    Path("calls.csv").unlink()
    for kept in (
        q.load("elsewhere/model.toml"),
        q.load_study("desk.study").model,
        pickle.loads(pickle.dumps(model)),
    ):
        assert kept == model
        assert (
            figures(kept.with_values({"c": 2}))["desk.wait.mean"]
            == figures(model)["desk.wait.mean"]
        )
    mean = model.nodes[1].service.tree.mean
    assert hours.nodes[1].service.tree.mean == pytest.approx(mean / 60)
    assert exponential.nodes[1].service.tree.mean == pytest.approx(mean, rel=1e-4)


def test_a_template_takes_along_the_fits_of_its_included_files():
    Path("part").mkdir()
    Path("calls.csv").rename("part/calls.csv")
    Path("starts.csv").rename("part/starts.csv")
    part = desk(TALK, {"rate": {"fit": {"file": "starts.csv"}}})
    Path("part/desk.json").write_text(json.dumps({"nodes": part["nodes"]}))
    data = desk(params={"n": 2})
    data["nodes"] = [{"for": {"i": "1..$n"}, "include": "part/desk.json", "name": "d${i}"}]
    model = q.Model.from_dict(data)
    stored = json.loads(json.dumps(model.to_dict()))
    for file in Path("part").iterdir():
        file.unlink()
    again = q.Model.from_dict(stored).with_values({"n": 3})
    assert figures(again)["d2.desk.service.mean"] == figures(model)["d2.desk.service.mean"] > 0


def test_parts_built_in_python_are_fitted_when_a_model_takes_them(calls):
    frame = pd.DataFrame({"talk": calls})
    built = q.Model(
        q.Source("in", rate={"fit": {"file": "starts.csv"}}, to="desk"),
        q.Server("desk", service={"fit": {**TALK["fit"], "file": frame}}, to="out"),
        q.Sink("out"),
        time_unit="min",
        run={"until": 1440},
    )
    from_files = desk(TALK, {"rate": {"fit": {"file": "starts.csv"}}})
    assert figures(built)["desk.service.mean"] == figures(from_files)["desk.service.mean"]
    assert q.Model.from_dict(json.loads(json.dumps(built.to_dict()))) == built


@pytest.mark.parametrize(
    ("rate", "per_step"),
    [
        ({"fit": {"file": "starts.csv"}}, [0] * 9 + [2, 2] + [0] * 13),
        (
            {"fit": {"file": "starts.csv", "time": "started", "step": "$step"}},
            [0, 0, 0, 4, 0, 0, 0, 0],
        ),
        ({"file": "profile.csv", "column": "calls", "step": "30 min"}, [1.5, 0, 6]),
    ],
)
def test_a_rate_from_a_file_counts_arrivals_per_step(rate, per_step):
    Path("profile.csv").write_text("Plan\nfrom;calls\n8:00;1,5\n8:30;0\n9:00;6")
    model = q.Model.from_dict(desk(source={"rate": rate}, params={"step": 60}))
    held = model.with_values({"step": 180}).nodes[0].rate
    assert [value * held["step"] for value in held["values"]] == pytest.approx(per_step)
    assert "takes no per" in refusal(desk(source={"rate": rate, "per": "1 h"}, params={"step": 60}))


def test_days_that_vary_ask_for_a_rate_factor():
    rows = (
        f"2026-05-0{day} 9:{call // 60:02}:{call % 60:02}"
        for day in range(1, 7)
        for call in range(60 * day)
    )
    Path("starts.csv").write_text("\n".join(["started", *rows]))
    source = {"rate": {"fit": {"file": "starts.csv"}}}
    assert "add rate_factor" in " ".join(q.Model.from_dict(desk(source=source))._warnings)
    assert not q.Model.from_dict(desk(source=source | {"rate_factor": 1}))._warnings


@pytest.mark.parametrize(
    ("fit", "words"),
    [
        ({"file": "calls.csv"}, "field 'service.fit.column': this field is required"),
        ({"file": "call.csv", "column": "talk"}, "no such file"),
        ({"file": "calls.csv", "column": "tlak"}, "did you mean 'talk'"),
        ({"file": "calls.csv", "column": "talk", "family": "gama"}, "did you mean 'gamma'"),
        ({"file": "calls.csv", "column": "talk", "family": "poisson"}, "not whole numbers"),
        ({"file": "starts.csv", "column": "started"}, "row 2, column 'started'"),
        ({"file": "signed.csv", "column": "x"}, "must be at least 0, but the fit to 'x'"),
        ({"file": "calls.csv", "column": "talk", "found": {"best": 1}}, "not what qsim saved"),
    ],
)
def test_a_bad_fit_is_refused_with_its_node_and_field(fit, words):
    Path("signed.csv").write_text("x\n-1\n2\n3.5\n-4\n0.5")
    message = refusal(desk({"fit": fit}))
    assert words in message and "node 'desk'" in message
