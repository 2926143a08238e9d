"""Where the boxes of a diagram go, and by which way their links run. Lengths are in inches."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from qsim.report.plots.layers import in_layers

Link = tuple[str, str]
Place = tuple[float, float]
"""Right and down from the first box."""

BOX = (1.2, 0.5)
_ACROSS = (1.7, 0.8)  # from layer to layer and within one, when the flow is left to right
_DOWNWARD = (0.92, 1.5)
_LAYERS_IN_A_ROW = (6, 5, 7, 4)


class Layout(NamedTuple):
    """A link's way has a place in each layer that it crosses, from one box to the other."""

    boxes: dict[str, Place]
    ways: dict[Link, list[Place]]
    downward: bool


def lay_out(names: Sequence[str], links: Iterable[Link]) -> Layout:
    """Layers by Sugiyama's method, with the flow starting from the earliest of `names`."""
    links = [(start, end) for start, end in links if start != end]
    order = _flow_order(names, links)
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
    along, apart = _ACROSS
    places = {}
    for vertex, (layer, rank) in cells.items():
        row, column = divmod(layer, options[0])
        column = options[0] - 1 - column if row % 2 else column
        places[vertex] = (column * along, (row * breadth + rank) * apart)
    return places, False
