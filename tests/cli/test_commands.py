import csv

import pytest

import qsim as q
from tests.study.models import shop


def test_run_reports_what_replicate_finds(qsim):
    flags = "--until 1e2 --warmup 10 --replications 7 --seed 3 --confidence 90% --set c=2"
    report = qsim(f"run desk.yaml {flags} --metrics *.wait.mean --format json").json
    settings = {"until": 100, "warmup": 10, "replications": 7, "seed": 3, "confidence": 0.9}
    wait = q.replicate(q.load("desk.yaml").with_values({"c": 2}), **settings)["desk.wait.mean"]
    assert report["settings"] == settings
    assert list(report["metrics"]) == ["desk.wait.mean"]
    assert report["metrics"]["desk.wait.mean"]["half_width"] == wait.half_width


def test_all_changes_to_the_model_are_checked_together(qsim):
    report = qsim("run desk.yaml --set run.warmup=500 --until 600 --format json").json
    assert (report["settings"]["warmup"], report["settings"]["until"]) == (500, 600)


def test_a_run_that_reports_problems_still_succeeds(qsim):
    report = qsim("run desk.yaml --set desk.queue=0 --format json").json
    assert [problem["kind"] for problem in report["problems"]] == ["lost"]


def test_a_missed_precision_warns_on_standard_error(qsim):
    done = qsim("run desk.yaml --precision out.count=0.01% --max-replications 60 --format json")
    assert done.json["settings"]["replications"] == 60
    assert done.err.startswith("warning: out.count missed its precision of 0.01%")


def test_a_precision_pattern_is_reported_by_metric(qsim):
    done = qsim("run desk.yaml --precision desk.*e.mean=50% --precision desk.service.mean=9%")
    assert (done.status, done.err) == (0, "")
    assert "desk.response.mean" in done.out


def test_batches_and_series_reach_the_report(qsim):
    assert qsim("run desk.yaml --batches 4 --format json").json["metrics"]["out.count"]["n"] == 4
    report = qsim("run desk.yaml --series wip --grid 100 --format json").json
    assert report["series"]["wip"]["times"] == [0, 100, 200]


def test_run_writes_its_report_study_and_log_to_files(qsim, folder):
    done = qsim("run desk.yaml --output out.csv --save desk.study --log visits.csv")
    assert done == (0, "", "")
    assert (folder / "out.csv").read_text().startswith("metric,mean,half_width,low,high,sd,n")
    visits = csv.DictReader((folder / "visits.csv").read_text().splitlines())
    arrivals = q.load_study("desk.study").samples("desk.arrived").sum()
    assert sum(visit["node"] == "desk" for visit in visits) == arrivals


def test_qrunap2_is_the_report_of_one_run(qsim):
    assert qsim("run desk.yaml --format qrunap2 --seed 4 --until 50").json["horizon"] == 50
    assert qsim("run desk.yaml --format qrunap2 --replications 3").status == 2


def test_compare_takes_all_scenarios_or_those_models_and_scenarios_named(qsim):
    assert list(qsim("compare desk.yaml --format json").json["differences"]) == ["two", "slow"]
    q.load("desk.yaml").with_values({"c": 3}).save("three.json")
    report = qsim("compare desk.yaml slow three.json desk.yaml --format json").json
    assert list(report["scenarios"]) == ["base", "slow", "three", "desk"]
    assert report["differences"]["desk"]["desk.wait.mean"]["verdict"] == "same"


def test_sweep_finds_the_least_that_is_enough(qsim):
    flags = "--vary c=1..3 --vary desk.queue=50,null --require desk.wait.mean<=0.3"
    report = qsim(f"sweep desk.yaml {flags} --format json").json
    assert len(report["points"]) == 6
    assert report["best"]["values"] == {"c": 2, "desk.queue": 50}


def test_warmup_ignores_the_warm_up_of_the_model(qsim):
    flags = "--set run.warmup=5000 --set desk.initial=100 --until 1500"
    assert 150 < qsim(f"warmup desk.yaml {flags} --format json").json["warmup"] < 500


def test_solve_gives_figures_without_spread(qsim):
    wait = qsim("solve desk.yaml --format json").json["metrics"]["desk.wait.mean"]
    assert (wait["mean"], wait["sd"]) == (pytest.approx(1), None)


def test_check_shows_the_load_also_of_a_model_without_an_end(qsim):
    done = qsim("check desk.yaml --set run.until=null")
    assert done.status == 0
    assert "50" in done.out


def test_a_listed_example_can_be_printed_and_run(qsim):
    assert "bank" in qsim("example").out
    assert qsim("example bank --output bank.yaml").status == 0
    flags = "--replications 2 --format csv"
    assert qsim(f"run bank.yaml {flags}") == qsim(f"run example:bank {flags}")


def test_schema_and_version_are_printed(qsim):
    assert "nodes" in qsim("schema").json["properties"]
    assert qsim("--version").out == f"qsim {q.__version__}\n"


def test_the_shell_completes_flags_and_examples(qsim, monkeypatch):
    monkeypatch.setenv("_QSIM_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_CWORD", "2")
    for typed, offered in [("run --prec", "--precision"), ("example ban", "bank")]:
        monkeypatch.setenv("COMP_WORDS", f"qsim {typed}")
        assert qsim("").out.split() == [offered]


def test_a_variable_is_set_and_swept_by_its_path(qsim, folder):
    shop().save(folder / "shop.yaml")
    metrics = qsim("run shop.yaml --set variables.stock=40 --format json").json["metrics"]
    assert metrics["stock.now"]["mean"] == 40 - 2 * 8
    line = "sweep shop.yaml --vary variables.stock=9,40 --require review.fired<1 --format json"
    assert qsim(line).json["best"]["values"] == {"variables.stock": 40}
