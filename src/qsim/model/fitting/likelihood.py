"""Maximum likelihood for one family.

A value counts with the probability of the cell that it was rounded from, and a censored one with
that of all above it. So ties and zeros need no rule of their own, and no likelihood is infinite.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import optimize, special

from qsim.model.fitting.candidate import Candidate
from qsim.model.fitting.families import FAMILIES, Range
from qsim.model.fitting.sample import Floats, Points, Sample

_LEAST = 1e-300  # the probability of a value that a candidate cannot give
_NUDGE = 0.003  # of a free number, for derivatives
_MOST_COMPARED = 10_000
_STEPS_FOR_EACH = 150  # evaluations in a search, for each parameter


def tail(candidate: Candidate, x: Floats, upper: bool) -> Floats:
    """The probability of a draw above each x, or else of one up to it."""
    with np.errstate(all="ignore"):
        parameters = map(np.float64, candidate.parameters.values())
        found = FAMILIES[candidate.name].tail(x - candidate.shift, upper, *parameters)
    if candidate.zeros:
        found = (1 - candidate.zeros) * found + candidate.zeros * ((x < 0) == upper)
    return found


def log_likelihood(sample: Sample) -> Callable[[Candidate], float]:
    """It is given for each unit of the cells' widths, as that of a density is."""
    of_points, weights = _log_chances(sample), sample.counts
    offset = sample.exact.counts @ np.log(sample.widths(sample.exact.values))
    return lambda candidate: float(weights @ of_points(candidate) - offset)


def _log_chances(sample: Sample) -> Callable[[Candidate], Floats]:
    """Those of each of the sample's points."""
    (values, counts), censored = sample.exact, sample.censored
    widths = sample.widths(values)
    # Each half of the values is worked out from its own tail, which keeps the digits.
    half = int(np.searchsorted(np.cumsum(counts), counts.sum() / 2))
    starts, ends = values - widths / 2, values + widths / 2
    lower = np.concatenate([ends[:half], starts[:half]])
    upper = np.concatenate([starts[half:], ends[half:], censored.values])
    rest = len(values) - half

    def of(candidate: Candidate) -> Floats:
        below, above = tail(candidate, lower, False), tail(candidate, upper, True)
        cells = below[:half] - below[half:], above[:rest] - above[rest : 2 * rest]
        chances = np.concatenate([*cells, above[2 * rest :]])
        logs: Floats = np.log(np.maximum(chances, _LEAST))
        return logs

    return of


def distance(candidate: Candidate, sample: Sample) -> float:
    """The Kolmogorov-Smirnov statistic, taken at the edges of the cells."""
    values, above, doubt = sample.survival
    before = np.concatenate([[1], above[:-1]])
    some = slice(None, None, math.ceil(len(values) / _MOST_COMPARED))
    values, half = values[some], sample.widths(values[some]) / 2
    gaps = np.maximum(
        np.abs(tail(candidate, values + half, True) - above[some]),
        np.abs(tail(candidate, values - half, True) - before[some]),
    )
    return float((gaps / doubt[some]).max())


class Search:
    """For the parameters of a family, with or without a shift and a share of zeros. It moves
    through free numbers, each of which maps to the range of its parameter."""

    def __init__(self, name: str, sample: Sample, *, shift: bool, zeros: bool) -> None:
        self._name, self._family, self._sample = name, FAMILIES[name], sample
        extra = {"shift": Range.BELOW} if shift else {}
        self._ranges = {**self._family.parameters, **extra}
        self._ranges |= {"zeros": Range.SHARE} if zeros else {}
        values, counts = sample.exact
        kept = values != 0 if zeros else slice(None)
        self._points = Points(values[kept], counts[kept])
        self._scale = self._points.sd or sample.spread
        self._least = -math.inf if sample.has_negatives else 0.0
        self._floor = self._limit(self._points.values[:2])
        self._ceiling = self._limit(self._points.values[:-3:-1], outwards=1)
        self._ceiling = max(self._ceiling, sample.censored.values.max(initial=-math.inf))

    def _limit(self, outermost: Floats, outwards: int = -1) -> float:
        """How near to the data a bound may come. Right at an unrounded value, a density with a
        pole there would be as likely as one pleases."""
        if self._sample.is_rounded:
            return float(outermost[0] - outwards * 0.49 * self._sample.resolution)
        return float(outermost[0] + outwards * np.ptp(outermost) / 2)

    def best(self) -> Candidate:
        found = self._maximised(self._start(), {}, step=0.2, tolerance=1e-5)
        if len(self._ranges) > 2:  # a simplex may go flat before it arrives
            found = self._maximised(found, {}, step=0.05, tolerance=1e-5)
        likelihood = log_likelihood(self._sample)
        if (name := self._family.whole) and math.isfinite(found[name]):
            near = sorted({max(math.floor(found[name]), 1), math.ceil(found[name])})
            tried = [self._maximised(found, {name: each}, 0.05, 1e-5) for each in near]
            found = max(tried, key=lambda each: likelihood(self._candidate(each)))
        candidate = self._candidate(found)
        bic = len(self._ranges) * math.log(self._sample.n) - 2 * likelihood(candidate)
        return replace(candidate, bic=bic)

    def near(self, known: Candidate) -> Candidate:
        """The best for a sample that is much like the one that gave `known`."""
        start = {**known.parameters, "shift": known.shift, "zeros": known.zeros}
        fixed = {name: start[name] for name in [self._family.whole] if name}
        error = 1 / math.sqrt(self._sample.n)
        return self._candidate(self._maximised(start, fixed, min(error, 0.2), error / 20))

    def following(self, known: Candidate) -> Callable[[Floats], Candidate] | None:
        """From other counts of the sample's points to their fit, by one step of Newton's method
        from the `known` one. None where a bound makes the likelihood too uneven for that."""
        start = {**known.parameters, "shift": known.shift, "zeros": known.zeros}
        searched = {name: it for name, it in self._ranges.items() if name != self._family.whole}
        if not {Range.BELOW, Range.ABOVE, Range.SEEN}.isdisjoint(searched.values()):
            return None
        of_points, counts = _log_chances(self._sample), self._sample.counts
        centre = np.array([self._to_free(range_, start[name]) for name, range_ in searched.items()])
        steps = _NUDGE * np.eye(len(centre))

        def at(free: Floats) -> Candidate:
            mapped = map(self._from_free, searched.values(), free)
            return self._candidate(start | dict(zip(searched, mapped, strict=True)))

        def scores(free: Floats) -> Floats:
            rises = [of_points(at(free + it)) - of_points(at(free - it)) for it in steps]
            return np.array(rises) / (2 * _NUDGE)

        falls = [(scores(centre - it) - scores(centre + it)) @ counts for it in steps]
        information = np.array(falls) / (2 * _NUDGE)
        if not (np.isfinite(information).all() and np.linalg.eigvalsh(information).min() > 1):
            return None
        influence = np.linalg.solve(information, scores(centre))
        return lambda other: at(centre + influence @ (other - counts))

    def _start(self) -> dict[str, float]:
        start = {"zeros": self._sample.zeros / self._sample.n, "shift": 0.0}
        if "shift" in self._ranges:
            start["shift"] = self._floor - min(self._scale, self._floor - self._least) / 5
        points = self._points._replace(values=self._points.values - start["shift"])
        return start | dict(zip(self._family.parameters, self._family.start(points), strict=True))

    def _maximised(
        self, start: Mapping[str, float], fixed: Mapping[str, float], step: float, tolerance: float
    ) -> dict[str, float]:
        searched = {
            name: range_
            for name, range_ in self._ranges.items()
            if name not in fixed and range_ is not Range.SEEN
        }
        likelihood = log_likelihood(self._sample)

        def parameters(free: Any) -> dict[str, float]:
            mapped = map(self._from_free, searched.values(), free)
            return {**start, **fixed, **dict(zip(searched, mapped, strict=True))}

        def cost(free: Floats) -> float:
            found = likelihood(self._candidate(parameters(free)))
            return -found if math.isfinite(found) else math.inf

        first = np.array([self._to_free(range_, start[name]) for name, range_ in searched.items()])
        if not searched:
            return parameters(first)
        options: Any = {
            "initial_simplex": np.vstack([first, first + step * np.eye(len(first))]),
            "xatol": tolerance,
            "fatol": 0.01,
            "maxfev": _STEPS_FOR_EACH * len(first),
        }
        return parameters(optimize.minimize(cost, first, method="Nelder-Mead", options=options).x)

    def _from_free(self, range_: Range, free: float) -> float:
        match range_:
            case Range.POSITIVE:
                return float(np.exp(free))
            case Range.SHARE:
                return float(special.expit(free))
            case Range.BELOW:
                return max(float(self._floor - self._scale * free * free), self._least)
            case Range.ABOVE:
                return float(self._ceiling + self._scale * free * free)
        return float(self._scale * free)

    def _to_free(self, range_: Range, value: float) -> float:
        match range_:
            case Range.POSITIVE:
                return float(np.log(value))
            case Range.SHARE:
                return float(special.logit(value))
            case Range.BELOW:
                return math.sqrt(max(self._floor - max(value, self._least), 0) / self._scale)
            case Range.ABOVE:
                return math.sqrt(max(value - self._ceiling, 0) / self._scale)
        return value / self._scale

    def _candidate(self, found: Mapping[str, float]) -> Candidate:
        parameters = {name: float(found[name]) for name in self._family.parameters}
        zeros = found["zeros"] if "zeros" in self._ranges else 0.0
        return Candidate(self._name, parameters, found["shift"], zeros)
