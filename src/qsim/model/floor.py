"""What follows from the geometry of belts and of the lanes that vehicles drive."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qsim.model.fields.floors import Arc, Graph, arcs, places_of
from qsim.model.fields.numbers import exceeds
from qsim.model.nodes.transport import Agv, Conveyor

_SHORTEST_LANE = 1e-9  # of the longest: in choosing a way, every lane must bring its end nearer
_ROUNDING = 1e-13


def slots(belt: Conveyor) -> int | None:
    """The items that fit on a belt, as on paper: 0.3 / 0.1 is 3. None if the pitch varies."""
    if not isinstance(belt.pitch, int | float):
        return None
    fitting = belt.length / belt.pitch
    return math.floor(fitting) if exceeds(math.ceil(fitting), fitting) else math.ceil(fitting)


def distances(
    fleet: Agv, places: Sequence[str], scaled: Callable[[float], float] = float
) -> NDArray[np.float64]:
    """The length of the way from each of the places (rows) to each, or inf. Lanes are `scaled`
    before they are added up."""
    if fleet.graph is None:
        lengths = [[fleet._listed(start, end) for end in places] for start in places]
        return np.array([[scaled(x) if x < math.inf else x for x in row] for row in lengths])
    from scipy.sparse.csgraph import dijkstra

    numbers = points_of(fleet.graph)
    floor = _matrix(numbers, (a._replace(length=scaled(a.length)) for a in arcs(fleet.graph)))
    wanted = [numbers[place] for place in places]
    return np.array([dijkstra(floor, indices=[start])[0, wanted] for start in wanted])


def points_of(graph: Graph) -> dict[str, int]:
    return {place: number for number, place in enumerate(places_of(graph))}


def _matrix(numbers: dict[str, int], listed: Iterable[Arc]) -> Any:
    from scipy.sparse import csr_array

    shortest = {(0, 0): 0.0}  # so that a graph without lanes is no special case
    for start, end, length, _ in listed:
        lane = numbers[start], numbers[end]
        shortest[lane] = min(length, shortest.get(lane, math.inf))  # SciPy would add them up
    starts, ends = np.array(list(shortest), dtype=np.int32).T
    return csr_array((list(shortest.values()), (starts, ends)), shape=(len(numbers),) * 2)


def next_arcs(graph: Graph, stops: Iterable[str]) -> Iterable[NDArray[np.intp]]:
    """For each stop, the arc to take towards it from each point of the graph, or -1. Of equally
    short ways, a vehicle takes the lane that is listed first."""
    from scipy.sparse.csgraph import dijkstra

    numbers, listed = points_of(graph), list(arcs(graph))
    least = _SHORTEST_LANE * (max(arc.length for arc in listed) or 1)
    lengths = np.array([max(arc.length, least) for arc in listed], float)
    starts, ends = np.array([(numbers[arc.start], numbers[arc.end]) for arc in listed]).T
    back = _matrix(
        numbers, (Arc(a.end, a.start, x, a.lane) for a, x in zip(listed, lengths, strict=True))
    )
    for stop in stops:
        left = dijkstra(back, indices=[numbers[stop]])[0]
        is_nearer = left[ends] < left[starts]
        [fitting] = np.nonzero(is_nearer & (lengths + left[ends] <= left[starts] * (1 + _ROUNDING)))
        points, first = np.unique(starts[fitting], return_index=True)
        found = np.full(len(numbers), -1, np.intp)
        found[points] = fitting[first]
        yield found


def unused_lanes(graph: Graph, legs: Iterable[tuple[str, str]]) -> list[int]:
    """The positions of the lanes that lie on none of the ways from a start to an end."""
    starts: dict[str, set[str]] = {}
    for start, end in legs:
        starts.setdefault(end, set()).add(start)
    numbers, listed, used = points_of(graph), list(arcs(graph)), set[int]()
    for end, onward in zip(starts, next_arcs(graph, starts), strict=True) if listed else ():
        for start in starts[end]:
            point = numbers[start]
            while (arc := onward[point]) >= 0:
                used.add(listed[arc].lane)
                onward[point], point = -1, numbers[listed[arc].end]  # each way is walked once
    return [lane for lane in range(len(graph["edges"])) if lane not in used]
