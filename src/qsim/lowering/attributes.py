"""What a model may give to an attribute, for when that attribute is used as a time."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from qsim.lowering.draws import simplified
from qsim.lowering.labels import Labels
from qsim.lowering.ticks import Floats, Tick
from qsim.model import Distribution, Model, Poisson
from qsim.model.jobs import traces, uses
from qsim.model.values import Value, leaves
from qsim.model.walks import reachable


class Attributes:
    def __init__(self, model: Model, labels: Labels) -> None:
        self._model, self._labels = model, labels
        self._given: defaultdict[str, list[Value]] = defaultdict(list)
        for use in uses(model):
            name = use.sets or ("priority" if use.path[-1] == "priority" else None)
            if name:
                self._given[labels.attribute(name)].append(use.value)

    def behind(self, names: Iterable[str]) -> tuple[list[Any], list[Floats]]:
        """The numbers and distributions, and the traced numbers, that these attributes can hold,
        also by way of others."""
        ends = {
            name: [leaf for value in values for leaf in leaves(value)]
            for name, values in self._given.items()
        }
        copied_from = {
            name: [self._labels.attribute(leaf["attr"]) for leaf in found if isinstance(leaf, dict)]
            for name, found in ends.items()
        }
        names = sorted(reachable(map(self._labels.attribute, names), copied_from))
        columns = (trace.column(name) for _, trace in traces(self._model) for name in names)
        return (
            [
                end
                for name in names
                for end in ends.get(name, ())
                if not isinstance(end, dict | str)
            ],
            [column.numbers[column.numbers >= 0] for column in columns if column is not None],
        )

    def exact_times(self, names: Iterable[str], tick: Tick) -> tuple[Floats, Floats]:
        """The times that a plain product would put beside their tick, and their ticks.

        An attribute is kept in the model's unit, because it may also serve as a key or a rank.
        """
        given, columns = self.behind(names)
        constants = [time for end in given for time in _constants(end) if time >= 0]
        times = np.concatenate([constants, *columns])
        ticks = np.concatenate([[*map(tick.count, constants)], *map(tick.count_all, columns)])
        beside = times * tick.per_unit != ticks
        times, first = np.unique(times[beside], return_index=True)
        return times, ticks[beside][first]


def _constants(end: Any) -> list[float]:
    if isinstance(end, Poisson):
        return [1]
    ends = leaves(simplified(end)) if isinstance(end, Distribution) else [end]
    return [each for each in ends if not isinstance(each, tuple)]
