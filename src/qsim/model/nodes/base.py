"""What nodes have in common."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field
from typing import Annotated, Any, ClassVar

from qsim.model.errors import Mistake, Path
from qsim.model.frozen import EMPTY
from qsim.model.numbers import NUMBER, SOME_JOBS
from qsim.model.part import Part, part, written_fields
from qsim.model.routes import ROUTE, Route
from qsim.model.validators import (
    FLAG,
    NAME,
    TEXT,
    RecordField,
    keyword,
    one_or_more,
    or_name,
    record,
    repeated,
)
from qsim.model.values import CHANGES, GAP_VALUE, NUMBER_VALUE, Value, is_always_zero

Fields = Mapping[str, Any]
Needs = Sequence[Fields]
"""Canonically ({"resource": name, "n": int, "priority": value}, ...)."""

_NEED = record(
    resource=RecordField(NAME, "The resource."),
    n=RecordField(SOME_JOBS, "How much of it.", 1),
    priority=RecordField(NUMBER_VALUE, "The rank of the claim; higher goes first.", 0),
)
NEEDS = (
    one_or_more(or_name(_NEED, "resource"), may_be_empty=True)
    .with_check(lambda needs: repeated([need["resource"] for need in needs]))
    .named("needs")
)


def _never_up(mtbf: Value) -> Iterator[Mistake]:
    if is_always_zero(mtbf):
        yield Mistake("must be positive, or the unit is never up")


BREAKDOWN = record(
    mtbf=RecordField(
        GAP_VALUE.with_check(_never_up), "The time from the start, or a repair, to a failure."
    ),
    mttr=RecordField(GAP_VALUE, "The time that a repair takes."),
    clock=RecordField(
        keyword("calendar", "busy"), "Whether mtbf counts all time or only work.", "calendar"
    ),
    needs=RecordField(NEEDS, "The resources that a repair waits for.", ()),
).named("breakdown")
PREEMPT = keyword("resume", "restart", "resample")


@part
class Node(Part):
    """A place in a model.

    Args:
        name: Any text. Routes and the names of figures use it.
        label: A title to show in place of the name.
        description: What the node stands for.
        x: Its place in a drawing, from left to right.
        y: Its place in a drawing, from top to bottom.
        hidden: Whether to leave it out of drawings. None of these five changes a figure.
    """

    type: ClassVar[str]
    name: Annotated[str, NAME] = field(kw_only=False)
    label: Annotated[str | None, TEXT] = None
    description: Annotated[str | None, TEXT] = None
    x: Annotated[float | None, NUMBER] = None
    y: Annotated[float | None, NUMBER] = None
    hidden: Annotated[bool, FLAG] = False

    def _written(self) -> dict[str, Any]:
        fields = {"type": self.type, **written_fields(self)}
        if "to" in fields:
            fields["to"] = fields.pop("to")  # last, as people write it
        return fields

    def _clashes(self, chosen: str, *others: str) -> Iterator[Mistake]:
        given = written_fields(self)
        if chosen in given:
            for other in given.keys() & others:
                yield Mistake(f"cannot be used together with {chosen!r}", (other,))


@part
class Receiver(Node):
    """A node that jobs are at, if only for an instant.

    Args:
        set: Attributes, kind or priority to give each job as it enters, in the order written.
    """

    set: Annotated[Mapping[str, Value], CHANGES] = EMPTY


@part
class Sender(Receiver):
    """A node that passes its jobs on along one route.

    Args:
        to: Where jobs go next: a node's name, or a rule that picks one.
    """

    to: Annotated[Route, ROUTE]


def routes_of(node: Node) -> Iterator[tuple[Path, Route]]:
    """Each route out of a node, with the field that holds it. All but `to` and `into` are taken
    by jobs that the node turns away or that give up."""
    fields = vars(node)
    for name in ("to", "overflow"):
        if fields.get(name) is not None:
            yield (name,), fields[name]
    for name in ("renege", "balk"):
        if fields.get(name) and fields[name]["to"] is not None:
            yield (name, "to"), fields[name]["to"]
    for index, route in enumerate(fields.get("into") or ()):
        yield ("into", index), route


def needs_of(node: Node) -> Iterator[tuple[Path, Fields]]:
    """Each need of a node, for its jobs or for its repairs, with the field that holds it."""
    fields = vars(node)
    for index, need in enumerate(fields.get("needs") or ()):
        yield ("needs", index), need
    if fields.get("breakdown"):
        for index, need in enumerate(fields["breakdown"]["needs"]):
            yield ("breakdown", "needs", index), need
