import json

import numpy as np
import pytest

import qsim as q
from qsim.report import render
from tests.study.models import assert_same_bits, clockwork, queue

COST = "3 * desk.queue.average + 5 * $c"


def priced(model=None, **formulas):
    measures = {name: {"formula": text} for name, text in (formulas or {"cost": COST}).items()}
    changes = {"params": {"c": 1}, "desk.units": "$c", "measures": measures}
    return (model or queue(replications=8)).with_values(changes)


def test_a_formula_is_worked_out_for_each_replication():
    study = q.replicate(priced())
    assert (study.samples("cost") == 3 * study.samples("desk.queue.average") + 5).all()


def test_only_what_was_asked_for_is_kept():
    model = priced(twice="2 * cost", cost=COST, wait="desk.wait.mean")
    study = q.replicate(model, metrics=["tw*", "out.count", "wait"])
    assert list(study) == ["out.count", "twice", "wait"]
    assert (study.samples("twice") == 2 * q.replicate(model).samples("cost")).all()
    assert list(q.run(model, metrics="out.count")) == ["out.count"]


def test_a_formula_may_read_no_figure():
    assert dict(q.run(priced(cost="5 * $c"), metrics="cost")) == {"cost": 5}


def test_the_window_is_that_of_a_run_a_batch_or_the_steps_so_far():
    model = priced(clockwork(warmup=2), span="run.window")
    assert q.run(model, metrics="span")["span"] == 10
    assert q.replicate(model, batches=4).samples("span").tolist() == [2.5] * 4
    sim, spans = q.Simulation(model), []
    for time in (1, 5, 9):
        sim.run_until(time)
        spans.append(sim.result()["span"])
        if time == 5:
            sim.reset_statistics()
    assert spans == [1, 3, 4]


def test_what_has_no_result_is_undefined():
    assert np.isnan(q.run(priced(ratio="1 / door.lost"))["ratio"])


def test_a_formula_serves_wherever_a_metric_does(tmp_path):
    options = {"metrics": "out.count", "precision": {"cost": 0.02}, "checkpoint": tmp_path / "work"}
    study = q.replicate(priced(), **options)
    assert study["cost"].half_width <= 0.02 * study["cost"].mean
    study.save(tmp_path / "a.study")
    assert_same_bits(q.load_study(tmp_path / "a.study"), study)
    assert_same_bits(q.replicate(priced(), **options), study)
    sweep = q.sweep(priced(), {"c": [3, 2, 1]}, require="cost<12", metrics="wip.now")
    assert sweep.best.values == {"c": 2}
    compared = q.compare({"one": priced(), "two": priced().with_values({"c": 2})})
    assert compared.differences["two"]["cost"].verdict == "higher"
    assert "two: cost rises" in str(compared)
    assert json.loads(render(study, "json"))["metrics"]["cost"]["mean"] == study["cost"].mean


def test_a_formula_of_closed_forms_is_solved():
    solution = q.solve(priced(cost=COST, made="door.made"))
    assert solution["cost"] == pytest.approx(3 * 0.5 + 5)  # M/M/1 at a load of 0.5 queues 0.5
    assert "made" not in solution and "cost" in str(solution)


@pytest.mark.parametrize(
    ("formulas", "words"),
    [
        ({"cost": "2 * desk.wiat.mean"}, r"(?s)cost.*did you mean 'desk\.wait\.mean'.*\^"),
        ({"a": "b + 1", "b": "a"}, "cannot depend on itself"),
        ({"a": "a"}, "'a' reads 'a'"),
        ({"desk.completed": "1"}, "name of another figure"),
    ],
)
def test_a_bad_formula_is_refused_even_if_it_is_not_asked_for(formulas, words):
    with pytest.raises(q.ModelError, match=words):
        q.run(priced(**formulas), metrics="out.count")
