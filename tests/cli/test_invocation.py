import errno
import json
import os
import tempfile

import pytest

import qsim as q
from qsim.cli.commands import app

OUTPUTS = "--output r.json --save s.study --log l.csv"


@pytest.fixture
def spare(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("spare")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def lock(monkeypatch, *names):
    """As Windows does to a file that was opened in a spreadsheet during the run."""
    replace = os.replace

    def refusing(source, target):
        if os.path.basename(target) in names:
            raise PermissionError(errno.EACCES, "Access is denied", str(source))
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)


@pytest.mark.parametrize("locked", ["r.json", "s.study", "l.csv", "r.json s.study l.csv"])
def test_each_output_is_written_whatever_becomes_of_the_others(
    qsim, folder, spare, monkeypatch, locked
):
    lock(monkeypatch, *locked.split())
    done = qsim(f"run desk.yaml {OUTPUTS}")
    assert done.status == 1
    assert all(f"{name}: Access is denied" in done.err for name in locked.split())
    written = {"desk.yaml", "r.json", "s.study", "l.csv"} - {*locked.split()}
    assert {path.name for path in folder.iterdir()} == written
    assert ("Servers" in done.out) == ("r.json" in locked)


def test_a_study_that_cannot_be_saved_is_shown_and_kept_elsewhere(qsim, spare, monkeypatch):
    lock(monkeypatch, "s.study")
    done = qsim("run desk.yaml --save s.study")
    (copy,) = spare.iterdir()
    assert "Servers" in done.out and str(copy) in done.err
    assert q.load_study(copy)["out.count"].n == 5


@pytest.mark.parametrize("log", ["l.csv", "l.parquet"])
def test_a_log_that_fills_the_disk_is_named_and_costs_no_report(qsim, folder, log, monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", True)  # Python would keep a .pyc cut short
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        done = qsim(f"run desk.yaml --replications 50 --log {log} --output r.json")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (done.status, done.err) == (1, f"error: {log}: File too large\n")
    assert json.loads((folder / "r.json").read_text())["metrics"]["out.count"]["n"] == 50
    assert {path.name for path in folder.iterdir()} == {"desk.yaml", "r.json"}


@pytest.mark.parametrize("flag", ["--output", "--save", "--log"])
def test_an_output_that_cannot_be_made_is_refused_before_the_run(qsim, flag):
    done = qsim(f"run desk.yaml --until 1e12 {flag} {'x' * 300}.csv")
    assert done.status == 2 and "x.csv" in done.err


@pytest.mark.parametrize("flags", ["--output r.ods", "--output r.PDF", "--save r.xlsx"])
def test_a_format_that_cannot_be_written_is_refused(qsim, folder, flags):
    done = qsim(f"run desk.yaml {flags}")
    assert done.status == 2 and "cannot be written as" in done.err
    assert [path.name for path in folder.iterdir()] == ["desk.yaml"]


def test_an_example_is_written_in_the_format_of_its_name(qsim, folder):
    qsim("example bank --output bank.json")
    assert "nodes" in json.loads((folder / "bank.json").read_text())


def test_patterns_are_not_expanded_into_file_names(qsim, monkeypatch):
    calls = []
    monkeypatch.setattr(type(app), "__call__", lambda _, **given: (calls.append(given), exit()))
    qsim("run desk.yaml --metrics *")
    assert calls[0]["windows_expand_args"] is False


@pytest.mark.parametrize("command", ["run", "check", "warmup", "compare", "sweep --vary c=1,2"])
def test_every_command_warns_of_a_likely_mistake(qsim, folder, command):
    typo = "{by: acuty, map: {1: 1}, default: 1}"
    text = (folder / "desk.yaml").read_text().replace("service: {exp: 1},", f"service: {typo},")
    (folder / "desk.yaml").write_text(text.replace("to: desk", "attrs: {acuity: 1}, to: desk"))
    done = qsim(f"{command} desk.yaml --format json")
    assert done.err.count("acuty") >= 1
    assert "acuty" in str(done.json.get("warnings") or done.json["notes"])
    assert "acuty" in qsim(f"{command} desk.yaml").out


def test_the_precision_line_says_when_the_pooled_figure_lies_outside(qsim):
    line = "run desk.yaml --set door.arrival.mean=1.25 --precision desk.wait.p95=5%"
    assert "outside that interval" in " ".join(qsim(line).out.split())
    assert "outside that" not in qsim("run desk.yaml --precision out.count=5%").out
