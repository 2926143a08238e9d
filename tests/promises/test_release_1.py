"""What the first release stored still opens whole, and its seeds keep their figures.

The files in release-1 were written by commit 55f33cf, and are never made again. `figures.json.xz`
has its bundled examples, the showroom and its first 200 generated models, each with its figures.
"""

import csv
import json
import lzma
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import qsim as q
from qsim.cli.commands import app
from qsim.report import render

from .figures import binding, differences, figures_of, samples_of

STORED = Path(__file__).parent / "release-1"
WORKS = STORED.parent / "format-1" / "works.yaml"
COMMANDS = {
    "run": "run clinic.yaml --series care.queue --grid 1h",
    "batches": "run clinic.yaml --batches 10 --until 50h",
    "logged": "run ../format-1/works.yaml --replications 2 --until 60 --series wip --grid 20",
    "compare": "compare clinic.yaml --metrics care.wait.*",
    "sweep": "sweep clinic.yaml --vary nurses=3..5 --require care.wait.mean<=3"
    " --metrics care.wait.*",
    "solve": "solve clinic.yaml",
    "check": "check clinic.yaml",
}

pytestmark = pytest.mark.filterwarnings("ignore::qsim.StudyWarning")


def stored_json(name):
    return json.loads((STORED / f"{name}.json").read_bytes(), object_hook=binding)


def log_rows(path):
    def parsed(column, cell):
        return float(cell) if cell and column in ("entry", "start", "end", "exit") else cell

    with path.open(encoding="utf-8", newline="") as file:
        return [{key: parsed(key, row[key]) for key in row} for row in csv.DictReader(file)]


def chunks(folder):
    """For each file of a checkpoint, its experiment and seeds."""
    numbers = {file: map(int, file.stem.split("-")) for file in folder.glob("*.npz")}
    return {file: (which, range(*seeds)) for file, (which, *seeds) in numbers.items()}


def test_every_seed_gives_the_figures_that_it_gave(tmp_path):
    cases, changed = json.loads(lzma.decompress((STORED / "figures.json.xz").read_bytes())), {}
    for name, case in cases.items():
        (file := tmp_path / case["file"]).write_text(case["text"], encoding="utf-8")
        if found := differences(case["figures"], figures_of(q.load(file), case["replications"])):
            changed[name] = found[:3]
    assert len(cases) == 208
    assert changed == {}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_writes_the_json_that_it_wrote(name, tmp_path, monkeypatch):
    monkeypatch.chdir(STORED)
    output = tmp_path / "output.json"
    done = CliRunner().invoke(app, [*COMMANDS[name].split(), "--output", str(output)])
    assert done.exit_code == 0, done.output
    assert differences(stored_json(name), json.loads(output.read_bytes())) == []


@pytest.mark.parametrize("name", ["logged", "batches"])
def test_a_stored_study_opens_whole_and_can_be_stored_again(name, tmp_path):
    q.load_study(STORED / f"{name}.study").save(tmp_path / "again.study")
    for path in (STORED / f"{name}.study", tmp_path / "again.study"):
        assert differences(stored_json(name), json.loads(render(q.load_study(path), "json"))) == []


def test_a_stored_study_gives_the_log_that_it_gave(tmp_path):
    q.load_study(STORED / "logged.study").log.save(tmp_path / "log.csv")
    assert differences(log_rows(STORED / "logged.csv"), log_rows(tmp_path / "log.csv")) == []


def test_a_half_finished_checkpoint_resumes_and_runs_only_what_is_missing(tmp_path):
    folder = shutil.copytree(STORED / "checkpoint", tmp_path / "checkpoint")
    before = {file: file.stat().st_mtime_ns for file in chunks(folder)}
    now = q.replicate(q.load(WORKS), replications=12, series="wip", grid=100, checkpoint=folder)
    then = q.load_study(STORED / "resumed.study")
    assert differences(samples_of(then), samples_of(now)) == []
    assert differences(then.series["wip"].mean.tolist(), now.series["wip"].mean.tolist()) == []
    assert {file: file.stat().st_mtime_ns for file in before} == before
    added = [seeds for file, (_, seeds) in chunks(folder).items() if file not in before]
    assert sorted(seed for seeds in added for seed in seeds) == [10, 11, 12, 16, 17, 18]


def test_the_checkpoint_of_a_sweep_resumes(tmp_path):
    folder = shutil.copytree(STORED / "sweep-checkpoint", tmp_path / "checkpoint")
    before = chunks(folder)
    model, values = q.load(STORED / "clinic.yaml"), {"nurses": [3, 4]}
    resumed = q.sweep(model, values, metrics="care.wait.*", checkpoint=folder)
    fresh = q.sweep(model, values, metrics="care.wait.*")
    assert differences(*(json.loads(render(each, "json")) for each in (fresh, resumed))) == []
    added = [chunk for file, chunk in chunks(folder).items() if file not in before]
    assert sorted((point, seed) for point, seeds in added for seed in seeds) == [
        (point, seed) for point in (0, 1) for seed in (4, 5, 6)
    ]


@pytest.mark.parametrize(
    ("now", "found"),
    [
        ({"a": [1 + 1e-12, float("nan")], "new": 1}, []),
        ({"a": [1.000001, float("nan")]}, ["/a/0 was 1 and is 1.000001"]),
        ({"a": [1, 0]}, ["/a/1 was nan and is 0"]),
        ({"a": [1]}, ["/a was [1, nan] and is [1]"]),
        ({}, ["/a is missing"]),
    ],
)
def test_the_comparison_allows_only_rounding_and_additions(now, found):
    assert differences({"a": [1, float("nan")]}, now) == found
