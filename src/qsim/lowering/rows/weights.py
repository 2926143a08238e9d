"""The mean service times and extras that `least` compares."""

from collections.abc import Iterator, Sequence
from math import copysign, fsum
from operator import mul
from statistics import fmean

import numpy as np

from qsim.expr import Attribute, Expr, Mix, Selection
from qsim.lowering.rows.labels import Labels
from qsim.lowering.rows.ticks import ConstantCollector
from qsim.lowering.rows.transport import stop_tree, travel_times
from qsim.model import Agv, Model, Node, Server
from qsim.model.fields.trees import value_tree
from qsim.model.trace import Column


def weights(model: Model, labels: Labels, extras: Sequence[tuple[float, bool]]) -> list[float]:
    """The mean service of each node, then the `extra` of each candidate. They are counted in a
    tick of their own, so that scores that tie on paper tie in the core."""
    if not extras:
        return []
    means = _Means(model, labels)
    times = [*map(means.of_node, model.nodes), 0.0]
    collector = ConstantCollector()
    for time in (*times, *(extra for extra, is_time in extras if is_time)):
        collector.count(abs(time))
    count = collector.best_tick().count
    scaled = (copysign(count(abs(extra)), extra) if is_time else extra for extra, is_time in extras)
    return [*map(count, times), *scaled]


class _Means:
    """Mean times. Where a time depends on the job, each alternative counts alike."""

    def __init__(self, model: Model, labels: Labels) -> None:
        self._carried = labels.carried
        self._of_attribute: dict[str, float] = {}
        self._steps: dict[str, list[Expr]] = {}
        for kind in model.kinds.values():
            for step in kind["route"] or ():
                if step["service"] is not None:
                    self._steps.setdefault(step["at"], []).append(value_tree(step["service"]))

    def of_node(self, node: Node) -> float:
        if isinstance(node, Agv):
            picks, drops = (
                [int(end.range[0]) for end in stop_tree(node, field).outcomes()]
                for field in ("pick", "drop")
            )
            way = float(travel_times(node, float)[np.ix_(picks, drops)].mean())
            return 2 * way + self._of(value_tree(node.load)) + self._of(value_tree(node.unload))
        if not isinstance(node, Server):
            return 0.0
        if node.service is not None:
            return self._of(value_tree(node.service))
        return fmean(map(self._of, self._steps.get(node.name, [Attribute("service")])))

    def _of(self, tree: Expr) -> float:
        match tree:
            case Mix(options, shares):
                return fsum(map(mul, map(self._of, options), shares)) / fsum(shares)
            case Selection():
                return fmean(map(self._of, tree.options))
            case Attribute(name):
                if name not in self._of_attribute:
                    self._of_attribute[name] = max(fmean([*self._behind(name)] or [0]), 0)
                return self._of_attribute[name]
        return tree.mean or 0.0

    def _behind(self, name: str) -> Iterator[float]:
        for end in self._carried.behind([name]):
            if isinstance(end, Column):
                if (times := end.numbers[end.numbers >= 0]).size:
                    yield times.mean()
            elif end.mean is not None:
                yield end.mean
