"""From the written form of a value or route to its tree. Only this tells forms apart by key."""

from collections.abc import Callable
from typing import Any

from qsim import expr
from qsim.expr import Expr
from qsim.model.distributions import Distribution


def value_tree(value: Any) -> Expr:
    """The tree of a value as `model.values` reads it."""
    if isinstance(value, Expr):
        return value
    if isinstance(value, str):
        return expr.Label(value)
    if isinstance(value, Distribution):
        return expr.Draw(value)
    if not isinstance(value, dict):
        return expr.Number(value)
    if "attr" in value:
        return expr.Attribute(value["attr"])
    if "by" in value:
        return _table(value, value_tree)
    options, weights = zip(*value.get("mix") or value["choice"].items(), strict=True)
    return expr.Mix(tuple(map(value_tree, options)), weights)


def route_tree(route: Any) -> Expr:
    """The tree of a route as `model.routes` reads it."""
    if isinstance(route, str):
        return expr.Target(route)
    if isinstance(route, tuple):
        options = tuple(route_tree(branch["to"]) for branch in route)
        weights = tuple(branch["p"] for branch in route)
        if all(isinstance(weight, int | float) for weight in weights):
            return expr.Mix(options, weights)
        return expr.WeightedMix(options, tuple(map(value_tree, weights)))
    if "least" in route:
        nodes = tuple(expr.Target(each["to"]) for each in route["least"])
        extras = tuple(each["extra"] for each in route["least"])
        return expr.Least(nodes, extras, route["count"], route["available"], route["jockey"])
    if "cycle" in route:
        return expr.Cycle(tuple(map(route_tree, route["cycle"])))
    if "first" in route:
        return expr.First(tuple(map(route_tree, route["first"])))
    return _table(route, route_tree)


def _table(table: dict[str, Any], tree: Callable[[Any], Expr]) -> Expr:
    if "at" in table:
        count = expr.NodeState(table["of"], table["by"])
        return expr.Steps(count, table["at"], tuple(map(tree, table["values"])))
    default = () if table["default"] is None else (table["default"],)
    options = tuple(map(tree, (*table["map"].values(), *default)))
    return expr.Lookup(expr.Attribute(table["key"]), tuple(table["map"]), options)
