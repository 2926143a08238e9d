"""A short cut for the commonest formulas: numbers and parameters with + - * / // % and brackets.

A template may have one for each of its nodes, and the whole grammar takes ten times as long. On
this part of it Python's syntax agrees, so Python's parser is used. Nothing is executed.
"""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

_PIECE = (
    r"[0-9]{1,9}(?:\.[0-9]{1,6})?(?![\w.$])|\$[A-Za-z]\w*+(?![$.])|\+(?!\+)| % (?=[\d$(])|[-*/() ]"
)
_SIMPLE = re.compile(f"(?:{_PIECE}){{1,40}}+", re.ASCII)
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
}


def quick_constant(text: str, params: Mapping[str, float]) -> float | None:
    """The number, exact but for one rounding. None for all else, mistakes included."""

    def value(node: ast.expr) -> Any:
        if isinstance(node, ast.BinOp):
            return _OPERATORS[type(node.op)](value(node.left), value(node.right))
        if isinstance(node, ast.UnaryOp):
            return _OPERATORS[type(node.op)](value(node.operand))
        number: Any = params[node.id[1:]] if isinstance(node, ast.Name) else vars(node)["value"]
        return (
            int(number) if number % 1 == 0 and abs(number) < 1e15 else Fraction(repr(float(number)))
        )

    if not _SIMPLE.fullmatch(text):
        return None
    try:
        return float(value(ast.parse(text.replace("$", "_"), mode="eval").body))
    except (SyntaxError, LookupError, ArithmeticError, ValueError, TypeError):
        return None
