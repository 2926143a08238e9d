"""Classes of job that the model treats alike, and what a value's tree gives for each."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from qsim import expr
from qsim.expr import Expr
from qsim.model import Model
from qsim.model.distributions import Sampler
from qsim.model.errors import shown
from qsim.model.fields.frozen import EMPTY, FrozenDict
from qsim.model.fields.trees import route_tree, value_tree
from qsim.model.fields.values import Value
from qsim.model.jobs import texts, uses
from qsim.model.nodes import routes_of

T = TypeVar("T")

MAX_CLASSES = 20_000


class Unknowable(Exception):
    """Says why the flow cannot be followed past a node."""


class JobClass(NamedTuple):
    kind: str = "item"
    attrs: FrozenDict = EMPTY
    """Those that the model reads, with the priority among them: a constant or a draw each."""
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


def normalised(weights: Iterable[tuple[T, float]]) -> list[tuple[T, float]]:
    positive = [(entry, weight) for entry, weight in weights if weight > 0]
    total = math.fsum(weight for _, weight in positive)
    return [(entry, weight / total) for entry, weight in positive]


def _attribute(job: JobClass, name: str) -> Expr | None:
    built_in = {"kind": expr.Label(job.kind), "priority": expr.Number(0)}
    found: Expr | None = job.attrs.get(name, built_in.get(name))
    return found


def options(tree: Expr, job: JobClass) -> list[tuple[Expr, float]]:
    """What a selection in a value or a route picks, with the chances."""
    match tree:
        case expr.Mix(choices, weights):
            return normalised(zip(choices, weights, strict=True))
        case expr.Steps(expr.NodeState()):
            return [(tree.options[0], 1.0)]  # as for an empty queue, which a note says
        case expr.Lookup(expr.Attribute(name)):
            return [(_entry(tree, name, _attribute(job, name)), 1.0)]
    raise Unknowable("theory cannot work out one of its values or routes")


def _entry(table: expr.Lookup, name: str, key: Expr | None) -> Expr:
    if isinstance(key, expr.Draw) and not is_continuous(key):
        raise Unknowable(f"its table is looked up by {shown(name)}, a random count")
    text = next(iter(texts(key)), None) if key else None
    if (entry := table.default if text is None else table.entries.get(text, table.default)) is None:
        raise Unknowable(f"its table has no entry for jobs whose {name} is {shown(text)}")
    return entry


def is_continuous(tree: Expr) -> bool:
    """Whether an outcome is a draw that never gives the same number twice."""
    return isinstance(tree, expr.Draw) and _is_continuous(tree.distribution._law().sampler)


def _is_continuous(sampler: object) -> bool:
    if isinstance(sampler, list):
        return all(_is_continuous(part) for part, _ in sampler)
    return isinstance(sampler, Sampler) and not sampler.is_whole


def _listed_values(sampler: Any) -> list[tuple[Expr, float]]:
    """The constants that a sampler picks from, with their weights; none if it draws others."""
    parts = sampler if isinstance(sampler, list) else [(sampler, 1)]
    is_listed = all(isinstance(part, int | float) for part, _ in parts)
    return [(expr.Number(part), weight) for part, weight in parts] if is_listed else []


def outcomes(value: Value | Expr, job: JobClass) -> Iterator[tuple[Expr, float]]:
    """The numbers, labels and draws that a value can give, with their chances."""
    match tree := value_tree(value):
        case expr.Draw(distribution) if listed := _listed_values(distribution._law().sampler):
            yield from normalised(listed)
        case expr.Number() | expr.Label() | expr.Draw():
            yield tree, 1.0
        case expr.Attribute(name):
            if (found := _attribute(job, name)) is None:
                raise Unknowable(f"it reads the attribute {shown(name)}, which some jobs lack")
            yield found, 1.0
        case _:
            for option, chance in options(tree, job):
                yield from ((end, chance * share) for end, share in outcomes(option, job))


def mean(value: Value | Expr, job: JobClass = JobClass()) -> float:  # noqa: B008 (it is frozen)
    total = 0.0
    for end, chance in outcomes(value, job):
        if (found := end.mean) is None:
            raise Unknowable("it takes a label for a number")
        if isinstance(end, expr.Draw) and not math.isfinite(found):
            raise Unknowable("one of its values has no finite mean")
        total += chance * found
    return total


class Classifier:
    """Tells jobs apart only by the attributes that steer them, and keeps the mean of the rest."""

    def __init__(self, model: Model) -> None:
        routes = [route_tree(route) for node in model.nodes for _, route in routes_of(node)]
        values = list(uses(model))
        trees = [*routes, *(use.tree for use in values)]
        keys = [table.key for tree in trees for table in tree.find(expr.Lookup)]
        copied = [use.tree for use in values if use.sets]
        self.steering = {
            "kind",
            *(name for tree in keys + copied for name in tree.reads.attributes),
        }
        read = {name for tree in trees for name in tree.reads.attributes}
        self.averaged = {"service", *read} - self.steering

    def give(self, job: JobClass, changes: Collection[tuple[str, Value]]) -> dict[JobClass, float]:
        """What a job may become when it is given these values in turn, with the chances."""
        jobs = {job: 1.0}
        for name, value in changes:
            if name in self.steering or name in self.averaged:
                before, jobs = jobs, {}
                for old, chance in before.items():
                    for end, share in self._kept(name, value, old):
                        new = _with(old, name, end)
                        jobs[new] = jobs.get(new, 0.0) + chance * share
                    if len(jobs) > MAX_CLASSES:
                        raise Unknowable("its jobs differ in too many ways")
        return jobs

    def _kept(self, name: str, value: Value, job: JobClass) -> Iterable[tuple[Expr, float]]:
        return (
            outcomes(value, job) if name in self.steering else [(expr.Number(mean(value, job)), 1)]
        )


def _with(job: JobClass, name: str, end: Expr) -> JobClass:
    if name != "kind":
        return job._replace(attrs=FrozenDict({**job.attrs, name: end}))
    if not (kind := texts(end)):
        raise Unknowable("it takes a random number for a kind")
    return job if kind[0] == job.kind else job._replace(kind=kind[0], step=0, since=0)
