import math

import pytest

import qsim as q
from qsim import expr
from qsim.model.fields.routes import ROUTE
from qsim.model.fields.trees import route_tree, value_tree
from qsim.model.fields.values import ANY_VALUE

BY_KIND = {"by": "kind", "map": {"a": {"attr": "size"}}, "default": {"uniform": [1, 3]}}
BY_LINE = {"by": "waiting", "of": "desk", "at": [0, 5], "values": [4, 2]}


def tree(written):
    return value_tree(ANY_VALUE.read(written))


@pytest.mark.parametrize(
    ("written", "type_", "bounds", "mean"),
    [
        (3, "number", (3, 3), 3),
        ({"exp": 2}, "number", (0, math.inf), 2),
        ({"mix": [[1, 3], [{"uniform": [4, 6]}, 1]]}, "number", (1, 6), 2),
        (BY_LINE, "number", (2, 4), None),
        (BY_KIND, "number or label", (-math.inf, math.inf), None),
        ({"mix": [[1, 1], [{"attr": "size"}, 1]]}, "number or label", (-math.inf, math.inf), None),
        ({"choice": {"a": 1, "b": 1}}, "label", (-math.inf, math.inf), None),
    ],
)
def test_a_tree_knows_its_type_range_and_mean(written, type_, bounds, mean):
    found = tree(written)
    assert (found.type.value, found.range, found.mean) == (type_, bounds, mean)


def test_a_tree_knows_what_it_reads():
    assert tree(BY_KIND).reads == expr.Reads(attributes=("kind", "size"), job=True, draws=True)
    assert tree(BY_LINE).reads == expr.Reads(nodes=("desk",))
    assert tree(3).reads == expr.Reads()


def test_the_outcomes_of_a_table_leave_out_its_key():
    assert [*tree(BY_KIND).outcomes()] == [
        expr.Attribute("size"),
        expr.Draw(q.Uniform(low=1, high=3)),
    ]


def test_a_route_knows_its_targets_and_the_attributes_in_its_weights():
    ways = [{"to": {"cycle": ["a", "b"]}, "p": {"attr": "w"}}, {"to": {"least": ["c"]}, "p": 1}]
    route = route_tree(ROUTE.read(ways))
    assert (route.type, expr.targets(route)) == (expr.Type.ROUTE, ["a", "b", "c"])
    assert (route.reads.attributes, route.reads.nodes) == (("w",), ("c",))
