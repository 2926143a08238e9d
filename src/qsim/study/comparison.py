"""Scenarios set against a base, replication by replication."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from qsim.model import Model
from qsim.model.measures import Synonyms
from qsim.study.analysis.estimates import Estimate, Floats, LazySummary
from qsim.study.analysis.inputs import input_effects
from qsim.study.analysis.metrics import Metrics
from qsim.study.display import Plotted
from qsim.study.errors import StudyError, errors_labelled
from qsim.study.notes import lack_intervals, merged_notes, warn
from qsim.study.running.plan import Plan, require_model
from qsim.study.runs import run_studies
from qsim.study.study import Study

Verdict = Literal["higher", "lower", "same", "unclear"]

# Two models that make the same draws may still sum them in another order or another tick.
_ROUNDING = 1e-11


@dataclass(frozen=True, slots=True, eq=False)
class Difference(Estimate):
    """A scenario's figure minus the base's, over the replications in which both are defined.

    The verdict is "higher" or "lower" if the interval leaves out zero, "same" if no replication
    differs, and otherwise "unclear".
    """

    verdict: Verdict = field(kw_only=True)


@dataclass(frozen=True, slots=True, eq=False)
class InputDifference(Difference):
    input_half_width: float = field(kw_only=True)


class Differences(Metrics[Difference]):
    """One scenario against the base, for the metrics that both have."""

    def __init__(self, scenario: Study, base: Study, confidence: float) -> None:
        super().__init__([name for name in base if name in scenario])
        self._studies, self._confidence = (scenario, base), confidence
        self._summary = LazySummary(self._gaps, len(base._record.values), confidence)

    def _synonyms(self) -> Synonyms:
        return self._studies[1].model._synonyms

    def _gaps(self, columns: slice) -> Floats:
        gaps, base = (
            study._record.values.columns([study._column(name) for name in self._names[columns]])
            for study in self._studies
        )
        gaps -= base
        gaps[np.abs(gaps) <= _ROUNDING * np.abs(base)] = 0
        return gaps

    def _value(self, column: int) -> Difference:
        mean, half_width, sd, n = self._summary.at(column)
        is_random = any(study._record.is_random for study in self._studies)
        scenario, base = (
            study._shifts and study._shifts.of(study._column(self._names[column]))
            for study in self._studies
        )
        if scenario is None or base is None:
            verdict = _verdict(mean, half_width if is_random else 0)
            return Difference(mean, half_width, sd, n, verdict=verdict)
        shifts = base._replace(gaps=scenario.gaps - base.gaps)
        [(wider, _, _)] = input_effects(
            self._gaps(slice(column, column + 1)), shifts, self._confidence
        )
        verdict = _verdict(mean, wider)
        return InputDifference(mean, half_width, sd, n, verdict=verdict, input_half_width=wider)


def _verdict(mean: float, margin: float) -> Verdict:
    if abs(mean) > margin:
        return "higher" if mean > 0 else "lower"
    return "same" if mean == margin == 0 else "unclear"


@dataclass(frozen=True, eq=False)
class Comparison(Plotted):
    """A study of each scenario, and each later one's paired differences from the first."""

    scenarios: Mapping[str, Study]
    notes: tuple[str, ...] = ()

    _kind = "comparison"
    _plots = ("comparison",)

    @property
    def base(self) -> str:
        """The name of the scenario that the others are set against."""
        return next(iter(self.scenarios))

    @property
    def confidence(self) -> float:
        """The level of each difference's interval.

        It is raised by Bonferroni's rule, so that a metric's intervals for all the scenarios hold
        together at the level that was asked for.
        """
        asked = self.scenarios[self.base].settings.confidence
        return 1 - (1 - asked) / (len(self.scenarios) - 1)

    @cached_property
    def differences(self) -> Mapping[str, Mapping[str, Difference]]:
        """`differences[scenario][metric]`: the scenario's figure minus the base's."""
        (_, base), *others = self.scenarios.items()
        return {name: Differences(study, base, self.confidence) for name, study in others}


def compare(models: Mapping[str, Model] | Model, **options: Any) -> Comparison:
    """Run several models on the same random numbers and set each against the first.

    Given one model, compare it, as "base", with its own `scenarios`. The options are those of
    `replicate`. All models take the first one's seed and number of replications, and its `until`
    and `warmup` if they have no `until` of their own.
    """
    plan = Plan.from_keywords(options)
    named = with_scenarios(models) if isinstance(models, Model) else models
    if not isinstance(named, Mapping) or not all(isinstance(name, str) for name in named):
        raise TypeError("give a model with scenarios, or models by name: {'now': a, 'new': b}")
    if len(named) < 2:
        raise StudyError("there is nothing to compare: give another model, or add scenarios")
    first, *others = named.values()
    base = plan.applied(first)
    aligned = [base, *(_paired(each, base, plan) for each in others)]
    studies = run_studies(aligned, plan, [_label(name) for name in named], paired=True)
    scenarios = dict(zip(named, studies, strict=True))
    notes = merged_notes(scenarios) + _mismatches(aligned)
    if lack_intervals(studies):
        notes.append("one replication gives no interval, so no difference can be told from chance")
    warn(notes)
    return Comparison(scenarios, tuple(notes))


def with_scenarios(model: Model) -> dict[str, Model]:
    """`model` as "base", and then each of its scenarios."""
    scenarios = {"base": model}
    for name, values in model.scenarios.items():
        with errors_labelled(_label(name)):
            scenarios[name] = model.with_values(values)
    return scenarios


def _label(name: str) -> str:
    return f"the scenario {name!r}"


def _mismatches(models: Sequence[Model]) -> list[str]:
    if len({model.time_unit for model in models} - {None}) > 1:
        return ["the models have different time units, so their times and rates do not compare"]
    if any(model.run.until != models[0].run.until for model in models):
        return ["the models run until different ends, so their counts may not compare"]
    return []


def _paired(model: Model, base: Model, plan: Plan) -> Model:
    shared: dict[str, object] = {
        "run.seed": base.run.seed,
        "run.replications": base.run.replications,
    }
    if require_model(model).run.until is None:
        shared |= {"run.until": base.run.until, "run.warmup": base.run.warmup}
    return plan.applied(model, shared)
