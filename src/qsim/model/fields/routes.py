"""Routes: where a job goes next.

The canonical forms, in which a route may hold routes:

    a name                               a node, or else `next` (see `NEXT`)
    ({"to": route, "p": value}, ...)     weights are not normalised
    {"by": ...}, {"if": ...}             as in `values`, with routes for entries
    a Call
    {"least": ({"to": node, "extra": time}, ...), "count": "work" | "present" | "waiting",
     "available": bool, "jockey": int | None}
    {"least": ({"to": node}, ...), "score": Expression, "available": bool}
    {"cycle": (route, ...)}
    {"first": (route, ...)}
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from qsim.expr import Type
from qsim.model.distributions import some_weight
from qsim.model.errors import ModelError, refuse, shown
from qsim.model.fields.expressions import Call, Wanted, as_logic, is_function, with_logic
from qsim.model.fields.frozen import Record
from qsim.model.fields.lookups import EXPRESSION, is_lookup, lookup
from qsim.model.fields.numbers import POSITIVE_COUNT, QUANTITY
from qsim.model.fields.validators import (
    FLAG,
    NAME,
    RecordField,
    Validator,
    Vocabulary,
    fold,
    is_list,
    keyword,
    listing,
    or_name,
    record,
)
from qsim.model.fields.values import AMOUNT_VALUE, typing_slips

Route = str | Sequence[Mapping[str, Any]] | Mapping[str, Any] | Call | Callable[[Any], str]

NEXT = "next"
"""Follows the route of the job's kind, unless a node has that name. It may be in any letter
case: in a checked model, a target that is not the name of a node is this."""


def has_fixed_weights(route: Sequence[Mapping[str, Any]]) -> bool:
    """Whether a random route is the same for every job."""
    return all(isinstance(branch["p"], int | float) for branch in route)


def _read_route(data: Any) -> Any:
    if is_list(data):
        return _AT_RANDOM.read(data)
    if is_function(data):
        return as_logic(data, Wanted(Type.ROUTE))
    if not isinstance(data, Mapping):
        return NAME.read(data)
    refuse(typing_slips(data))
    if is_lookup(data):
        return _RULES["by"].read(data)
    if any(fold(key) == "score" for key in data):
        return _SCORED.read(data)
    for key in data:
        if rule := _RULE_NAMES.find(key):
            return _RULES[rule].read(data)
    hint = _RULE_NAMES.hint(next(iter(data), None))
    raise ModelError(f"{shown(data)} is not a route{hint}")


ROUTE = Validator(_read_route, {}, "route")

_AT_RANDOM = listing(
    record(
        to=RecordField(ROUTE, "Where this share of the jobs goes."),
        p=RecordField(AMOUNT_VALUE, "Its weight. The weights need not add up to 1."),
    )
).with_check(
    lambda route: some_weight([each["p"] for each in route]) if has_fixed_weights(route) else ()
)

_AVAILABLE = RecordField(FLAG, "Pass over servers with no unit up, unless all are so.", False)
_CANDIDATE = record(
    to=RecordField(NAME, "A node."),
    extra=RecordField(QUANTITY, "Added to the node's score, such as the time to walk there.", 0),
)
_RULES = {
    "by": lookup(ROUTE),
    "least": record(
        least=RecordField(
            listing(or_name(_CANDIDATE, "to")), "The nodes; the first listed wins a tie."
        ),
        count=RecordField(keyword("work", "present", "waiting"), "What is compared.", "work"),
        available=_AVAILABLE,
        jockey=RecordField(
            POSITIVE_COUNT, "The gap in jobs present at which one changes line.", None
        ),
    ),
    "cycle": record(cycle=RecordField(listing(ROUTE), "The routes that take turns.")),
    "first": record(
        first=RecordField(listing(ROUTE), "The first of these with room gets the job.")
    ),
}


def _with_candidates(route: Record) -> Record:
    there = tuple(candidate["to"] for candidate in route["least"])
    scored: Record = with_logic(route, lambda _, score: as_logic(score, Wanted(there=there)))
    return scored


_SCORED = record(
    least=RecordField(
        listing(or_name(record(to=RecordField(NAME, "A node.")), "to")),
        "The nodes; the first listed wins a tie.",
    ),
    score=RecordField(EXPRESSION, "What is compared, with `there` for the candidate."),
    available=_AVAILABLE,
).then(_with_candidates)
_RULE_NAMES = Vocabulary([*_RULES, "if"])
ROUTE.schema = {"anyOf": [NAME, _AT_RANDOM, *_RULES.values(), _SCORED]}
