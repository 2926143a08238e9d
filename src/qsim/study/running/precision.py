"""Precision targets: when a study has enough replications."""

import math
from collections.abc import Iterator, Mapping

from qsim.lowering import matching
from qsim.study.analysis.estimates import Estimate, estimate
from qsim.study.running.experiment import Experiment

LEAST = 50  # with fewer, a spread that is small by luck stops a study too early
DEFAULT_MOST = 100_000
_GROWTH = 1.25


def schedule(first: int, most: int) -> Iterator[int]:
    """The numbers of replications at which targets are checked, whatever the workers."""
    count = first
    while count < most:
        yield count
        count = math.ceil(count * _GROWTH)
    yield most


class PrecisionTargets:
    """The half-width that each of an experiment's metrics may have, as a share of its mean."""

    def __init__(
        self, experiment: Experiment, precision: Mapping[str, float], confidence: float
    ) -> None:
        self._experiment = experiment
        self._confidence = confidence
        model = experiment.spec.model
        self.shares = {  # of two patterns that match a name, the stricter comes last and holds
            name: float(precision[pattern])
            for pattern in sorted(precision, key=precision.__getitem__, reverse=True)
            for name in matching([model._synonyms.reported(pattern)], experiment.program.names)
        }

    def missed(self) -> list[str]:
        """A sentence for each target that the rows so far do not meet."""
        program = self._experiment.program
        if not program.is_random:
            return []
        rows = self._experiment.record.values
        return [
            f"{name} missed its precision of {100 * share:g}% after {len(rows):,} replications: "
            + shortfall
            for name, share in self.shares.items()
            for found in [estimate(rows.columns(program.names.index(name)), self._confidence)]
            if (shortfall := _shortfall(found, share))
        ]


def _shortfall(found: Estimate, share: float) -> str | None:
    if found.n < LEAST:
        return f"it has {found.n} values, and a target needs at least {LEAST}"
    if found.half_width == 0:
        return "it never varied, which may only mean that a rare event has not happened yet"
    if found.half_width > share * abs(found.mean):
        return f"it is {found}"
    return None
