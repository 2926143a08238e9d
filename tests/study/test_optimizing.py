"""The optimiser, on problems whose answers come from formulas and Markov chains."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import qsim as q
from benchmarks.known_optima import INVENTORY, LINE, ROTA
from qsim.lowering import Runner
from qsim.report import render
from tests.study.models import assert_covers, queue

pytestmark = pytest.mark.filterwarnings("ignore::qsim.StudyWarning")


def toy(formula, **params):
    """`y` is the formula, in which `noise` stands for a standard normal draw of the point's own."""
    index = "floor(abs($x)) % 40"
    return q.Model.from_dict(
        {
            "params": {"x": 0} | params,
            "variables": {"draws": [{"gauss": [0, 1]}] * 40 if "noise" in formula else [0], "v": 0},
            "nodes": [
                q.Controller(
                    "c", times=[0], do=f"v = {formula}".replace("noise", f"draws[{index}]")
                )
            ],
            "measures": {"y": {"formula": "v.now"}},
            "run": {"until": 1},
        }
    )


def test_the_chains_give_the_published_optima():
    assert INVENTORY.exact(18, 53) == pytest.approx(111.078, abs=5e-4)
    assert LINE.exact(6, 7, 7, 12, 8) == pytest.approx(5.776, abs=5e-4)


@pytest.mark.soak
@pytest.mark.parametrize("known", [INVENTORY, LINE, ROTA], ids=["inventory", "line", "rota"])
def test_it_ends_near_a_known_optimum(known):
    found = q.optimize(known.model, known.vary, **known.options)
    assert known.exact(*found.best.values.values()) == pytest.approx(known.optimum(), rel=0.005)
    assert found.replications <= known.options["budget"]


def test_real_numbers_and_an_equality():
    """On x + z = 3 the nearest point to (1, 1.5) is (1.25, 1.75)."""
    model = toy("($x - 1) ^ 2 + ($z - 1.5) ^ 2", z=0)
    vary = {"x": "0..3:any", "z": "0..3:any"}
    found = q.optimize(model, vary, minimize="y", subject_to="$x + $z == 3")
    assert found.best.values == {"x": 1.25, "z": 1.75}


def test_each_entry_of_a_list_and_a_path_in_the_objective():
    model = q.Model(*queue(gap=0.4).nodes, params={"w": [0, 0]}, run={"until": 500, "warmup": 50})
    found = q.optimize(
        model,
        {"desk.units": "1..9", "w.*": [1, 2], "desk.discipline": ["fifo", "lifo"]},
        minimize="desk.units - $w[0] + $w[1]",
        require="desk.wait.mean <= 0.3",  # by Erlang C it is 1.40 with 3 units, and 0.21 with 4
        budget=3000,
    )
    assert [*found.best.values.values()][:3] == [4, 2, 1]
    assert found.best.objective.mean == 3


@pytest.fixture(scope="module")
def among_equals():
    """Every point has a true objective of 0, so the one that wins a search is the luckiest."""
    model, vary = toy("noise"), {"x": range(12)}
    return [
        q.optimize(model, vary, minimize="y", budget=400, seed=1 + 1000 * k, workers=1, metrics="y")
        for k in range(100)
    ]


@pytest.mark.soak
def test_the_reported_figure_is_not_flattered_by_having_won(among_equals):
    reported = q.estimate(each.best.objective.mean for each in among_equals)
    searched = q.estimate(min(t.objective for t in each._course.tried) for each in among_equals)
    assert abs(reported.mean) < 3 * reported.sd / math.sqrt(reported.n)
    assert searched.high < -0.1
    assert_covers([each.best.objective for each in among_equals], 0)


@pytest.mark.soak
def test_a_point_that_is_said_to_meet_a_bound_does():
    """The true figure is x / 10, so a point below 10 misses, and the search is tempted by it."""
    model = toy("$x / 10 + noise")
    found = [
        q.optimize(
            model, {"x": range(5, 17)}, minimize="$x", require="y >= 0.999", budget=2000, seed=seed
        )
        for seed in range(1, 200_000, 5000)
    ]
    chosen = np.array([each.best.values["x"] for each in found if each.best])
    assert len(chosen) >= 36 and chosen.min() >= 10 and np.median(chosen) <= 13


def test_if_nothing_is_feasible_the_nearest_point_is_shown():
    found = q.optimize(toy("$x"), {"x": "1..500"}, minimize="$x", require="y > 500")
    assert found.best is None and found.nearest.values == {"x": 500}
    assert '"best": null' in render(found, "json") and "The nearest is x = 500" in " ".join(
        str(found).split()
    )


def test_equals_are_named_as_rivals():
    found = q.optimize(toy("noise"), {"x": [1, 2]}, minimize="y", budget=2000)
    assert len(found.rivals) == 1


def search(**options):
    vary = {"desk.units": "1..6", "desk.service.mean": "0.5..2:0.25"}
    aim = "desk.units + 4 / desk.service.mean + 3 * desk.wait.mean"
    return q.optimize(queue(gap=0.7), vary, minimize=aim, budget=1500, **options)


def test_the_result_is_the_same_however_it_is_run(tmp_path, monkeypatch):
    expected = render(search(workers=1), "json")
    assert render(search(workers=3, checkpoint=tmp_path), "json") == expected
    with ThreadPoolExecutor(2) as executor:
        assert render(search(executor=executor), "json") == expected
    monkeypatch.setattr(Runner, "run", None)  # all is in the checkpoint
    assert render(search(checkpoint=tmp_path), "json") == expected


def test_ctrl_c_gives_the_best_so_far_and_the_checkpoint_resumes(tmp_path, monkeypatch):
    run, calls = Runner.run, iter(range(10**6))

    def interrupted(*arguments):
        if next(calls) == 45:
            raise KeyboardInterrupt
        return run(*arguments)

    monkeypatch.setattr(Runner, "run", interrupted)
    with pytest.raises(KeyboardInterrupt) as caught:
        search(workers=1, checkpoint=tmp_path)
    assert not caught.value.result.confirmed
    assert "Best so far, unconfirmed" in str(caught.value.result)
    assert "Stopped early" in render(caught.value.result, "html")
    assert str(search(checkpoint=tmp_path)) == str(search())


def test_a_point_that_cannot_run_is_left_out_with_a_note():
    found = q.optimize(toy("1 / (v + $x - 3)"), {"x": "1..6"}, maximize="y")
    assert found.best.values == {"x": 4}
    assert "1 of the points could not be run" in found.notes[0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"vary": {}}, "something to vary"),
        ({"vary": {"desk.units": "0..4"}}, "at least 1"),
        ({"vary": {"desk.units": "1..4:any"}}, "whole number"),
        ({"vary": {"desk.units": "1..."}}, "cannot read"),
        ({"vary": {"desk.units": "1..4:0"}}, "positive step"),
        ({"vary": {"desk.unit": "1..4"}}, "units"),
        ({"vary": {"rota.*": "1..4"}}, "each entry of a list"),
        ({"minimize": None}, "one objective"),
        ({"maximize": "out.count"}, "one objective"),
        ({"minimize": "desk.wiat.mean"}, "did you mean 'desk.wait.mean'"),
        ({"minimize": "2 *"}, "cannot read the objective"),
        ({"minimize": "3"}, "the same at every point"),
        ({"minimize": "$cost"}, "cost"),
        ({"require": "desk.wiat.mean < 2"}, "did you mean 'desk.wait.mean'"),
        ({"require": "desk.utilization < 80"}, "write 80%"),
        ({"subject_to": "desk.wait.mean < 2"}, "is a requirement"),
        ({"subject_to": "desk.units + 1"}, "must compare"),
        ({"subject_to": "desk.units > 9"}, "no point was found"),
        ({"budget": 3}, "budget"),
        ({"replications": 5}, "takes no replications"),
    ],
)
def test_a_bad_problem_is_refused_before_anything_runs(monkeypatch, options, words):
    monkeypatch.setattr(Runner, "run", None)
    given = {"vary": {"desk.units": "1..4"}, "minimize": "desk.wait.mean"} | options
    with pytest.raises((ValueError, KeyError), match=words):
        q.optimize(queue(), **given)
