"""A model set beside the log of what really happened."""

import math
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from qsim.data.calendar import Span, day_length, in_days, span_of
from qsim.data.figures import LogFigure, figures_of
from qsim.data.opening import Key, as_study_errors
from qsim.data.reading import read_visits
from qsim.data.visits import Visits
from qsim.model import Model, Source
from qsim.model.fitting.sample import Floats
from qsim.model.nodes.sources import has_an_end
from qsim.study.analysis.student import t_factor
from qsim.study.display import Plotted
from qsim.study.errors import StudyError
from qsim.study.notes import warn
from qsim.study.running.plan import EngineName, Plan, require_model
from qsim.study.runs import run_studies
from qsim.study.settings import CONFIDENCE, Settings

_VISITS_TO_SIMULATE = 100_000_000
_FEWEST_RUNS, _MOST_RUNS = 100, 2000
_GROUPS = 4000
_ROUNDING = 1e-6


@dataclass(frozen=True, slots=True)
class Check:
    """A figure of the `log`, beside the `mean` and the range of the model's runs."""

    log: float
    mean: float
    low: float
    high: float
    outside: bool
    unit: str
    """time, count or share."""


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Plotted):
    """The `figures` by the names of the model's metrics. A right model's log lies within all the
    ranges together with the probability `settings.confidence`."""

    model: Model
    figures: Mapping[str, Check]
    settings: Settings
    notes: tuple[str, ...]
    _log: str
    _runs: int
    """The days or runs that the log holds."""

    _kind = "validation"
    _plots = ("validation",)

    @property
    def outside(self) -> list[str]:
        """The figures for which the log lies outside the model's range."""
        return [name for name, check in self.figures.items() if check.outside]

    @property
    def passed(self) -> bool:
        """Whether there is none."""
        return not self.outside

    def __repr__(self) -> str:
        return f"<Validation: {len(self.outside)} of {len(self.figures)} figures outside>"


def validate(
    model: Model,
    log: Any,
    *,
    case: Key | None = None,
    activity: Key | None = None,
    start: Key | None = None,
    end: Key | None = None,
    entry: Key | None = None,
    resource: Key | None = None,
    kind: Key | None = None,
    date: Key | None = None,
    replications: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    confidence: float = CONFIDENCE,
    executor: Executor | str | None = None,
    engine: EngineName = "auto",
    **options: Any,
) -> Validation:
    """Set a log's waits, service and cycle times, counts and utilization beside the range of the
    model's runs of the same length.

    The log is read as by `discover`, and its activities are the model's nodes of the same names.
    The other keywords are as in `replicate`; by default there are up to 2,000 replications.
    """
    keys = {"case": case, "activity": activity, "start": start, "end": end, "entry": entry}
    keys |= {"resource": resource, "kind": kind, "date": date}
    with as_study_errors():
        visits = read_visits(log, keys, options, require_model(model).time_unit)
    visits, span, until = _aligned(model, visits)
    figures, notes = figures_of(visits, model, span, until)
    if replications is None:
        affordable = min(_VISITS_TO_SIMULATE * span.runs // len(visits), _MOST_RUNS)
        replications = max(affordable, _FEWEST_RUNS, 4 * span.runs)
    plan = Plan(
        until=until,
        warmup=span.start,
        replications=replications,
        seed=seed,
        workers=workers,
        confidence=confidence,
        executor=executor,
        engine=engine,
        metrics={metric: None for each in figures for metric in each.metrics},
    )
    (study,) = run_studies([plan.applied(model)], plan)
    if study.settings.replications < 2:
        raise StudyError("a range needs at least 2 replications")
    level = 1 - (1 - confidence) / len(figures)  # by Bonferroni's rule
    checks = {it.name: _check(it, *it.simulated(study), span.runs, level) for it in figures}
    notes = [*model._warnings, *visits.notes, *notes, *_caveats(visits)]
    warn(notes)
    return Validation(study.model, checks, study.settings, tuple(notes), visits.path, span.runs)


def _aligned(model: Model, visits: Visits) -> tuple[Visits, Span, float | str]:
    """The log, cut into days for a model of one day; what each run covers; and when runs end."""
    until = model.run.until
    sources = [node for node in model.nodes if isinstance(node, Source)]
    ends = bool(sources) and all(map(has_an_end, sources))
    is_a_day = isinstance(until, int | float) and until <= day_length(model.time_unit) < math.inf
    if (ends or is_a_day) and (daily := in_days(visits)) and not _lasts_days(model, sources):
        visits = daily
    span = span_of(visits)
    if is_a_day and visits.origin and span.is_emptied and not ends:
        assert isinstance(until, int | float)
        if np.mean(visits.entry[visits.is_first] > until) > 0.05:
            raise StudyError(
                f"{visits.path}: cases arrive until {span.end:g}, and the model ends at {until:g}; "
                "if its time 0 is not midnight, give that time of day as the option 'origin'"
            )
        return visits, span._replace(end=until, is_emptied=False), until
    if ends and not span.start and (span.is_emptied or until == "empty"):
        return visits, span._replace(is_emptied=True), "empty"
    return visits, span._replace(is_emptied=False), span.end


def _lasts_days(model: Model, sources: list[Source]) -> bool:
    """Whether a source that has an end goes on beyond the first day."""
    listed = (getattr(each.trace, "times", each.times) for each in sources)
    lasts = [
        *(each.stop or 0 for each in sources),
        *(it[-1] for it in listed if it is not None and len(it)),
    ]
    return max(lasts, default=0) > day_length(model.time_unit)


def _check(figure: LogFigure, sums: Floats, counts: Floats, runs: int, level: float) -> Check:
    """For a log of several runs, the range is that of as many of the model's, drawn at random."""
    with np.errstate(all="ignore"):
        mean, values = float(sums.sum() / counts.sum()), sums / counts
        if runs > 1:
            groups = min(_GROUPS, max(1_000 * _GROUPS // runs, _FEWEST_RUNS))
            drawn = np.random.default_rng(0).integers(len(sums), size=(groups, runs))
            values = sums[drawn].sum(axis=1) / counts[drawn].sum(axis=1)
            values = mean + (values - mean) * math.sqrt(
                1 + runs / len(sums)
            )  # the mean's own error
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return Check(
            figure.value, mean, math.nan, math.nan, not math.isnan(figure.value), figure.unit
        )
    tail = (1 - level) / 2
    low, high = np.quantile(values, [tail, 1 - tail], method="weibull").tolist()
    if tail * len(values) < 1:  # too few to show so far a tail, so the normal curve must
        margin = (
            t_factor(level, len(values) - 1) * values.std(ddof=1) * math.sqrt(1 + 1 / len(values))
        )
        low, high = max(min(low, mean - margin), 0), max(high, mean + margin)
    slack = _ROUNDING * abs(mean)
    is_outside = figure.value < low - slack or figure.value > high + slack
    return Check(figure.value, mean, float(low), float(high), bool(is_outside), figure.unit)


def _caveats(visits: Visits) -> Iterator[str]:
    if not visits.has_entry:
        yield (
            "The log has no entry times. So the wait for a case's first step is not compared, and "
            "cycle times count from its start."
        )
