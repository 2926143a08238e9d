"""The exponential distribution, and the others of positive times that generalise it."""

import math
from collections.abc import Iterator
from typing import Annotated

from qsim.model.distributions.base import Distribution
from qsim.model.distributions.law import FROM_ZERO, Law, Sampler
from qsim.model.errors import Mistake
from qsim.model.fields.numbers import (
    POSITIVE,
    SOME_JOBS,
    SPAN,
    number,
)
from qsim.model.fields.part import part
from qsim.model.limits import MAX_MAGNITUDE

_TAIL_SHAPE = number(0.1)  # any less, and draws overflow


@part
class Exp(Distribution):
    """The exponential distribution, by its mean or by its rate.

    Args:
        mean: The mean.
        rate: One over the mean.
    """

    _key, _listed = "exp", ("mean",)
    _spellings = ("mean",), ("rate",)
    mean: Annotated[float | None, SPAN] = None
    rate: Annotated[float | None, POSITIVE] = None

    def _conflicts(self) -> Iterator[Mistake]:
        if self._is_misspelt():
            yield Mistake("an exponential takes either its mean or its rate")

    def _untruncated(self) -> Law:
        mean = self.mean or 1 / vars(self)["rate"]
        return Law(mean, mean * mean, FROM_ZERO, _exponential(mean))


@part
class Hyperexp(Distribution):
    """One of two exponentials with balanced means: more variable than a single one.

    Args:
        mean: The mean.
        sd: The standard deviation, at least the mean.
    """

    _key, _listed = "hyperexp", ("mean", "sd")
    mean: Annotated[float, SPAN]
    sd: Annotated[float, SPAN]

    def _conflicts(self) -> Iterator[Mistake]:
        if self.sd < self.mean:
            yield Mistake(f"sd ({self.sd}) is below the mean ({self.mean}); a gamma allows that")
        elif self.sd >= self.mean * 1e7:  # the chance of the long phase would round to 0
            yield Mistake(f"sd ({self.sd}) must be below 1e7 times the mean ({self.mean})")

    def _untruncated(self) -> Law:
        variation = (self.sd / self.mean) * (self.sd / self.mean)
        rare = (1 - math.sqrt((variation - 1) / (variation + 1))) / 2
        phases = [(_exponential(self.mean / (2 * p)), p) for p in (1 - rare, rare)]
        return Law(self.mean, self.sd**2, FROM_ZERO, phases)


@part
class Erlang(Distribution):
    """The sum of k equal exponential phases.

    Args:
        k: The number of phases.
        mean: The mean of the whole sum.
    """

    _key, _listed = "erlang", ("k", "mean")
    k: Annotated[int, SOME_JOBS]
    mean: Annotated[float, SPAN]

    def _untruncated(self) -> Law:
        sampler = _gamma(self.k, self.mean / self.k)
        return Law(self.mean, self.mean**2 / self.k, FROM_ZERO, sampler)


@part
class Gamma(Distribution):
    """The gamma distribution, by mean and sd, by shape and scale, or by shape and rate.

    Args:
        mean: The mean.
        sd: The standard deviation.
        shape: The shape.
        scale: The scale: the mean divided by the shape.
        rate: One over the scale.
    """

    _key, _listed = "gamma", ()
    _spellings = ("shape", "scale"), ("shape", "rate"), ("mean", "sd")
    mean: Annotated[float | None, SPAN] = None
    sd: Annotated[float | None, SPAN] = None
    shape: Annotated[float | None, POSITIVE] = None
    scale: Annotated[float | None, SPAN] = None
    rate: Annotated[float | None, POSITIVE] = None

    def _conflicts(self) -> Iterator[Mistake]:
        if self._is_misspelt():
            yield Mistake("a gamma takes either mean and sd, or shape and scale or rate")
        elif any(value > MAX_MAGNITUDE for value in self._shape_and_scale()):
            yield Mistake("mean and sd are too far apart")

    def _untruncated(self) -> Law:
        shape, scale = self._shape_and_scale()
        mean = self.mean or shape * scale
        is_constant = shape > 1e15  # its spread is then below what 32-bit uniforms resolve
        sampler = mean if is_constant else _gamma(shape, scale)
        return Law(mean, mean * scale, FROM_ZERO, sampler)

    def _shape_and_scale(self) -> tuple[float, float]:
        given = vars(self)
        if self.mean is None:
            return given["shape"], given["scale"] or 1 / given["rate"]
        ratio = given["mean"] / given["sd"]
        return ratio * ratio, given["sd"] / ratio


@part
class Weibull(Distribution):
    """The Weibull distribution.

    Args:
        shape: Below 1, early failures; 1, exponential; above 1, wear.
        scale: The value that 63% of the draws stay below.
    """

    _key, _listed = "weibull", ("shape", "scale")
    shape: Annotated[float, number(0.02)]  # any less, and draws overflow
    scale: Annotated[float, SPAN]

    def _untruncated(self) -> Law:
        first, second = (math.gamma(1 + power / self.shape) for power in (1, 2))
        variance = self.scale**2 * (second - first**2)
        scipy = "weibull_min", self.shape, 0, self.scale
        sampler = Sampler("weibull", (self.shape, self.scale), scipy)
        return Law(self.scale * first, variance, FROM_ZERO, sampler)


@part
class Pareto(Distribution):
    """The Pareto distribution: a draw is above x with the probability (scale / x) ^ shape.

    Args:
        shape: Up to 2 there is no variance, and up to 1 no mean.
        scale: The smallest value.
    """

    _key, _listed = "pareto", ("shape", "scale")
    shape: Annotated[float, _TAIL_SHAPE]
    scale: Annotated[float, SPAN]

    def _untruncated(self) -> Law:
        shape, scale = self.shape, self.scale
        mean = math.inf if shape <= 1 else scale * shape / (shape - 1)
        variance = math.inf if shape <= 2 else mean**2 / (shape * (shape - 2))
        sampler = Sampler("pareto", (shape, scale), ("pareto", shape, 0, scale))
        return Law(mean, variance, (scale, math.inf), sampler)


@part
class Loglogistic(Distribution):
    """The log-logistic distribution: like a lognormal, with a heavier tail.

    Args:
        shape: Up to 2 there is no variance, and up to 1 no mean.
        scale: The median.
    """

    _key, _listed = "loglogistic", ("shape", "scale")
    shape: Annotated[float, _TAIL_SHAPE]
    scale: Annotated[float, SPAN]

    def _untruncated(self) -> Law:
        shape, scale, angle = self.shape, self.scale, math.pi / self.shape
        mean = math.inf if shape <= 1 else scale * angle / math.sin(angle)
        variance = math.inf if shape <= 2 else mean**2 * (math.tan(angle) / angle - 1)
        sampler = Sampler("loglogistic", (shape, scale), ("fisk", shape, 0, scale))
        return Law(mean, variance, FROM_ZERO, sampler)


def _exponential(mean: float) -> Sampler:
    return Sampler("exp", (mean,), ("expon", 0, mean))


def _gamma(shape: float, scale: float) -> Sampler:
    return Sampler("gamma", (shape, scale), ("gamma", shape, 0, scale))
