"""What an optimisation found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from qsim.model import Model
from qsim.study.analysis.estimates import Estimate
from qsim.study.display import Plotted
from qsim.study.requirement import Requirement
from qsim.study.study import Study

if TYPE_CHECKING:
    from qsim.study.optimizing.problem import Problem


@dataclass(frozen=True, eq=False)
class Finalist:
    """The `values` that were set, by path, the objective there, and the study behind it."""

    values: Mapping[str, Any]
    objective: Estimate
    metrics: Study


class Tried(NamedTuple):
    """A point of the search, with the objective on the search's own seeds."""

    values: Mapping[str, Any]
    objective: float
    meets: bool
    replications: int


class Course(NamedTuple):
    """How a search went. `history` has the replications spent, the best objective by then, and
    whether that point seemed to meet the requirements."""

    problem: "Problem"
    budget: int
    tried: Sequence[Tried]
    history: Sequence[tuple[int, float, bool]]


@dataclass(frozen=True, eq=False, repr=False)
class Optimization(Plotted):
    """The best point, and the `rivals` that cannot be told from it, all on fresh seeds.

    If no point meets the requirements, `best` is None and `nearest` is the one that comes closest.
    `evaluated` counts the points that were tried, and `replications` all that were run. A result
    that is not `confirmed` was interrupted, and has the search's own figures, which flatter it.
    """

    model: Model
    best: Finalist | None
    rivals: tuple[Finalist, ...]
    nearest: Finalist | None
    evaluated: int
    replications: int
    confirmed: bool
    requirements: tuple[Requirement, ...]
    notes: tuple[str, ...]
    _course: Course = field(kw_only=True)

    _kind = "optimization"
    _plots = ("progress", "landscape")

    @property
    def _shown(self) -> Finalist:
        found = self.best or self.nearest
        assert found is not None
        return found

    def __repr__(self) -> str:
        return f"<Optimization with best {dict(self.best.values) if self.best else None}>"


class Interrupted(KeyboardInterrupt):
    """Ctrl-C in a search. `result` has the best point so far."""

    def __init__(self, result: Optimization) -> None:
        super().__init__(f"the best so far, unconfirmed, is {dict(result._shown.values)}")
        self.result = result
