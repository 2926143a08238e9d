"""Intervals that cover the chance in a model's data as well as that of its runs."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from qsim.study.analysis.estimates import Floats, summarise
from qsim.study.analysis.student import t_factor
from qsim.study.storage.record import InputEffect

_MANY_DEGREES = 200  # beyond which the t factor hardly changes


class Shifts(NamedTuple):
    gaps: Floats
    """Bootstrap samples × replications × figures: the change from the same seed's plain run."""
    traits: Mapping[str, Floats]
    """For each fit, bootstrap samples × a few numbers that sum it up."""

    def of(self, column: int) -> "Shifts":
        return self._replace(gaps=self.gaps[..., column : column + 1])


def input_effects(rows: Floats, shifts: Shifts, confidence: float) -> list[InputEffect]:
    """For each column of the study's `rows`.

    The data's variance is that between the samples, less what the runs within each explain. The
    degrees of freedom of its sum with the study's own are Satterthwaite's.
    """
    own = summarise(rows, confidence)
    groups = [summarise(gaps, confidence) for gaps in shifts.gaps]
    means = np.array([each.mean for each in groups])
    between = summarise(means, confidence)
    with np.errstate(all="ignore"):
        noise = summarise(np.array([each.sd**2 / each.n for each in groups]), confidence).mean
        of_runs, of_means = own.sd**2 / own.n, np.nan_to_num(between.sd**2)
        of_data = np.maximum(of_means - np.nan_to_num(noise), 0)
        doubt = of_runs**2 / (own.n - 1) + (of_data > 0) * of_means**2 / np.maximum(
            between.n - 1, 1
        )
        degrees = np.nan_to_num((of_runs + of_data) ** 2 / doubt, nan=1).clip(1, _MANY_DEGREES)
    factors = np.array([t_factor(confidence, round(each)) for each in degrees.tolist()])
    widths = np.maximum(factors * np.sqrt(of_runs + of_data), own.half_width)
    parts = _contributions(np.nan_to_num(means - between.mean), shifts.traits)
    names, totals = list(shifts.traits), parts.sum(axis=0)
    return [
        InputEffect(width, names[part.argmax()], float(part.max() / total))
        if variance > 0 and total > 0 and math.isfinite(total)
        else InputEffect(width, None, 0)
        for width, variance, part, total in zip(
            widths.tolist(), of_data, parts.T, totals, strict=True
        )
    ]


def _contributions(means: Floats, traits: Mapping[str, Floats]) -> Floats:
    """Fits × figures: the variance that each explains, by a regression of the figures on the
    traits of all (Song and Nelson, 2015). Among many fits, only the first trait is used."""
    if not traits:
        return np.zeros((1, means.shape[1]))
    width = 2 if 4 * len(traits) < len(means) else 1
    table = np.nan_to_num(np.hstack([each[:, :width] for each in traits.values()]), posinf=0)
    table = (table - table.mean(axis=0)) / np.where(
        np.ptp(table, axis=0), table.std(axis=0), np.inf
    )
    slopes = np.linalg.lstsq(table, np.nan_to_num(means, posinf=0, neginf=0), rcond=1e-3)[0]
    ends = range(0, table.shape[1], width)
    return np.array(
        [(table[:, at : at + width] @ slopes[at : at + width]).var(axis=0) for at in ends]
    )
