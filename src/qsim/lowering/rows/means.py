"""Mean service times, which `least` compares and `job.work` reads."""

import math
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

import numpy as np

from qsim import expr
from qsim.expr import Attribute, Expr, Number
from qsim.lowering.rows.transport import stop_tree, table_speed, travel_times
from qsim.model import Agv, Model, Node, Server
from qsim.model.fields.data import replaced
from qsim.model.fields.timetables import edges
from qsim.model.fields.trees import value_tree
from qsim.model.jobs import Carried, Use
from qsim.model.logic import variables_of
from qsim.model.trace import Column
from qsim.model.trips import Floor

NO_MEAN = "its time has no mean that can be known before the run"


class Means:
    """The means for the jobs of one kind, or for all jobs; nan where there is none to know.

    The alternatives of a table count alike. An expression whose own mean is not known is worked
    out with each part at its mean, and each variable at its initial value.
    """

    def __init__(self, model: Model, carried: Carried, kind: str | None = None) -> None:
        self._model, self._carried, self._kind = model, carried, kind
        self._of_attribute: dict[str, float] = {}
        self._steps: dict[str, list[Expr]] = {}
        for each in model.kinds.values() if kind is None else ():
            for step in each["route"] or ():
                if step["service"] is not None:
                    self._steps.setdefault(step["at"], []).append(value_tree(step["service"]))

    def of_node(self, node: Node) -> float:
        """Only servers and fleets have a mean service."""
        if isinstance(node, Agv):
            return 0.0 if node.pick is None else self._round_trip(node)
        if not isinstance(node, Server):
            return 0.0
        own = self._carried.service_of(node.name)
        if node.service is None or (self._kind is not None and [*self._behind(own)]):
            return fmean(map(self.of, self._steps.get(node.name, [Attribute(own)])))
        return self.of(value_tree(node.service))

    def _round_trip(self, fleet: Agv) -> float:
        """At the mean speeds, between the places of its own `pick` and `drop`."""
        stops = Floor(self._model).trips(fleet).stops
        picks, drops = (
            [int(end.range[0]) for end in stop_tree(fleet, field, stops).outcomes()]
            for field in ("pick", "drop")
        )
        way = float(travel_times(fleet, stops, float)[np.ix_(picks, drops)].mean())
        speeds = (self.of(value_tree(it or fleet.speed)) for it in (None, fleet.empty_speed))
        legs = sum(table_speed(fleet) / speed if speed else math.nan for speed in speeds)
        return legs * way + self.of(value_tree(fleet.load)) + self.of(value_tree(fleet.unload))

    def of(self, tree: Expr) -> float:
        match tree:
            case expr.Lookup(Attribute("kind")) if self._kind is not None:
                entry = tree.entries.get(self._kind, tree.default)
                return math.nan if entry is None else self.of(entry)
            case expr.Mix(options, shares):
                parts = zip(options, shares, strict=True)
                return math.fsum(self.of(o) * share for o, share in parts if share) / math.fsum(
                    shares
                )
            case expr.Selection():
                return fmean(map(self.of, tree.options))
            case Attribute(name):
                if name not in self._of_attribute:
                    self._of_attribute[name] = math.nan  # while it is being worked out
                    self._of_attribute[name] = max(fmean([*self._behind(name)] or [0]), 0)
                return self._of_attribute[name]
        return self._at_means(tree) if (mean := tree.mean) is None else mean

    def _at_means(self, tree: Expr) -> float:
        if isinstance(tree, expr.Variable):
            return self._initial(tree)
        means = [self.of(child) for child in tree.children]
        if any(map(math.isnan, means)):
            return math.nan
        match tree:
            case expr.VaryingDraw(distribution, names):
                for name, mean in zip(names, means, strict=True):
                    distribution = replaced(distribution, (name,), mean)
                return float(distribution.expected)
            case expr.Arithmetic() | expr.Function():
                at_means = replace(tree, operands=tuple(map(Number, means)))
                return sum(at_means.range) / 2 if at_means.mean is None else at_means.mean
        return math.nan

    def _initial(self, variable: expr.Variable) -> float:
        """The mean of the entries that its keys can lead to."""
        declared = variables_of(self._model)[variable.name]
        if declared.timetable:
            return fmean(edges(declared.timetable).values)
        keys = [self._text(key) for key in variable.keys]
        return fmean(
            [
                self.of(declared.initial[offset])
                for steps, offset, _ in declared.shape.entries()
                if all(key in (None, step) for key, step in zip(keys, steps, strict=False))
            ]
            or [math.nan]
        )

    def _text(self, key: Expr) -> str | None:
        if isinstance(key, Number | expr.Label):
            return key.text
        return self._kind if key == Attribute("kind") else None

    def _behind(self, name: str) -> Iterator[float]:
        for end in self._carried.behind([name], self._applies):
            if isinstance(end, Column):
                if (times := end.numbers[end.numbers >= 0]).size:
                    yield times.mean()
            elif not isinstance(end, expr.Label) and name not in end.reads.attributes:
                yield self.of(end)

    def _applies(self, use: Use) -> bool:
        """Whether the value can be given to a job of the kind."""
        part, owner, *_ = use.path
        if self._kind is None or "attrs" not in use.path:
            return True
        kind = owner if part == "kinds" else vars(self._model.nodes[int(owner)])["kind"]
        label = value_tree(kind)
        return not isinstance(label, expr.Label) or label.text == self._kind
