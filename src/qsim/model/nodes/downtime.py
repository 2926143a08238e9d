"""Downtime: the causes for which a node's units stop."""

from collections.abc import Iterator, Mapping, Sequence

from qsim.model.errors import Mistake, Path, shown
from qsim.model.fields.numbers import SOME_JOBS, SPAN
from qsim.model.fields.roles import INSTANT_ROLE, START_FIELD, jobless
from qsim.model.fields.trees import value_tree
from qsim.model.fields.validators import (
    FLAG,
    MISSING,
    NAME,
    RecordField,
    Validator,
    either,
    fold,
    is_list,
    keyword,
    listing,
    record,
)
from qsim.model.fields.values import AMOUNT_VALUE, Value
from qsim.model.limits import MAX_CAUSES
from qsim.model.nodes.base import Fields, Node
from qsim.model.nodes.needs import CREW
from qsim.model.nodes.shared import GAP_FIELD, constant_or

Breakdown = Fields | Sequence[Fields]
"""One cause, or a list of them."""


def causes_of(node: Node) -> Sequence[Fields]:
    breakdown: Breakdown = vars(node).get("breakdown") or ()
    return (breakdown,) if isinstance(breakdown, Mapping) else breakdown


def deferring_mistakes(node: Node) -> Iterator[Mistake]:
    """For a node that has no job in hand to finish."""
    is_one = isinstance(vars(node)["breakdown"], Mapping)
    for index, cause in enumerate(causes_of(node)):
        if cause["defer"]:
            path: Path = ("breakdown", "defer") if is_one else ("breakdown", index, "defer")
            yield Mistake(f"a {node.type} has no job in hand to finish first", path)


def _never_up(mtbf: Value) -> Iterator[Mistake]:
    if value_tree(mtbf).range == (0, 0):
        yield Mistake("must be positive, or the unit is never up")


def _cause_mistakes(cause: Fields) -> Iterator[Mistake]:
    if cause["every"] is None:
        if cause["mtbf"] is None:
            yield Mistake(f"{MISSING}, unless there is an 'every'", ("mtbf",))
        if cause["start"] is not None:
            yield Mistake("this is the first of the times that 'every' gives", ("start",))
    elif cause["mtbf"] is not None:
        yield Mistake("cannot be used together with 'every'", ("mtbf",))
    elif cause["clock"] != "calendar":
        yield Mistake("'every' goes by the calendar; with another clock, use 'mtbf'", ("clock",))
    elif value_tree(cause["mttr"]).range[0] >= cause["every"]:
        yield Mistake("must be shorter than 'every', or the stops never end", ("mttr",))


def _cause(mtbf: Validator) -> Validator:
    return record(
        mtbf=RecordField(
            mtbf.with_check(_never_up), "The time from the start, or its repair, to a stop.", None
        ),
        mttr=RecordField(GAP_FIELD, "The time that a repair takes."),
        clock=RecordField(
            keyword("calendar", "busy", "jobs"),
            "Whether mtbf counts all time, only work, or services ended.",
            "calendar",
        ),
        needs=RecordField(CREW, "The resources that a repair waits for.", ()),
        name=RecordField(NAME, "Gives the cause figures of its own.", None),
        every=RecordField(SPAN.with_role(INSTANT_ROLE), "In place of mtbf: a fixed period.", None),
        start=RecordField(START_FIELD, "The first of the fixed times; by default every.", None),
        defer=RecordField(FLAG, "Whether the job in hand finishes first.", False),
        all=RecordField(FLAG, "Whether it is one stop for all the units.", False),
        planned=RecordField(FLAG, "Whether it is maintenance, and not a failure.", False),
    ).with_check(_cause_mistakes)


def _counts_jobs(cause: object) -> bool:
    fields = cause.items() if isinstance(cause, Mapping) else ()
    return any((fold(key), fold(value)) == ("clock", "jobs") for key, value in fields)


def _list_mistakes(causes: Sequence[Fields]) -> Iterator[Mistake]:
    if len(causes) > MAX_CAUSES:
        yield Mistake(f"there may be {MAX_CAUSES} causes, not {len(causes):,}")
        return
    names = [cause["name"] for cause in causes]
    for index, name in enumerate(names):
        if name is not None and name in names[:index]:
            yield Mistake(f"another cause has the name {shown(name)}", (index, "name"))


_JOBS = jobless(constant_or(SOME_JOBS, AMOUNT_VALUE), "number")
_CAUSE = either(_counts_jobs, _cause(_JOBS), _cause(GAP_FIELD)).named("cause")
_CAUSES = listing(_CAUSE, may_be_empty=True).with_check(_list_mistakes)
BREAKDOWN = either(is_list, _CAUSES, _CAUSE).named("breakdown")
BREAKDOWN.variant = lambda held: (
    _CAUSES if is_list(held) or not _CAUSE.variant else _CAUSE.variant(held)
)
