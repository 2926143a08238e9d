"""What a tree gives for a class of job. A tree that is not understood gives `UNKNOWN`."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import Any, TypeVar

from qsim import expr
from qsim.expr import Expr
from qsim.model.errors import ModelError, shown
from qsim.model.fields.part import read_part
from qsim.model.fields.trees import value_tree
from qsim.model.fields.values import Value
from qsim.theory.classes import JobClass, Unknowable
from qsim.theory.quantities import (
    UNKNOWN,
    Outcomes,
    Quantity,
    compare,
    divided,
    merged,
    operate,
    quantity,
)

T = TypeVar("T")

_MOST_COMBINATIONS = 5000
_MOST_OPERATIONS = 200_000
_EFFORT: ContextVar[int | None] = ContextVar("operations left", default=None)
_UNDECIDED = Quantity(range=(0, 1))
_NO_JOB = JobClass()
_LINEAR_IN = {
    **dict.fromkeys(("exp", "erlang", "gamma", "lognormal", "gauss", "poisson"), ("mean", "scale")),
    **dict.fromkeys(("uniform", "tri", "pert", "beta"), ("low", "mode", "high")),
    **dict.fromkeys(("weibull", "pareto", "loglogistic"), ("scale",)),
}
"""The parameters that the mean of a distribution is linear in."""


@dataclass(frozen=True)
class Entry(Expr):
    """The entry for some keys in a list or table that never changes."""

    name: str
    shape: expr.Shape = field(compare=False)
    values: Sequence[Expr] = field(compare=False)
    keys: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.keys

    def of(self, keys: Sequence[Expr]) -> Expr:
        shape, offset = self.shape, 0
        for key in keys:
            if (position := shape.position(key)) is None:
                return UNKNOWN
            shape, offset = shape.items[position], offset + shape.offsets[position]
        return UNKNOWN if shape.items else self.values[offset]


@contextmanager
def limited_effort() -> Iterator[None]:
    """After some seconds' worth of operations, each further one gives `UNKNOWN`."""
    token = _EFFORT.set(_MOST_OPERATIONS)
    try:
        yield
    finally:
        _EFFORT.reset(token)


def normalised(weights: Iterable[tuple[T, float]]) -> list[tuple[T, float]]:
    positive = [(entry, weight) for entry, weight in weights if weight > 0]
    total = math.fsum(weight for _, weight in positive)
    return [(entry, weight / total) for entry, weight in positive]


def mean(value: Value | Expr, job: JobClass = _NO_JOB) -> float:
    if isinstance(value, int | float):
        return float(value)
    if isinstance(tree := value_tree(value), expr.Draw) and math.isfinite(tree.mean):
        return tree.mean
    if (found := merged(outcomes(tree, job)).mean) is None:
        raise Unknowable("the mean of one of its values cannot be worked out without a run")
    return found


def mean_count(value: Value | Expr, job: JobClass = _NO_JOB) -> float:
    """The mean of a value that the run rounds to a whole number."""
    total = 0.0
    for end, chance in outcomes(value, job):
        if isinstance(end, expr.Number):
            total += chance * math.floor(end.value + 0.5)
        elif isinstance(end, expr.Draw) and end.distribution._is_whole:
            total += chance * mean(end)
        else:
            raise Unknowable("the mean of one of its counts cannot be worked out without a run")
    return total


def outcomes(value: Value | Expr, job: JobClass = _NO_JOB) -> Outcomes:
    match tree := value_tree(value):
        case expr.Draw(distribution):
            sampler = distribution._law().sampler
            parts = sampler if isinstance(sampler, list) else [(sampler, 1)]
            if all(isinstance(part, int | float) for part, _ in parts):
                return normalised((expr.Number(part), weight) for part, weight in parts)
        case expr.Number() | expr.Label() | Quantity():
            pass
        case expr.Attribute(name):
            if (found := job.attribute(name)) is None:
                raise Unknowable(f"it reads the attribute {shown(name)}, which some jobs lack")
            return [(found, 1.0)]
        case expr.Builtin("previous"):
            return [(job.attribute("previous") or UNKNOWN, 1.0)]
        case expr.Selection() if (picked := options(tree, job)) is not None:
            return [(end, p * share) for one, p in picked for end, share in outcomes(one, job)]
        case _:
            return _of_operation(tree, job)
    return [(tree, 1.0)]


def _of_operation(tree: Expr, job: JobClass) -> Outcomes:
    match tree:
        case expr.Arithmetic(signs, (first, *others)):
            left = outcomes(first, job)
            for sign, other in zip(signs, others, strict=True):
                pair = [left, outcomes(other, job)]
                pair = pair if sign in ("+", "-", "*") else [divided(ends) for ends in pair]
                left = _each(lambda ends, sign=sign: operate(sign, ends), pair)  # type: ignore[misc]
            return left
        case expr.Function(name, operands):
            return _each(lambda ends: operate(name, ends), _split(operands, job))
        case expr.Comparison(signs, operands):
            return _each(
                lambda ends: _all(map(compare, signs, ends, ends[1:])), _split(operands, job)
            )
        case expr.Member(operands):
            return _each(
                lambda ends: _any(compare("==", ends[0], end) for end in ends[1:]),
                _split(operands, job),
            )
        case expr.Logical(word, operands):
            truths = [_split([operand, expr.Number(0)], job)[0] for operand in operands]
            sign, join = "==" if word == "not" else "!=", _any if word == "or" else _all
            return _each(
                lambda ends: join(compare(sign, end, expr.Number(0)) for end in ends), truths
            )
        case Entry():
            return _each(tree.of, [divided(outcomes(key, job)) for key in tree.keys])
        case expr.VaryingDraw(distribution, names, parameters):
            given = [outcomes(parameter, job) for parameter in parameters]
            drawn = _each(lambda ends: _draw(distribution, names, ends), given)
            return [(end, p * share) for one, p in drawn for end, share in outcomes(one)]
    return [(Quantity(range=tree.range), 1.0)]


def _split(operands: Sequence[Expr], job: JobClass) -> list[Outcomes]:
    """The outcomes of each operand, with draws divided at the constants among the others."""
    found = [outcomes(operand, job) for operand in operands]
    cuts = [end.value for ends in found for end, _ in ends if isinstance(end, expr.Number)]
    return [divided(ends, cuts if len(cuts) < 100 else ()) for ends in found]


def _each(function: Callable[[Sequence[Expr]], Expr], operands: list[Outcomes]) -> Outcomes:
    """A function of every combination. Within a class, outcomes are picked independently."""
    if math.prod(map(len, operands)) > _MOST_COMBINATIONS:
        operands = [ends if len(ends) == 1 else [(merged(ends), 1.0)] for ends in operands]
    if (left := _EFFORT.get()) is not None:
        _EFFORT.set(left - math.prod(map(len, operands)))
        if left < 0:
            return [(UNKNOWN, 1.0)]
    results: Counter[Any] = Counter()
    for combination in product(*operands):
        ends, chances = zip(*combination, strict=True)
        results[function(ends)] += math.prod(chances)
    return list(results.items())


def _all(truths: Iterable[bool | None]) -> Expr:
    found = set(truths)
    return _UNDECIDED if None in found and False not in found else expr.Number(int(all(found)))


def _any(truths: Iterable[bool | None]) -> Expr:
    found = set(truths)
    return _UNDECIDED if None in found and True not in found else expr.Number(int(any(found)))


def _draw(distribution: Any, names: Sequence[str], ends: Sequence[Expr]) -> Expr:
    """A draw at the means of its parameters has the right mean where that is linear in them."""
    known = dict(zip(names, map(quantity, ends), strict=True))
    varying = {name for name, end in known.items() if end.range[0] != end.range[1]}
    fields = vars(distribution) | {name: end.mean for name, end in known.items()}
    is_linear = varying <= set(_LINEAR_IN.get(distribution._key, ()))
    is_cut = fields["min"] is not None or fields["max"] is not None
    if any(end.mean is None for end in known.values()) or (varying and (is_cut or not is_linear)):
        return UNKNOWN
    try:
        draw = expr.Draw(read_part(type(distribution), fields))
    except ModelError:
        return UNKNOWN
    origins = frozenset[str]().union(*(end.origins for end in known.values()))
    return Quantity(quantity(draw).mean, origins=origins) if varying else draw


def truth(condition: Expr, job: JobClass) -> float | None:
    """The probability that a condition holds, if it is known."""
    return merged(outcomes(expr.Logical("or", (condition,)), job)).mean


def options(tree: Expr, job: JobClass) -> Outcomes | None:
    """What a selection in a value or a route picks, with the chances, if that is known."""
    match tree:
        case expr.Mix(choices, weights):
            return normalised(zip(choices, weights, strict=True))
        case expr.If(condition, choices) if (chance := truth(condition, job)) is not None:
            return normalised(zip(choices, (chance, round(1 - chance, 15)), strict=True))
        case expr.Steps(_, _, choices) if is_by_queue(tree):
            return [(choices[0], 1.0)]  # as for an empty queue, which a note says
        case expr.Steps(key, at):
            picked = [(_step(tree, end), p) for end, p in divided(outcomes(key, job), at)]
        case expr.Lookup(expr.Attribute(name)) if job.attribute(name) is None:
            picked = [(tree.default, 1.0)]
        case expr.Lookup(key):
            picked = [(_entry(tree, end), p) for end, p in divided(outcomes(key, job))]
        case _:
            return None
    known = [(option, chance) for option, chance in picked if option is not None]
    return known if len(known) == len(picked) else None


def is_by_queue(tree: Expr) -> bool:
    match tree:
        case expr.Steps(expr.NodeState(_, "waiting" | "present"), (0, *_)):
            return True
    return False


def _step(table: expr.Steps, key: Expr) -> Expr | None:
    for option, bounds in zip(table.options, pairwise([*table.at, math.inf]), strict=True):
        low, high = map(expr.Number, bounds)
        if compare(">=", key, low) and (high.value == math.inf or compare("<", key, high)):
            return option
    return None


def _entry(table: expr.Lookup, key: Expr) -> Expr | None:
    if isinstance(key, expr.Number | expr.Label):
        return table.entries.get(key.text, table.default)
    return table.default if quantity(key).is_continuous else None
