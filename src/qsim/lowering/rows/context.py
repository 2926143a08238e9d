"""What the lowering of one model shares: its tick, labels, values and timetables."""

import math
from collections.abc import Mapping
from typing import Any

from qsim.lowering.rows.labels import Labels, Slot
from qsim.lowering.rows.ticks import Tick
from qsim.lowering.rows.values import FieldPath, Values
from qsim.model import Model
from qsim.model.fields.routes import Route
from qsim.model.fields.timetables import Timetable, edges
from qsim.model.fields.values import BUILT_IN, Value

Row = dict[str, Any]
Assignment = tuple[Slot, int]
Steps = tuple[float, list[float], list[float]]
"""A timetable for the core: its period or 0, and the offset and the value of each step."""

_MOST_CYCLES = 1000


class LoweringContext:
    """The state of one lowering. The core gets one more node than the model has: a sink for the
    jobs that are sent nowhere."""

    def __init__(self, model: Model, labels: Labels, tick: Tick, *, stepped: bool) -> None:
        self.model, self.labels, self.tick, self.stepped = model, labels, tick, stepped
        self.index = {node.name: index for index, node in enumerate(model.nodes)}
        self.values = Values(self.index, labels, tick)
        self.last_edge = 0.0
        self._periods: set[float] = set()

    def route_or_exit(self, route: Route | None, place: FieldPath) -> int:
        if route is None:
            return self.values.target(len(self.index), place)
        return self.values.route(route, place)

    def attributes(
        self, given: Mapping[str, Value], node: str | None, field: str
    ) -> list[Assignment]:
        """Assignments to attributes. Here `kind` and `priority` are attributes like any other."""
        return [
            (
                (self.labels.slot(name), None),
                self.values.number(value, FieldPath(node, f"{field}.{name}")),
            )
            for name, value in given.items()
        ]

    def built_in(self, name: str, value: Value | None, place: FieldPath) -> list[Assignment]:
        return [] if value is None else [((-1, name), self.values.number(value, place))]

    def changes(self, given: Mapping[str, Value], node: str) -> list[Assignment]:
        rows = []
        for name, value in given.items():
            if name in BUILT_IN:
                rows += self.built_in(name, value, FieldPath(node, f"set.{name}"))
            else:
                rows += self.attributes({name: value}, node, "set")
        return rows

    def needs(self, needs: Any, node: str, field: str) -> list[tuple[int, int, int]]:
        return [
            (
                self.index[need["resource"]],
                need["n"],
                self.values.number(need["priority"], FieldPath(node, field, need["resource"])),
            )
            for need in needs
        ]

    def steps(self, timetable: Timetable) -> Steps:
        period, times, values = edges(timetable)
        if len(times) == 1:
            return 0, [0], [*values]
        return self.tick.count(period or 0), [*map(self.tick.count, times)], [*values]

    def duty(self, timetable: Timetable | None) -> Steps | None:
        """The steps of shifts or a schedule. They are noted, because a run that waits for an
        opening is not yet stuck."""
        if timetable is None:
            return None
        steps = period, offsets, _ = self.steps(timetable)
        if period:
            self._periods.add(period)
        else:
            self.last_edge = max(self.last_edge, offsets[-1])
        return steps

    def cycle(self) -> float:
        """The time in which all repeating timetables come round together, within reason."""
        longest = max(self._periods, default=0.0)
        if all(period % 1 == 0 for period in self._periods):
            common = math.lcm(*map(int, self._periods))
            return min(common, _MOST_CYCLES * longest)
        return longest if len(self._periods) == 1 else _MOST_CYCLES * longest
