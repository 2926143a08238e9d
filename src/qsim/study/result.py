"""The figures of one run."""

from functools import cached_property
from typing import Self

from qsim.lowering import Block, Program
from qsim.study.analysis.estimates import canonical_nan
from qsim.study.errors import StudyError
from qsim.study.log import EventLog
from qsim.study.outcome import Outcome
from qsim.study.settings import Settings
from qsim.study.storage.record import FreshRecord


class Result(Outcome[float]):
    """The figures of one run by metric name: floats, nan where undefined."""

    _stepped = False

    @classmethod
    def _from_block(cls, program: Program, block: Block, settings: Settings) -> Self:
        """The figures so far of a stepped simulation."""
        record = FreshRecord(program)
        record.add(settings.seed, block)
        result = cls(program.model, settings, record)
        result._stepped = True
        return result

    @property
    def log(self) -> EventLog:
        """The event log, to save as a file or to read as a data frame."""
        if self._stepped:
            raise StudyError("a stepped simulation has no log, since its steps cannot be replayed")
        return super().log

    @cached_property
    def _row(self) -> list[float]:
        return [canonical_nan(value) for value in self._record.values.columns()[0].tolist()]

    def _value(self, column: int) -> float:
        return self._row[column]
