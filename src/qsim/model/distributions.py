"""Probability distributions.

A distribution keeps its parameters as they were given: `Exp(rate=4).mean` is None. Use
`expected` for the mean, and `shape_and_scale` for either kind of Gamma.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar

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


class Distribution(Part):
    _key: ClassVar[str]
    _listed: ClassVar[tuple[str, ...]]
    """The parameters that a file may give as a list, in their order."""

    @property
    def expected(self) -> float:
        """The mean of what is drawn."""
        return float(vars(self)["mean"])

    @property
    def _range(self) -> tuple[float, float]:
        """Bounds on what is drawn."""
        return 0, math.inf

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

    @property
    def expected(self) -> float:
        return float(self.value)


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

    @property
    def expected(self) -> float:
        return 1 / self.rate if self.rate else super().expected

    def _mistakes(self) -> Iterator[Mistake]:
        if (self.mean is None) == (self.rate is None):
            yield Mistake("an exponential takes either its mean or its rate")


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

    @property
    def expected(self) -> float:
        return (self.low + self.high) / 2

    @property
    def _range(self) -> tuple[float, float]:
        return self.low, self.high

    def _mistakes(self) -> Iterator[Mistake]:
        if self.low > self.high:
            yield Mistake(f"low ({self.low}) is above high ({self.high})")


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

    @property
    def expected(self) -> float:
        return (self.low + self.mode + self.high) / 3

    @property
    def _range(self) -> tuple[float, float]:
        return self.low, self.high

    def _mistakes(self) -> Iterator[Mistake]:
        if self.low > self.mode or self.mode > self.high:
            given = f"{self.low}, {self.mode}, {self.high}"
            yield Mistake(f"low, mode and high must be in rising order, not {given}")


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

    @property
    def expected(self) -> float:
        if self.sd == 0:
            return float(self.mean)
        z = self.mean / self.sd
        density, kept = math.exp(-z * z / 2) / math.sqrt(math.tau), math.erfc(-z / math.sqrt(2)) / 2
        return self.mean + self.sd * density / kept

    @property
    def _range(self) -> tuple[float, float]:
        return (0, math.inf) if self.sd else (self.mean, self.mean)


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

    @property
    def expected(self) -> float:
        return super().expected if self.mean else float(math.prod(shape_and_scale(self)))

    def _mistakes(self) -> Iterator[Mistake]:
        if set(written_fields(self)) not in ({"mean", "sd"}, {"shape", "scale"}):
            yield Mistake("a gamma takes either mean and sd, or shape and scale")
        elif any(value > MAX_MAGNITUDE for value in shape_and_scale(self)):
            yield Mistake("mean and sd are too far apart")


def shape_and_scale(gamma: Gamma) -> tuple[float, float]:
    given = vars(gamma)
    if gamma.mean is None:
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

    @property
    def expected(self) -> float:
        return self.scale * math.gamma(1 + 1 / self.shape)


@part
class Empirical(Distribution):
    """One of the listed values.

    Args:
        values: Pairs of a value and its weight. The weights need not add up to 1.
    """

    _key, _listed = "empirical", ("values",)
    values: Annotated[Sequence[Sequence[float]], weighted(QUANTITY)]

    @property
    def expected(self) -> float:
        total = math.fsum(weight for _, weight in self.values)
        return math.fsum(value * weight for value, weight in self.values) / total

    @property
    def _range(self) -> tuple[float, float]:
        return min(value for value, _ in self.values), max(value for value, _ in self.values)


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


@part
class Poisson(Distribution):
    """A Poisson count: 0, 1, 2 and so on.

    Args:
        mean: The mean.
    """

    _key, _listed = "poisson", ("mean",)
    mean: Annotated[float, number(0, MAX_JOBS)]

    @property
    def _range(self) -> tuple[float, float]:
        return 0, math.inf if self.mean else 0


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
