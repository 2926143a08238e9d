"""The normal distribution, and those that are made from it."""

import math
from collections.abc import Iterator
from typing import Annotated

from qsim.model.distributions.base import Distribution
from qsim.model.distributions.law import FROM_ZERO, UNBOUNDED, Law, Sampler, constant
from qsim.model.errors import Mistake
from qsim.model.fields.numbers import (
    QUANTITY,
    SPAN,
    TIME,
    number,
)
from qsim.model.fields.part import part


@part
class Gauss(Distribution):
    """The normal distribution, negative values and all.

    Args:
        mean: The mean.
        sd: The standard deviation.
    """

    _key, _listed = "gauss", ("mean", "sd")
    mean: Annotated[float, QUANTITY]
    sd: Annotated[float, TIME]

    def _untruncated(self) -> Law:
        if self.sd == 0:
            return constant(self.mean)
        sampler = Sampler("gauss", (self.mean, self.sd), ("norm", self.mean, self.sd))
        return Law(self.mean, self.sd**2, UNBOUNDED, sampler)


@part
class Normal(Distribution):
    """The normal distribution cut at zero: a negative draw is drawn again.

    Args:
        mean: The mean before the cut, which raises it.
        sd: The standard deviation before the cut.
    """

    _key, _listed = "normal", ("mean", "sd")
    mean: Annotated[float, TIME]
    sd: Annotated[float, TIME]

    def _untruncated(self) -> Law:
        if self.sd == 0:
            return constant(self.mean)
        z = self.mean / self.sd
        density, kept = math.exp(-z * z / 2) / math.sqrt(math.tau), math.erfc(-z / math.sqrt(2)) / 2
        mean = self.mean + self.sd * density / kept
        variance = self.sd**2 - mean * (mean - self.mean)
        scipy = "truncnorm", -min(z, 40), math.inf, self.mean, self.sd
        return Law(mean, variance, FROM_ZERO, Sampler("normal", (self.mean, self.sd), scipy))


@part
class Lognormal(Distribution):
    """The lognormal distribution, by mean and sd or by mu and sigma.

    Args:
        mean: The mean of the variable itself, not of its logarithm.
        sd: The standard deviation of the variable itself.
        mu: The mean of its natural logarithm, with a time in the model's unit.
        sigma: The standard deviation of its natural logarithm.
    """

    _key, _listed = "lognormal", ("mean", "sd")
    _spellings = ("mean", "sd"), ("mu", "sigma")
    mean: Annotated[float | None, SPAN] = None
    sd: Annotated[float | None, TIME] = None
    mu: Annotated[float | None, number(-230, 230)] = None
    sigma: Annotated[float | None, number(0, 25)] = None

    def _conflicts(self) -> Iterator[Mistake]:
        if self._is_misspelt():
            yield Mistake("a lognormal takes either mean and sd, or mu and sigma")
        elif self.mean and self.sd and self.sd > self.mean * 1e150:
            yield Mistake("mean and sd are too far apart")

    def _untruncated(self) -> Law:
        mean, sd, mu, sigma = (vars(self)[name] for name in ("mean", "sd", "mu", "sigma"))
        if mean is None:
            mean = math.exp(mu + sigma**2 / 2)
            sd = mean * math.sqrt(math.expm1(sigma**2))
            name, parameters = "lognormal(mu, sigma)", (mu, sigma)
        else:
            sigma = math.sqrt(math.log1p((sd / mean) ** 2))
            name, parameters = "lognormal", (mean, sd)
        scipy = "lognorm", sigma, 0, mean * math.exp(-(sigma**2) / 2)
        return Law(mean, sd * sd, FROM_ZERO, Sampler(name, parameters, scipy) if sd else mean)
