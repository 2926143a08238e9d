"""Advice on the warm-up, by MSER-5 and the time that the queues take to forget their start."""

from concurrent.futures import Executor
from dataclasses import dataclass, field
from os import PathLike

import numpy as np

from qsim.lowering import lower
from qsim.model import Model
from qsim.model.errors import shown
from qsim.study.conduct import conduct, end_of
from qsim.study.display import Plotted
from qsim.study.estimates import CONFIDENCE, Floats, summarise
from qsim.study.notes import warn
from qsim.study.overload import overloaded_station
from qsim.study.plan import Plan, checked
from qsim.study.series import Series
from qsim.study.settings import Settings, Until

_BATCH = 5
_POINTS = 1000
_REPLICATIONS = 20  # the least by default: the curve of a few runs is mostly noise
_SEARCHED = 0.75  # beyond this share of the run, so little is left that any stretch looks flat
_MARGIN = 4  # correlation times, after which some 2% of the start is left
_MOST_CORRELATED = 500  # replications from which the correlation time is estimated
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
) -> WarmupAdvice:
    """Advise a warm-up from the total number waiting, averaged over replications.

    Nothing is applied to the model. There are at least 20 replications unless you ask for fewer.
    The keywords are as in `replicate`.
    """
    if replications is None:
        replications = max(checked(model).run.replications, _REPLICATIONS)
    plan = Plan(
        until=until,
        warmup=0,
        replications=replications,
        seed=seed,
        workers=workers,
        confidence=confidence,
        checkpoint=checkpoint,
        executor=executor,
    )
    model = plan.applied(model)
    queues = _queues(model)
    plan.metrics, plan.series = ["run.time"], queues or ["wip"]
    end = end_of(model, plan)
    span = end if end == model.run.until else float(f"{end:.2g}")  # for advice in round numbers
    plan.grid = times = span * np.arange(_POINTS) / _POINTS
    (study,) = conduct([model], plan)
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
    warn(model._warnings)
    return WarmupAdvice(warmup, message, level, curve, study.model, study.settings)


def correlation_time(paths: Floats) -> float:
    """The sum of the autocorrelations of these rows, in points, up to the first that is negative.

    MSER stops where the start no longer shows above the noise, which leaves enough of it to bias
    a study. What is left fades at this pace.
    """
    deviations = paths - paths.mean(axis=0 if len(paths) > 1 else None)
    count = paths.shape[1]
    power = np.square(np.abs(np.fft.rfft(deviations, 2 * count))).sum(axis=0)
    covariances = np.fft.irfft(power)[:count]
    positive = covariances[: np.argmin(np.append(covariances, 0) > 0)]
    return float(positive[1:].sum() / positive[0]) if len(positive) else 0.0


def mser5(curve: Floats) -> int | None:
    """How many points to drop so that the mean of the rest has the least standard error.

    This is White's marginal standard error rule, on means of five points. A best cut in the second
    half means that the curve has not settled.
    """
    means = curve[: len(curve) // _BATCH * _BATCH].reshape(-1, _BATCH).mean(axis=1)
    errors = [means[cut:].var() / (len(means) - cut) for cut in range(int(_SEARCHED * len(means)))]
    if not errors:
        return None
    best = int(np.argmin(errors))
    return best * _BATCH if best <= len(means) / 2 else None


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
