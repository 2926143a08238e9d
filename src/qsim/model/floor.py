"""What follows from the geometry of belts and of the lanes that vehicles drive."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qsim.model.fields.numbers import exceeds
from qsim.model.nodes.transport import Conveyor, lanes


def slots(belt: Conveyor) -> int:
    """The items that fit on a belt, as on paper: 0.3 / 0.1 is 3."""
    fitting = belt.length / belt.pitch
    return math.floor(fitting) if exceeds(math.ceil(fitting), fitting) else math.ceil(fitting)


def distances(graph: Mapping[str, Any], places: Sequence[str]) -> NDArray[np.float64]:
    """The length of the shortest path from each of the places (rows) to each, or inf."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    numbers = {place: number for number, place in enumerate(graph["nodes"])}
    shortest = {(0, 0): 0.0}  # so that a graph without lanes is no special case
    for start, end, length in lanes(graph):
        lane = numbers[start], numbers[end]
        shortest[lane] = min(length, shortest.get(lane, math.inf))  # SciPy would add them up
    starts, ends = np.array(list(shortest), dtype=np.int32).T
    floor = csr_array((list(shortest.values()), (starts, ends)), shape=(len(numbers),) * 2)
    wanted = [numbers[place] for place in places]
    return np.array([dijkstra(floor, indices=[start])[0, wanted] for start in wanted])
