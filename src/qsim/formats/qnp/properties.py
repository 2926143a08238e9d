"""The values of a station's properties, each read into the fields of a node."""

import math
from collections.abc import Callable
from typing import Any

from qsim.formats.qnp.tokens import Cursor, Token, Unreadable
from qsim.model.errors import ModelError, shown
from qsim.model.fields.numbers import AMOUNT, JOBS, SPAN, UNITS, exceeds, number
from qsim.model.fields.validators import Validator

Fields = dict[str, Any]

_DISCIPLINES = {"FIFO": "fifo", "LIFO": "lifo", "PS": "sharing"}
_CV2 = number(1)


def read_number(cursor: Cursor, form: Validator, what: str) -> float:
    if cursor.ahead.kind == "name":
        variable = shown(cursor.ahead.text)
        raise Unreadable(cursor.ahead, f"variables such as {variable} are not supported")
    token = cursor.take("number")
    value = float(token.text)
    if value.is_integer() and abs(value) < 2**53:
        value = int(value)  # so that a saved model says 1000, not 1000.0
    try:
        form.read(value)
    except ModelError as error:
        raise Unreadable(token, f"{what}: {error}") from None
    return value


def read_name(cursor: Cursor) -> Token:
    name = cursor.take("name")
    if cursor.ahead.text == "(":
        raise Unreadable(name, f"arrays such as {shown(name.text + '(...)')} are not supported")
    return name


def _type(cursor: Cursor) -> Fields:
    sizes = "SINGLE", "MULTIPLE", "INFINITE"
    word = cursor.expect("SOURCE", "SERVER", *sizes)
    if word == "SERVER" and cursor.accept(","):
        word = cursor.expect(*sizes)
    if word != "MULTIPLE":
        return {"type": {"SOURCE": "source", "INFINITE": "delay"}.get(word, "server")}
    cursor.expect("(")
    units = read_number(cursor, UNITS, word)
    cursor.expect(")")
    return {"units": units}


def _service(cursor: Cursor) -> Fields:
    if cursor.ahead.text in ("BEGIN", "IF"):
        raise Unreadable(cursor.ahead, f"statements such as {cursor.ahead.text} are not supported")
    law = cursor.expect("EXP", "CST", "HEXP")
    cursor.expect("(")
    mean = read_number(cursor, SPAN, law)
    service: object = {"exp": mean} if law == "EXP" else mean
    if law == "HEXP":
        cursor.expect(",")
        cv2 = read_number(cursor, _CV2, "the squared coefficient of variation")
        service = {"hyperexp": {"mean": mean, "sd": mean * math.sqrt(cv2)}}
    cursor.expect(")")
    return {"service": service}


def _transit(cursor: Cursor) -> Fields:
    """Pairs of a name's token and a weight. A last name without one takes what is left of 1."""
    branches: list[tuple[Token, float]] = []
    while True:
        target = read_name(cursor)
        if not cursor.accept(","):
            given = math.fsum(weight for _, weight in branches)
            if exceeds(given, 1):
                reason = "needs a weight, since those before it add up to more than 1"
                raise Unreadable(target, f"{shown(target.text)} {reason}")
            return {"to": [*branches, (target, max(1 - given, 0))]}
        if cursor.ahead.kind == "name":
            raise cursor.unexpected("a weight (classes and variables are not supported)")
        branches.append((target, read_number(cursor, AMOUNT, "a weight")))
        if not cursor.accept(","):
            if not any(weight for _, weight in branches):
                raise Unreadable(target, "at least one weight must be positive")
            return {"to": branches}


PROPERTIES: dict[str, Callable[[Cursor], Fields]] = {
    "TYPE": _type,
    "SERVICE": _service,
    "TRANSIT": _transit,
    "INIT": lambda cursor: {"initial": read_number(cursor, JOBS, "INIT")},
    "SCHED": lambda cursor: {"discipline": _DISCIPLINES[cursor.expect(*_DISCIPLINES)]},
}
