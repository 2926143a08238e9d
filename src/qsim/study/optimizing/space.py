"""The points that a search may try: a lattice of values, cut down by conditions."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qsim import expr
from qsim.expr.messages import ExpressionError
from qsim.expr.parsing.expressions import parse
from qsim.expr.resolving.expressions import Resolver
from qsim.expr.resolving.folding import COMPARISONS
from qsim.expr.symbols import Place, Symbols
from qsim.model import Model, did_you_mean
from qsim.study.analysis.estimates import Floats
from qsim.study.errors import StudyError
from qsim.study.ranges import range_values
from qsim.study.sweeps import listed_values

Point = tuple[int, ...]
"""For each path, the position of its value."""
Points = NDArray[np.int64]

MOST_PATHS = 500
_CLOSE = 1e-9
_NAME = re.compile(r"\$\w+|(?<![\w.$])[^\W\d][\w.]*")
_TRIES_TO_MEND = 4  # for each path


class Space:
    """`axes` has the values of each path, in rising order if they are numbers."""

    def __init__(
        self, model: Model, vary: Mapping[str, Iterable[Any] | str], conditions: Sequence[str]
    ) -> None:
        if not isinstance(vary, Mapping) or not vary:
            raise StudyError("optimize needs something to vary, as in {'desk.units': '2..6'}")
        self._model, self.given, self.conditions = model, dict[str, Any](), tuple(conditions)
        self.axes: dict[str, list[Any]] = {}
        for pattern, values in vary.items():
            given = listed_values(pattern, [values] if isinstance(values, str) else values)
            self.given[pattern] = given
            self.axes |= dict.fromkeys(_paths(model, pattern), _axis(pattern, given))
        if len(self.axes) > MOST_PATHS:
            raise StudyError(f"optimize can vary {MOST_PATHS} values, not {len(self.axes):,}")
        self.sizes = np.array([len(axis) for axis in self.axes.values()])
        self.is_ordered = [all(map(_is_number, axis)) for axis in self.axes.values()]
        self._numbers = [
            np.array([v if _is_number(v) else np.nan for v in axis], float)
            for axis in self.axes.values()
        ]
        self._tests = [test for text in conditions for test in self._condition(text)]

    def values(self, point: Point) -> dict[str, Any]:
        return {path: axis[at] for (path, axis), at in zip(self.axes.items(), point, strict=True)}

    def written_out(self, text: str, entries: Sequence[str]) -> str:
        """The text with these in place of what varies, and with each list of parameters spelled."""
        varied, params = dict(zip(self.axes, entries, strict=True)), self._model.params

        def spelled(path: str, value: Any) -> str:
            if path in varied:
                return f"({varied[path]})"
            if not isinstance(value, tuple):
                return repr(value)
            return f"[{', '.join(spelled(f'{path}.{at}', v) for at, v in enumerate(value))}]"

        def replaced(found: re.Match[str]) -> str:
            name = found[0].removeprefix("$")
            is_list = isinstance(params.get(name), tuple)
            return spelled(name, params.get(name)) if is_list or name in varied else found[0]

        return _NAME.sub(replaced, re.sub(r"(\$\w+)\.(\d+)\b", r"\1[\2]", text))

    def formula(self, text: str, what: str) -> expr.Expr:
        """The tree of a text, in which what varies is a figure that `work_out` knows."""
        written = self.written_out(text, [f"varied__{at}" for at in range(len(self.axes))])
        try:
            syntax = parse(written, figures=True)
            symbols = Symbols(self._model.params, self._model.time_unit)
            return Resolver(symbols, Place(is_formula=True), syntax).value(syntax)
        except ExpressionError as error:
            raise StudyError(f"cannot read {what} {text!r}: {error.problem}") from None

    def metrics_in(self, tree: expr.Expr) -> list[str]:
        return [name for name in expr.figures_in(tree) if not name.startswith("varied__")]

    def work_out(self, tree: expr.Expr, points: Points) -> Floats:
        def column(name: str) -> Floats:
            axis = int(name.removeprefix("varied__"))
            return self._numbers[axis][points[:, axis]]

        return np.broadcast_to(expr.over_columns(tree, column), len(points))

    def _condition(self, text: str) -> Iterator[expr.Expr]:
        tree = self.formula(text, "the condition")
        for name in self.metrics_in(tree):
            raise StudyError(
                f"the condition {text!r} is tested without running, and {name!r} is not varied"
                f"{did_you_mean(name, self.axes) or '; a bound on a metric is a requirement'}"
            )
        if not expr.figures_in(tree) or not tree.is_condition:
            raise StudyError(f"the condition {text!r} must compare what varies, as in $s < $S")
        yield from _comparisons(tree)

    def breach(self, points: Points) -> Floats:
        """How far each point is from keeping the conditions; 0 if it keeps them."""
        total = np.zeros(len(points))
        for test in self._tests:
            if isinstance(test, expr.Comparison):
                left, right = (self.work_out(side, points) for side in test.operands)
                gap = np.where(np.isclose(left, right, _CLOSE, 0), 0, left - right)
                holds = COMPARISONS[test.signs[0]](gap, 0)
                total += np.where(holds, 0, np.nan_to_num(abs(gap), nan=1) + _CLOSE)
            else:
                total += self.work_out(test, points) != 1
        return total

    def allowed(self, points: Iterable[Sequence[int]] | Points) -> list[Point]:
        """Those that lie in the ranges and keep the conditions, each once."""
        rows = np.array([*points], np.int64).reshape(-1, len(self.sizes))
        rows = rows[((rows >= 0) & (rows < self.sizes)).all(axis=1)]
        return list(dict.fromkeys(map(tuple, rows[self.breach(rows) == 0].tolist())))

    def every_point(self, most: int) -> list[Point] | None:
        """None if there may be more than `most`."""
        if math.prod(self.sizes.tolist()) > max(most, 200_000 * bool(self._tests)):
            return None
        points = self.allowed(np.indices(self.sizes.tolist()).reshape(len(self.sizes), -1).T)
        return points if len(points) <= most else None

    def along(self, point: Sequence[int], axis: int) -> Points:
        """The point with other values on one axis, the nearest first."""
        size, at = int(self.sizes[axis]), point[axis]
        places = np.argsort(abs(np.arange(size) - at), kind="stable")
        rows = np.tile(np.array(point, np.int64), (size, 1))
        rows[:, axis] = places
        return rows

    def mended(
        self, point: Sequence[int], random: np.random.Generator, fixed: int = -1
    ) -> Point | None:
        """A point near this one that keeps the conditions, found by changing a value at a time."""
        best = np.array(point, np.int64)
        breach = self.breach(best[np.newaxis])[0]
        axes = [axis for axis in random.permutation(len(self.sizes)).tolist() if axis != fixed]
        for axis in axes * _TRIES_TO_MEND:
            if breach == 0:
                break
            rows = self.along(best.tolist(), axis)
            breaches = self.breach(rows)
            best, breach = rows[breaches.argmin()], breaches.min()
        return tuple(best.tolist()) if breach == 0 else None

    def sample(self, count: int, random: np.random.Generator) -> list[Point]:
        """Up to `count` allowed points: the two far corners, and a Latin hypercube."""
        strata = random.permuted(np.tile(np.arange(count), (len(self.sizes), 1)), axis=1).T
        spread = ((strata + random.random(strata.shape)) / count * self.sizes).astype(np.int64)
        rows = [(self.sizes - 1).tolist(), [0] * len(self.sizes), *spread.tolist()]
        found = filter(None, (self.mended(row, random) for row in rows))
        return list(dict.fromkeys(found))[:count]

    def moves(self, point: Point, steps: Sequence[int]) -> list[Point]:
        """The point with one value moved. If that breaks a condition, each other value that can
        make up for it does so in turn."""
        found: list[Point] = []
        for axis, step in enumerate(steps):
            size = int(self.sizes[axis])
            near = {min(point[axis] + step, size - 1), max(point[axis] - step, 0)}
            for place in sorted(near if self.is_ordered[axis] else range(size)):
                moved = (*point[:axis], place, *point[axis + 1 :])
                if moved != point:
                    others = (other for other in range(len(steps)) if other != axis)
                    made_up = (self._first_allowed(self.along(moved, other)) for other in others)
                    found += self.allowed([moved]) or filter(None, made_up)
        return list(dict.fromkeys(found))

    def _first_allowed(self, rows: Points) -> Point | None:
        kept = rows[self.breach(rows) == 0]
        return tuple(kept[0].tolist()) if len(kept) else None

    def pair_moves(self, point: Point, steps: Sequence[int]) -> list[Point]:
        """The point with two values moved, which gets along a ridge or a bound."""
        rows = []
        for pair in itertools.combinations(np.flatnonzero(self.is_ordered).tolist(), 2):
            for signs in itertools.product((1, -1), repeat=2):
                rows.append(row := list(point))
                for axis, sign in zip(pair, signs, strict=True):
                    row[axis] += sign * steps[axis]
        return self.allowed(rows)


def _comparisons(tree: expr.Expr) -> Iterator[expr.Expr]:
    """The parts of a condition that must all hold, with each comparison on its own."""
    match tree:
        case expr.Logical("and", operands):
            yield from (part for each in operands for part in _comparisons(each))
        case expr.Comparison(signs, operands):
            pairs = zip(signs, itertools.pairwise(operands), strict=True)
            yield from (expr.Comparison((sign,), pair) for sign, pair in pairs)
        case _:
            yield tree


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _axis(path: str, values: Iterable[Any]) -> list[Any]:
    axis: list[Any] = []
    for item in values:
        found = range_values(item, has_reals=True) if isinstance(item, str) else None
        if found is None and isinstance(item, str) and ".." in item:
            raise StudyError(f"{path}: cannot read {item!r}; write 2..8, 0..1:0.25 or 0.5..2:any")
        axis += found or [item]
    return sorted(set(axis)) if all(map(_is_number, axis)) else axis


def _paths(model: Model, pattern: str) -> list[str]:
    """A `*` stands for each entry of a list among the parameters."""
    path = re.sub(r"\[(\d+|\*)\]", r".\1", str(pattern).removeprefix("$"))
    if "*" not in path:
        return [path]
    name, *steps = path.split(".")
    found = {name: model.params.get(name)}
    for step in steps:
        found = {
            f"{before}.{at}": entry
            for before, held in found.items()
            for at, entry in enumerate(held if isinstance(held, tuple) else ())
            if step in ("*", str(at))
        }
    if not found or not steps:
        hint = did_you_mean(name, model.params)
        raise StudyError(f"{pattern}: a * stands for each entry of a list in params{hint}")
    return list(found)
