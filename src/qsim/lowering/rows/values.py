"""The table of values and routes: a row for each piece, its branches before it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from math import fsum, inf
from typing import Any, NamedTuple

from qsim import expr
from qsim.expr import Expr
from qsim.lowering.logic.actions import ActionCompiler
from qsim.lowering.logic.assembler import Assembler
from qsim.lowering.logic.callbacks import Callback
from qsim.lowering.logic.memory import Cell, Memory
from qsim.lowering.logic.times import Times
from qsim.lowering.rows.draws import UNIFORM, sampler_tree
from qsim.lowering.rows.labels import Labels
from qsim.lowering.rows.ticks import Tick
from qsim.model.distributions import Distribution, Sampler
from qsim.model.fields.routes import Route
from qsim.model.fields.trees import route_tree, value_tree
from qsim.model.fields.values import Value
from qsim.model.logic import variables_of
from qsim_core.streams import _key

_KEY = "?"
"""The step to what a form picks by."""
_COMPILED = (expr.Arithmetic, expr.Function, expr.Comparison, expr.VaryingDraw, expr.Block)
"""The classes that may come without a text, and have no row of their own."""


class FieldPath(NamedTuple):
    """Where a value stands in the model. That names its stream, and any error that it causes."""

    node: str | None
    field: str
    within: str = ""

    def dot(self, key: object) -> "FieldPath":
        return FieldPath(self.node, f"{self.field}.{key}", self.within)

    def at(self, step: object) -> "FieldPath":
        return FieldPath(self.node, self.field, f"{self.within}/{step}")

    def of_draw(self, number: int) -> "FieldPath":
        """The first draw in a text has the stream that the same draw has as a form."""
        return self.at(f"#{number}") if number else self


class Values:
    """Each method adds the rows of a value, and returns the position of the last."""

    def __init__(self, nodes: Mapping[str, int], labels: Labels, tick: Tick) -> None:
        self.nodes, self.labels, self.tick = nodes, labels, tick
        self.memory = Memory(variables_of(labels.model), labels)
        self.callbacks: list[Callback] = []
        self.origins: dict[int, list[Expr]] = {}  # of a row, or of each of its instructions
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

    def condition(self, value: Value | Expr, place: FieldPath) -> int:
        """It gives 1 or 0."""
        tree = _tree(value)
        if isinstance(tree, expr.Number):
            tree = expr.Number(bool(tree.value))
        elif not tree.is_condition:
            tree = expr.Comparison(("!=",), (_as_number(tree), expr.Number(0)))
        return self.number(tree, place)

    def key(self, value: Value | Expr, place: FieldPath, highest: bool = False) -> int:
        """What a line is ranked by, the lowest first."""
        tree = _tree(value)
        return self.number(expr.Function("neg", (_as_number(tree),)) if highest else tree, place)

    def watched(
        self, value: Value | Expr, place: FieldPath, *, is_condition: bool = False
    ) -> dict[str, Any]:
        """A value, with all that it may read."""
        tree, reads = _tree(value), _tree(value).reads
        names = {name or place.node for each in tree.walk() for name in self._nodes_read(each)}
        return {
            "value": (self.condition if is_condition else self.number)(tree, place),
            "variables": [*map(self.memory.index, reads.variables)],
            "nodes": sorted(self.nodes[name] for name in names if name),
            "wip": reads.wip,
            "job": reads.job,
        }

    def _nodes_read(self, tree: Expr) -> Iterable[str | None]:
        if isinstance(tree, expr.SomeNodeState) and isinstance(tree.node.which, Expr):
            held = self.labels.carried.flow.contents(tree.node.which)
            if held.is_known and not (held.has_other_numbers or held.is_variable):
                return (held.labels | held.numbers).intersection(tree.node.candidates)
        return tree.own_reads.nodes

    @cached_property
    def times(self) -> Times:
        return Times(self.labels.carried.flow)

    def count_as_time(self, tree: Expr) -> None:
        """Have the choice of the tick take account of a computed time."""
        for step in self.times.steps(tree):
            self.tick.count(float(step))

    def stream(self, place: FieldPath) -> int:
        self.is_random = True
        return _key(f"{place.node}\0{place.field}\0{place.within}")

    def target(self, node: int, place: FieldPath) -> int:
        """One row serves every route to a node."""
        if node not in self._targets:
            self._targets[node] = self.add(("target", node), place)
        return self._targets[node]

    def _lower(self, tree: Expr, place: FieldPath, is_time: bool) -> int:
        """Constants, draws, attributes and the forms have rows of their own. The rest is code."""
        if tree.span:
            has_row = isinstance(tree, expr.Number | expr.Label | expr.Draw | expr.Attribute)
        else:
            has_row = not isinstance(tree, _COMPILED)
        if has_row and not (is_time and isinstance(tree, expr.PythonCall)):
            return self.row(tree, place, is_time)
        code = ActionCompiler(self, tree, place)
        result = code.value(tree)
        if is_time:
            self.count_as_time(tree)
            result = code.result("ticks", result)
        return self.program(code, result, place)

    def program(self, code: Assembler, result: Cell, place: FieldPath) -> int:
        code.emit("return", 0, result)
        self.origins[len(self.rows)] = code.origins
        return self.add(("code", code.instructions), place)

    def row(self, tree: Expr, place: FieldPath, is_time: bool = False) -> int:
        def each(trees: Iterable[Expr], within: FieldPath = place) -> list[int]:
            return [self._lower(one, within.at(at), is_time) for at, one in enumerate(trees)]

        row: tuple[Any, ...]
        match tree:
            case expr.Target(name) if name in self.nodes:
                return self.target(self.nodes[name], place)
            case expr.Target():
                row = ("next",)
            case expr.Number(value):
                row = "constant", self.tick.count(value) if is_time else value
            case expr.Label(text):
                row = "constant", self.labels.code(text)
            case expr.Draw(Distribution() as distribution, number):
                tree = sampler_tree(distribution._law().sampler)
                return self.row(tree, place.of_draw(number), is_time)
            case expr.Draw(sampler):
                row = self._draw(sampler, place, is_time)
            case expr.Attribute(name):
                if is_time:
                    self.times_read.add(self.labels.attribute(name))
                self.reads[len(self.rows)] = name
                row = "attribute", self.labels.to_read(name), is_time
            case expr.Mix():
                return self._mix(tree, place, is_time)
            case expr.WeightedMix(options, weights):
                branches, values = each(options), each(weights, place.at("p"))
                row = "weighed", branches, values, self.number(UNIFORM, place)
            case expr.NodeState(node, count):
                row = "count", count, None if node is None else self.nodes[node]
            case expr.Lookup():
                row = self._lookup(tree, place, is_time)
            case expr.Steps(key, at, options):
                if key.span and self.times.is_from_clock(key):
                    self.count_as_time(expr.Mix(tuple(map(expr.Number, at)), at))
                row = "steps", each(options), at, self.number(key, place.at(_KEY))
            case expr.If(expr.Number(truth), options):
                return self._lower(options[not truth], place.at(int(not truth)), is_time)
            case expr.If(condition, options):
                subject = self.condition(condition, place.at(_KEY))
                row = "steps", each(options)[::-1], (-inf, 1), subject
            case expr.Lowest(options, score, available):
                row = "lowest", each(options), self.number(score, place.at(_KEY)), available
            case expr.PythonCall():
                row = self._call(tree, place)
            case expr.CalledRoute(expr.PythonCall() as call, options):
                subject = self.add(self._call(call, place, expr.targets(tree)), place)
                row = "steps", each(options), range(len(options)), subject
            case expr.Cycle(options):
                row = "cycle", each(options)
            case expr.First(options):
                row = "first", each(options)
            case expr.Least(options, extras, count, available, jockey):
                first = len(self.nodes) + 1 + len(self.extras)
                self.extras += [(extra, count == "work") for extra in extras]
                positions = range(first, first + len(extras))
                row = "least", each(options), count, available, positions, jockey
            case _:
                raise TypeError(f"the core has no row for {tree}")
        if tree.span:
            self.origins[len(self.rows)] = [tree]
        return self.add(row, place)

    def _call(
        self, call: expr.PythonCall, place: FieldPath, targets: Sequence[str] = ()
    ) -> tuple[Any, ...]:
        self.callbacks.append(
            Callback(call, self.stream(place), call.type is expr.Type.ACTION, targets)
        )
        return "call", len(self.callbacks) - 1

    def _draw(self, sampler: Sampler, place: FieldPath, is_time: bool) -> tuple[Any, ...]:
        scale = self.tick.per_unit if is_time else 1
        if is_time and sampler.is_whole:
            scale = self.tick.count(1)  # its draws are whole units, which may tie
        return "draw", *sampler.row, scale, self.stream(place)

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

    def _lookup(self, table: expr.Lookup, place: FieldPath, is_time: bool) -> tuple[Any, ...]:
        entries, labels = table.entries, sorted(table.labels, key=self.labels.code)
        branches = [self._lower(entries[label], place.at(label), is_time) for label in labels]
        default = table.default and self._lower(table.default, place.at(""), is_time)
        key, subject = table.key, self.number(table.key, place.at(_KEY))
        self.reads[len(self.rows)] = key.name if isinstance(key, expr.Attribute) else str(key.span)
        return "table", branches, [*map(self.labels.code, labels)], subject, default


def _as_number(tree: Expr) -> Expr:
    return tree if tree.type is expr.Type.NUMBER else expr.Function("number", (tree,))


def _tree(value: Any) -> Expr:
    return sampler_tree(value) if isinstance(value, Sampler) else value_tree(value)
