"""From the written form of a value or route to its tree. Only this tells forms apart by key."""

from collections.abc import Callable
from typing import Any

from qsim import expr
from qsim.expr import Expr
from qsim.model.distributions import Distribution
from qsim.model.fields.expressions import Call, Logic, Parameter
from qsim.model.fields.part import read_part
from qsim.model.fitting.value import FittedValue


def value_tree(value: Any) -> Expr:
    """The tree of a value as `model.values` reads it."""
    if isinstance(value, Expr):
        return value
    if isinstance(value, Logic):
        return value._tree
    if isinstance(value, str):
        return expr.Label(value)
    if isinstance(value, Distribution):
        return _draw(value)
    if isinstance(value, FittedValue):
        return value.tree
    if isinstance(value, tuple):
        return expr.Block(tuple(map(value_tree, value)))
    if not isinstance(value, dict):
        return expr.Number(value)
    if "attr" in value:
        return expr.Attribute(value["attr"])
    if "expr" in value:
        return value_tree(value["expr"])
    if "scaled" in value:
        factor, tree = value["scaled"][0], value_tree(value["scaled"][1])
        if isinstance(tree, expr.Number):
            return expr.Number(factor * tree.value)
        return expr.Arithmetic(("*",), (expr.Number(factor), tree))
    if "label" in value:
        return expr.Label(value["label"])
    if "by" in value or "if" in value:
        return _table(value, value_tree)
    options, weights = zip(*value.get("mix") or value["choice"].items(), strict=True)
    return expr.Mix(tuple(map(value_tree, options)), weights)


def _draw(distribution: Distribution) -> Expr:
    """Text such as `2 * pi` turns out to be a constant only once it is resolved."""
    held = vars(distribution)
    trees = {name: it.text._tree for name, it in held.items() if isinstance(it, Parameter)}
    if not trees:
        return expr.Draw(distribution)
    if all(isinstance(tree, expr.Number) for tree in trees.values()):
        constants = held | {name: tree.value for name, tree in trees.items()}
        return expr.Draw(read_part(type(distribution), constants))
    return expr.VaryingDraw(distribution, tuple(trees), tuple(trees.values()))


def route_tree(route: Any) -> Expr:
    """The tree of a route as `model.routes` reads it."""
    if isinstance(route, Expr):
        return route
    if isinstance(route, str):
        return expr.Target(route)
    if isinstance(route, Call):
        if isinstance(route._tree, expr.CalledRoute):
            return route._tree
        return expr.CalledRoute(route._tree, tuple(map(expr.Target, route.to or ())))
    if isinstance(route, tuple):
        options = tuple(route_tree(branch["to"]) for branch in route)
        weights = tuple(branch["p"] for branch in route)
        if all(isinstance(weight, int | float) for weight in weights):
            return expr.Mix(options, weights)
        return expr.WeightedMix(options, tuple(map(value_tree, weights)))
    if "least" in route:
        nodes = tuple(expr.Target(each["to"]) for each in route["least"])
        if "score" in route:
            return expr.Lowest(nodes, value_tree(route["score"]), route["available"])
        extras = tuple(each["extra"] for each in route["least"])
        return expr.Least(nodes, extras, route["count"], route["available"], route["jockey"])
    if "cycle" in route:
        return expr.Cycle(tuple(map(route_tree, route["cycle"])))
    if "first" in route:
        return expr.First(tuple(map(route_tree, route["first"])))
    return _table(route, route_tree)


def key_tree(key: Any) -> Expr:
    """The tree of what a table is looked up by, where a lone word is an attribute."""
    is_word = isinstance(key, str) and not isinstance(key, Logic)
    return expr.Attribute(key) if is_word else value_tree(key)


def _table(table: dict[str, Any], tree: Callable[[Any], Expr]) -> Expr:
    if "if" in table:
        return expr.If(value_tree(table["if"]), (tree(table["then"]), tree(table["else"])))
    if "at" in table:
        by = expr.NodeState(table["of"], table["by"]) if "of" in table else value_tree(table["by"])
        return expr.Steps(by, table["at"], tuple(map(tree, table["values"])))
    default = () if table["default"] is None else (table["default"],)
    options = tuple(map(tree, (*table["map"].values(), *default)))
    key, labels = key_tree(table["key"]), tuple(table["map"])
    if key.is_condition:
        labels = tuple({"true": "1", "false": "0"}.get(label.casefold(), label) for label in labels)
    return expr.Lookup(key, labels, options)
