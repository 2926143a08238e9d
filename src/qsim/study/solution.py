"""Figures from closed forms instead of simulation."""

from qsim.lowering import matching
from qsim.model import Model
from qsim.study.display import Displayed
from qsim.study.metrics import Metrics
from qsim.study.plan import Patterns, checked, listed
from qsim.theory import closed_forms


class Solution(Metrics[float], Displayed):
    """Exact steady-state figures, under the names that a run gives them."""

    def __init__(self, model: Model, figures: dict[str, float]) -> None:
        super().__init__(tuple(figures))
        self._model = model
        self._values = tuple(figures.values())

    @property
    def model(self) -> Model:
        """The model that was solved."""
        return self._model

    def _value(self, column: int) -> float:
        return self._values[column]


def solve(model: Model, *, metrics: Patterns | None = None) -> Solution:
    """Solve a model by queueing theory; `ModelError` gives the reason where no formula applies."""
    figures = closed_forms(checked(model))
    if (patterns := listed(metrics)) is not None:
        figures = {name: figures[name] for name in matching(patterns, list(figures))}
    return Solution(model, figures)
