"""Numbers written as text, such as `1/48`, `90%`, `3 - 2*$x` and `1h 30min`: the constant part
of the grammar, which may stand wherever a number does."""

import math
import re
from collections.abc import Mapping

from qsim.expr.leaves import Number
from qsim.expr.limits import MAX_EXPRESSION_LENGTH, MAX_FORMULA_LENGTH
from qsim.expr.messages import ExpressionError, UnknownNameError, UnreadableError, shown
from qsim.expr.parsing.expressions import parse
from qsim.expr.quick import quick_constant
from qsim.expr.resolving.calls import FUNCTIONS
from qsim.expr.resolving.expressions import Resolver, check_finite
from qsim.expr.symbols import Place, Symbols
from qsim.expr.tokens import PARAMETER, tokens
from qsim.expr.tree import Expr


def constant(
    text: str, time_unit: str | None, params: Mapping[str, float], durations: bool
) -> float:
    """The number that `text` stands for, with durations in `time_unit`. A message is one line."""
    if len(text) > MAX_FORMULA_LENGTH:
        raise ExpressionError(f"a number may be written in at most {MAX_FORMULA_LENGTH} characters")
    if (number := quick_constant(text, params)) is not None:
        return number
    tree: Expr | None = None
    hint = ""
    try:
        syntax = parse(text)
        tree = Resolver(Symbols(params, time_unit, durations), Place(), syntax).value(syntax)
        check_finite(tree)
    except (UnreadableError, UnknownNameError) as error:
        hint = "".join(error.problem.partition("; ")[1:])
        if re.match(r"[^\W\d]+\(", text) and isinstance(error, UnknownNameError):
            hint = hint or "; this field takes no draw"
    except ExpressionError as error:
        problem, quoted = error.problem, shown(text)
        is_about_all = problem.startswith("this ")
        raise ExpressionError(
            quoted + problem[len("this") :] if is_about_all else f"{quoted}: {problem}"
        ) from None
    if not isinstance(tree, Number):
        raise ExpressionError(f"expected a number, not {shown(text)}{hint}")
    if not math.isfinite(tree.value):
        raise ExpressionError(f"expected a finite number, not {shown(text)}")
    return tree.value


def has_names(text: str) -> bool:
    """Whether text has a label or a name in it, other than those of parameters, functions and
    units. It need not follow the grammar."""
    if not re.search(r"""[^\W\d]|['"]""", re.sub(rf"\${PARAMETER}", "", text)):
        return False
    found = list(tokens(text[: MAX_EXPRESSION_LENGTH + 1]))
    for before, token, after in zip([found[-1], *found], found, found[1:], strict=False):
        is_function = token.text in FUNCTIONS and after.kind == "("
        is_unit = before.kind in ("number", "clock", "parameter", ")")
        if token.kind == "label" or (token.kind == "name" and not (is_function or is_unit)):
            return True
    return False


def is_constant(text: str) -> bool:
    """Whether text is an expression without names."""
    try:
        parse(text)
    except ExpressionError:
        return False
    return not has_names(text)
