"""The table of values and routes: a row for each piece, its branches before it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from math import fsum
from typing import Any, NamedTuple

from qsim.lowering.draws import UNIFORM, Sampler, simplified
from qsim.lowering.labels import Labels
from qsim.lowering.ticks import Tick
from qsim.model import Distribution
from qsim.model.routes import Route, has_fixed_weights
from qsim.model.values import Value
from qsim_core.streams import _key


class FieldPath(NamedTuple):
    """Where a value stands in the model. That names its stream, and any fault that it causes."""

    node: str | None
    field: str
    within: str = ""

    def at(self, step: object) -> "FieldPath":
        return FieldPath(self.node, self.field, f"{self.within}/{step}")


Lower = Callable[[Any, FieldPath], int]


class Values:
    """Each method adds the rows of a value, and returns the position of the last."""

    def __init__(self, nodes: Mapping[str, int], labels: Labels, tick: Tick) -> None:
        self._nodes = nodes
        self._labels = labels
        self.tick = tick
        self.rows: list[tuple[Any, ...]] = []
        self.places: list[FieldPath] = []
        self.reads: dict[int, str] = {}  # the attribute that a row looks at
        self.times_read: set[str] = set()
        self.extras: list[tuple[float, bool]] = []  # of `least`, and whether each is a time
        self.is_random = False
        self._targets: dict[int, int] = {}

    def add(self, row: tuple[Any, ...], place: FieldPath) -> int:
        self.rows.append(row)
        self.places.append(place)
        return len(self.rows) - 1

    def time(self, value: Value | Sampler, place: FieldPath) -> int:
        return self._quantity(value, place, is_time=True)

    def number(self, value: Value | Sampler, place: FieldPath) -> int:
        """A number or a label."""
        return self._quantity(value, place, is_time=False)

    def _quantity(self, value: Any, place: FieldPath, *, is_time: bool) -> int:
        if isinstance(value, Distribution):
            value = simplified(value)
        if isinstance(value, tuple):
            return self._draw(value, place, is_time)
        if isinstance(value, str):
            return self.add(("constant", self._labels.code(value)), place)
        if not isinstance(value, dict):
            return self.add(("constant", self.tick.count(value) if is_time else value), place)
        if "attr" in value:
            if is_time:
                self.times_read.add(self._labels.attribute(value["attr"]))
            row = ("attribute", self._labels.to_read(value["attr"]), is_time)
            return self._reading(value["attr"], row, place)
        inner = self.time if is_time else self.number
        if "mix" in value:
            return self._mix(value["mix"], inner, place)
        if "choice" in value:
            return self._mix(value["choice"].items(), inner, place)
        return self.lookup(value, inner, place)

    def _draw(self, sampler: Sampler, place: FieldPath, is_time: bool) -> int:
        self.is_random = True
        scale = self.tick.per_unit if is_time else 1
        if is_time and sampler[0] == "poisson":
            scale = self.tick.count(1)  # its draws are whole units, which may tie
        stream = _key(f"{place.node}\0{place.field}\0{place.within}")
        return self.add(("draw", *sampler, scale, stream), place)

    def _reading(self, attribute: str, row: tuple[Any, ...], place: FieldPath) -> int:
        self.reads[len(self.rows)] = attribute
        return self.add(row, place)

    def _mix(self, pairs: Iterable[Sequence[Any]], inner: Lower, place: FieldPath) -> int:
        chosen = [
            (inner(value, place.at(index)), weight)
            for index, (value, weight) in enumerate(pairs)
            if weight > 0
        ]
        branches, weights = zip(*chosen, strict=True)
        if len(branches) == 1:
            return int(branches[0])
        total = fsum(weights)
        bounds = [part / total for part in accumulate(weights)]
        return self.add(("mix", branches, bounds, self.number(UNIFORM, place)), place)

    def lookup(self, table: Mapping[str, Any], inner: Lower, place: FieldPath) -> int:
        if "map" not in table:
            branches = self._each(table["values"], inner, place)
            counted = None if table["of"] is None else self._nodes[table["of"]]
            return self.add(("steps", branches, table["at"], table["by"], counted), place)
        labels = sorted(table["map"], key=self._labels.code)
        branches = [inner(table["map"][label], place.at(label)) for label in labels]
        keys = [self._labels.code(label) for label in labels]
        default = None if table["default"] is None else inner(table["default"], place.at(""))
        row = ("table", branches, keys, self._labels.to_read(table["key"]), default)
        return self._reading(table["key"], row, place)

    def _each(self, values: Iterable[Any], inner: Lower, place: FieldPath) -> list[int]:
        return [inner(value, place.at(index)) for index, value in enumerate(values)]

    def route(self, route: Route, place: FieldPath) -> int:
        if isinstance(route, str):
            node = self._nodes.get(route)
            return self.add(("next",), place) if node is None else self.target(node, place)
        if not isinstance(route, Mapping):
            return self._at_random(route, place)
        for form in ("cycle", "first"):
            if form in route:
                return self.add((form, self._each(route[form], self.route, place)), place)
        if "least" in route:
            return self._least(route, place)
        return self.lookup(route, self.route, place)

    def target(self, node: int, place: FieldPath) -> int:
        """One row serves every route to a node."""
        if node not in self._targets:
            self._targets[node] = self.add(("target", node), place)
        return self._targets[node]

    def _at_random(self, route: Sequence[Mapping[str, Any]], place: FieldPath) -> int:
        ways, weights = ([branch[key] for branch in route] for key in ("to", "p"))
        if has_fixed_weights(route):
            return self._mix(zip(ways, weights, strict=True), self.route, place)
        branches = self._each(ways, self.route, place)
        values = self._each(weights, self.number, place.at("p"))
        return self.add(("weighed", branches, values, self.number(UNIFORM, place)), place)

    def _least(self, route: Mapping[str, Any], place: FieldPath) -> int:
        candidates, first = route["least"], len(self._nodes) + 1 + len(self.extras)
        self.extras += [(each["extra"], route["count"] == "work") for each in candidates]
        branches = [self.target(self._nodes[each["to"]], place) for each in candidates]
        extras = range(first, first + len(candidates))
        row = ("least", branches, route["count"], route["available"], extras, route["jockey"])
        return self.add(row, place)
