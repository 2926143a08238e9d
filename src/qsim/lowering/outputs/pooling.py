"""Figures over all the observations of all replications."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from qsim.lowering.outputs.block import Block
from qsim.lowering.outputs.catalog import Chosen, FigureSpec, Shape, has_pooled
from qsim.lowering.outputs.pooled_counts import Counts, by_tally
from qsim_core.engine import TALLY_FIGURES
from qsim_core.tally import _binned_percentile

_LIMB_BITS, _SMALLEST_BIT = 32, 1075


def pooled_figures(tallies: Sequence[Chosen], block: Block) -> dict[str, float]:
    """The means, percentiles and `within` shares among the figures."""
    figures = {}
    tallied = zip(tallies, by_tally(block.pooled), block.extremes, strict=False)
    for (group, cells), parts, extremes in tallied:
        for cell, value in _pooled(group.shape, cells, parts, *extremes):
            figures[group.prefix + cell.suffix] = value
    return figures


def _pooled(
    shape: Shape, cells: Sequence[FigureSpec], parts: dict[str, Counts], least: float, most: float
) -> Iterator[tuple[FigureSpec, float]]:
    count = int(parts["count"][:, 1].sum())
    for cell in filter(has_pooled, cells):
        place = cell.position - len(TALLY_FIGURES)
        if count == 0:
            value = math.nan
        elif cell.unit == "share":
            within = dict(parts["within"].tolist())
            value = within.get((place - len(shape.percents)) // 2, 0) / count
        else:
            if cell.is_percentile:
                keys, counts = parts["bins"].T
                value = _binned_percentile(keys, counts, shape.percents[place])
            else:
                total = sum(limb << (_LIMB_BITS * key) for key, limb in parts["sum"].tolist())
                value = float(Fraction(total, count << _SMALLEST_BIT))
            value = float(min(max(value, least), most))
        yield cell, value
