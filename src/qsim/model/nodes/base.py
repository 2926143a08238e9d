"""What nodes have in common: a name, traits, and the fields that several types share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import field
from functools import cache
from pathlib import Path as Folder
from typing import Annotated, Any, ClassVar, Self

from qsim.model.errors import Mistake, Path
from qsim.model.fields.frozen import EMPTY
from qsim.model.fields.numbers import NUMBER
from qsim.model.fields.part import Part, layout, part, written_fields
from qsim.model.fields.roles import (
    NEED_ROLE,
    REMARK_ROLE,
    ROUTE_FIELD,
    SET_FIELD,
    Found,
    NodeRole,
    RouteRole,
    Trait,
    ValueRole,
    with_roles,
)
from qsim.model.fields.routes import Route
from qsim.model.fields.validators import FLAG, NAME, TEXT, Validator
from qsim.model.fields.values import Value
from qsim.model.logic import ACTIONS

Fields = Mapping[str, Any]
Actions = str | Sequence[str] | Callable[[Any], object]
ACTIONS_FIELD = ACTIONS.with_role(ValueRole("action"))
_VIA = NAME.with_role(NodeRole(Trait.CARRIES, "`via` names a fleet (agv) or a conveyor"))

NODE_TYPES: dict[str, type["Node"]] = {}
"""Each class of node that states a `type`, by that word."""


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
    _traits: ClassVar[Trait] = Trait.NONE
    _states: ClassVar[tuple[str, ...]] = ()
    """What an expression can read of it."""
    name: Annotated[str, NAME.with_role(REMARK_ROLE)] = field(kw_only=False)
    label: Annotated[str | None, TEXT.with_role(REMARK_ROLE)] = None
    description: Annotated[str | None, TEXT.with_role(REMARK_ROLE)] = None
    x: Annotated[float | None, NUMBER.with_role(REMARK_ROLE)] = None
    y: Annotated[float | None, NUMBER.with_role(REMARK_ROLE)] = None
    hidden: Annotated[bool, FLAG.with_role(REMARK_ROLE)] = False

    def __init_subclass__(cls) -> None:
        if "type" in vars(cls):
            NODE_TYPES.setdefault(cls.type, cls)

    @property
    def _most_units(self) -> int:
        """Its units, vehicles or capacity, at the highest. It is inf where there is no bound."""
        return 0

    @property
    def _may_refuse(self) -> bool:
        """Whether it can be too full to take a job."""
        return False

    def _with_files(self, folder: Folder, time_unit: str | None) -> Self:
        """This node, with the files that it names read in. Raises ModelError."""
        return self

    def _written(self) -> dict[str, Any]:
        fields = {"type": self.type, **written_fields(self)}
        if "to" in fields:
            fields["to"] = fields.pop("to")  # last, as people write it
        return fields

    def _clashes(self, chosen: str, *others: str) -> Iterator[Mistake]:
        given = () if vars(self)[chosen] is None else written_fields(self)
        for other in others if chosen in given else ():
            if other in given:
                yield Mistake(f"cannot be used together with {chosen!r}", (other,))


@part
class Receiver(Node):
    """A node that jobs are at, if only for an instant.

    Args:
        set: Attributes, kind or priority to give each job as it enters, in the order written.
        on_enter: Actions to run when a job has entered, after `set`.
        place: Where it is, for the fleets and belts that carry its jobs; by default its name.
    """

    _traits = Trait.TAKES_JOBS | Trait.HOLDS_JOBS
    _states: ClassVar[tuple[str, ...]] = ("waiting", "present", "arrived", "completed")
    set: Annotated[Mapping[str, Value], SET_FIELD] = EMPTY
    on_enter: Annotated[Actions | None, ACTIONS_FIELD] = None
    place: Annotated[str | None, NAME] = None


@part
class Sender(Receiver):
    """A node that passes its jobs on along one route.

    Args:
        to: Where jobs go next: a node's name, or a rule that picks one.
        on_leave: Actions to run when a job goes on along `to`.
        via: The fleet or belt that carries each job from here to where `to` sends it.
    """

    to: Annotated[Route, ROUTE_FIELD]
    on_leave: Annotated[Actions | None, ACTIONS_FIELD] = None
    via: Annotated[str | None, _VIA] = None


class Holder(Sender):
    """A node in which jobs wait. Each type declares `queue` where files have it: checkpoints know
    a model by its saved text, in which the order of the fields counts.

    Args:
        queue: The number of waiting places; unlimited by default.
    """

    _traits = Sender._traits | Trait.WAITING | Trait.PRESENT
    queue: int | None

    @property
    def _may_refuse(self) -> bool:
        return self.queue is not None


def _working_fields(cls: type[Node]) -> list[tuple[str, Validator]]:
    fields = layout(cls).validators.items()
    return [(name, validator) for name, validator in fields if validator.role != REMARK_ROLE]


working_fields: Callable[[Any], list[tuple[str, Validator]]] = cache(_working_fields)
"""The fields of a class of node that bear on a run, with their validators."""


def roles_in(node: Node, path: Path = ()) -> Iterator[Found]:
    """All that has a role in a node."""
    held = vars(node)
    for name, validator in working_fields(type(node)):
        if (
            (value := held[name]) is not None
            and value is not EMPTY
            and value != ()
            and validator.has_roles
        ):
            yield from with_roles(validator, value, (*path, name))


def routes_of(node: Node) -> Iterator[tuple[Path, Route]]:
    """Each route out of a node, with the field that holds it."""
    return ((path, route) for path, role, route in roles_in(node) if isinstance(role, RouteRole))


def needs_of(node: Node) -> Iterator[tuple[Path, Fields]]:
    """Each need of a node, for its jobs or for its repairs, with the field that holds it."""
    return ((path, need) for path, role, need in roles_in(node) if role == NEED_ROLE)


def most_units(node: Node) -> int:
    return node._most_units
