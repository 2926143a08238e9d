"""Points worth trying, if the effects of single moves were to add up."""

from collections.abc import Sequence

import numpy as np

from qsim.study.analysis.estimates import Floats
from qsim.study.optimizing.space import Points
from qsim.study.optimizing.trials import Trial

_MOST_MOVES_PAIRED = 120
_RUNNERS_UP = 4


def guesses(start: Trial, moved: Sequence[Trial], margin: Floats) -> Points:
    """Combinations of the moves from `start` to each of `moved`: the likeliest few of one or two
    moves, and the middle and the end of a chain of such. `margin` is the slack that is needed."""
    moved = [each for each in moved if each.slack.shape == start.slack.shape]
    width = len(start.point)
    shifts = np.subtract([start.point, *(each.point for each in moved)], start.point)
    effects = np.array([each.effect_from(start) for each in (start, *moved)])
    first, second = np.triu_indices(len(shifts), 1)
    apart = (shifts[first] * shifts[second] == 0).all(axis=1)
    apart &= (first == 0) | (len(shifts) <= _MOST_MOVES_PAIRED)
    first, second = np.append(0, first[apart]), np.append(0, second[apart])  # staying comes first
    shifts, effects = shifts[first] + shifts[second], effects[first] + effects[second]
    shift, state = np.zeros(width, np.int64), np.append(0, start.slack - margin)
    chain, others = list[Points](), np.empty((0, width), np.int64)
    while True:
        free = np.flatnonzero((shifts * shift == 0).all(axis=1))
        costs, rooms = (state + effects[free])[:, 0], (state + effects[free])[:, 1:] / start.scale
        keys = -rooms.min(axis=1, initial=np.inf), costs.round(9), np.maximum(-rooms, 0).sum(axis=1)
        order = free[np.lexsort(keys)]
        if order[0] == 0:
            break
        others = others if chain else shifts[order[:_RUNNERS_UP]]
        shift, state = shift + shifts[order[0]], state + effects[order[0]]
        chain.append(shift)
    ends = [chain[-1], chain[len(chain) // 2]] if chain else []
    return np.asarray(np.vstack([*ends, others]) + start.point)
