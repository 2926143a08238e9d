"""The mean time for a unit of distance at a random speed, which is more than 1 ÷ the mean speed."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from qsim.expr import Draw, Number
from qsim.model import Distribution, ModelError, Tri, Uniform
from qsim.model.distributions import Sampler
from qsim.model.distributions.tabulation import TAIL, Window, frozen, scipy_errors, tabulated
from qsim.model.fields.values import Value
from qsim.theory.classes import JobClass, Unknowable
from qsim.theory.evaluation import outcomes

_NO_MEAN = "the mean time at its speed cannot be worked out, or the speed comes too near to 0"
_MOST_IN_THE_TAIL = 1e-4


def mean_pace(speed: Value, job: JobClass) -> float:
    total = 0.0
    for end, chance in outcomes(speed, job):
        match end:
            case Number(value):
                total += chance * _of_sampler(value)
            case Draw(Distribution() as distribution):
                total += chance * _of_draw(distribution)
            case _:
                raise Unknowable(_NO_MEAN)
    return total


def _of_uniform(low: float, high: float) -> float:
    return math.log1p((high - low) / low) / (high - low) if high > low else 1 / low


def _of_draw(draw: Distribution) -> float:
    """The commonest draws need no SciPy, which takes longer to import than a short run."""
    if isinstance(draw, Uniform | Tri) and draw._support == (draw.low, draw.high) and draw.low > 0:
        if isinstance(draw, Uniform) or draw.low == draw.high:
            return _of_uniform(draw.low, draw.high)
        above = draw.high * _of_uniform(draw.mode, draw.high)
        return 2 * (above - draw.low * _of_uniform(draw.low, draw.mode)) / (draw.high - draw.low)
    try:
        with scipy_errors():
            return _of_sampler(draw._law().sampler)
    except ModelError:
        raise Unknowable(_NO_MEAN) from None


def _of_sampler(sampler: Any) -> float:
    """Of a constant, a mixture, or a table of the inverse, between whose points it is uniform."""
    if isinstance(sampler, list):
        parts = [(_of_sampler(part), weight) for part, weight in sampler if weight > 0]
        return math.fsum(pace * weight for pace, weight in parts) / math.fsum(w for _, w in parts)
    if isinstance(sampler, Sampler) and not isinstance(sampler.parameters, bytes):
        sampler = tabulated(Window(frozen(*sampler.scipy), sampler.bounds)).sampler
    if isinstance(sampler, Sampler) and isinstance(sampler.parameters, bytes):
        points = np.frombuffer(sampler.parameters).reshape(-1, 2).tolist()
        if points[0][1] == 0 and points[1][0] <= 2 * TAIL:
            del points[0]
        if (least := points[0][1]) > 0:
            pace = math.fsum((v - u) * _of_uniform(x, y) for (u, x), (v, y) in pairwise(points))
            if TAIL / least < _MOST_IN_THE_TAIL * pace:
                return pace
    elif isinstance(sampler, int | float) and sampler > 0:
        return 1 / sampler
    raise Unknowable(_NO_MEAN)
