"""The table of values and routes: a row for each piece, its branches before it."""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from math import fsum
from typing import Any, NamedTuple

from qsim import expr
from qsim.expr import Expr
from qsim.lowering.rows.draws import UNIFORM, simplified
from qsim.lowering.rows.labels import Labels
from qsim.lowering.rows.ticks import Tick
from qsim.model.distributions import Distribution, Sampler
from qsim.model.fields.routes import Route
from qsim.model.fields.trees import route_tree, value_tree
from qsim.model.fields.values import Value
from qsim_core.streams import _key


class FieldPath(NamedTuple):
    """Where a value stands in the model. That names its stream, and any error that it causes."""

    node: str | None
    field: str
    within: str = ""

    def dot(self, key: object) -> "FieldPath":
        return FieldPath(self.node, f"{self.field}.{key}", self.within)

    def at(self, step: object) -> "FieldPath":
        return FieldPath(self.node, self.field, f"{self.within}/{step}")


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

    def time(self, value: Value | Sampler | Expr, place: FieldPath) -> int:
        return self._lower(_tree(value), place, True)

    def number(self, value: Value | Sampler | Expr, place: FieldPath) -> int:
        """A number or a label."""
        return self._lower(_tree(value), place, False)

    def route(self, route: Route | Expr, place: FieldPath) -> int:
        return self._lower(route if isinstance(route, Expr) else route_tree(route), place, False)

    def target(self, node: int, place: FieldPath) -> int:
        """One row serves every route to a node."""
        if node not in self._targets:
            self._targets[node] = self.add(("target", node), place)
        return self._targets[node]

    def _lower(self, tree: Expr, place: FieldPath, is_time: bool) -> int:
        def each(trees: Iterable[Expr], within: FieldPath = place) -> list[int]:
            return [self._lower(one, within.at(at), is_time) for at, one in enumerate(trees)]

        row: tuple[Any, ...]
        match tree:
            case expr.Target(name) if name in self._nodes:
                return self.target(self._nodes[name], place)
            case expr.Target():
                row = ("next",)
            case expr.Number(value):
                row = "constant", self.tick.count(value) if is_time else value
            case expr.Label(text):
                row = "constant", self._labels.code(text)
            case expr.Draw(Distribution() as distribution):
                return self._lower(_tree(simplified(distribution)), place, is_time)
            case expr.Draw(sampler):
                row = self._draw(sampler, place, is_time)
            case expr.Attribute(name):
                if is_time:
                    self.times_read.add(self._labels.attribute(name))
                self.reads[len(self.rows)] = name
                row = "attribute", self._labels.to_read(name), is_time
            case expr.Mix():
                return self._mix(tree, place, is_time)
            case expr.WeightedMix(options, weights):
                branches, values = each(options), each(weights, place.at("p"))
                row = "weighed", branches, values, self.number(UNIFORM, place)
            case expr.NodeState(node, count):
                row = "count", count, None if node is None else self._nodes[node]
            case expr.Lookup(expr.Attribute(name)):
                row = self._lookup(tree, name, place, is_time)
            case expr.Steps(key, at, options):
                row = "steps", each(options), at, self.number(key, place)
            case expr.Cycle(options):
                row = "cycle", each(options)
            case expr.First(options):
                row = "first", each(options)
            case expr.Least(options, extras, count, available, jockey):
                first = len(self._nodes) + 1 + len(self.extras)
                self.extras += [(extra, count == "work") for extra in extras]
                positions = range(first, first + len(extras))
                row = "least", each(options), count, available, positions, jockey
            case _:
                raise TypeError(f"the core has no row for {tree}")
        return self.add(row, place)

    def _draw(self, sampler: Sampler, place: FieldPath, is_time: bool) -> tuple[Any, ...]:
        self.is_random = True
        scale = self.tick.per_unit if is_time else 1
        if is_time and sampler.is_whole:
            scale = self.tick.count(1)  # its draws are whole units, which may tie
        stream = _key(f"{place.node}\0{place.field}\0{place.within}")
        return "draw", *sampler.row, scale, stream

    def _mix(self, mix: expr.Mix, place: FieldPath, is_time: bool) -> int:
        chosen = [
            (self._lower(option, place.at(index), is_time), weight)
            for index, (option, weight) in enumerate(zip(mix.options, mix.weights, strict=True))
            if weight > 0
        ]
        branches, weights = zip(*chosen, strict=True)
        if len(branches) == 1:
            return int(branches[0])
        total = fsum(weights)
        bounds = [part / total for part in accumulate(weights)]
        return self.add(("mix", branches, bounds, self.number(UNIFORM, place)), place)

    def _lookup(
        self, table: expr.Lookup, key: str, place: FieldPath, is_time: bool
    ) -> tuple[Any, ...]:
        entries, labels = table.entries, sorted(table.labels, key=self._labels.code)
        branches = [self._lower(entries[label], place.at(label), is_time) for label in labels]
        default = table.default and self._lower(table.default, place.at(""), is_time)
        subject = self.number(table.key, place)
        self.reads[len(self.rows)] = key
        return "table", branches, [*map(self._labels.code, labels)], subject, default


def _tree(value: Any) -> Expr:
    """Lowering has trees, written values, and the samplers that distributions come to."""
    if isinstance(value, tuple):
        return expr.Draw(value)
    if isinstance(value, dict) and "mix" in value:
        options, weights = zip(*value["mix"], strict=True)
        return expr.Mix(tuple(map(_tree, options)), weights)
    return value if isinstance(value, Expr) else value_tree(value)
