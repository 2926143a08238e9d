"""Probability distributions.

A distribution keeps its parameters as they were given: `Exp(rate=4).mean` is None. Use
`expected` for the mean.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar, NamedTuple

from qsim.model.errors import Mistake, ModelError
from qsim.model.fields.numbers import AMOUNT, POSITIVE, QUANTITY, SOME_JOBS, SPAN, TIME, number
from qsim.model.fields.part import Part, layout, part, read_part, written_fields
from qsim.model.fields.validators import Validator, expected, is_list, listing, row
from qsim.model.limits import MAX_JOBS, MAX_MAGNITUDE


def some_weight(weights: Sequence[float]) -> Iterator[Mistake]:
    if sum(weights) <= 0:
        yield Mistake("at least one weight must be positive")


def weighted(value: Validator) -> Validator:
    pairs = listing(row("[value, weight]", value, AMOUNT))
    return pairs.with_check(lambda rows: some_weight([weight for _, weight in rows]))


class Sampler(NamedTuple):
    """A family in the table of `qsim_core/samplers.pyx`, with its parameters."""

    name: str
    parameters: tuple[float, ...]
    is_whole: bool = False
    """Whether it draws whole numbers only."""


class Law(NamedTuple):
    """What every distribution must state of its draws."""

    mean: float
    variance: float
    support: tuple[float, float]
    sampler: float | Sampler | list[Any]
    """A constant, a sampler, or a mixture of those as (component, weight) pairs."""


_POSITIVE = 0, math.inf


class Distribution(Part):
    _key: ClassVar[str]
    _listed: ClassVar[tuple[str, ...]]
    """The parameters that a file may give as a list, in their order."""

    def _law(self) -> Law:
        raise NotImplementedError

    @property
    def expected(self) -> float:
        """The mean of what is drawn."""
        return float(self._law().mean)

    @property
    def _support(self) -> tuple[float, float]:
        return self._law().support

    def _written(self) -> dict[str, Any]:
        fields = written_fields(self)
        is_single = len(fields) == 1 and tuple(fields) == self._listed
        return {self._key: fields[self._listed[0]] if is_single else fields}


@part
class Const(Distribution):
    """Always the same number. A model holds it as that number.

    Args:
        value: The number.
    """

    _key, _listed = "const", ("value",)
    value: Annotated[float, QUANTITY]

    def _law(self) -> Law:
        return Law(self.value, 0, (self.value, self.value), self.value)


@part
class Exp(Distribution):
    """The exponential distribution, by its mean or by its rate.

    Args:
        mean: The mean.
        rate: One over the mean.
    """

    _key, _listed = "exp", ("mean",)
    mean: Annotated[float | None, SPAN] = None
    rate: Annotated[float | None, POSITIVE] = None

    def _mistakes(self) -> Iterator[Mistake]:
        if (self.mean is None) == (self.rate is None):
            yield Mistake("an exponential takes either its mean or its rate")

    def _law(self) -> Law:
        mean = self.mean or 1 / vars(self)["rate"]
        return Law(mean, mean * mean, _POSITIVE, Sampler("exp", (mean,)))


@part
class Uniform(Distribution):
    """Every value between two bounds is as likely.

    Args:
        low: The smallest value.
        high: The largest value.
    """

    _key, _listed = "uniform", ("low", "high")
    low: Annotated[float, QUANTITY]
    high: Annotated[float, QUANTITY]

    def _mistakes(self) -> Iterator[Mistake]:
        if self.low > self.high:
            yield Mistake(f"low ({self.low}) is above high ({self.high})")

    def _law(self) -> Law:
        low, high = self.low, self.high
        sampler = Sampler("uniform", (low, high)) if low < high else low
        return Law((low + high) / 2, (high - low) ** 2 / 12, (low, high), sampler)


@part
class Tri(Distribution):
    """The triangular distribution.

    Args:
        low: The smallest value.
        mode: The most likely value.
        high: The largest value.
    """

    _key, _listed = "tri", ("low", "mode", "high")
    low: Annotated[float, QUANTITY]
    mode: Annotated[float, QUANTITY]
    high: Annotated[float, QUANTITY]

    def _mistakes(self) -> Iterator[Mistake]:
        if self.low > self.mode or self.mode > self.high:
            given = f"{self.low}, {self.mode}, {self.high}"
            yield Mistake(f"low, mode and high must be in rising order, not {given}")

    def _law(self) -> Law:
        low, mode, high = self.low, self.mode, self.high
        variance = ((high - low) ** 2 + (mode - low) ** 2 + (high - mode) ** 2) / 36
        sampler = Sampler("tri", (low, mode, high)) if low < high else low
        return Law((low + mode + high) / 3, variance, (low, high), sampler)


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

    def _law(self) -> Law:
        if self.sd == 0:
            return Law(self.mean, 0, (self.mean, self.mean), self.mean)
        z = self.mean / self.sd
        density, kept = math.exp(-z * z / 2) / math.sqrt(math.tau), math.erfc(-z / math.sqrt(2)) / 2
        mean = self.mean + self.sd * density / kept
        variance = self.sd**2 - mean * (mean - self.mean)
        return Law(mean, variance, _POSITIVE, Sampler("normal", (self.mean, self.sd)))


@part
class Lognormal(Distribution):
    """The lognormal distribution.

    Args:
        mean: The mean of the variable itself, not of its logarithm.
        sd: The standard deviation of the variable itself.
    """

    _key, _listed = "lognormal", ("mean", "sd")
    mean: Annotated[float, SPAN]
    sd: Annotated[float, TIME]

    def _mistakes(self) -> Iterator[Mistake]:
        if self.sd > self.mean * 1e150:
            yield Mistake("mean and sd are too far apart")

    def _law(self) -> Law:
        sampler = Sampler("lognormal", (self.mean, self.sd)) if self.sd else self.mean
        return Law(self.mean, self.sd**2, _POSITIVE, sampler)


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

    def _law(self) -> Law:
        sampler = Sampler("gamma", (self.k, self.mean / self.k))
        return Law(self.mean, self.mean**2 / self.k, _POSITIVE, sampler)


@part
class Gamma(Distribution):
    """The gamma distribution, by mean and sd or by shape and scale.

    Args:
        mean: The mean.
        sd: The standard deviation.
        shape: The shape.
        scale: The scale: the mean divided by the shape.
    """

    _key, _listed = "gamma", ()
    mean: Annotated[float | None, SPAN] = None
    sd: Annotated[float | None, SPAN] = None
    shape: Annotated[float | None, POSITIVE] = None
    scale: Annotated[float | None, SPAN] = None

    def _mistakes(self) -> Iterator[Mistake]:
        if set(written_fields(self)) not in ({"mean", "sd"}, {"shape", "scale"}):
            yield Mistake("a gamma takes either mean and sd, or shape and scale")
        elif any(value > MAX_MAGNITUDE for value in self._shape_and_scale()):
            yield Mistake("mean and sd are too far apart")

    def _law(self) -> Law:
        shape, scale = self._shape_and_scale()
        mean = self.mean or shape * scale
        is_constant = shape > 1e15  # its spread is then below what 32-bit uniforms resolve
        sampler = mean if is_constant else Sampler("gamma", (shape, scale))
        return Law(mean, mean * scale, _POSITIVE, sampler)

    def _shape_and_scale(self) -> tuple[float, float]:
        given = vars(self)
        if self.mean is None:
            return given["shape"], given["scale"]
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

    def _law(self) -> Law:
        first, second = (math.gamma(1 + power / self.shape) for power in (1, 2))
        variance = self.scale**2 * (second - first**2)
        sampler = Sampler("weibull", (self.shape, self.scale))
        return Law(self.scale * first, variance, _POSITIVE, sampler)


@part
class Empirical(Distribution):
    """One of the listed values.

    Args:
        values: Pairs of a value and its weight. The weights need not add up to 1.
    """

    _key, _listed = "empirical", ("values",)
    values: Annotated[Sequence[Sequence[float]], weighted(QUANTITY)]

    def _law(self) -> Law:
        pairs = [(value, weight) for value, weight in self.values]
        total = math.fsum(weight for _, weight in pairs)
        mean = math.fsum(value * weight for value, weight in pairs) / total
        variance = math.fsum((value - mean) ** 2 * weight for value, weight in pairs) / total
        return Law(mean, variance, (min(pairs)[0], max(pairs)[0]), pairs)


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

    def _mistakes(self) -> Iterator[Mistake]:
        if self.sd < self.mean:
            yield Mistake(f"sd ({self.sd}) is below the mean ({self.mean}); a gamma allows that")
        elif self.sd >= self.mean * 1e7:  # the chance of the long phase would round to 0
            yield Mistake(f"sd ({self.sd}) must be below 1e7 times the mean ({self.mean})")

    def _law(self) -> Law:
        variation = (self.sd / self.mean) * (self.sd / self.mean)
        rare = (1 - math.sqrt((variation - 1) / (variation + 1))) / 2
        phases = [(Sampler("exp", (self.mean / (2 * p),)), p) for p in (1 - rare, rare)]
        return Law(self.mean, self.sd**2, _POSITIVE, phases)


@part
class Poisson(Distribution):
    """A Poisson count: 0, 1, 2 and so on.

    Args:
        mean: The mean.
    """

    _key, _listed = "poisson", ("mean",)
    mean: Annotated[float, number(0, MAX_JOBS)]

    def _law(self) -> Law:
        sampler = Sampler("poisson", (self.mean,), is_whole=True)
        return Law(self.mean, self.mean, _POSITIVE if self.mean else (0, 0), sampler)


@part
class Integer(Distribution):
    """Every whole number between two bounds is as likely.

    Args:
        low: The smallest value.
        high: The largest value, which can be drawn too.
    """

    _key, _listed = "integer", ("low", "high")
    low: Annotated[int, number(-(10**15), 10**15, whole=True, is_time=True)]
    high: Annotated[int, number(-(10**15), 10**15, whole=True, is_time=True)]

    def _mistakes(self) -> Iterator[Mistake]:
        if self.low > self.high:
            yield Mistake(f"low ({self.low}) is above high ({self.high})")

    def _law(self) -> Law:
        low, high = self.low, self.high
        sampler = Sampler("integer", (low, high), is_whole=True) if low < high else low
        return Law((low + high) / 2, ((high - low + 1) ** 2 - 1) / 12, (low, high), sampler)


def _parameters(cls: type[Distribution]) -> Validator:
    """The form of what follows a distribution's key: parameters by name, in a list, or alone."""
    names = cls._listed

    def read(data: Any) -> Any:
        if isinstance(data, Mapping):
            return read_part(cls, data)
        if not names:
            raise ModelError("give the parameters by name: {mean, sd} or {shape, scale}")
        listed = data if is_list(data) and cls is not Empirical else [data]
        if len(listed) != len(names):
            raise expected(f"[{', '.join(names)}]", data)
        return read_part(cls, dict(zip(names, listed, strict=True)))

    forms = [layout(cls).validators[name] for name in names]
    as_list = [row(f"[{', '.join(names)}]", *forms)] if forms and cls is not Empirical else []
    return Validator(
        read, {"anyOf": [cls, *as_list, *(forms if len(forms) == 1 else [])]}, cls._key
    )


DISTRIBUTIONS = {cls._key: _parameters(cls) for cls in Distribution.__subclasses__()}
