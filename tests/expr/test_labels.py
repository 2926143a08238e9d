"""Text under `set` and `attrs`: a label or an expression."""

import pytest

import qsim as q
from qsim import expr
from qsim.model.fields.trees import value_tree
from tests.expr.shop import refusal, shop


def given(text, **desk):
    model = shop(desk={"set": {"x": text}, **desk})
    return value_tree(model.nodes[1].set["x"]), [w for w in model._warnings if "for a label" in w]


@pytest.mark.parametrize(
    "text",
    [
        *("walk-in", "A+", "O-", "R&D", "n/a", "1-2", "007", "90 s", "unit-1", "e", "wip", "desk"),
        *("desk-1", "Ward (1)", "in stock", "A + B", "it's", "size-xl", "ça va", "a.b", "", "10%"),
    ],
)
def test_a_label_stays_one_without_a_word(text):
    assert given(text) == (expr.Label(text), [])


@pytest.mark.parametrize(
    "text",
    [
        *("size + 1", "size+1", "x-1", "now", "stock", "job.born", "slots[0]", "desk.waiting"),
        *("tri(1, 2, 4)", "$k * size", "'a' if size else 'b'", "2 * pi", "max(1, 2)", "-size"),
    ],
)
def test_text_that_parses_and_knows_its_names_is_an_expression(text):
    tree, warnings = given(text)
    assert (isinstance(tree, expr.Label), warnings) == (False, [])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("sise + 1", "did you mean 'size'?"),
        ("sise-1", "did you mean 'size'?"),
        ("size + l", "no name 'l'"),
        ("count + 1", "no name 'count'"),
        ("size +", "the text ends here"),
        ("job.bron", "did you mean 'born'?"),
        ("desk.wiating", "did you mean 'waiting'?"),
        ("triang(1, 2, 4)", "did you mean 'tri'?"),
        ("size", "a lone word"),
    ],
)
def test_a_label_that_looks_like_an_expression_gets_a_warning(text, reason):
    tree, [warning] = given(text)
    assert tree == expr.Label(text)
    assert "Node 'desk', field 'set.x'" in warning
    assert reason in warning


@pytest.mark.parametrize("text", ["now", "size + 1", "size", "sise + 1"])
def test_what_a_map_lists_is_a_label(text):
    assert given(text, service={"by": "x", "map": {text: 1}}) == (expr.Label(text), [])


def test_expr_and_label_leave_no_doubt():
    assert given({"expr": "size"}) == (expr.Attribute("size"), [])
    assert given({"label": "size + 1"}) == (expr.Label("size + 1"), [])


def test_an_expression_with_a_mistake_other_than_a_name_is_refused():
    assert "ambiguous" in refusal(given, "exp(size)")
    assert "no name 'sise'" in refusal(given, "$k * sise")


def test_a_kind_needs_expr():
    text = "'big' if size > 2 else 'small'"
    assert "is taken for a label" in shop(desk={"set": {"kind": text}})._warnings[0]
    study = q.run(shop(desk={"set": {"kind": {"expr": text}}}))
    assert (study["out.kinds.big.count"], study["out.kinds.small.count"]) == (1, 0)


def test_a_kind_may_come_from_a_variable():
    study = q.run(shop(door={"kind": {"expr": "mode"}}, out={"on_enter": "mode = 'night'"}))
    assert (study["out.kinds.day.count"], study["out.kinds.night.count"]) == (1, 0)


def test_a_change_resolves_the_text_anew_and_leaves_the_first_model_alone():
    first = shop(desk={"set": {"x": "limit"}, "service": "$k * size"})
    second = first.with_values({"variables": {}, "k": 5, "door.attrs.size": 2})
    third = q.Model(*first.nodes, variables={"limit": 1}, params={"k": 1}, time_unit="min")
    trees = [value_tree(model.nodes[1].set["x"]) for model in (first, third)]
    assert [type(tree) for tree in trees] == [expr.Label, expr.Variable]
    assert [q.run(model)["out.last"] for model in (first, second)] == [14, 12]
