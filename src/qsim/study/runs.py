"""Runs one or many models as a plan says. Every kind of study goes through here."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from qsim.model import Model
from qsim.study.analysis.batches import correlation_notes
from qsim.study.analysis.estimates import Floats
from qsim.study.errors import StudyError
from qsim.study.requirement import bound_doubts, requirements_of
from qsim.study.running.bootstrap import Bootstrap, check_inputs
from qsim.study.running.experiment import Experiment, RunSpec
from qsim.study.running.grid import even_grid, listed_grid
from qsim.study.running.plan import Plan, as_list, read_time
from qsim.study.running.pool import WorkerPool, open_pool
from qsim.study.running.precision import DEFAULT_MOST, LEAST, PrecisionTargets, schedule
from qsim.study.settings import Settings
from qsim.study.storage.record import MOST_ROW_BYTES
from qsim.study.study import Study

# Up to this many figures, a study keeps its programs and histograms (some 2 kB a figure) and works
# out pooled figures on demand. Further points of a sweep keep only their results.
_FIGURES_KEPT_WHOLE = 100_000
_FIGURES_IN_A_PROGRAM = 20  # the least that a lowered model weighs
_NATIVE_STREAMS = (
    "several replications use qsim's native streams, because neighbouring seeds of QRUNAP2's "
    "generator start alike; none of them equals a single run of this model"
)


def run_studies(
    models: Sequence[Model], plan: Plan, labels: Sequence[str] = (), paired: bool = False
) -> list[Study]:
    """A study of each model, whose `run` block already has the plan's changes.

    `labels` name the models in errors. With precision targets, `paired` studies all go on until
    the last has enough.
    """
    if plan.input_uncertainty:
        check_inputs(models, is_sequential=bool(plan.precision))
    studies = _run(models, plan, labels, paired)
    if not plan.input_uncertainty:
        return studies
    folder = plan.checkpoint and Path(plan.checkpoint, "inputs")
    again = replace(
        plan, precision=None, max_replications=None, series=None, grid=None, checkpoint=folder
    )
    bootstraps = [Bootstrap(study.model) for study in studies]
    resampled = [model for each in bootstraps for model in each.models]
    records = iter(_filled(_experiments(resampled, again, ()), again))
    for study, bootstrap in zip(studies, bootstraps, strict=True):
        rows = [next(records).record.values.columns() for _ in bootstrap.models]
        study._add_inputs(bootstrap.shifts(study._record.values.columns(), rows))
    return studies


def _experiments(models: Sequence[Model], plan: Plan, labels: Sequence[str]) -> list[Experiment]:
    experiments, figures = [], 0
    for model, label in zip_longest(models, labels):
        experiments.append(each := Experiment(_spec(model, plan), label))
        if figures > _FIGURES_KEPT_WHOLE and not plan.precision:
            each.record.economize(plan.batches or model.run.replications, each.spec.lower)
        figures += max(len(each.record.names), _FIGURES_IN_A_PROGRAM)
    return experiments


def _filled(experiments: list[Experiment], plan: Plan) -> list[Experiment]:
    """With as many replications as their models say."""
    counts = {each: each.spec.model.run.replications for each in experiments}
    _check_memory(sum(each.record.row_bytes * (plan.batches or n) for each, n in counts.items()))
    with open_pool(plan, experiments) as pool:
        pool.fill(counts)
    return experiments


def _run(models: Sequence[Model], plan: Plan, labels: Sequence[str], paired: bool) -> list[Study]:
    plan.keep(plan.precision or ())
    experiments = _experiments(models, plan, labels)
    if not plan.precision:
        return [study_of(each, plan) for each in _filled(experiments, plan)]

    for each in experiments:  # a mistyped target must not claim a checkpoint folder
        PrecisionTargets(each, plan.precision, plan.confidence)
    counts_checked = _schedule(experiments, plan)
    with open_pool(plan, experiments) as pool:
        targets = {e: PrecisionTargets(e, plan.precision, plan.confidence) for e in experiments}
        _run_to_precision(targets, pool, counts_checked, paired)
    return [study_of(each, plan, targets[each]) for each in experiments]


def _spec(model: Model, plan: Plan) -> RunSpec:
    several = bool(plan.precision) or model.run.replications > 1
    return RunSpec(
        model,
        as_list(plan.metrics),
        as_list(plan.series),
        _grid(model, plan) if plan.series else None,
        native_streams=several and model.generator == "xorshift32",
        batches=plan.batches,
        engine=plan.engine,
    )


def _grid(model: Model, plan: Plan) -> Floats:
    if isinstance(plan.grid, Iterable) and not isinstance(plan.grid, str):
        return listed_grid([read_time(each, model, "the grid") for each in plan.grid])
    step = None if plan.grid is None else read_time(plan.grid, model, "the grid")
    return even_grid(end_of(model, plan), step)


def end_of(model: Model, plan: Plan) -> float:
    """When the model's longest replication ends, which may take running them to find out."""
    if isinstance(model.run.until, int | float):
        return model.run.until
    pilot = Plan(
        metrics="run.time", workers=plan.workers, executor=plan.executor, engine=plan.engine
    )
    return float(run_studies([model], pilot)[0].samples("run.time").max())


def _check_memory(row_bytes: int) -> None:
    if row_bytes > MOST_ROW_BYTES:
        raise StudyError(
            f"the figures of all the replications would take {row_bytes / 1e9:,.1f} GB, and the "
            f"limit is {MOST_ROW_BYTES / 1e9:g} GB; keep fewer with metrics= (--metrics), or run "
            "fewer replications"
        )


def _schedule(experiments: Sequence[Experiment], plan: Plan) -> Iterable[int]:
    row_bytes = sum(each.program.row_bytes for each in experiments)
    first = max(int(experiments[0].spec.model.run.replications if plan.replications else 0), LEAST)
    most = plan.max_replications or max(first, min(DEFAULT_MOST, MOST_ROW_BYTES // row_bytes))
    _check_memory(most * row_bytes)
    return schedule(first, most)


def _run_to_precision(
    targets: dict[Experiment, PrecisionTargets],
    pool: WorkerPool,
    counts: Iterable[int],
    paired: bool,
) -> None:
    unfinished = list(targets)
    for count in counts:
        pool.fill(dict.fromkeys(unfinished, count))
        short = [each for each in unfinished if targets[each].missed()]
        if not short:
            return
        if not paired:
            unfinished = short


def study_of(experiment: Experiment, plan: Plan, targets: PrecisionTargets | None = None) -> Study:
    model = experiment.spec.model
    if experiment.replications != model.run.replications:
        model = model.with_values({"run.replications": experiment.replications})
    run = model.run
    precision = targets.shares if targets else None
    settings = Settings(
        run.until, run.warmup, run.replications, run.seed, plan.confidence, plan.batches, precision
    )
    record = experiment.record
    notes = [*model._warnings, *experiment.notes, *(targets.missed() if targets else ())]
    if plan.batches:
        notes += correlation_notes(record)
    if experiment.spec.native_streams and model.generator == "xorshift32":
        notes.append(_NATIVE_STREAMS)
    if model.targets:
        notes += bound_doubts(requirements_of(model), model, record.figures)
    study = Study(model, settings, record, notes)
    study._asked = [name for name in dict.fromkeys(plan.metrics or ()) if "*" not in name]
    return study
