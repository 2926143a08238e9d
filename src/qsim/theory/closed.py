"""The steady state of a closed product-form network (Gordon and Newell).

Mean value analysis loses every digit at stations of many units, and Buzen's constants overflow.
Both compute the same thing: independent queue lengths, conditioned on their sum. Here the lengths
are first scaled so that this sum is a likely one. Every number is then an ordinary probability,
and the convolutions can go through the FFT.
"""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from qsim.theory.stations import MAX_STATES, NoClosedForm, SteadyState

Array = NDArray[np.float64]


def gordon_newell(
    visits: Sequence[float], services: Sequence[float], units: Sequence[int], population: int
) -> list[SteadyState]:
    """Visits are relative, and like services positive. A delay has a unit for every job."""
    if len(visits) * population > MAX_STATES:
        raise NoClosedForm(f"its stations times its jobs come to more than {MAX_STATES:,}")
    present = np.arange(population + 1)
    working = np.minimum.outer(np.array(units), present)
    demands = np.multiply(visits, services)
    free = _independent_lengths(demands, working)

    nobody = (present == 0).astype(np.float64)
    before = itertools.accumulate(free[:-1], _add, initial=nobody)
    after = list(itertools.accumulate(free[:0:-1], _add, initial=nobody))
    others = np.array([_add(*pair) for pair in zip(before, reversed(after), strict=True)])
    lengths = free * others[:, ::-1]
    lengths /= lengths.sum(axis=1, keepdims=True)

    busy = (lengths * working).sum(axis=1)
    queues = (lengths * (present - working)).sum(axis=1)
    cycles = float(busy.sum() / demands.sum())
    return [
        SteadyState(cycles * visit, cycles * visit * service, queue, queue / (cycles * visit))
        for visit, service, queue in zip(visits, services, queues.tolist(), strict=True)
    ]


def _independent_lengths(demands: Array, working: NDArray[np.int64]) -> Array:
    """A distribution for each station, with means that add up to about the population."""
    present = np.arange(working.shape[1])
    log_weights = np.zeros(working.shape)
    log_weights[:, 1:] = np.cumsum(np.log(demands[:, None] / working[:, 1:]), axis=1)
    # At the lower throughput the network is all but empty; at the higher, one station is full.
    low, high = math.log(0.1 / demands.sum()), math.log(10 * (working[:, -1] / demands).min())
    while True:
        middle = (low + high) / 2
        scaled = log_weights + middle * present
        lengths: Array = np.exp(scaled - scaled.max(axis=1, keepdims=True))
        lengths /= lengths.sum(axis=1, keepdims=True)
        means = lengths @ present
        variance = (lengths @ present**2 - means**2).sum()
        excess = means.sum() - present[-1]
        if excess**2 <= max(0.25, variance / 4):
            return lengths
        low, high = (low, middle) if excess > 0 else (middle, high)


def _add(one: Array, other: Array) -> Array:
    """The distribution of a sum of two lengths, up to the population."""
    size = 2 ** (2 * len(one)).bit_length()
    spectrum = np.fft.rfft(one, size) * np.fft.rfft(other, size)
    return np.maximum(np.fft.irfft(spectrum, size)[: len(one)], 0.0)
