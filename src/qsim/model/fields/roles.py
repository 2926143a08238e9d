"""Roles: what the model does with a field, such as wait that long or send a job there.

A field declares its role once, in its validator. The walks over a model, the checks of names and
attributes, and the lowering of the field all follow from that.
"""

from collections.abc import Callable, Iterator
from enum import Flag, auto
from typing import Any, Literal, NamedTuple

from qsim.expr import Attribute, Expr
from qsim.model.errors import Mistake, Path
from qsim.model.fields.lookups import ATTRIBUTE
from qsim.model.fields.numbers import END, TIME
from qsim.model.fields.routes import ROUTE
from qsim.model.fields.trees import value_tree
from qsim.model.fields.validators import Validator, table
from qsim.model.fields.values import (
    ANY_VALUE,
    LABEL_VALUE,
    NUMBER_VALUE,
    PATIENCE_VALUE,
    TIME_VALUE,
)


class Trait(Flag):
    """What a type of node can do. Checks ask for a trait, and never list types."""

    NONE = 0
    TAKES_JOBS = auto()
    HOLDS_JOBS = auto()
    """It has a number of jobs inside, which a table can look up."""
    PASSES_THROUGH = auto()
    """Its sender waits for the node behind it."""
    SERVES = auto()
    LENDS = auto()
    """It can be named in `needs`."""
    CARRIES = auto()
    """It can be named in `via`."""
    MAKES_JOBS = auto()
    HAS_UNITS = auto()
    """It has machines, people or vehicles, whose time divides into working, down and idle."""
    SEIZES = auto()
    """Its jobs keep the resources that they get there."""
    RELEASES = auto()
    """It takes back its `resources`, or all that a job has seized."""
    COUNTS_COMPLETED = auto()
    FIGURES_BY_KIND = auto()
    # What a measure can be `of` there:
    WAIT = auto()
    RESPONSE = auto()
    CYCLE = auto()
    WAITING = auto()
    PRESENT = auto()


class ValueRole(NamedTuple):
    """A value, or actions, worked out as the model runs."""

    gives: Literal["time", "number", "label", "condition", "key", "action", "formula"] | None
    """None for an attribute, where that depends on how it is read."""
    has_job: bool = True
    is_assigned: bool = False
    """Whether the job gets it as the attribute, kind or priority that the field is named."""
    has_unit: bool = False
    """Whether it is worked out for one of a server's units."""
    is_watched: bool = False
    """Whether it is worked out again whenever what it reads changes."""
    tree: Callable[[Any], Expr] = value_tree


class RouteRole(NamedTuple):
    can_wait: bool
    """A job that gave up or was turned away has nowhere to wait for room."""


class NodeRole(NamedTuple):
    """The name of a node that has a trait, or a list of such names."""

    trait: Trait
    demand: str
    """What a message says if the node lacks it."""


class AssignmentsRole(NamedTuple):
    """A table of the values that a job is given."""

    has_built_in: bool
    """Whether `kind` and `priority` are the job's own, or attributes like any other."""


NEEDS_ROLE = "needs"
"""All that a job or a repair asks of resources."""
CHOICE_ROLE = "choice"
"""Needs of which one is met."""
NEED_ROLE = "need"
"""An amount of a resource."""
INSTANT_ROLE = "instant"
"""A constant time."""
DUTY_ROLE = "duty"
"""A timetable of when a node works, or of how many of its units do."""
REMARK_ROLE = "remark"
"""Something for readers, which changes no figure."""

TIME_FIELD = TIME_VALUE.with_role(ValueRole("time"))
WORK_FIELD = TIME_VALUE.with_role(ValueRole("time", has_unit=True))
PATIENCE_FIELD = PATIENCE_VALUE.with_role(ValueRole("time"))
NUMBER_FIELD = NUMBER_VALUE.with_role(ValueRole("number"))
KIND_FIELD = LABEL_VALUE.with_role(ValueRole("label", is_assigned=True))
PRIORITY_FIELD = NUMBER_VALUE.with_role(ValueRole("number", is_assigned=True))
ROUTE_FIELD = ROUTE.with_role(RouteRole(can_wait=True))
SIDE_ROUTE_FIELD = ROUTE.with_role(RouteRole(can_wait=False))
START_FIELD = TIME.with_role(INSTANT_ROLE)
STOP_FIELD = END.with_role(INSTANT_ROLE)


def jobless(validator: Validator, gives: Literal["time", "number"]) -> Validator:
    """A field that is worked out where there is no job, such as the gap between arrivals."""

    def mistakes(value: Any) -> Iterator[Mistake]:
        if any(isinstance(end, Attribute) for end in value_tree(value).outcomes()):
            yield Mistake("there is no job here to take an attribute from")

    return validator.with_check(mistakes).with_role(ValueRole(gives, has_job=False))


def _assignments(**built_in: Validator) -> Validator:
    entry = ANY_VALUE.with_role(ValueRole(None, is_assigned=True))
    service = TIME_VALUE.with_role(ValueRole("time", is_assigned=True))
    entries = table(entry, ATTRIBUTE, {"service": service, **built_in})
    return entries.with_role(AssignmentsRole(bool(built_in)))


ATTRS_FIELD = _assignments()
SET_FIELD = _assignments(kind=KIND_FIELD, priority=PRIORITY_FIELD)

Found = tuple[Path, Any, Any]
"""Where something stands in a model, its role, and its value."""


def with_roles(validator: Validator, value: Any, path: Path) -> Iterator[Found]:
    """All that has a role in a value, from the outside in."""
    validator = validator.variant(value) if validator.variant else validator
    if validator.role is not None:
        yield path, validator.role, value
    for step, inner, entry in validator.entries(value) if validator.entries else ():
        if entry is not None:
            yield from with_roles(inner, entry, (*path, step))
