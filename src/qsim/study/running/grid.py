"""The times at which series are sampled."""

import math

import numpy as np
from numpy.typing import ArrayLike

from qsim.study.analysis.estimates import Floats
from qsim.study.errors import StudyError

DEFAULT_STEPS = 200
MOST_POINTS = 1_000_000
_ROUNDING = 1 + 1e-12  # 0.3 / 0.1 is three steps


def even_grid(end: float, step: float | None) -> Floats:
    """Every `step` from 0 to `end`."""
    if step is None:
        return np.unique(np.linspace(0, end, DEFAULT_STEPS + 1))
    if not 0 < step < math.inf:
        raise StudyError(f"the step of a grid must be a positive time, not {step:g}")
    steps = end / step * _ROUNDING
    if steps > MOST_POINTS:
        raise StudyError(f"a step of {step:g} gives a grid of over {MOST_POINTS:,} points")
    return np.minimum(step * np.arange(int(steps) + 1, dtype=np.float64), end)


def listed_grid(times: ArrayLike) -> Floats:
    """Times that the user chose."""
    grid = np.array(times, dtype=np.float64)
    usable = grid.ndim == 1 and 0 < len(grid) <= MOST_POINTS and np.isfinite(grid).all()
    if not usable or grid[0] < 0 or (np.diff(grid) <= 0).any():
        raise StudyError(
            f"a grid is a step, or a list of up to {MOST_POINTS:,} rising times from 0 on"
        )
    return grid
