"""The mean service times and extras that `least` compares."""

from collections.abc import Sequence
from math import copysign, isnan

from qsim.expr import Least, targets
from qsim.lowering.rows.labels import Labels
from qsim.lowering.rows.means import NO_MEAN, Means
from qsim.lowering.rows.ticks import ConstantCollector
from qsim.model import Model
from qsim.model.fields.trees import route_tree
from qsim.model.limits import MAX_MAGNITUDE
from qsim.model.nodes import routes_of


def weights(model: Model, labels: Labels, extras: Sequence[tuple[float, bool]]) -> list[float]:
    """The mean service of each node, then the `extra` of each candidate. They are counted in a
    tick of their own, so that scores that tie on paper tie in the core."""
    if not extras:
        return []
    means = [*map(Means(model, labels.carried).of_node, model.nodes), 0.0]
    if unknown := {n.name for n, mean in zip(model.nodes, means, strict=False) if isnan(mean)}:
        _refuse_comparing(model, unknown)
    times = [0.0 if isnan(mean) else min(max(mean, 0.0), MAX_MAGNITUDE) for mean in means]
    collector = ConstantCollector()
    for time in (*times, *(extra for extra, is_time in extras if is_time)):
        collector.count(abs(time))
    count = collector.best_tick().count
    scaled = (copysign(count(abs(extra)), extra) if is_time else extra for extra, is_time in extras)
    return [*map(count, times), *scaled]


def _refuse_comparing(model: Model, unknown: set[str]) -> None:
    routes = (route_tree(route) for node in model.nodes for _, route in routes_of(node))
    for least in (each for route in routes for each in route.find(Least) if each.count == "work"):
        for name in filter(unknown.__contains__, targets(least)):
            advice = "give that route `count: present` or a `score`"
            raise model._error(f"{NO_MEAN}, so `least` cannot compare its work; {advice}", name)
