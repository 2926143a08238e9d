"""What the lowering of one model shares: its tick, labels, values and timetables."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from qsim.expr import Builtin, Expr
from qsim.lowering.rows.labels import Labels, Slot
from qsim.lowering.rows.ticks import Tick
from qsim.lowering.rows.values import FieldPath, Values
from qsim.model import Model
from qsim.model.fields.lookups import BUILT_IN
from qsim.model.fields.timetables import Timetable, edges
from qsim.model.fields.trees import route_tree
from qsim.model.fields.values import Value
from qsim.model.jobs import Use
from qsim.model.nodes import routes_of
from qsim.model.trips import Floor

Row = dict[str, Any]
Assignment = tuple[Slot, int]
Steps = tuple[float, list[float], list[float]]
"""A timetable for the core: its period or 0, and the offset and the value of each step."""

_MOST_CYCLES = 1000
_WORK = ("work", "work_left")


class LoweringContext:
    """The state of one lowering. The core gets one more node than the model has: a sink for the
    jobs that are sent nowhere."""

    def __init__(self, model: Model, labels: Labels, tick: Tick, *, stepped: bool) -> None:
        self.model, self.labels, self.tick, self.stepped = model, labels, tick, stepped
        self.index = {node.name: index for index, node in enumerate(model.nodes)}
        self.values = Values(self.index, labels, tick)
        self.last_edge, self.floor = 0.0, Floor(model)
        steps = (step for kind in model.kinds.values() for step in kind["route"] or ())
        self.timed_by_steps = {step["at"] for step in steps if step["service"] is not None}
        self.leading_to_jobs = labels.rules.leading_to_jobs()
        self.reading_units = set(_reading_units(model, labels.uses))
        trees = _all_trees(model, labels) if model.kinds else []
        self.reads_work = any(each.name in _WORK for tree in trees for each in tree.find(Builtin))
        self.calls_functions = any(tree.reads.calls for tree in trees)
        self._periods: set[float] = set()

    def assignments(
        self, given: Mapping[str, Value], place: FieldPath, *, has_built_in: bool
    ) -> list[Assignment]:
        """Without `has_built_in`, `kind` and `priority` are attributes like any other."""
        return [
            (
                (-1, name) if has_built_in and name in BUILT_IN else (self.labels.slot(name), None),
                self.values.number(value, place.dot(name)),
            )
            for name, value in given.items()
        ]

    def built_in(self, name: str, value: Value | None, place: FieldPath) -> list[Assignment]:
        return [] if value is None else [((-1, name), self.values.number(value, place))]

    def steps(self, timetable: Timetable) -> Steps:
        period, times, values = edges(timetable)
        if len(times) == 1:
            return 0, [0], [*values]
        return self.tick.count(period or 0), [*map(self.tick.count, times)], [*values]

    def duty(self, timetable: Timetable) -> Steps:
        """The steps of shifts or a schedule. They are noted, because a run that waits for an
        opening is not yet stuck."""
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


def _all_trees(model: Model, labels: Labels) -> list[Expr]:
    routes = (route_tree(route) for node in model.nodes for _, route in routes_of(node))
    return [*(use.tree for use in labels.uses), *routes]


def _reading_units(model: Model, values: Iterable[Use]) -> Iterator[str]:
    """The servers at which something reads the unit or its previous kind, or may do so."""
    for use in values:
        if use.role.has_unit and (use.tree.reads.unit or use.tree.reads.calls):
            part, owner, *inner = use.path
            if part == "nodes":
                yield model.nodes[int(owner)].name
            else:
                yield model.kinds[str(owner)]["route"][inner[1]]["at"]
