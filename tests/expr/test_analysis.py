"""What can be known of an expression before a run, and formulas over columns."""

import math

import numpy as np
import pytest

from qsim import expr
from qsim.expr import elementary
from qsim.model.fields.trees import value_tree
from tests.expr.shop import refusal, shop

INF = math.inf


def tree(text):
    return value_tree(shop(desk={"set": {"x": {"expr": text}}}).nodes[1].set["x"])


@pytest.mark.parametrize(
    ("text", "bounds", "mean"),
    [
        ("2 * pi", (math.tau, math.tau), math.tau),
        ("1 + 2 * exp(3)", (1, INF), 7),
        ("uniform(1, 3) * uniform(2, 4) - random()", (1, 12), 5.5),
        ("-uniform(1, 3) / 2", (-1.5, -0.5), -1),
        ("1 / uniform(1, 2)", (0.5, 1), None),
        ("min(exp(3), 5)", (0, 5), None),
        ("floor(uniform(0.5, 2.5))", (0, 3), None),
        ("2 if random() < 0.5 else 4", (2, 4), None),
        ("size % 24", (0, 24), None),
        ("abs(size) + (stock > 1) + desk.waiting", (0, INF), None),
        ("2 * size", (-INF, INF), None),
        ("exponential(size)", (0, INF), None),
        ("uniform(size, 5)", (-INF, 5), None),
    ],
)
def test_an_expression_knows_its_range_and_any_mean_that_never_varies(text, bounds, mean):
    assert (tree(text).range, tree(text).mean) == (bounds, mean)


@pytest.mark.parametrize(
    ("text", "reads"),
    [
        ("size + job.born", {"attributes": ("size",), "job": True}),
        ("job.waited", {"job": True, "clock": True}),
        ("slots[stock] + wip", {"variables": ("slots", "stock"), "wip": True}),
        ("here.busy + out.count + random()", {"nodes": ("desk", "out"), "draws": True}),
        ("now if $k > 9 else 0", {}),
    ],
)
def test_an_expression_knows_what_it_reads(text, reads):
    assert tree(text).reads == expr.Reads(**reads)


def formula(text):
    return value_tree(shop(measures={"m": {"formula": text}}).measures["m"]["formula"])


COLUMNS = {"a.mean": [1, 4, math.nan], "sl.within.0.5": [0, 2, 2], "front desk.x": [0.3, 3, 3]}


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("a.mean * $k + sl.within.0.5^2", [4, 20, math.nan]),
        ("a.mean / sl.within.0.5", [math.nan, 2, math.nan]),
        ("a.mean / sl.within.0.5 if sl.within.0.5 else -1", [-1, 2, math.nan]),
        ("sl.within.0.5 > 1 or a.mean > 1", [0, 1, 1]),
        ("0 < a.mean <= 1 and not sl.within.0.5", [1, 0, math.nan]),
        ("[5, 6][sl.within.0.5]", [5, math.nan, math.nan]),
        ("max(a.mean, 2) + (a.mean in [4])", [2, 5, math.nan]),
        ("figure('front desk.x') // 0.1 + figure('front desk.x') % 0.1", [3, 30, 30]),
        ("sqrt(a.mean) * (1 h) + log(a.mean / a.mean)", [60, 120, math.nan]),
    ],
)
def test_a_formula_is_worked_out_for_each_replication(text, column):
    np.testing.assert_array_equal(expr.over_columns(formula(text), COLUMNS.get), column)


def test_a_formula_may_not_draw_and_points_at_an_unknown_figure():
    assert "no function 'random'" in refusal(formula, "random()")
    sound = formula("2 * a.meen + a.mean")
    assert expr.figures_in(sound) == ["a.meen", "a.mean"]
    message = expr.unknown_figure(sound, "a.meen", COLUMNS)
    assert message.endswith("did you mean 'a.mean'?\n    2 * a.meen + a.mean\n        ^^^^^^")


def test_the_elementary_functions_agree_with_the_c_library():
    x = np.random.default_rng(1).uniform(-50, 50, 2000)
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(elementary.log(abs(x) ** 9), np.log(abs(x) ** 9), rtol=5e-16)
        np.testing.assert_allclose(elementary.sin(x), np.sin(x), atol=3e-16)
        np.testing.assert_allclose(elementary.cos(x), np.cos(x), atol=3e-16)
        np.testing.assert_allclose(elementary.power(abs(x), x / 9), abs(x) ** (x / 9), rtol=2e-14)
        np.testing.assert_array_equal(elementary.power([-2, 0, -2], [3, 0, 0.5]), [-8, 1, np.nan])
