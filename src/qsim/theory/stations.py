"""The steady state of one station with Poisson arrivals."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MAX_STATES = 5_000_000
_NEGLIGIBLE = 50.0  # a state e^50 times rarer than the likeliest adds nothing to a double


class NoClosedForm(Exception):
    """Says why no formula applies: the reason, then the node and the field, if there are any."""


@dataclass(frozen=True)
class SteadyState:
    throughput: float
    busy: float
    """The mean number of units at work."""
    queue: float
    wait: float
    """The mean over the jobs that are served."""
    reneging: float = 0.0
    """The rate at which jobs give up."""
    delayed: float | None = None
    """The share of jobs that wait at all, where their waits are exponential."""


def erlang_c(rate: float, service: float, units: int) -> SteadyState:
    """M/M/c, first come first served. The load must be below 1."""
    busy = rate * service
    load = busy / units
    all_busy = float(_probabilities(_log_weights(rate, service, units, 0, 0.0))[-1])
    delayed = all_busy / (1 - load * (1 - all_busy))
    wait = delayed * service / (units - busy)
    return SteadyState(rate, busy, rate * wait, wait, delayed=delayed)


def pollaczek_khinchine(rate: float, service: float, mean_square: float) -> SteadyState:
    """M/G/1, from the first two moments of the service time. The load must be below 1."""
    busy = rate * service
    wait = rate * mean_square / (2 * (1 - busy))
    return SteadyState(rate, busy, rate * wait, wait)


def birth_death(
    rate: float, service: float, units: int, places: int | None, impatience: float
) -> SteadyState:
    """M/M/c/K and Erlang A, where each waiting job gives up at the rate `impatience`."""
    kept = 64
    while True:  # lengthen the chain until it ends or its tail is negligible
        is_whole = places is not None and places <= kept
        weights = _log_weights(rate, service, units, places or 0 if is_whole else kept, impatience)
        if is_whole or weights[-1] < weights.max() - _NEGLIGIBLE:
            break
        kept *= 2
    share = _probabilities(weights)
    present = np.arange(len(share))
    busy = float(share @ np.minimum(present, units))
    queue = float(share @ np.maximum(present - units, 0))

    # A job that arrives to position n passes through n, n - 1, ..., 1. It leaves position i at the
    # rate below, and the chances of its surviving each step multiply to a single ratio.
    leaving = units / service + impatience * np.arange(1, len(share) - units)
    served = share[units:-1] * (units / service) / leaving
    wait = float(served @ np.cumsum(1 / leaving) / (served.sum() + share[:units].sum()))
    return SteadyState(busy / service, busy, queue, wait, reneging=impatience * queue)


def _log_weights(
    rate: float, service: float, units: int, places: int, impatience: float
) -> NDArray[np.float64]:
    """Of 0, 1, ... jobs present. Logarithms, because 200! is beyond a double."""
    if units + places > MAX_STATES:
        raise NoClosedForm(f"the formula would need more than {MAX_STATES:,} states")
    present = np.arange(1, units + places + 1)
    leaving = np.minimum(present, units) / service + np.maximum(present - units, 0) * impatience
    return np.concatenate([[0.0], np.cumsum(math.log(rate) - np.log(leaving))])


def _probabilities(log_weights: NDArray[np.float64]) -> NDArray[np.float64]:
    weights: NDArray[np.float64] = np.exp(log_weights - log_weights.max())
    return weights / float(weights.sum())
