"""Means of replications with their confidence intervals."""

import math
from collections.abc import Callable, Iterable, Iterator, ValuesView
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qsim.lowering.rows.ticks import Floats as Floats
from qsim.study.analysis.rounding import rounded
from qsim.study.analysis.student import t_factor
from qsim.study.errors import StudyError
from qsim.study.settings import CONFIDENCE, check_confidence

_AT_ONCE = 2**16  # numbers summarised at a time, so that working copies stay small


@dataclass(frozen=True, slots=True, eq=False)
class Estimate:
    """The mean of a figure over the `n` replications in which it was defined.

    What is undefined is nan: everything when `n` is 0, all but the mean when it is 1. `pooled` is
    the figure over the observations of all replications together; only tally means, percentiles
    and `within` shares have one.
    """

    mean: float
    half_width: float
    sd: float
    n: int
    pooled: float | None = None

    @property
    def input_half_width(self) -> float | None:
        """The half-width that also covers the chance in the data behind the model's fits, if
        `input_uncertainty` was asked for."""
        return None

    @property
    def _margin(self) -> float:
        """The half-width that verdicts and reports go by."""
        return self.half_width if self.input_half_width is None else self.input_half_width

    @property
    def low(self) -> float:
        """The lower end of the confidence interval."""
        return self.mean - self.half_width

    @property
    def high(self) -> float:
        """The upper end of the confidence interval."""
        return self.mean + self.half_width

    def __str__(self) -> str:
        return " ".join(rounded(self.mean, self.half_width)).rstrip()

    def __format__(self, spec: str) -> str:
        return f"{self.mean:{spec}} ±{self.half_width:{spec}}" if spec else str(self)

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Estimate) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[float | None, ...]:
        parts = self.mean, self.half_width, self.sd, self.n, self.pooled
        return tuple(part and canonical_nan(part) for part in parts)


@dataclass(frozen=True, slots=True, eq=False)
class InputEstimate(Estimate):
    input_half_width: float = field(kw_only=True)


def canonical_nan(value: float) -> float:
    """Every nan as the one object `math.nan`, which tuples and dicts take as equal to itself."""
    return math.nan if math.isnan(value) else value


class Summary(NamedTuple):
    """The parts of many estimates, as parallel arrays."""

    mean: Floats
    half_width: Floats
    sd: Floats
    n: NDArray[np.int64]

    def at(self, column: int) -> tuple[float, float, float, int]:
        mean, half_width, sd, n = (part.item(column) for part in self)
        return mean, half_width, sd, int(n)


class LazySummary:
    """The estimates of the columns that `read` gives, worked out a few at a time on demand."""

    def __init__(self, read: Callable[[slice], Floats], rows: int, confidence: float) -> None:
        self._read = read
        self._width = _columns_at_once(rows)
        self._confidence = confidence
        self._done: dict[int, Summary] = {}

    def at(self, column: int) -> tuple[float, float, float, int]:
        start = column - column % self._width
        if start not in self._done:
            rows = self._read(slice(start, start + self._width))
            self._done[start] = summarise(rows, self._confidence)
        return self._done[start].at(column - start)


def estimate(values: Iterable[float], confidence: float = CONFIDENCE) -> Estimate:
    """The mean and t interval of one value per replication, leaving out nan.

    Use it for anything derived from `Study.samples`, such as a cost.
    """
    check_confidence(confidence)
    column = np.asarray(
        list(values) if isinstance(values, Iterator | ValuesView) else values, dtype=np.float64
    )
    if column.ndim != 1:
        raise StudyError(f"expected one value per replication, not the shape {column.shape}")
    return Estimate(*summarise(column[:, np.newaxis], confidence).at(0))


def summarise(rows: Floats, confidence: float) -> Summary:
    """Estimate every column of `rows`, which has a row per replication."""
    count = rows.shape[1]
    mean, sd, n = np.empty(count), np.empty(count), np.empty(count, dtype=np.int64)
    width = _columns_at_once(len(rows))
    for start in range(0, count, width):
        columns = slice(start, start + width)
        mean[columns], sd[columns], n[columns] = _moments(rows[:, columns].T.copy())
    factors = [t_factor(confidence, size - 1) for size in n.tolist()]
    return Summary(mean, factors * sd / np.sqrt(n), sd, n)


def _columns_at_once(rows: int) -> int:
    return max(1, _AT_ONCE // max(1, rows))


def _moments(samples: Floats) -> tuple[Floats, Floats, NDArray[np.int64]]:
    """Mean, deviation and count of each row, in two passes that overwrite `samples`.

    A contiguous row is summed the same way whatever its neighbours, so the bits of an estimate do
    not depend on which other metrics were kept.
    """
    missing = np.isnan(samples)
    n = samples.shape[1] - np.count_nonzero(missing, axis=1)
    least = np.fmin.reduce(samples, axis=1, initial=np.nan)
    most = np.fmax.reduce(samples, axis=1, initial=np.nan)
    with np.errstate(all="ignore"):
        samples[missing] = 0
        mean = np.clip(samples.sum(axis=1) / n, least, most)  # equal values give that very value
        samples -= mean[:, np.newaxis]
        samples[missing] = 0
        samples *= samples
        sd = np.sqrt(samples.sum(axis=1) / (n - 1))
    return mean, np.where(n > 1, sd, np.nan), n
