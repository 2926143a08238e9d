"""Boxes at the `x` and `y` that a model gives them. Lengths are in inches."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean

import numpy as np

Link = tuple[str, str]
Place = tuple[float, float]
"""Right and down from the first box."""
Given = tuple[float | None, float | None]
"""A node's `x` and `y`, in pixels, cells of a grid or any other unit."""

BOX = (1.2, 0.5)
ACROSS = (1.7, 0.8)  # from layer to layer and within one, when the flow is left to right
_LARGEST = 30  # so that two boxes on almost the same spot do not push the others out of sight


def placed(
    order: Sequence[str], links: Sequence[Link], fixed: Mapping[str, Given]
) -> dict[str, Place]:
    """The given places, scaled so that boxes stand clear. Any other box goes by its neighbours."""
    given = np.array(list(fixed.values()), dtype=float)
    given -= np.fmin.reduce(given)
    known = dict(zip(fixed, (given * _scales(given)).tolist(), strict=True))
    boxes: dict[str, Place] = {}
    for name in sorted(order, key=lambda name: np.isnan(known.get(name, (np.nan,) * 2)).sum()):
        wanted = np.array(known.get(name, (np.nan,) * 2))
        place = np.where(np.isnan(wanted), _beside_neighbours(name, links, boxes), wanted)
        axis = 0 if np.isnan(wanted).tolist() == [True, False] else 1
        while any((abs(place - other) < np.add(BOX, 0.1)).all() for other in boxes.values()):
            place[axis] += ACROSS[axis]
        boxes[name] = place.item(0), place.item(1)
    left, top = np.min(list(boxes.values()), axis=0).tolist()
    return {name: (x - left, y - top) for name, (x, y) in boxes.items()}


def _scales(given: np.ndarray) -> np.ndarray:
    """Inches for a unit of x and of y: as few as keep each two boxes apart along one of them."""
    gaps = np.nan_to_num([abs(a - b) for a, b in combinations(given, 2)]).reshape(-1, 2)
    gaps = gaps[gaps.any(axis=1)]
    if not gaps.size:
        return np.ones(2)
    scales = np.array(ACROSS) / gaps.max(axis=1).min()
    for axis, other in ((0, 1), (1, 0)):
        level = gaps[gaps[:, other] * scales[other] < 0.999 * ACROSS[other], axis]
        if level.size:
            scales[axis] = ACROSS[axis] / level.min()
    extent = np.maximum(gaps.max(axis=0) * scales, _LARGEST)
    return np.asarray(scales * _LARGEST / extent)


def _beside_neighbours(name: str, links: Sequence[Link], boxes: Mapping[str, Place]) -> Place:
    """After the boxes that send to it, and before those that it sends to."""
    near = [(boxes[start], 1) for start, end in links if end == name and start in boxes]
    near += [(boxes[end], -1) for start, end in links if start == name and end in boxes]
    if not near:
        return 0, 0
    return fmean(x + side * ACROSS[0] for (x, _), side in near), fmean(y for (_, y), _ in near)


def way_between(link: Link, boxes: Mapping[str, Place]) -> list[Place]:
    """Straight from one box to the other, but round each box that stands in between."""
    (x0, y0), (x1, y1) = start, end = boxes[link[0]], boxes[link[1]]
    if abs(x1 - x0) <= BOX[0]:
        passed = [
            (x + BOX[0] * 0.65, y)
            for x, y in boxes.values()
            if min(y0, y1) + BOX[1] < y < max(y0, y1) - BOX[1] and abs(x - x0) < BOX[0] / 2
        ]
    else:
        passed = [
            (x, y + BOX[1] * 0.8 * (1 if x1 < x0 else -1))
            for x, y in boxes.values()
            if min(x0, x1) + BOX[0] < x < max(x0, x1) - BOX[0]
            and abs(y0 + (y1 - y0) * (x - x0) / (x1 - x0) - y) < BOX[1] * 0.7
        ]
    return [start, *sorted(passed, key=lambda at: abs(at[0] - x0) + abs(at[1] - y0)), end]
