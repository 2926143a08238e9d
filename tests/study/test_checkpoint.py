import subprocess
import sys
import time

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


def test_the_folder_of_another_version_is_refused(tmp_path, monkeypatch):
    q.replicate(queue(), checkpoint=tmp_path)
    monkeypatch.setattr("qsim.study.checkpoint.__version__", "99")
    with pytest.raises(ValueError, match="another version"):
        q.replicate(queue(), checkpoint=tmp_path)
