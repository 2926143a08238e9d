"""Advice on the warm-up, by MSER-5 and the time that the queues take to forget their start."""

from concurrent.futures import Executor
from dataclasses import dataclass, field
from os import PathLike

import numpy as np

from qsim.lowering import lower
from qsim.model import Model
from qsim.model.errors import shown
from qsim.study.analysis.estimates import summarise
from qsim.study.analysis.overload import overloaded_station
from qsim.study.analysis.series import Series
from qsim.study.analysis.settling import correlation_time, mser5
from qsim.study.display import Plotted
from qsim.study.notes import warn
from qsim.study.running.plan import EngineName, Plan, require_model
from qsim.study.runs import end_of, run_studies
from qsim.study.settings import CONFIDENCE, Settings, Until

_POINTS = 1000
_REPLICATIONS = 20  # the least by default: the curve of a few runs is mostly noise
_MARGIN = 4  # correlation times, after which some 2% of the start is left
_MOST_CORRELATED = 500  # replications from which the correlation time is estimated
_VARIABLES = " Variables were not judged: look at their series too."
_TERMINATING = " If the real system also starts and ends empty, use no warm-up at all."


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

    _kind = "warmup"
    _frames = ("series",)
    _plots = ("warmup",)


def suggest_warmup(
    model: Model,
    *,
    until: Until | None = None,
    replications: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    confidence: float = CONFIDENCE,
    checkpoint: str | PathLike[str] | None = None,
    executor: Executor | str | None = None,
    engine: EngineName = "auto",
) -> WarmupAdvice:
    """Advise a warm-up from the total number waiting, averaged over replications.

    Nothing is applied to the model. There are at least 20 replications unless you ask for fewer.
    The keywords are as in `replicate`.
    """
    if replications is None:
        replications = max(require_model(model).run.replications, _REPLICATIONS)
    plan = Plan(
        until=until,
        warmup=0,
        replications=replications,
        seed=seed,
        workers=workers,
        confidence=confidence,
        checkpoint=checkpoint,
        executor=executor,
        engine=engine,
    )
    model = plan.applied(model)
    queues = _queues(model)
    plan.metrics, plan.series = ["run.time"], queues or ["wip"]
    end = end_of(model, plan)
    span = end if end == model.run.until else float(f"{end:.2g}")  # for advice in round numbers
    plan.grid = times = span * np.arange(_POINTS) / _POINTS
    (study,) = run_studies([model], plan)
    totals = study._record.series.columns().sum(axis=1)
    curve = Series(times, *summarise(totals, plan.confidence))
    cut = mser5(curve.mean[curve.n == len(totals)])
    level = "jobs waiting" if queues else "jobs in the model"
    warmup = None
    if station := overloaded_station(model, study._record.is_random):
        message = (
            f"No steady state: {shown(station.node)} is offered {station.load:.0%} of what it can "
            "do, so the queue grows for as long as jobs arrive."
        )
    elif cut is None:
        message = (
            f"No steady state: the number of {level} is still changing in the second half of the "
            "run. A station may be overloaded, or the run may be too short."
        )
    else:
        settled = totals[:_MOST_CORRELATED, cut : np.count_nonzero(curve.n == len(totals))]
        cut += round(_MARGIN * correlation_time(settled)) if study._record.is_random else 0
        warmup = span * min(cut, _POINTS // 2) / _POINTS
        message = _advice(warmup, span * cut / _POINTS, level)
    message += _TERMINATING * (model.run.until == "empty")
    message += _VARIABLES * bool(model.variables and warmup is not None)
    warn(model._warnings)
    return WarmupAdvice(warmup, message, level, curve, study.model, study.settings)


def _queues(model: Model) -> list[str]:
    names = set(lower(model).names)
    return [f"{node.name}.queue" for node in model.nodes if f"{node.name}.queue.average" in names]


def _advice(warmup: float, needed: float, level: str) -> str:
    if warmup < needed:
        return (
            f"Use a warm-up of at least {warmup:.12g}, which is half the run. The number of "
            f"{level} changes so slowly that {needed:.12g} and a longer run would be better."
        )
    if warmup == 0:
        return f"No warm-up is needed: the number of {level} shows no trend at the start."
    return f"Use a warm-up of {warmup:.12g}: the number of {level} has settled by then."
