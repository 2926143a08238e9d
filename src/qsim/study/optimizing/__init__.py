"""The best values for a model's parameters, found by simulation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

from qsim.model import Model
from qsim.study.errors import StudyError
from qsim.study.notes import warn
from qsim.study.optimizing.confirmation import confirmed, unconfirmed
from qsim.study.optimizing.problem import Problem
from qsim.study.optimizing.result import Interrupted, Optimization
from qsim.study.optimizing.search import Budget, Search
from qsim.study.optimizing.trials import Trials
from qsim.study.running.plan import Patterns, Plan, as_list, require_model
from qsim.study.running.pool import open_pool

BUDGET = 50_000
_LEAST_BUDGET = 20
_CHOSEN_BY_THE_SEARCH = (
    *("replications", "precision", "max_replications", "batches", "series", "grid"),
    "input_uncertainty",
)


def optimize(
    model: Model,
    vary: Mapping[str, Iterable[Any] | str],
    *,
    minimize: str | None = None,
    maximize: str | None = None,
    require: Patterns | None = None,
    subject_to: Patterns | None = None,
    budget: int = BUDGET,
    **options: Any,
) -> Optimization:
    """Search for the best point, and confirm it on seeds that the search did not use.

    Args:
        vary: for each parameter or path, its values: a list, a `range`, or a text such as
            "2..8", "0..1:0.25" or "0.5..2:any". `rota.*` stands for each entry of a list.
        minimize, maximize: a metric, or a formula of metrics and parameters.
        require: bounds such as "sl.within.20 >= 80%", beside the model's targets.
        subject_to: conditions on what varies, such as "$s < $S", which need no run.
        budget: the most replications to run in all.
        options: until, warmup, seed, workers, metrics, confidence, checkpoint, executor and
            engine, as for `replicate`.

    Ctrl-C raises a `KeyboardInterrupt` whose `result` has the best point so far, unconfirmed.
    """
    for name in filter(options.get, _CHOSEN_BY_THE_SEARCH):
        raise StudyError(f"optimize takes no {name}: it spends its budget as the search needs")
    if not isinstance(budget, Integral) or budget < _LEAST_BUDGET:
        raise StudyError(f"the budget is {_LEAST_BUDGET} replications or more, not {budget!r}")
    plan = Plan.from_keywords(options)
    conditions: Sequence[str] = as_list(subject_to) or ()
    base = plan.applied(require_model(model))
    problem = Problem(base, vary, minimize, maximize, as_list(require) or (), conditions)
    folder = plan.checkpoint and Path(plan.checkpoint)
    trials = Trials(problem, plan)
    search = Search(problem, trials, Budget(int(budget), trials.is_random))
    try:
        with open_pool(plan, [trials.first]) as pool:
            trials.pool = pool
            search.run()
        fresh = replace(plan, checkpoint=folder and folder / "confirmation")
        result = confirmed(search, fresh)
    except KeyboardInterrupt:
        if search.incumbent is None:
            raise
        raise Interrupted(unconfirmed(search, plan)) from None
    warn(result.notes)
    return result
