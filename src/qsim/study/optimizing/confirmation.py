"""Running a search's finalists again on fresh seeds.

A point wins a search partly by luck, so its figures there flatter it. The finalists keep the order
that the search gave them: the fresh figures only strike one out, for missing a requirement or for
being clearly worse than another. So what is reported was not picked for looking good.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from qsim.study.comparison import Differences
from qsim.study.notes import merged_notes
from qsim.study.optimizing.result import Course, Finalist, Optimization, Tried
from qsim.study.optimizing.search import CLEAR, CONFIRMING, MOST_FINALISTS, Search
from qsim.study.optimizing.trials import Trial
from qsim.study.requirement import pooled_doubts, requirements_of
from qsim.study.running.plan import Plan
from qsim.study.runs import run_studies, study_of
from qsim.study.study import Study
from qsim.study.sweeps import label_of

_GLIMPSE = 32  # replications
_SURE = 4.5  # standard errors: those of an interval, and as many again against bad luck


def confirmed(search: Search, plan: Plan) -> Optimization:
    problem = search.problem
    left = search.budget.total - search.trials.spent
    is_random = search.trials.is_random
    chosen = _finalists(search, max(left // CONFIRMING, 1) if is_random else left)
    needed = max(CONFIRMING, search.budget.total // 50, search.level, *map(_to_be_sure, chosen))
    count = min(needed, left // len(chosen)) if is_random else 1
    fresh = {"run.seed": problem.model.run.seed + search.budget.total, "run.replications": count}
    labels = [label_of(problem.space.values(each.point)) for each in chosen]
    plan.keep(problem.metrics)
    studies = run_studies([problem.model_at(t.point, fresh) for t in chosen], plan, labels)
    finalists = [_finalist(search, *each) for each in zip(chosen, studies, strict=True)]
    meeting = [each for each in finalists if _meets(search, each.metrics)]
    confidence = 1 - (1 - plan.confidence) / max(len(meeting) - 1, 1)

    def is_worse(one: Finalist, other: Finalist) -> bool:
        gap = Differences(one.metrics, other.metrics, confidence)[problem.metric]
        return gap.verdict == ("higher" if problem.sign > 0 else "lower")

    standing = [one for one in meeting if not any(is_worse(one, other) for other in meeting)]
    best, rivals = next(iter(standing or meeting), None), standing[1:]
    shown = best or min(finalists, key=lambda each: _shortfall(search, each.metrics))
    notes = merged_notes({label_of(shown.values): shown.metrics})
    if best:
        notes += pooled_doubts(problem.requirements, best.metrics, "the best point")
        notes += _close_calls(search, finalists[: finalists.index(best)], best)
    if is_random and count < CONFIRMING:
        notes.append(f"the budget left only {count} fresh replications; {CONFIRMING} are advised")
    spent = search.trials.spent + count * len(chosen)
    return _result(search, shown, best is not None, rivals, spent, notes, True)


def unconfirmed(search: Search, plan: Plan) -> Optimization:
    """The incumbent, with the figures that the search has of it."""
    trial = search.incumbent
    assert trial is not None
    problem, experiment = search.problem, trial.experiment
    if problem.is_known:  # then the search has not asked its runs for the objective
        model = problem.model_at(trial.point, {"run.replications": min(len(trial), _GLIMPSE)})
        [study] = run_studies([model], Plan(metrics=problem.metrics, engine=plan.engine))
    else:
        experiment.replications = len(experiment.record.values)
        study = study_of(experiment, plan)
    shown = _finalist(search, trial, study)
    spent = sum(map(len, search.trials.values()))
    return _result(search, shown, search.shortfall(trial) == 0, [], spent, [], False)


def _finalists(search: Search, most: int) -> list[Trial]:
    """The best and its contenders. In case those prove to be too near a bound, also the best
    point that is clear of the bounds, and the best that is far clear of them."""
    best, most = search.best(), min(most, MOST_FINALISTS)
    safe = []
    for doubt in (-CLEAR, -2 * CLEAR):
        clear = (each for each in search.trials.values() if search.shortfall(each, doubt) == 0)
        safe += sorted(clear, key=search.rank)[:1]
    safe = [each for each in dict.fromkeys(safe) if each is not best][: most - 1]
    close = (t for t in search.contenders(best) if len(t) >= search.level / 4 and t not in safe)
    chosen = [*[best, *close][: most - len(safe)], *safe]
    if search.problem.is_known:
        chosen.sort(key=lambda each: search.rank(each)[1])
    return chosen


def _to_be_sure(trial: Trial) -> int:
    """The replications after which its intervals should be clear of the bounds."""
    slack = np.maximum(abs(trial.slack) - CLEAR * trial.spread / math.sqrt(len(trial)), 0)
    with np.errstate(all="ignore"):
        counts = np.nan_to_num((_SURE * trial.spread / slack) ** 2, posinf=1e9)
    return math.ceil(float(counts.max(initial=0)))


def _finalist(search: Search, trial: Trial, study: Study) -> Finalist:
    return Finalist(search.problem.space.values(trial.point), study[search.problem.metric], study)


def _meets(search: Search, study: Study) -> bool:
    requirements = requirements_of(study.model, search.problem.require)
    return study[search.problem.metric].n > 0 and all(each._holds(study) for each in requirements)


def _shortfall(search: Search, study: Study) -> float:
    return sum(
        np.nan_to_num(max(each._sign * (each.bound - found.mean), 0), nan=math.inf)
        / (abs(each.bound) or 1)
        for each in requirements_of(study.model, search.problem.require)
        for found in [study[each._judge(study).metric]]
    )


def _close_calls(search: Search, before: Sequence[Finalist], best: Finalist) -> Iterator[str]:
    sign = search.problem.sign
    for each in before:
        found = requirements_of(each.metrics.model, search.problem.require)
        statuses = {requirement._judge(each.metrics).status for requirement in found}
        if (
            statuses - {"met"} == {"unclear"}
            and sign * (each.objective.mean - best.objective.mean) < 0
        ):
            yield (
                f"a point whose objective is {each.objective} was too near a bound to be sure of; "
                "a larger budget may settle it"
            )
            return


def _result(
    search: Search,
    shown: Finalist,
    is_best: bool,
    rivals: Sequence[Finalist],
    spent: int,
    notes: list[str],
    is_confirmed: bool,
) -> Optimization:
    problem, trials = search.problem, search.trials
    if trials.failures:
        first = next(iter(trials.failures.values()))
        notes.append(f"{len(trials.failures):,} of the points could not be run, such as: {first}")
    tried = [
        Tried(
            problem.space.values(t.point), problem.sign * t.cost(), not search.shortfall(t), len(t)
        )
        for t in trials.values()
    ]
    history = [(at, problem.sign * cost, meets) for at, cost, meets in search.history]
    return Optimization(
        problem.model,
        shown if is_best else None,
        tuple(rivals),
        None if is_best else shown,
        len(trials),
        spent,
        is_confirmed,
        requirements_of(shown.metrics.model, problem.require),
        tuple(notes),
        _course=Course(problem, search.budget.total, tried, history),
    )
