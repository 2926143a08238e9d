"""The mean service times and extras that `least` compares."""

from collections.abc import Mapping, Sequence
from math import copysign, fsum
from statistics import fmean
from typing import Any

import numpy as np

from qsim.lowering.attributes import Attributes
from qsim.lowering.labels import Labels
from qsim.lowering.ticks import ConstantCollector
from qsim.lowering.transport import stops_of, travel_times
from qsim.model import Agv, Distribution, Model, Node, Server
from qsim.model.values import alternatives, leaves


def weights(model: Model, labels: Labels, extras: Sequence[tuple[float, bool]]) -> list[float]:
    """One for each node, then the extras. They have a tick of their own, to keep ties exact."""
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
    """Where a time depends on the job, each alternative counts alike."""

    def __init__(self, model: Model, labels: Labels) -> None:
        self._attributes = Attributes(model, labels)
        self._of_attribute: dict[str, float] = {}
        self._steps: dict[str, list[Any]] = {}
        for kind in model.kinds.values():
            for step in kind["route"] or ():
                if step["service"] is not None:
                    self._steps.setdefault(step["at"], []).append(step["service"])

    def of_node(self, node: Node) -> float:
        if isinstance(node, Agv):
            stops = stops_of(node)
            picks, drops = ([stops[end] for end in leaves(ends)] for ends in (node.pick, node.drop))
            way = float(travel_times(node, float)[np.ix_(picks, drops)].mean())
            return 2 * way + self._of(node.load) + self._of(node.unload)
        if not isinstance(node, Server):
            return 0.0
        if node.service is not None:
            return self._of(node.service)
        return fmean(map(self._of, self._steps.get(node.name, [{"attr": "service"}])))

    def _of(self, value: Any) -> float:
        if isinstance(value, Distribution):
            return value.expected
        if not isinstance(value, Mapping):
            return float(value)
        if "mix" in value:
            total = fsum(weight for _, weight in value["mix"])
            return fsum(self._of(entry) * weight for entry, weight in value["mix"]) / total
        if "attr" not in value:
            return fmean(map(self._of, alternatives(value)))
        if (name := value["attr"]) not in self._of_attribute:
            given, columns = self._attributes.behind([name])
            means = [*map(self._of, given), *(column.mean() for column in columns if column.size)]
            self._of_attribute[name] = max(fmean(means or [0]), 0)
        return self._of_attribute[name]
