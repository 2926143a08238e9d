"""The law of a draw that is repeated until it lies between two bounds."""

import math
from typing import Any

import numpy as np

from qsim.model.distributions.law import (
    UNBOUNDED,
    Bounds,
    Law,
    Sampler,
    constant,
    mixture,
    piecewise,
)
from qsim.model.distributions.tabulation import (
    Window,
    frozen,
    is_discrete,
    scipy_errors,
    tabulated,
    with_heavy_tails,
)
from qsim.model.errors import ModelError

LEAST_MASS = 1e-9
_LEAST_TO_REDRAW = 0.02  # with less between the bounds, draws come from a table of the inverse
_NOTHING = 0.0, constant(math.nan)


def truncated(law: Law, bounds: Bounds) -> Law:
    if bounds[0] <= law.support[0] and law.support[1] <= bounds[1]:
        return law
    mass, found = between(law.sampler, bounds)
    if not mass >= LEAST_MASS:
        raise ModelError(f"fewer than one draw in {1 / LEAST_MASS:,.0f} lies between min and max")
    return found


@scipy_errors()
def between(sampler: Any, bounds: Bounds) -> tuple[float, Law]:
    """The probability between the bounds, and the law there."""
    if isinstance(sampler, list):
        parts = [(*between(part, bounds), weight) for part, weight in sampler]
        kept = [(law, mass * weight) for mass, law, weight in parts if mass * weight > 0]
        mass = math.fsum(weight for _, weight in kept) / math.fsum(weight for _, weight in sampler)
        return (mass, mixture(kept)) if kept else _NOTHING
    if not isinstance(sampler, Sampler):
        return float(bounds[0] <= sampler <= bounds[1]), constant(sampler)
    if not sampler.scipy:
        return _of_table(sampler, bounds)
    if sampler.bounds == UNBOUNDED and (found := _without_scipy(sampler, bounds)):
        return found
    reference = frozen(*sampler.scipy)
    before = Window(reference, sampler.bounds)
    window = Window(reference, (max(bounds[0], before.low), min(bounds[1], before.high)))
    if not (window.low <= window.high and window.mass >= LEAST_MASS * before.mass / 1000):
        return _NOTHING
    return window.mass / before.mass, _of_window(sampler, window)


def _without_scipy(sampler: Sampler, bounds: Bounds) -> tuple[float, Law] | None:
    """The commonest cases, since importing SciPy takes longer than a short run."""
    match sampler.scipy:
        case "uniform", start, width:
            low, high = max(bounds[0], start), min(bounds[1], start + width)
            narrower = Sampler("uniform", (low, high), ("uniform", low, high - low))
            law = Law((low + high) / 2, (high - low) ** 2 / 12, (low, high), narrower)
            return ((high - low) / width, law) if low < high else _NOTHING
        case "expon", 0, mean if sampler.name == "exp":
            low, high = max(bounds[0], 0), bounds[1]
            width = min(max(high - low, 0) / mean, 700)
            if (mass := -math.exp(-low / mean) * math.expm1(-width)) >= _LEAST_TO_REDRAW:
                lost = width / math.expm1(width)
                moments = low + mean * (1 - lost), mean * mean * (1 - lost * (lost + width))
                return mass, Law(*moments, (low, high), sampler._replace(bounds=(low, high)))
    return None


def _of_window(sampler: Sampler, window: Window) -> Law:
    bounds = window.low, window.high
    if window.low == window.high:
        return constant(window.low)
    is_tabulated = isinstance(sampler.parameters, bytes)
    if is_tabulated or window.mass < _LEAST_TO_REDRAW:
        mean, variance, _, table = tabulated(window)
        sampler = table._replace(scipy=sampler.scipy)  # type: ignore[union-attr]
    if not is_tabulated:
        mean, variance = _moments(window)
    law = Law(mean, variance, bounds, sampler._replace(bounds=bounds))
    return with_heavy_tails(law, window.reference)


def _moments(window: Window) -> tuple[float, float]:
    """A sum over the values, or the integral of the quantiles by the tanh-sinh rule."""
    if is_discrete(window.reference) and window.reference.std() < 5000:
        return tabulated(window)[:2]
    steps = np.arange(0.5, 640) / 128
    tails = 1 / (1 + np.exp(math.pi * np.sinh(steps)))
    weights = np.tile(np.cosh(steps) * tails * (1 - tails), 2)
    values = np.concatenate(window.quantiles(tails))
    values, weights = values[np.isfinite(values)], weights[np.isfinite(values)]
    mean = float(np.average(values, weights=weights))
    return mean, float(np.average((values - mean) ** 2, weights=weights))


def _of_table(table: Sampler, bounds: Bounds) -> tuple[float, Law]:
    shares, values = np.frombuffer(bytes(table.parameters)).reshape(-1, 2).T  # type: ignore[arg-type]
    cuts = [bound for bound in bounds if values[0] < bound < values[-1] and bound not in values]
    at = np.searchsorted(values, cuts)
    shares, values = (
        np.insert(shares, at, np.interp(cuts, values, shares)),
        np.insert(values, at, cuts),
    )
    [kept] = np.nonzero((bounds[0] <= values) & (values <= bounds[1]))
    mass = float(np.ptp(shares[kept])) if len(kept) else 0.0
    return (mass, piecewise(shares[kept], values[kept])) if mass else _NOTHING
