"""How assignments and actions move a job from one class to another."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from qsim import expr
from qsim.expr import Expr
from qsim.model.fields.frozen import FrozenDict
from qsim.model.fields.trees import value_tree
from qsim.model.fields.values import Value
from qsim.model.jobs import Use, traces
from qsim.model.trace import service_at
from qsim.theory.classes import MAX_CLASSES, JobClass, Unknowable
from qsim.theory.evaluation import mean_count, outcomes, truth
from qsim.theory.index import ModelIndex
from qsim.theory.quantities import UNKNOWN, Outcomes, divided, merged, quantity

Classes = dict[JobClass, float]
"""What a job may have become, with the chances."""

_MOST_COUNTED = 100  # values of an attribute that is worked out from itself
_MOST_COUNTS = 20_000  # such workings in a model


def bears_on_loads(use: Use) -> bool:
    """Whether a value can change how much work there is, and not just its order or its record."""
    is_work = use.role.gives in ("time", "number", "label") and not use.role.is_assigned
    return is_work and use.path[0] != "measures" and use.path[-1] != "priority"


class Classifier:
    """Tells jobs apart only by the attributes that steer them, and keeps the mean of the rest.

    Which attribute is of which sort decides how much is known, and never whether it is right.
    """

    def __init__(self, index: ModelIndex) -> None:
        self.steering, self.averaged = {"kind"}, {"service"}
        for _, trace in traces(index.model):
            self.averaged.update(name for name in trace.columns if name.startswith(service_at("")))
        self._kinds = index.model.kinds
        self._thresholds: defaultdict[str, list[float]] = defaultdict(list)
        self._counted: defaultdict[str, set[Expr]] = defaultdict(set)
        self._counts = 0
        given, values = defaultdict(list), index.values
        for use in values:
            if use.sets:
                given[use.sets].append(use.tree)
            elif use.role.gives == "action":
                for target, _ in expr.assignments(use.tree):
                    given[target.name] += [use.tree] * isinstance(target, expr.Attribute)
        trees = list(index.route_trees.values())
        trees += (use.tree for use in values if bears_on_loads(use) or use.tree.find(expr.Make))
        for tree in trees:
            self._note(tree, is_steering=False)
        while names := given.keys() & (self.steering | self.averaged):
            for tree in (tree for name in sorted(names) for tree in given.pop(name)):
                self._note(tree, is_steering=True)
        self.averaged -= self.steering

    def _note(self, tree: Expr, is_steering: bool) -> None:
        match tree:
            case expr.Target() | expr.Number() | expr.Draw():
                return
            case expr.Attribute(name):
                (self.steering if is_steering else self.averaged).add(name)
            case expr.Steps(expr.Attribute(name), at):
                self._thresholds[name] += at
            case expr.Comparison(_, operands) | expr.Function("min" | "max", operands):
                for pair in pairwise(operands):
                    for one, other in (pair, pair[::-1]):
                        if isinstance(one, expr.Attribute) and isinstance(other, expr.Number):
                            self._thresholds[one.name].append(other.value)
        linear: tuple[Expr, ...] = tree.options if isinstance(tree, expr.Selection) else ()
        if isinstance(tree, expr.Arithmetic) and set(tree.signs) <= {"+", "-"}:
            linear = tree.operands
        elif isinstance(tree, expr.Arithmetic) and set(tree.signs) == {"*"}:
            linear = tree.operands if len(tree.find(expr.Attribute)) == 1 else ()
        averages = set(map(id, tree.children if isinstance(tree, expr.WeightedMix) else linear))
        for child in tree.children:
            self._note(child, is_steering or id(child) not in averages)

    def give(self, job: JobClass, changes: Iterable[tuple[str, Value | Expr]]) -> Classes:
        """What a job may become when it is given these values in turn."""
        jobs = {job: 1.0}
        for name, value in changes:
            if name in self.steering or name in self.averaged:
                jobs = _gathered(
                    (new, chance * share * part)
                    for old, chance in jobs.items()
                    for end, share in self._kept(name, value_tree(value), old)
                    for new, part in self._with(old, name, end).items()
                )
        return jobs

    def _kept(self, name: str, tree: Expr, job: JobClass) -> Outcomes:
        """A draw that a job keeps is the same at every reading, so it is marked with its origin."""
        ends = outcomes(tree, job)
        if name in self.steering:
            ends = divided(ends, self._thresholds[name])
        elif len(ends) > 1:
            ends = [(merged(ends), 1.0)]
        if (
            not isinstance(tree, expr.Attribute)
            and tree.find(expr.Attribute)
            and job.attribute(name)
        ):
            self._counted[name].update(end for end, _ in ends)  # as in `tries + 1`, without end
            self._counts += 1
            is_counting = name != "kind" and not all(map(_is_leaf, tree.outcomes()))
            if is_counting and (
                len(self._counted[name]) > _MOST_COUNTED or self._counts > _MOST_COUNTS
            ):
                return [(UNKNOWN, 1.0)]
        return [(_held(end, name), chance) for end, chance in ends]

    def _with(self, job: JobClass, name: str, end: Expr) -> Classes:
        if name != "kind":
            return {job._replace(attrs=FrozenDict({**job.attrs, name: end})): 1.0}
        if not isinstance(end, expr.Number | expr.Label):
            raise Unknowable("the kind of its jobs cannot be worked out without a run")
        if end.text == job.kind:
            return {job: 1.0}
        return self.with_defaults(job._replace(kind=end.text, step=0, since=0))

    def with_defaults(self, job: JobClass) -> Classes:
        """A job that has just got its kind gets that kind's priority and attributes."""
        kind = self._kinds.get(job.kind, {"priority": None, "attrs": {}})
        given = {"priority": kind["priority"], **kind["attrs"]}
        return self.give(job, (it for it in given.items() if it[1] is not None and it[0] != "kind"))

    def act(self, jobs: Classes, action: Expr, made: Counter[str]) -> Classes:
        """Run actions. `made` gains the mean number of jobs that each source makes, or nan."""
        match action:
            case expr.Block(actions):
                for each in actions:
                    jobs = self.act(jobs, each, made)
                return jobs
            case expr.Assign(expr.Attribute(name)):
                return self._each(jobs, [(name, action.result)])
            case expr.Make(source, count):
                for job, chance in jobs.items():
                    made[source] += chance * _count_or_nan(count, job)  # type: ignore[assignment]
                return jobs
            case expr.PythonCall():
                raise Unknowable("a Python function may change its jobs")
            case expr.Branches() if action.find(expr.Make) or self._assigned(action):
                return _gathered(
                    part for job in jobs.items() for part in self._branch(*job, action, made)
                )
        return self._give_up(jobs, action, made)

    def _branch(
        self, job: JobClass, chance: float, action: expr.Branches, made: Counter[str]
    ) -> Iterator[tuple[JobClass, float]]:
        conditions = [truth(condition, job) for condition in action.conditions]
        if None in conditions:
            yield from self._give_up({job: chance}, action, made).items()
            return
        for holds, block in zip([*conditions, 1], [*action.blocks, expr.Block(())], strict=False):
            if holds and chance > 1e-15:
                yield from self.act({job: chance * holds}, block, made).items()
                chance *= 1 - holds

    def _give_up(self, jobs: Classes, action: Expr, made: Counter[str]) -> Classes:
        """All that the actions may assign or make becomes unknown."""
        for make in action.find(expr.Make):
            made[make.source] = math.nan  # type: ignore[assignment]
        return self._each(jobs, [(name, UNKNOWN) for name in self._assigned(action)])

    def _assigned(self, action: Expr) -> list[str]:
        names = (to.name for to, _ in expr.assignments(action) if isinstance(to, expr.Attribute))
        return [name for name in names if name in self.steering or name in self.averaged]

    def _each(self, jobs: Classes, changes: list[tuple[str, Expr]]) -> Classes:
        return _gathered(
            (new, chance * share)
            for old, chance in jobs.items()
            for new, share in self.give(old, changes).items()
        )


def _gathered(parts: Iterable[tuple[JobClass, float]]) -> Classes:
    jobs: Classes = {}
    for job, chance in parts:
        jobs[job] = jobs.get(job, 0.0) + chance
        if len(jobs) > MAX_CLASSES:
            raise Unknowable("its jobs differ in too many ways")
    return jobs


def _is_leaf(tree: Expr) -> bool:
    return not tree.children


def _held(end: Expr, name: str) -> Expr:
    if isinstance(end, expr.Number | expr.Label):
        return end
    known = quantity(end)
    return replace(known, variance=None, origins=known.origins | {name})


def _count_or_nan(count: Expr, job: JobClass) -> float:
    try:
        return mean_count(count, job)
    except Unknowable:
        return math.nan
