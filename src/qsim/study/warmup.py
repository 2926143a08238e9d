"""Advice on the warm-up, by MSER-5."""

from dataclasses import dataclass, field

from qsim.model import Model
from qsim.study.display import Plotted
from qsim.study.series import Series
from qsim.study.settings import Settings


@dataclass(frozen=True, eq=False)
class WarmupAdvice(Plotted):
    """The `warmup` to use, or None if the run shows no steady state.

    `curve` is the series that was judged, and `level` says in words what it counts.
    """

    warmup: float | None
    message: str
    level: str
    curve: Series = field(repr=False)
    model: Model = field(repr=False)
    settings: Settings = field(repr=False)

    _frames = ("series",)
    _plots = ("warmup",)
