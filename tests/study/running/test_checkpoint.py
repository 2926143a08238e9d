import errno
import json
import subprocess
import sys
import time

import numpy as np
import pytest

import qsim as q
from tests.study.models import assert_same_bits, queue


def chunks(folder):
    """Each stored chunk with its inode, which changes if it is written again."""
    return {path.name: path.stat().st_ino for path in folder.glob("[0-9]*.npz")}


def test_a_killed_study_resumes_and_ends_with_the_same_bits(tmp_path):
    model = queue(until=100_000, replications=200)
    model.save(tmp_path / "queue.json")
    folder = tmp_path / "work"
    command = ["run", tmp_path / "queue.json", "--checkpoint", folder, "--workers", "2"]
    with subprocess.Popen([sys.executable, "-m", "qsim", *command]) as process:
        while not chunks(folder) and process.poll() is None:
            time.sleep(0.001)
        process.kill()
    survivors = chunks(folder)
    resumed = q.replicate(model, checkpoint=folder, workers=3)
    assert survivors
    assert survivors.items() < chunks(folder).items()
    assert_same_bits(resumed, q.replicate(model))


def test_a_finished_study_runs_nothing_again(tmp_path):
    options = {"precision": {"out.count": 0.02}, "series": "wip", "checkpoint": tmp_path}
    first = q.replicate(queue(), **options)
    stored = chunks(tmp_path)
    again = q.replicate(queue(), **options)
    assert chunks(tmp_path) == stored
    assert_same_bits(again, first)
    assert (again.series["wip"].mean == first.series["wip"].mean).all()


def test_a_study_may_grow_or_shrink(tmp_path):
    for replications in (20, 90, 7, 100):
        study = q.replicate(queue(), replications=replications, checkpoint=tmp_path)
        assert_same_bits(study, q.replicate(queue(), replications=replications))


def test_a_missing_or_damaged_chunk_is_run_again(tmp_path):
    first = q.replicate(queue(), replications=50, checkpoint=tmp_path, workers=2)
    missing, damaged, *_ = sorted(tmp_path.glob("*.npz"))
    missing.unlink()
    damaged.write_bytes(damaged.read_bytes()[:100])
    assert_same_bits(q.replicate(queue(), replications=50, checkpoint=tmp_path), first)


def test_a_sweep_keeps_its_points_apart(tmp_path):
    for _ in range(2):
        sweep = q.sweep(queue(), {"desk.units": [1, 2]}, replications=9, checkpoint=tmp_path)
    assert_same_bits(sweep.points[1].metrics, q.replicate(queue(units=2), replications=9))


@pytest.mark.parametrize(
    ("model", "options", "words"),
    [
        (queue(units=2), {}, "another model"),
        (queue(), {"until": 200}, "another model"),
        (queue(), {"seed": 2}, "another seed"),
        (queue(), {"metrics": "out.count"}, "another choice of metrics"),
    ],
)
def test_the_folder_of_another_study_is_refused(tmp_path, model, options, words):
    q.replicate(queue(), checkpoint=tmp_path)
    with pytest.raises(ValueError, match=words):
        q.replicate(model, checkpoint=tmp_path, **options)


def as_by_another_version(folder, change):
    manifest = folder / "checkpoint.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version of qsim": "0"}))
    for path in folder.glob("*.npz"):
        with np.load(path) as stored:
            arrays = dict(stored)
        np.savez(path, **arrays | {"values": change(arrays["values"])})


def test_another_version_goes_on_if_it_differs_by_rounding(tmp_path):
    q.replicate(queue(), replications=9, checkpoint=tmp_path)
    as_by_another_version(tmp_path, lambda values: values * (1 + 1e-13))
    stored = chunks(tmp_path)
    study = q.replicate(queue(), replications=12, checkpoint=tmp_path)
    assert stored.items() < chunks(tmp_path).items()
    assert study.samples("run.time").tolist() == [100 * (1 + 1e-13)] * 9 + [100] * 3


def test_a_version_with_other_figures_is_refused(tmp_path):
    q.replicate(queue(), checkpoint=tmp_path)
    as_by_another_version(tmp_path, lambda values: values * (1 + 1e-6))
    with pytest.raises(ValueError, match="another version"):
        q.replicate(queue(), checkpoint=tmp_path)


def test_a_study_goes_on_with_the_figures_that_its_checkpoint_has(tmp_path):
    first = q.replicate(queue(), replications=9, checkpoint=tmp_path)
    as_by_another_version(tmp_path, lambda values: np.delete(values, [6], axis=1))
    manifest = json.loads((tmp_path / "checkpoint.json").read_text())
    lacking = manifest["metrics"].pop(6)
    (tmp_path / "checkpoint.json").write_text(json.dumps(manifest))
    stored, kept = chunks(tmp_path), [name for name in first if name != lacking]
    for count in (12, 15):
        with pytest.warns(q.StudyWarning, match=f"such as {lacking}, are left out"):
            study = q.replicate(queue(), replications=count, checkpoint=tmp_path)
        assert_same_bits(study, q.replicate(queue(), replications=count, metrics=kept))
    assert stored.items() < chunks(tmp_path).items()


def test_rows_that_cannot_be_matched_to_names_are_run_again(tmp_path):
    first = q.replicate(queue(), replications=9, checkpoint=tmp_path)
    as_by_another_version(tmp_path, lambda values: np.delete(values, [8, 9], axis=1))
    with pytest.warns(q.StudyWarning, match="stored runs are repeated"):
        assert_same_bits(q.replicate(queue(), replications=9, checkpoint=tmp_path), first)


@pytest.mark.parametrize("text", ["", '{"seed": "ab', "[]"])
def test_a_damaged_manifest_is_named(tmp_path, text):
    q.replicate(queue(), checkpoint=tmp_path)
    (tmp_path / "checkpoint.json").write_text(text)
    with pytest.raises(q.StudyError, match=r"checkpoint\.json is cut short or damaged.*remove"):
        q.replicate(queue(), checkpoint=tmp_path)


def test_a_full_disk_ends_the_checkpoint_but_not_the_study(tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(np, "savez_compressed", full)
    with pytest.warns(q.StudyWarning, match=r"\.npz: No space left"):
        study = q.replicate(queue(), replications=9, checkpoint=tmp_path)
    assert_same_bits(study, q.replicate(queue(), replications=9))
