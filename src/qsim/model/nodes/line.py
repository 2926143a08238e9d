"""A waiting line: the order in which jobs leave it, and when they give up."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from qsim.model.errors import Mistake
from qsim.model.fields.part import part
from qsim.model.fields.roles import PATIENCE_FIELD, SIDE_ROUTE_FIELD, Trait, ValueRole
from qsim.model.fields.validators import (
    MISSING,
    RecordField,
    Validator,
    keyword,
    mapping_or,
    one_key_of,
    record,
)
from qsim.model.fields.values import CONDITION_VALUE, KEY_VALUE
from qsim.model.nodes.base import Fields, Holder
from qsim.model.nodes.shared import WATCHED_CONDITION


def disciplines(*words: str, has_unit: bool = False) -> Validator:
    """The disciplines that every line has, and further `words`."""
    key = KEY_VALUE.with_role(ValueRole("key", has_unit=has_unit))
    keyed = one_key_of(
        lowest=RecordField(key, "The job with the lowest value of this goes first."),
        highest=RecordField(key, "The job with the highest value of this goes first."),
    )
    orders = keyword("fifo", "lifo", "priority", "random", *words, fcfs="fifo", lcfs="lifo")
    return mapping_or(keyed, orders)


def _renege_mistakes(renege: Mapping[str, Any]) -> Iterator[Mistake]:
    if renege["after"] is None and renege["when"] is None:
        yield Mistake(f"{MISSING}, unless there is a 'when'", ("after",))


AWAY = RecordField(SIDE_ROUTE_FIELD, "Where the job goes. Without it, it leaves the model.", None)
RENEGE = (
    record(
        after=RecordField(PATIENCE_FIELD, "How long a job will wait.", None),
        when=RecordField(
            CONDITION_VALUE.with_role(WATCHED_CONDITION), "It leaves as soon as this holds.", None
        ),
        to=AWAY,
    )
    .with_check(_renege_mistakes)
    .named("renege")
)


@part
class Line(Holder):
    """A node whose jobs wait in one line.

    Args:
        discipline: Who goes next: fifo, lifo, priority, random, {lowest: expression} or
            {highest: expression}.
        renege: Waiting jobs give up: {after, when, to}.
    """

    _traits = Holder._traits | Trait.WAIT
    discipline: Annotated[str | Fields, disciplines()] = "fifo"
    renege: Annotated[Fields | None, RENEGE] = None
