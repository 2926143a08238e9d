"""Classes of job that the model treats alike, and what values come to for them."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from qsim.model import Distribution, Empirical, Model, Poisson
from qsim.model.errors import shown
from qsim.model.fields.frozen import EMPTY, FrozenDict
from qsim.model.fields.routes import subroutes
from qsim.model.fields.validators import as_text
from qsim.model.fields.values import Value, pieces
from qsim.model.jobs import uses
from qsim.model.nodes import routes_of

T = TypeVar("T")

MAX_CLASSES = 20_000


class Unknowable(Exception):
    """Says why the flow cannot be followed past a node."""


class Job(NamedTuple):
    kind: str = "item"
    attrs: FrozenDict = EMPTY
    """Those that the model reads, with the priority among them."""
    step: int = 0
    """The number of steps of its kind's route that it has taken."""
    since: int = 0
    """How many of those it had taken when it was made as a pack or a copy."""
    service: Value | None = None
    """What the latest step gave, until the job leaves that step's node."""
    held: frozenset[tuple[str, int]] = frozenset()
    original: "Relative | None" = None
    """What this is a copy of."""
    member: "Relative | None" = None
    """What this is a pack of. Each class of member is followed as a share of the packs."""


class Relative(NamedTuple):
    """The original of a copy, or a member of a pack."""

    job: Job
    among: float
    """The number of copies or of members."""
    depth: int


class Packing(NamedTuple):
    """What a `combine` makes of the jobs that reach it."""

    size: float
    """The mean number of members in a pack."""
    used: Mapping[str, float] = EMPTY
    """The share of each kind that gets into a pack, where it is not all."""


def normalised(weights: Iterable[tuple[T, float]]) -> list[tuple[T, float]]:
    positive = [(entry, weight) for entry, weight in weights if weight > 0]
    total = math.fsum(weight for _, weight in positive)
    return [(entry, weight / total) for entry, weight in positive]


def attribute(job: Job, name: str) -> Any:
    return job.attrs.get(name, {"kind": job.kind, "priority": 0}.get(name))


def look_up(table: Mapping[str, Any], job: Job) -> Any:
    """The entry of a `by` table. One by queue length gives its first, for no queue."""
    if "at" in table:
        return table["values"][0]
    key = attribute(job, table["key"])
    if isinstance(key, Poisson):
        raise Unknowable(f"its table is looked up by {shown(table['key'])}, a Poisson draw")
    text = None if key is None or isinstance(key, Distribution) else as_text(key)
    entry = table["map"].get(text, table["default"])
    if entry is None:
        raise Unknowable(f"its table has no entry for jobs whose {table['key']} is {shown(key)}")
    return entry


def outcomes(value: Any, job: Job) -> Iterator[tuple[Any, float]]:
    """The numbers, labels and continuous draws that a value can give, with their chances."""
    if isinstance(value, Empirical):
        yield from normalised((number, weight) for number, weight in value.values)
    elif not isinstance(value, Mapping):
        yield value, 1.0
    elif "choice" in value:
        yield from normalised(value["choice"].items())
    elif "mix" in value:
        for entry, chance in normalised(value["mix"]):
            yield from ((leaf, chance * share) for leaf, share in outcomes(entry, job))
    elif "attr" not in value:
        yield from outcomes(look_up(value, job), job)
    elif (found := attribute(job, value["attr"])) is not None:
        yield found, 1.0
    else:
        raise Unknowable(f"it reads the attribute {shown(value['attr'])}, which some jobs lack")


def mean(value: Value, job: Job = Job()) -> float:  # noqa: B008 (a Job cannot change)
    total = 0.0
    for leaf, chance in outcomes(value, job):
        if isinstance(leaf, str):
            raise Unknowable(f"it takes the label {shown(leaf)} for a number")
        total += chance * (leaf.expected if isinstance(leaf, Distribution) else leaf)
    return total


class Attributes:
    """Tells jobs apart only by the attributes that steer them, and keeps the mean of the rest."""

    def __init__(self, model: Model) -> None:
        self.steering = {"kind"}
        self.averaged = {"service"}
        routes = (route for node in model.nodes for _, route in routes_of(node))
        self._note((piece for route in routes for piece in subroutes(route)), is_copied=False)
        for use in uses(model):
            self._note(pieces(use.value), is_copied=use.sets is not None)
        self.averaged -= self.steering

    def _note(self, parts: Iterable[Any], is_copied: bool) -> None:
        for part in parts:
            if isinstance(part, Mapping) and "key" in part:
                self.steering.add(part["key"])
            elif isinstance(part, Mapping) and "attr" in part:
                (self.steering if is_copied else self.averaged).add(part["attr"])

    def give(self, job: Job, changes: Collection[tuple[str, Value]]) -> dict[Job, float]:
        """What a job may become when it is given these values in turn, with the chances."""
        jobs = {job: 1.0}
        for name, value in changes:
            if name in self.steering or name in self.averaged:
                before, jobs = jobs, {}
                for old, chance in before.items():
                    steers = name in self.steering
                    for leaf, share in outcomes(value, old) if steers else [(mean(value, old), 1)]:
                        new = _with(old, name, leaf)
                        jobs[new] = jobs.get(new, 0.0) + chance * share
                    if len(jobs) > MAX_CLASSES:
                        raise Unknowable("its jobs differ in too many ways")
        return jobs


def _with(job: Job, name: str, leaf: Any) -> Job:
    if name != "kind":
        return job._replace(attrs=FrozenDict({**job.attrs, name: leaf}))
    if isinstance(leaf, Distribution):
        raise Unknowable("it takes a random number for a kind")
    return job if as_text(leaf) == job.kind else job._replace(kind=as_text(leaf), step=0, since=0)
