"""Figures of all the replications together: `<metric>.pooled`, ratios, and formulas of those.

Such a figure has no value in one replication. Each is given a stand-in: the figure plus that
replication's first-order pull on it, which is the delta method. The stand-ins have the figure as
their mean and its standard error as theirs, so intervals, paired differences and precision targets
treat them as they treat any other column.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from qsim import expr
from qsim.lowering.rows.ticks import Floats

POOLED = ".pooled"
GRID = (0, 0.1, 0.5, 1, 2.5, *range(5, 100, 5), 97.5, 99, 99.5, 99.9, 100)
"""The percentiles that stand for one replication's observations."""

_NUDGE = 1e-4
_SPREAD = 2  # standard errors on each side, over which a percentile's slope is taken

Columns = Mapping[str, Floats]


class Ratio(NamedTuple):
    """The sum of one column over that of another. A mean is first weighted by that other."""

    above: str
    below: str
    is_mean: bool = False

    @property
    def inputs(self) -> Sequence[str]:
        return self.above, self.below

    def stand_ins(self, columns: Columns, _: Mapping[str, float]) -> Floats:
        above, below = columns[self.above], columns[self.below]
        above = np.where(below > 0, above * below, 0) if self.is_mean else above
        known = ~np.isnan(above + below)
        if not (total := below[known].sum()):
            return np.full(len(above), np.nan)
        ratio = above[known].sum() / total
        return np.asarray(ratio + (above - ratio * below) * known.sum() / total)


class Percentile(NamedTuple):
    """Woodruff's method: the uncertainty of the share below the pooled percentile, times the
    slope of the percentiles there."""

    figure: str
    size: str
    grid: Sequence[str]

    @property
    def inputs(self) -> Sequence[str]:
        return self.figure, self.size, *self.grid

    def stand_ins(self, columns: Columns, pooled: Mapping[str, float]) -> Floats:
        value, counts = pooled[self.figure], columns[self.size]
        found = np.full(len(counts), value)
        if (seen := counts > 0).any():
            grid = np.column_stack([columns[name][seen] for name in self.grid])
            weights = counts[seen] / counts.sum()
            below = _share_below(grid, value)
            pulls = (weights @ below - below) * weights
            share, reach = weights @ below, _SPREAD * np.sqrt(pulls @ pulls)
            if reach > 0:
                ends = max(share - reach, 0), min(share + reach, 1)
                low, high = (_quantile(grid, weights, end) for end in ends)
                found[seen] += pulls * len(counts) * (high - low) / (ends[1] - ends[0])
        return found


def _share_below(grid: Floats, value: float) -> Floats:
    """Of each row's observations, those at or below `value`."""
    shares, rows = np.array(GRID) / 100, np.arange(len(grid))
    passed = (grid <= value).sum(axis=1)
    upper = np.clip(passed, 1, len(GRID) - 1)
    low, high = grid[rows, upper - 1], grid[rows, upper]
    with np.errstate(all="ignore"):
        part = np.where(high > low, np.clip((value - low) / (high - low), 0, 1), passed > 0)
    return np.asarray(shares[upper - 1] + part * (shares[upper] - shares[upper - 1]))


def _quantile(grid: Floats, weights: Floats, share: float) -> float:
    points = np.unique(grid)
    low, high = 0, len(points) - 1
    while high - low > 1:
        middle = (low + high) // 2
        is_past = weights @ _share_below(grid, points[middle]) >= share
        low, high = (low, middle) if is_past else (middle, high)
    ends = points[[low, high]]
    return float(np.interp(share, [weights @ _share_below(grid, end) for end in ends], ends))


class Formula(NamedTuple):
    """A formula that reads overall figures. `reads` gives the column of each name in its tree."""

    tree: expr.Expr
    reads: Mapping[str, str]
    overall: Iterable[str]

    @property
    def inputs(self) -> Sequence[str]:
        return list(self.reads.values())

    def stand_ins(self, columns: Columns, _: Mapping[str, float]) -> Floats:
        def at(pull: float) -> Floats:
            moved = dict(columns)
            for name in self.overall:
                known = columns[name][~np.isnan(columns[name])]
                centre = known.mean() if known.size else np.nan
                moved[name] = centre + pull * (columns[name] - centre)
            return expr.over_columns(self.tree, lambda name: moved[self.reads[name]])

        return at(0) + (at(_NUDGE) - at(-_NUDGE)) / (2 * _NUDGE)


Rule = Ratio | Percentile | Formula


@dataclass(frozen=True)
class Overall:
    """Turns rows of the columns `given` into rows of `names`. Each rule follows those it reads."""

    given: Sequence[str]
    names: Sequence[str]
    rules: Mapping[str, Rule]

    @property
    def has_percentiles(self) -> bool:
        return any(isinstance(rule, Percentile) for rule in self.rules.values())

    def apply(self, rows: Floats, pooled: Mapping[str, float]) -> Floats:
        columns = dict(zip(self.given, rows.T, strict=True))
        for name, rule in self.rules.items():
            columns[name] = np.broadcast_to(rule.stand_ins(columns, pooled), len(rows))
        return np.column_stack([columns[name] for name in self.names])
