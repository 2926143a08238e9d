"""What is known of a distribution's draws: their moments, their bounds and how to make them."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Bounds = tuple[float, float]

FROM_ZERO: Bounds = 0, math.inf
UNBOUNDED: Bounds = -math.inf, math.inf


class Sampler(NamedTuple):
    """A family in the table of `qsim_core/samplers.pyx`, with its parameters."""

    name: str
    parameters: tuple[float, ...] | bytes
    """Bytes are the points of a piecewise linear inverse: pairs of a share and a value."""
    scipy: tuple[Any, ...] = ()
    """The name and the arguments of the same distribution in `scipy.stats`, before truncation."""
    is_whole: bool = False
    """Whether it draws whole numbers only."""
    bounds: Bounds = UNBOUNDED
    """Those that it is truncated to."""

    @property
    def row(self) -> tuple[str, tuple[float, ...] | bytes]:
        """The name and the parameters that the core reads."""
        if self.bounds == UNBOUNDED or isinstance(self.parameters, bytes):
            return self.name, self.parameters
        margin = 0.5 * self.is_whole  # a change of unit must not move a value across a bound
        low, high = self.bounds
        return f"truncated {self.name}", (*self.parameters, low - margin, high + margin)


Mixture = list[tuple[Any, float]]
"""Constants, samplers or mixtures, each with its weight."""


class Law(NamedTuple):
    """What every distribution must state of its draws. A moment that does not exist is inf."""

    mean: float
    variance: float
    support: Bounds
    sampler: float | Sampler | Mixture


def constant(value: float) -> Law:
    return Law(value, 0, (value, value), value)


def mixture(parts: list[tuple[Law, float]]) -> Law:
    """The law of a draw from one of several, by weight."""
    total = math.fsum(weight for _, weight in parts)
    drawn = [(law, weight) for law, weight in parts if weight > 0]
    mean = _sum([law.mean * weight for law, weight in drawn]) / total
    squares = [(law.variance + (law.mean - mean) * (law.mean - mean)) * w for law, w in drawn]
    support = min(law.support[0] for law, _ in parts), max(law.support[1] for law, _ in parts)
    variance = math.inf if math.isinf(mean) else _sum(squares) / total
    return Law(mean, variance, support, [(law.sampler, weight) for law, weight in parts])


def _sum(terms: list[float]) -> float:
    return math.fsum(terms) if math.isfinite(rough := sum(terms)) else rough


def piecewise(shares: ArrayLike, values: ArrayLike, *, is_whole: bool = False) -> Law:
    """The law whose distribution function is linear between these points.

    The shares rise, and may start and end anywhere. A repeated value is a jump.
    """
    u, x = np.array(shares, float), np.array(values, float)
    u = (u - u[0]) / (u[-1] - u[0])
    weights, middles = np.diff(u), (x[1:] + x[:-1]) / 2
    mean = math.fsum(weights * middles)
    with np.errstate(over="ignore", invalid="ignore"):
        variance = float(np.nansum(weights * ((middles - mean) ** 2 + np.diff(x) ** 2 / 12)))
    sampler = Sampler("piecewise", np.column_stack([u, x]).tobytes(), is_whole=is_whole)
    return Law(mean, variance, (float(x[0]), float(x[-1])), sampler)
