"""Classes of job: the jobs that a model treats alike."""

from collections.abc import Mapping
from typing import NamedTuple

from qsim.expr import Expr, Label, Number
from qsim.model.fields.frozen import EMPTY, FrozenDict
from qsim.model.fields.values import Value

MAX_CLASSES = 20_000


class Unknowable(Exception):
    """Says why the flow cannot be followed past a node."""


class Trip(NamedTuple):
    """What a carrier does for a job: between which places, and between which nodes."""

    pick: str
    drop: str
    sender: str
    destination: str


class JobClass(NamedTuple):
    kind: str = "item"
    attrs: FrozenDict = EMPTY
    """Those that the model reads, with the priority among them: a constant or a `Quantity` each."""
    step: int = 0
    """The number of steps of its kind's route that it has taken."""
    since: int = 0
    """How many of those it had taken when it was made as a pack or a copy."""
    service: Value | None = None
    """What the latest step gave, until the job leaves that step's node."""
    held: frozenset[tuple[str, float]] = frozenset()
    original: "Relative | None" = None
    """What this is a copy of."""
    member: "Relative | None" = None
    """What this is a pack of. Each class of member is followed as a share of the packs."""
    trip: Trip | None = None
    """While it is at a carrier by `via`."""
    origin: str | None = None
    """At a junction on its way: the node whose carrier will take it."""

    def attribute(self, name: str) -> Expr | None:
        built_in = Label(self.kind) if name == "kind" else Number(0) if name == "priority" else None
        found: Expr | None = self.attrs.get(name, built_in)
        return found


class Relative(NamedTuple):
    """The original of a copy, or a member of a pack."""

    job: JobClass
    among: float
    """The number of copies or of members."""
    depth: int


class Packing(NamedTuple):
    """What a `combine` makes of the jobs that reach it."""

    size: float
    """The mean number of members in a pack."""
    used: Mapping[str, float] = EMPTY
    """The share of each kind that gets into a pack, where it is not all."""
