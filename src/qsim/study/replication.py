"""Run a model once, or many times."""

from collections.abc import Mapping
from concurrent.futures import Executor
from os import PathLike

from numpy.typing import ArrayLike

from qsim.model import Model
from qsim.study.notes import warn
from qsim.study.result import Result
from qsim.study.running.plan import EngineName, Patterns, Plan
from qsim.study.runs import run_studies
from qsim.study.settings import CONFIDENCE, Until
from qsim.study.study import Study


def run(
    model: Model,
    *,
    until: Until | None = None,
    warmup: float | str | None = None,
    seed: int | None = None,
    metrics: Patterns | None = None,
    engine: EngineName = "auto",
) -> Result:
    """Run `model` once. Arguments that are left out come from its `run` block.

    `metrics` keeps only the figures that match its patterns, in which `*` stands for any text.
    `engine="events"` uses the event loop even where the faster block engine could run.
    """
    plan = Plan(
        until=until,
        warmup=warmup,
        replications=1,
        seed=seed,
        workers=1,
        metrics=metrics,
        engine=engine,
    )
    (study,) = run_studies([plan.applied(model)], plan)
    warn(model._warnings)
    result = Result(study.model, study.settings, study._record)
    result._asked = study._asked
    return result


def replicate(
    model: Model,
    *,
    until: Until | None = None,
    warmup: float | str | None = None,
    replications: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    metrics: Patterns | None = None,
    confidence: float = CONFIDENCE,
    precision: Mapping[str, float] | None = None,
    max_replications: int | None = None,
    batches: int | None = None,
    series: Patterns | None = None,
    grid: ArrayLike | None = None,
    checkpoint: str | PathLike[str] | None = None,
    executor: Executor | str | None = None,
    engine: EngineName = "auto",
    input_uncertainty: bool = False,
) -> Study:
    """Run `model` many times and estimate each figure. Replication k uses `seed` + k.

    Args:
        until, warmup, replications, seed: in place of those in the model's `run` block.
        workers: threads, by default one for each core that the process may use. With an
            executor, the number of chunks under way at a time.
        metrics: patterns of the figures to keep, in which `*` stands for any text.
        confidence: the level of the intervals.
        precision: for each metric, the half-width to reach as a share of the mean. Replications
            are added, from 50 or `replications` up to `max_replications` (100,000).
        batches: cut one long run into this many batches, in place of replications.
        series: patterns of levels to sample over time, such as "desk.queue".
        grid: the step between those samples, or their times; by default 200 equal steps.
        checkpoint: a folder in which finished work is kept, so that the same call resumes.
        executor: where to run: a `concurrent.futures.Executor`, a Dask `Client`, or the address
            of a Dask scheduler.
        engine: "events" uses the event loop even where the faster block engine could run.
        input_uncertainty: bootstrap the data behind each `fit`, for an `input_half_width`.
    """
    plan = Plan(**{name: value for name, value in locals().items() if name != "model"})
    (study,) = run_studies([plan.applied(model)], plan)
    warn(study.notes)
    return study
