"""The estimates from several replications."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from os import PathLike

from qsim.model import Model
from qsim.model.fields.frozen import EMPTY
from qsim.study.analysis.estimates import Estimate, Floats, InputEstimate, LazySummary
from qsim.study.analysis.inputs import Shifts, input_effects
from qsim.study.analysis.series import Series, SeriesByLevel
from qsim.study.outcome import Outcome
from qsim.study.settings import Settings
from qsim.study.storage.archive import read_study, write_study
from qsim.study.storage.record import InputEffect, Record


class Study(Outcome[Estimate]):
    """An `Estimate` for each metric name, and the figures of every replication behind it."""

    _frames = ("estimates", "replications", "series")
    _inputs: Mapping[str, InputEffect] = EMPTY
    """By metric, if input uncertainty was asked for."""
    _shifts: Shifts | None = None
    """What that was worked out from; a stored study lacks it."""

    def __init__(
        self, model: Model, settings: Settings, record: Record, notes: Iterable[str] = ()
    ) -> None:
        super().__init__(model, settings, record)
        self._notes = tuple(notes)

    @property
    def notes(self) -> tuple[str, ...]:
        """Caveats on the method, such as a precision target that was not met."""
        return self._notes

    @property
    def series(self) -> Mapping[str, Series]:
        """The levels that `series=` asked for, over time."""
        return SeriesByLevel(self._record, self.settings.confidence)

    def samples(self, metric: str) -> Floats:
        """The metric's value in each replication or batch, in order; nan where undefined."""
        return self._record.values.columns(self._column(metric))

    def save(self, path: str | PathLike[str]) -> None:
        """Store the whole study for `load_study`: model, settings and every replication."""
        write_study(path, self.model, self.settings, self._record, self.notes, self._inputs)

    def _add_inputs(self, shifts: Shifts) -> None:
        effects = input_effects(self._record.values.columns(), shifts, self.settings.confidence)
        self._inputs, self._shifts = dict(zip(self._names, effects, strict=True)), shifts

    @cached_property
    def _summary(self) -> LazySummary:
        values = self._record.values
        return LazySummary(values.columns, len(values), self.settings.confidence)

    def _value(self, column: int) -> Estimate:
        name = self._names[column]
        parts = *self._summary.at(column), self._record.pooled.get(name)
        if effect := self._inputs.get(name):
            return InputEstimate(*parts, input_half_width=effect.half_width)
        return Estimate(*parts)


def load_study(path: str | PathLike[str]) -> Study:
    """Open a study that `Study.save` or `qsim run --save` stored, with any version of qsim."""
    model, settings, record, notes, inputs = read_study(path)
    study = Study(model, settings, record, notes)
    study._inputs = inputs
    return study
