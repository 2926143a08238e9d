"""A fitted distribution, and the ways to write it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from qsim.model.distributions import CLASSES, Distribution
from qsim.model.distributions.law import Law, constant, mixture
from qsim.model.fields.part import read_part
from qsim.model.fitting.sample import Sample

NAMES = tuple(name for name in CLASSES if name not in ("scipy", "mix"))
"""What `family` may ask for."""

_MEASURED = ("mean", "sd", "scale", "low", "mode", "high", "value")  # in the data's unit
_MOST_LISTED = 200
_DIGITS = 6


@dataclass(frozen=True)
class Candidate:
    """A draw is 0 with the probability `zeros`, and else `shift` plus a draw from the family."""

    name: str
    parameters: Mapping[str, Any]
    shift: float = 0.0
    zeros: float = 0.0
    bic: float = math.nan
    ks: float = math.nan

    def distribution(self) -> Distribution:
        """Without the shift and the zeros."""
        return read_part(CLASSES[self.name], self.parameters)

    def law(self) -> Law:
        """The mean, variance and support of a draw."""
        law, shift = self.distribution()._untruncated(), self.shift
        low, high = law.support
        law = law._replace(mean=law.mean + shift, support=(low + shift, high + shift))
        return mixture([(constant(0), self.zeros), (law, 1 - self.zeros)]) if self.zeros else law

    @property
    def shares(self) -> tuple[float, float]:
        """Those of the zeros and of the rest."""
        return self.zeros, rounded(1 - self.zeros, 12)

    def rounded(self, digits: int = _DIGITS) -> "Candidate":
        """A narrow spread far from 0 takes further digits."""
        law = self.distribution()._untruncated()
        if 0 < law.variance < math.inf:
            size = abs(law.mean + self.shift) / math.sqrt(law.variance)
            digits += int(math.log10(max(size, 1)))
        short = partial(rounded, digits=digits)
        return replace(self._with(short, short), zeros=short(self.zeros))

    def scaled(self, factor: Fraction) -> "Candidate":
        """For data that are so many times as large."""
        return self._with(lambda number: float(Fraction(repr(number)) * factor), lambda it: it)

    def written(self, unit: str | None = None, digits: int = _DIGITS) -> Any:
        """The value as a model's file has it."""
        short = self.rounded(digits)
        short = short._with(lambda number: f"{number} {unit}", lambda it: it) if unit else short
        value: Any = dict(short.parameters)
        if self.shift:
            listed = ", ".join(f"{name}={number}" for name, number in value.items())
            value = f"{short.shift} + {self.name}({listed})"
        elif self.name == "const":
            value = value["value"]
        else:
            value = {self.name: next(iter(value.values())) if len(value) == 1 else value}
        return {"mix": [[0, short.shares[0]], [value, short.shares[1]]]} if self.zeros else value

    def _with(self, measured: Callable[[float], Any], plain: Callable[[float], Any]) -> "Candidate":
        """With each number changed: those that are measured as the data are, and the others."""
        if self.name == "empirical":
            pairs = [[measured(x), plain(weight)] for x, weight in self.parameters["values"]]
            return replace(self, parameters={"values": pairs})
        changed = {
            name: (measured if name in _MEASURED else plain)(number)
            for name, number in self.parameters.items()
        }
        return replace(self, parameters=changed, shift=self.shift and measured(self.shift))


def rounded(number: float, digits: int = _DIGITS) -> float:
    """To significant digits, and as an int if that is what it comes to."""
    short = float(f"{float(number):.{digits}g}")
    return int(short) if short.is_integer() and abs(short) < 1e15 else short


def empirical(sample: Sample, most: int = _MOST_LISTED) -> Candidate:
    """The values themselves. What censoring leaves open is put at the largest that was seen."""
    values, above, _ = sample.survival
    weights = -np.diff(above, prepend=1) * sample.n
    if above[-1] > 1e-12:
        values = np.append(values, sample.values.max())
        weights = np.append(weights, above[-1] * sample.n)
    kept = sample.exact._replace(values=values[weights > 0], counts=weights[weights > 0])
    values, weights = kept.merged(most)
    return Candidate("empirical", {"values": np.column_stack([values, weights.round(9)]).tolist()})
