"""Figures from closed forms instead of simulation."""

from qsim.lowering import matching, solved_formulas
from qsim.model import Model
from qsim.model.measures import Synonyms
from qsim.study.analysis.metrics import Metrics
from qsim.study.display import Displayed
from qsim.study.notes import warn
from qsim.study.running.plan import Patterns, as_list, require_model
from qsim.theory import closed_forms


class Solution(Metrics[float], Displayed):
    """Exact steady-state figures, under the names that a run gives them."""

    _kind = "solution"

    def __init__(self, model: Model, figures: dict[str, float]) -> None:
        super().__init__(tuple(figures))
        self._model = model
        self._values = tuple(figures.values())

    @property
    def model(self) -> Model:
        """The model that was solved."""
        return self._model

    def _synonyms(self) -> Synonyms:
        return self._model._synonyms

    def _value(self, column: int) -> float:
        return self._values[column]


def solve(model: Model, *, metrics: Patterns | None = None) -> Solution:
    """Solve a model by queueing theory; `ModelError` gives the reason where no formula applies."""
    figures = closed_forms(require_model(model))
    figures |= solved_formulas(model, figures)
    if (patterns := as_list(metrics)) is not None:
        wanted = [model._synonyms.reported(pattern) for pattern in patterns]
        figures = {name: figures[name] for name in matching(wanted, list(figures))}
    warn(model._warnings)
    return Solution(model, figures)
