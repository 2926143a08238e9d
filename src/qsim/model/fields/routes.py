"""Routes: where a job goes next.

The canonical forms, in which a route may hold routes:

    a name                               a node, or else `next` (see `NEXT`)
    ({"to": route, "p": value}, ...)     weights are not normalised
    {"by": ...}                          the two tables of `values`, with routes for entries
    {"least": ({"to": node, "extra": time}, ...), "count": "work" | "present" | "waiting",
     "available": bool, "jockey": int | None}
    {"cycle": (route, ...)}
    {"first": (route, ...)}
"""

from collections.abc import Mapping, Sequence
from typing import Any

from qsim.model.distributions import some_weight
from qsim.model.errors import ModelError, refuse, shown
from qsim.model.fields.numbers import POSITIVE_COUNT, QUANTITY
from qsim.model.fields.validators import (
    FLAG,
    NAME,
    RecordField,
    Validator,
    Vocabulary,
    is_list,
    keyword,
    listing,
    or_name,
    record,
)
from qsim.model.fields.values import AMOUNT_VALUE, is_lookup, lookup, typing_slips

Route = str | Sequence[Mapping[str, Any]] | Mapping[str, Any]

NEXT = "next"
"""Follows the route of the job's kind, unless a node has that name. It may be in any letter
case: in a checked model, a target that is not the name of a node is this."""


def has_fixed_weights(route: Sequence[Mapping[str, Any]]) -> bool:
    """Whether a random route is the same for every job."""
    return all(isinstance(branch["p"], int | float) for branch in route)


def _read_route(data: Any) -> Any:
    if is_list(data):
        return _AT_RANDOM.read(data)
    if not isinstance(data, Mapping):
        return NAME.read(data)
    refuse(typing_slips(data))
    if is_lookup(data):
        return _RULES["by"].read(data)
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
        available=RecordField(FLAG, "Pass over servers with no unit up, unless all are so.", False),
        jockey=RecordField(
            POSITIVE_COUNT, "The gap in jobs present at which one changes line.", None
        ),
    ),
    "cycle": record(cycle=RecordField(listing(ROUTE), "The routes that take turns.")),
    "first": record(
        first=RecordField(listing(ROUTE), "The first of these with room gets the job.")
    ),
}
_RULE_NAMES = Vocabulary(_RULES)
ROUTE.schema = {"anyOf": [NAME, _AT_RANDOM, *_RULES.values()]}
