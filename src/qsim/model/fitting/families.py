"""The distributions that can be fitted, by the names and parameters of the model's format.

`scipy.stats` has most of them, but takes several times as long for a call as these formulas do,
and a fit makes thousands. The tests hold the two together.
"""

import math
from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from qsim.model.fitting.sample import Floats, Points


class Range(Enum):
    """The values that a parameter may take."""

    POSITIVE = auto()
    SHARE = auto()
    ANY = auto()
    """It is measured as the data are."""
    BELOW = auto()
    """Below all the data."""
    ABOVE = auto()
    SEEN = auto()
    """It is read off the data, and not searched for."""


class Family(NamedTuple):
    parameters: Mapping[str, Range]
    tail: Callable[..., Floats]
    """From values, whether the upper tail is wanted, and the parameters, to the probability of
    that tail. It is nan for parameters that do not go together."""
    start: Callable[[Points], tuple[float, ...]]
    """A first guess at the parameters."""
    whole: str | None = None
    """A parameter that must be a whole number."""
    can_shift: bool = False
    is_signed: bool = False
    """Whether it can give negative values."""
    is_discrete: bool = False


def _from_hazard(total: Any, upper: bool) -> Any:
    return np.exp(-total) if upper else -np.expm1(-total)


def _exp(x: Floats, upper: bool, mean: float) -> Any:
    return _from_hazard(np.maximum(x, 0) / mean, upper)


def _hyperexp(x: Floats, upper: bool, mean: float, sd: float) -> Any:
    rare = (1 - np.sqrt((sd * sd - mean * mean) / (sd * sd + mean * mean))) / 2
    return sum(share * _exp(x, upper, mean / (2 * share)) for share in (rare, 1 - rare))


def _erlang(x: Floats, upper: bool, k: float, mean: float) -> Any:
    return (special.gammaincc if upper else special.gammainc)(k, np.maximum(x, 0) * (k / mean))


def _gamma(x: Floats, upper: bool, mean: float, sd: float) -> Any:
    return _erlang(x, upper, (mean / sd) ** 2, mean)


def _weibull(x: Floats, upper: bool, shape: float, scale: float) -> Any:
    return _from_hazard((np.maximum(x, 0) / scale) ** shape, upper)


def _pareto(x: Floats, upper: bool, shape: float, scale: float) -> Any:
    return _from_hazard(shape * np.log(np.maximum(x / scale, 1)), upper)


def _loglogistic(x: Floats, upper: bool, shape: float, scale: float) -> Any:
    return special.expit((-shape if upper else shape) * np.log(np.maximum(x, 0) / scale))


def _gauss(x: Floats, upper: bool, mean: float, sd: float) -> Any:
    return special.ndtr((x - mean) / (-sd if upper else sd))


def _normal(x: Floats, upper: bool, mean: float, sd: float) -> Any:
    cut = special.ndtr(-mean / sd)
    return (_gauss(np.maximum(x, 0), upper, mean, sd) - (0 if upper else cut)) / (1 - cut)


def _lognormal(x: Floats, upper: bool, mean: float, sd: float) -> Any:
    variance = np.log1p((sd / mean) ** 2)
    return _gauss(np.log(np.maximum(x, 0) / mean), upper, -variance / 2, np.sqrt(variance))


def _uniform(x: Floats, upper: bool, low: float, high: float) -> Any:
    return np.clip((high - x if upper else x - low) / (high - low), 0, 1)


def _beta(x: Floats, upper: bool, a: float, b: float, low: float, high: float) -> Any:
    return special.betainc(*((b, a) if upper else (a, b)), _uniform(x, upper, low, high))


def _peak(low: float, mode: float, high: float) -> float:
    return (mode - low) / (high - low) if low <= mode <= high else math.nan


def _pert(x: Floats, upper: bool, low: float, mode: float, high: float) -> Any:
    peak = _peak(low, mode, high)
    return _beta(x, upper, 1 + 4 * peak, 5 - 4 * peak, low, high)


def _tri(x: Floats, upper: bool, low: float, mode: float, high: float) -> Any:
    way, peak = _uniform(x, upper, low, high), _peak(low, mode, high)
    peak = np.clip(1 - peak if upper else peak, 1e-12, 1 - 1e-12)
    return np.where(way <= peak, way * way / peak, 1 - (1 - way) ** 2 / (1 - peak))


def _integer(x: Floats, upper: bool, low: float, high: float) -> Any:
    return _uniform(np.floor(x), upper, low - 1, high)


def _poisson(x: Floats, upper: bool, mean: float) -> Any:
    return np.where(x < 0, upper, (special.pdtrc if upper else special.pdtr)(np.floor(x), mean))


def _geometric(x: Floats, upper: bool, p: float) -> Any:
    return _from_hazard(-np.log1p(-p) * np.maximum(np.floor(x), 0), upper)


def _binomial(x: Floats, upper: bool, n: float, p: float) -> Any:
    k = np.floor(x)
    inside = _beta(np.asarray(p), not upper, k + 1, n - k, 0, 1)  # type: ignore[arg-type]
    return np.where(k < 0, upper, np.where(k >= n, not upper, inside))


def _moments(points: Points) -> tuple[float, float]:
    return points.mean, points.sd or abs(points.mean) / 2


def _log_moments(points: Points) -> tuple[float, float]:
    kept = points.values > 0
    logs = Points(np.log(points.values[kept]), points.counts[kept])
    return logs.mean, logs.sd or 0.5


def _lognormal_start(points: Points) -> tuple[float, float]:
    mu, sigma = _log_moments(points)
    mean = np.exp(mu + sigma * sigma / 2)
    return mean, mean * np.sqrt(np.expm1(sigma * sigma))


def _log_start(sd_at_shape_1: float, offset: float) -> Callable[[Points], tuple[float, float]]:
    """For a family whose logarithm has the location log(scale), and the scale 1 / shape."""

    def start(points: Points) -> tuple[float, float]:
        mu, sigma = _log_moments(points)
        return sd_at_shape_1 / sigma, np.exp(mu + offset * sigma)

    return start


def _ends(points: Points) -> tuple[float, float]:
    return points.values[0] - points.sd / 10, points.values[-1] + points.sd / 10


def _peaked_start(points: Points) -> tuple[float, float, float]:
    low, high = _ends(points)
    return low, points.mean, high


_POSITIVE, _BELOW, _ABOVE = Range.POSITIVE, Range.BELOW, Range.ABOVE
_MEAN = {"mean": _POSITIVE}
_MOMENTS = {"mean": _POSITIVE, "sd": _POSITIVE}
_SHAPE = {"shape": _POSITIVE, "scale": _POSITIVE}
_ENDS = {"low": _BELOW, "high": _ABOVE}
_PEAKED = {"low": _BELOW, "mode": Range.ANY, "high": _ABOVE}

FAMILIES = {
    "exp": Family(_MEAN, _exp, lambda it: (it.mean,), can_shift=True),
    "gamma": Family(_MOMENTS, _gamma, _moments, can_shift=True),
    "lognormal": Family(_MOMENTS, _lognormal, _lognormal_start, can_shift=True),
    "weibull": Family(_SHAPE, _weibull, _log_start(1.28, 0.45), can_shift=True),
    "loglogistic": Family(_SHAPE, _loglogistic, _log_start(1.81, 0), can_shift=True),
    "erlang": Family(
        {"k": _POSITIVE, **_MEAN}, _erlang, lambda it: ((it.mean / it.sd) ** 2, it.mean), "k"
    ),
    "hyperexp": Family(_MOMENTS, _hyperexp, lambda it: (it.mean, max(it.sd, 1.3 * it.mean))),
    "pareto": Family({**_SHAPE, "scale": _BELOW}, _pareto, lambda it: (2, 0.9 * it.values[0])),
    "normal": Family(_MOMENTS, _normal, _moments),
    "gauss": Family({**_MOMENTS, "mean": Range.ANY}, _gauss, _moments, is_signed=True),
    "integer": Family(
        dict.fromkeys(_ENDS, Range.SEEN),
        _integer,
        lambda it: (it.values[0], it.values[-1]),
        is_signed=True,
        is_discrete=True,
    ),
    "uniform": Family(_ENDS, _uniform, _ends, is_signed=True),
    "tri": Family(_PEAKED, _tri, _peaked_start, is_signed=True),
    "pert": Family(_PEAKED, _pert, _peaked_start, is_signed=True),
    "beta": Family(
        {"a": _POSITIVE, "b": _POSITIVE, **_ENDS},
        _beta,
        lambda it: (2, 2, *_ends(it)),
        is_signed=True,
    ),
    "poisson": Family(_MEAN, _poisson, lambda it: (it.mean,), is_discrete=True),
    "geometric": Family(
        {"p": Range.SHARE}, _geometric, lambda it: (1 / max(it.mean, 1.01),), is_discrete=True
    ),
    "binomial": Family(
        {"n": _POSITIVE, "p": Range.SHARE},
        _binomial,
        lambda it: (it.values[-1] + 1, it.mean / (it.values[-1] + 1)),
        "n",
        is_discrete=True,
    ),
}
"""Of two that fit equally well, the first listed is chosen."""
