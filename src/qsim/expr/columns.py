"""The formula of a measure, worked out for many replications at once."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from qsim.expr import elementary
from qsim.expr.elementary import Floats
from qsim.expr.leaves import Number
from qsim.expr.messages import ExpressionError, did_you_mean, shown
from qsim.expr.operators import Arithmetic, Comparison, Function, If, Logical, Member
from qsim.expr.resolving.folding import COMPARISONS
from qsim.expr.selections import Indexed
from qsim.expr.state import Figure
from qsim.expr.tree import Expr

_CLOSE = 4e-15


def _on_paper(x: Floats) -> Floats:
    """A number within rounding of a whole one is that one, so that 0.3 // 0.1 is 3."""
    whole = np.rint(x)
    return np.where(abs(x - whole) <= _CLOSE * abs(x), whole, x)


def _divide(a: Floats, b: Floats) -> Floats:
    return np.where(b == 0, np.nan, a / b)


def _remainder(a: Floats, b: Floats) -> Floats:
    quotient = _on_paper(_divide(a, b))
    return np.where((quotient % 1 == 0) & np.isfinite(b), 0, np.mod(a, b))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": _divide,
    "//": lambda a, b: np.floor(_on_paper(_divide(a, b))),
    "%": _remainder,
    "^": elementary.power,
    "min": lambda *operands: reduce(np.minimum, operands),
    "max": lambda *operands: reduce(np.maximum, operands),
    "neg": np.negative,
    "abs": np.abs,
    "floor": lambda x: np.floor(_on_paper(x)),
    "ceil": lambda x: np.ceil(_on_paper(x)),
    "round": np.rint,
    "sqrt": np.sqrt,
    "log": elementary.log,
    "sin": elementary.sin,
    "cos": elementary.cos,
}


def figures_in(formula: Expr) -> list[str]:
    return list(dict.fromkeys(figure.name for figure in formula.find(Figure)))


def unknown_figure(formula: Expr, name: str, known: Iterable[str]) -> str:
    """The message for a name in a formula that is no figure."""
    span = next(figure.span for figure in formula.find(Figure) if figure.name == name)
    return str(
        ExpressionError(f"there is no figure {shown(name)}{did_you_mean(name, known)}", span)
    )


def over_columns(formula: Expr, column_of: Callable[[str], ArrayLike]) -> Floats:
    """nan where the branch taken reads a figure that is nan, or has no result, as 1/0 has not."""
    with np.errstate(all="ignore"):
        return _column(formula, column_of)


def _choose(condition: Floats, then: ArrayLike, otherwise: ArrayLike) -> Floats:
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, then, otherwise))


def _compare(sign: str, a: Floats, b: Floats) -> Floats:
    return np.where(np.isnan(a) | np.isnan(b), np.nan, COMPARISONS[sign](a, b))


def _all(conditions: list[Floats]) -> Floats:
    return reduce(lambda rest, first: _choose(first, rest, 0), reversed(conditions), np.ones(()))


def _any(conditions: list[Floats]) -> Floats:
    return reduce(lambda rest, first: _choose(first, 1, rest), reversed(conditions), np.zeros(()))


def _column(tree: Expr, column_of: Callable[[str], ArrayLike]) -> Floats:
    operands = [_column(child, column_of) for child in tree.children]
    match tree:
        case Number(value):
            return np.asarray(value, dtype=np.float64)
        case Figure(name):
            return np.asarray(column_of(name), dtype=np.float64)
        case Arithmetic(signs):
            result = operands[0]
            for sign, operand in zip(signs, operands[1:], strict=True):
                result = _OPERATIONS[sign](result, operand)
            return result
        case Function(name):
            return np.asarray(_OPERATIONS[name](*operands))
        case Comparison(signs):
            return _all([*map(_compare, signs, operands, operands[1:])])
        case Member():
            return _any([_compare("==", operands[0], other) for other in operands[1:]])
        case Logical("not"):
            return _choose(operands[0], 0, 1)
        case Logical(word):
            return _all(operands) if word == "and" else _any(operands)
        case Indexed():
            key, *options = np.broadcast_arrays(*operands)
            return np.select([key == at for at in range(len(options))], options, np.nan)
        case If():
            return _choose(*operands)
    raise TypeError(f"a formula cannot hold {tree}")
