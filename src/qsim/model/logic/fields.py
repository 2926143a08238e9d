"""The validators of actions and of a measure's formula."""

from collections.abc import Mapping
from typing import Any

from qsim.expr import Type
from qsim.expr.messages import ExpressionError
from qsim.expr.parsing.actions import parse_actions
from qsim.model.errors import ModelError
from qsim.model.fields.expressions import Expression, Reading, Wanted, as_logic, is_function
from qsim.model.fields.validators import TEXT, Validator, expected, is_list, listing

_ACTING = Wanted(Type.ACTION, reading=Reading.ACTIONS)


def _read_line(data: object) -> Any:
    if isinstance(data, Mapping):
        raise ModelError("text with ': ' in it needs quotes, as in \"if stock < 5: make(order)\"")
    if not isinstance(data, str) and not is_function(data):
        raise expected("an action, such as 'stock -= 1'", data)
    return as_logic(data, _ACTING)


def _parsed(actions: Any) -> Any:
    if isinstance(actions, Expression):
        try:
            parse_actions(actions)
        except ExpressionError as error:
            raise ModelError(str(error)) from None
    return actions


_LINE = Validator(_read_line, {"type": "string"})
_LINES = listing(_LINE)


def _read_actions(data: object) -> Any:
    """A list of texts is one text, so that `else` may follow `if` as an item of its own."""
    if not is_list(data):
        return _parsed(_read_line(data))
    lines = _LINES.read(data)
    if any(map(is_function, lines)):
        return tuple(map(_parsed, lines))
    joined = as_logic("\n".join(lines), _ACTING)
    return _parsed(joined._with(_lines=tuple(map(TEXT.read, lines))))


ACTIONS = Validator(_read_actions, {"anyOf": [_LINE, _LINES]}, "actions")
FORMULA = TEXT.then(lambda text: as_logic(text, Wanted(reading=Reading.FORMULA)))
