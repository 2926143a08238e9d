"""A bound that a metric's whole interval must keep, such as `desk.wait.mean<=2`."""

import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from qsim.lowering import POOLED, Figure, matching
from qsim.model import Model, ModelError
from qsim.model.targets import split_bound
from qsim.study.analysis.estimates import Estimate
from qsim.study.errors import StudyError
from qsim.study.outcome import Outcome

Status = Literal["met", "missed", "unclear"]

_OPERATORS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}


class Judgement(NamedTuple):
    """How a requirement fared. `metric` is the worst of the `matches` that have a value."""

    status: Status
    metric: str
    matches: int
    misses: int


@dataclass(frozen=True, slots=True)
class Requirement:
    """`metric`, compared by `operator` (<=, <, >= or >) with `bound`. A `*` means every match."""

    metric: str
    operator: str
    bound: float

    def __str__(self) -> str:
        return f"{self.metric} {self.operator} {self.bound:g}"

    @property
    def _sign(self) -> int:
        """1 if higher is better."""
        return 1 if ">" in self.operator else -1

    def _keeps(self, value: float) -> bool:
        return bool(_OPERATORS[self.operator](value, self.bound))

    def _matches(self, model: Model, names: Sequence[str]) -> list[str]:
        found = matching([model._synonyms.reported(self.metric)], names)
        if "*" not in self.metric:
            return found
        return [name for name in found if name.endswith(POOLED) == self.metric.endswith(POOLED)]

    def _status(self, found: Estimate, is_random: bool) -> Status:
        margin = found._margin if is_random else 0
        if math.isnan(found.mean + margin):
            return "unclear"
        ends = {self._keeps(found.mean - margin), self._keeps(found.mean + margin)}
        return "unclear" if len(ends) > 1 else "met" if True in ends else "missed"

    def _judge(self, outcome: Outcome[object]) -> Judgement:
        """A match with no value, such as a period in which no job came, is passed over."""
        names = self._matches(outcome.model, outcome._names)
        found = {name: outcome._estimate(name) for name in names}
        valued = {name: each for name, each in found.items() if each.n} or found
        status = {n: self._status(each, outcome._record.is_random) for n, each in valued.items()}
        order = ("missed", "unclear", "met").index
        worst = min(valued, key=lambda n: (order(status[n]), self._sign * valued[n].mean))
        misses = sum(each == "missed" for each in status.values())
        return Judgement(status[worst], worst, len(valued), misses)

    def _holds(self, outcome: Outcome[object]) -> bool:
        return self._judge(outcome).status == "met"

    def _pooled_misses(self, outcome: Outcome[object]) -> Iterator[tuple[str, float]]:
        """The matches whose value over all jobs breaks the bound, each with that value."""
        for name in self._matches(outcome.model, outcome._names):
            pooled = outcome._estimate(name).pooled
            if pooled is not None and not math.isnan(pooled) and not self._keeps(pooled):
                yield name, pooled


def parse_requirement(text: str, model: Model) -> Requirement:
    """Read `METRIC<=BOUND`, whose bound may be a percentage or a duration."""
    try:
        bound = split_bound(text)
        return Requirement(bound.metric, bound.operator, bound.value(model.time_unit, model.params))
    except ModelError as error:
        raise StudyError(f"cannot read the requirement {text!r}: {error}") from None


def requirements_of(model: Model, texts: Iterable[str] = ()) -> tuple[Requirement, ...]:
    """The model's targets, and then these."""
    return tuple(dict.fromkeys(parse_requirement(t, model) for t in (*model.targets, *texts)))


def bound_doubts(
    requirements: Iterable[Requirement], model: Model, figures: Sequence[Figure]
) -> Iterator[str]:
    """A sentence for each bound on a share that lacks its percent sign."""
    for each in (each for each in requirements if each.bound > 1):
        units = {figure.name: figure.unit for figure in figures}
        if {units[name] for name in each._matches(model, list(units))} == {"share"}:
            yield f"{each.metric} is a share from 0 to 1; for {each.bound:g}, write {each.bound:g}%"


def pooled_doubts(
    requirements: Iterable[Requirement], outcome: Outcome[object], subject: str
) -> Iterator[str]:
    """A sentence for each requirement that `subject` meets only on the mean replication."""
    for each in requirements:
        if each._holds(outcome) and (miss := next(each._pooled_misses(outcome), None)):
            yield (
                f"{subject} meets {each} on the mean of its replications, but over all jobs "
                f"{miss[0]} is {miss[1]:.4g}; to hold it to that, require {each.metric}{POOLED}"
            )
