"""The core's parts by themselves, beside their counterparts in Python and NumPy."""

import heapq
from collections.abc import Callable
from functools import partial

import numpy as np

from qsim_core.calendar import Calendar
from qsim_core.lindley import mean_wait
from qsim_core.streams import Stream

Work = Callable[[], float]

DRAWS, PENDING, HOLDS, CUSTOMERS = 2_000_000, 1000, 200_000, 1_800_000

# Our sampler's parameters, then NumPy's method and its arguments for the same distribution.
SAMPLERS = {
    "uniform": ({}, "random", ()),
    "exp": ({"mean": 1}, "standard_exponential", ()),
    "tri": ({"low": 1, "mode": 2, "high": 4}, "triangular", (1, 2, 4)),
    "normal": ({"mean": 10, "sd": 1}, "normal", (10, 1)),
    "lognormal": ({"mean": 1.649, "sd": 2.161}, "lognormal", (0, 1)),
    "gamma": ({"shape": 2.5, "scale": 1}, "standard_gamma", (2.5,)),
    "weibull": ({"shape": 1.5, "scale": 1}, "weibull", (1.5,)),
    "poisson": ({"mean": 4}, "poisson", (4,)),
}


def own_sampler(name: str) -> Work:
    sample = partial(getattr(Stream(), name), DRAWS, **SAMPLERS[name][0])
    return lambda: len(sample())


def numpy_sampler(name: str) -> Work:
    _, method, arguments = SAMPLERS[name]
    sample = partial(getattr(np.random.default_rng(1), method), *arguments, size=DRAWS)
    return lambda: len(sample())


def hold_gaps() -> list[float]:
    """For the hold model: take the first of the pending events, and put it back a gap later."""
    return Stream().exp(HOLDS, mean=1).tolist()


def calendar_holds() -> Work:
    gaps = hold_gaps()

    def work() -> float:
        calendar = Calendar()
        for gap in gaps[:PENDING]:
            calendar.push(gap)
        for gap in gaps:
            time, item = calendar.pop()
            calendar.push(time + gap, item)
        return HOLDS

    return work


def heapq_holds() -> Work:
    gaps = hold_gaps()

    def work() -> float:
        heap = sorted((gap, 0, order, None) for order, gap in enumerate(gaps[:PENDING]))
        for order, gap in enumerate(gaps, PENDING):
            time, priority, _, item = heapq.heappop(heap)
            heapq.heappush(heap, (time + gap, priority, order, item))
        return HOLDS

    return work


def lindley() -> Work:
    def work() -> float:
        mean_wait(1 / 0.9, 1, CUSTOMERS, 1)
        return CUSTOMERS

    return work


TIMINGS: dict[str, Callable[[], Work]] = {
    "qsim/lindley": lindley,
    "qsim/calendar": calendar_holds,
    "heapq/calendar": heapq_holds,
    **{f"qsim/sampler/{name}": partial(own_sampler, name) for name in SAMPLERS},
    **{f"numpy/sampler/{name}": partial(numpy_sampler, name) for name in SAMPLERS},
}
