"""Where the boxes of a diagram go, and by which way their links run. Lengths are in inches."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from qsim.report.diagram.layers import in_layers
from qsim.report.diagram.placing import ACROSS, BOX, Given, Link, Place, placed, way_between

__all__ = ["BOX", "Layout", "Link", "Place", "curve", "lay_out"]

_DOWNWARD = (0.92, 1.5)
_LAYERS_IN_A_ROW = (6, 5, 7, 4)


class Layout(NamedTuple):
    """A link's way has a place in each layer that it crosses, from one box to the other."""

    boxes: dict[str, Place]
    ways: dict[Link, list[Place]]
    downward: bool


def lay_out(
    names: Sequence[str], links: Iterable[Link], fixed: Mapping[str, Given] | None = None
) -> Layout:
    """Layers by Sugiyama's method, with the flow starting from the earliest of `names`.

    If any box is `fixed`, in whatever unit, those keep their arrangement and the rest fit in.
    """
    links = [(start, end) for start, end in links if start != end]
    order = _flow_order(names, links)
    if fixed:
        boxes = placed(order, links, fixed)
        ways = {link: way_between(link, boxes) for link in links}
        return Layout({name: boxes[name] for name in names}, ways, downward=False)
    number = {name: index for index, name in enumerate(order)}
    pairs = [(number[start], number[end]) for start, end in links]
    edges = sorted({(min(pair), max(pair)) for pair in pairs})
    cells, chains = in_layers(len(order), edges)
    places, downward = _arranged(cells)
    ways = {}
    for link, (first, last) in zip(links, pairs, strict=True):
        chain = chains[first, last] if first < last else chains[last, first][::-1]
        ways[link] = [places[vertex] for vertex in chain]
    return Layout({name: places[number[name]] for name in names}, ways, downward)


def _flow_order(names: Sequence[str], links: Sequence[Link]) -> list[str]:
    """An order that only the links which close a circle run against."""
    onward = defaultdict(list)
    for start, end in links:
        onward[start].append(end)
    seen, finished = set(), []

    def visit(name: str) -> None:
        if name not in seen:
            seen.add(name)
            for target in onward[name]:
                visit(target)
            finished.append(name)

    entered = {end for _, end in links}
    for name in sorted(names, key=entered.__contains__):
        visit(name)
    return finished[::-1]


def _arranged(cells: dict[int, Place]) -> tuple[dict[int, Place], bool]:
    """Left to right, winding back where the flow narrows to one link; or else downward."""
    sizes = Counter(layer for layer, _ in cells.values())
    breadth = max(rank for _, rank in cells.values()) + 1.2
    if len(sizes) <= max(_LAYERS_IN_A_ROW):
        options = [len(sizes)]
    else:
        options = [
            length
            for length in _LAYERS_IN_A_ROW
            if all(
                sizes[turn - 1] == sizes[turn] == 1 for turn in range(length, len(sizes), length)
            )
        ]
    if not options:
        along, apart = _DOWNWARD
        return {v: (rank * apart, layer * along) for v, (layer, rank) in cells.items()}, True
    along, apart = ACROSS
    places = {}
    for vertex, (layer, rank) in cells.items():
        row, column = divmod(layer, options[0])
        column = options[0] - 1 - column if row % 2 else column
        places[vertex] = (column * along, (row * breadth + rank) * apart)
    return places, False


def curve(layout: Layout, link: Link) -> list[Place]:
    """The points of cubic pieces that bend between the layers and run straight across them."""
    if link[0] == link[1]:
        x, y = np.add(layout.boxes[link[0]], (BOX[0] / 4, -BOX[1] / 2)).tolist()
        return [(x + 0.2, y), (x + 0.3, y - 0.27), (x - 0.3, y - 0.27), (x - 0.2, y)]
    way = np.array(layout.ways[link])
    aside = 0.12 * (link[::-1] in layout.ways)  # to keep clear of the link that comes back
    points: list[np.ndarray] = []
    for start, end in pairwise(way):
        axis = int(layout.downward or abs(start[0] - end[0]) <= BOX[0])
        heading = np.eye(2)[axis] * np.sign(end - start)
        shift = heading[::-1] * aside * (1 + axis)
        leave, reach = start + heading * BOX / 2 + shift, end - heading * BOX / 2 + shift
        bend = heading * abs(reach - leave) / 2
        points += [points[-1], leave] if points else []
        points += [leave, leave + bend, reach - bend, reach]
    return [(x, y) for x, y in np.array(points).tolist()]
