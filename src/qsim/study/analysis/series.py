"""Levels over time, averaged over replications."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from qsim.lowering import UnknownMetric
from qsim.study.analysis.estimates import Floats, summarise
from qsim.study.analysis.metrics import Metrics
from qsim.study.storage.record import Record


@dataclass(frozen=True, eq=False)
class Series:
    """A level's mean at each of `times`, over the `n` replications that were still running."""

    times: Floats
    mean: Floats
    half_width: Floats
    sd: Floats
    n: NDArray[np.int64]

    @property
    def low(self) -> Floats:
        """The lower edge of the band of confidence intervals."""
        return self.mean - self.half_width

    @property
    def high(self) -> Floats:
        """The upper edge of the band of confidence intervals."""
        return self.mean + self.half_width


class SeriesByLevel(Metrics[Series]):
    """The series that a study sampled."""

    def __init__(self, record: Record, confidence: float) -> None:
        super().__init__(record.series_names)
        self._record = record
        self._confidence = confidence

    def __getitem__(self, name: str) -> Series:
        if name not in self:
            raise UnknownMetric(f"{name!r} was not sampled; ask for it with series={name!r}")
        return super().__getitem__(name)

    def _value(self, column: int) -> Series:
        samples = self._record.series.columns(column)
        return Series(np.array(self._record.grid), *summarise(samples, self._confidence))
