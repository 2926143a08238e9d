"""What `fit` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any

from qsim.model.fitting.arrivals import RateFit
from qsim.study.display import Plotted

if TYPE_CHECKING:
    from qsim.model.fitting.choice import ValueFit


@dataclass(frozen=True)
class FitCandidate:
    """A fitted distribution. `value` is what a model takes for it.

    A draw is 0 with the probability `zeros`, and else `shift` plus a draw from the family `name`
    with its `parameters`. `ks` is the largest gap between its distribution and the data's.
    """

    name: str
    parameters: Mapping[str, Any]
    value: Any
    bic: float
    ks: float
    shift: float
    zeros: float


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Plotted):
    """The distributions that were fitted to `n` values, likeliest first.

    With `by`, `groups` has a fit for each label, and `value` looks the label up.
    """

    n: int
    mean: float
    sd: float
    best: FitCandidate
    candidates: tuple[FitCandidate, ...]
    value: Any
    unit: str | None
    notes: tuple[str, ...]
    groups: Mapping[str, "Fit"]
    _title: str
    _found: "ValueFit"

    _kind = "fit"
    _plots = ("fit",)

    def __repr__(self) -> str:
        return f"<Fit of {self.best.name} to {self.n:,} values>"


@dataclass(frozen=True, eq=False, repr=False)
class ArrivalFit(Plotted):
    """A source's `rate`, `per` and, where the periods vary, `rate_factor`, from `n` arrivals."""

    n: int
    periods: int
    rate: Mapping[str, Any]
    per: float | str
    rate_factor: Mapping[str, Any] | None
    notes: tuple[str, ...]
    _title: str
    _found: RateFit
    _step: float
    """In seconds, if the log has a unit."""
    _origin: datetime | None = field(default=None)

    _kind = "arrivals"
    _plots = ("arrivals",)

    def __repr__(self) -> str:
        return f"<ArrivalFit to {self.n:,} arrivals>"
