import pytest

import qsim as q
from qsim.report import render
from tests.study.models import assert_same_bits, shop, with_function


def brisk(sim):
    return sim.rng.random()


def test_a_stored_study_keeps_its_figures_and_the_names_of_its_functions(tmp_path):
    model = with_function(brisk).with_values({"desk.to": q.Call(lambda sim: "out", to=["out"])})
    study = q.replicate(model, replications=3, workers=1)
    study.save(tmp_path / "a.study")
    loaded = q.load_study(tmp_path / "a.study")
    assert_same_bits(loaded, study)
    assert str(loaded) == str(study)
    assert "brisk" in loaded.model._repr_html_() and loaded.model.nodes[1].to.to == ("out",)
    assert "To repeat this" not in render(loaded, "html")
    loaded.save(tmp_path / "b.study")
    for rerun in (lambda: loaded.log, lambda: q.replicate(loaded.model)):
        with pytest.raises(q.StudyError, match="needs the Python function"):
            rerun()


def test_a_study_with_logic_comes_back_whole_with_its_log(tmp_path):
    study = q.replicate(shop(**{"door.arrival": "exp(1) + stock / 100"}), replications=3)
    study.save(tmp_path / "a.study")
    loaded = q.load_study(tmp_path / "a.study")
    assert_same_bits(loaded, study)
    assert loaded.model == study.model and loaded.log.to_frame().equals(study.log.to_frame())


def test_a_checkpoint_tells_when_a_function_has_changed(tmp_path):
    def study(scale, table, replications):
        model = with_function(lambda sim: scale * table[0] * sim.rng.random())
        return q.replicate(model, replications=replications, workers=1, checkpoint=tmp_path)

    first = study(1, [1], 3)
    assert (study(1, [1], 6).samples("out.last")[:3] == first.samples("out.last")).all()
    with pytest.raises(q.StudyError, match="another model"):
        study(2, [1], 6)
    with pytest.raises(q.StudyError, match="of a function"):
        study(1, [2], 6)


@pytest.mark.parametrize("format", ["table", "json", "csv"])
def test_a_sweep_over_functions_names_them(format):
    sweep = q.sweep(with_function(1), {"desk.service": [brisk, 0.5]}, workers=1)
    assert "brisk" in render(sweep, format) and "0x" not in render(sweep, format)
