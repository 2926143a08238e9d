import io
import json
import tracemalloc
import zipfile

import numpy as np
import pytest

import qsim as q
from tests.study.models import assert_same_bits, queue, traced


@pytest.fixture
def stored(tmp_path):
    q.replicate(queue(), replications=3).save(tmp_path / "queue.study")
    return tmp_path / "queue.study"


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w") as archive:
        for each, content in members.items():
            archive.writestr(each, content)


def set_in_header(path, **changes):
    rewrite(path, "study.json", lambda text: json.dumps(json.loads(text) | changes))


def test_a_study_comes_back_whole(tmp_path):
    options = {"precision": {"out.count": 0.001}, "max_replications": 60, "series": "wip"}
    with pytest.warns(UserWarning):
        study = q.replicate(queue(gap=1, places=1), confidence=0.9, **options)
    study.save(tmp_path / "a.study")
    loaded = q.load_study(tmp_path / "a.study")
    assert_same_bits(loaded, study)
    assert (loaded.model, loaded.settings, loaded.notes) == (
        study.model,
        study.settings,
        study.notes,
    )
    np.testing.assert_array_equal(loaded.series["wip"].high, study.series["wip"].high)
    assert str(loaded) == str(study)


def test_a_trace_is_stored_with_its_study(tmp_path):
    study = q.replicate(traced(tmp_path), replications=3)
    study.save(tmp_path / "a.study")
    assert_same_bits(q.replicate(q.load_study(tmp_path / "a.study").model), study)


def test_numpy_and_json_alone_can_read_the_file(stored):
    with np.load(stored, allow_pickle=False) as archive:
        header, values = json.loads(archive["study.json"]), archive["values"]
    column = [metric["name"] for metric in header["metrics"]].index("out.count")
    assert values[2, column] == q.run(queue(), seed=3)["out.count"]


def scale_values(path, factor):
    def scaled(content):
        changed = io.BytesIO()
        np.save(changed, np.load(io.BytesIO(content)) * factor)
        return changed.getvalue()

    rewrite(path, "values.npy", scaled)


def test_a_study_of_another_version_has_its_log_if_it_differs_by_rounding(stored):
    set_in_header(stored, version="0.0.1")
    scale_values(stored, 1 + 1e-13)
    assert (
        q.load_study(stored)
        .log.to_frame()
        .equals(q.replicate(queue(), replications=3).log.to_frame())
    )


def test_a_study_with_other_figures_opens_but_is_not_replayed(stored):
    set_in_header(stored, version="0.0.1")
    scale_values(stored, 1 + 1e-6)
    study = q.load_study(stored)
    assert (study.version, study["out.count"].n) == ("0.0.1", 3)
    with pytest.raises(ValueError, match=r"does not repeat the figures that qsim 0\.0\.1"):
        study.log.to_frame()


def test_stored_batches_have_their_log(tmp_path):
    study = q.replicate(queue(), batches=2)
    study.save(tmp_path / "a.study")
    assert q.load_study(tmp_path / "a.study").log.to_frame().equals(study.log.to_frame())


def test_saving_makes_no_copy_of_the_figures(tmp_path):
    study = q.replicate(queue(until=2), replications=20_000, workers=1)
    tracemalloc.start()
    study.save(tmp_path / "a.study")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * 20_000 * len(study) / 4


def test_a_later_format_is_refused(stored):
    set_in_header(stored, format=2)
    with pytest.raises(ValueError, match="its format is 2"):
        q.load_study(stored)


@pytest.mark.parametrize(
    ("array", "words"), [(np.array([{}]), "allow_pickle"), (np.zeros((2, 2)), "does not fit")]
)
def test_pickled_or_misshapen_figures_are_refused(stored, array, words):
    content = io.BytesIO()
    np.save(content, array)
    rewrite(stored, "values.npy", lambda _: content.getvalue())
    with pytest.raises(ValueError, match=words):
        q.load_study(stored)


def test_a_file_cut_short_is_refused_by_name(stored):
    stored.write_bytes(stored.read_bytes()[:-40])
    with pytest.raises(ValueError, match=r"queue\.study: cannot be read as a stored study"):
        q.load_study(stored)
