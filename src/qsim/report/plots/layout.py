"""Where the boxes of a diagram go, and by which way their links run. Lengths are in inches."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from fast_sugiyama import from_edges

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
    links = [(start, end) for start, end in links if start != end]  # the library takes no loops
    order = _flow_order(names, links)
    number = {name: index for index, name in enumerate(order)}
    pairs = [(number[start], number[end]) for start, end in links]
    edges = sorted({(min(pair), max(pair)) for pair in pairs})
    cells, chains = _layers(len(order), edges)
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


def _layers(
    count: int, edges: Sequence[tuple[int, int]]
) -> tuple[dict[int, Place], dict[tuple[int, int], list[int]]]:
    """The layer and the rank within it of each vertex, and the vertices along each edge.

    A root above all the parts makes one graph of them, which the library then lays out as a
    whole. It adds a vertex, numbered past the root, wherever an edge crosses a layer.
    """
    root = count
    entered = {end for _, end in edges}
    rooted = [*edges, *((root, vertex) for vertex in range(count) if vertex not in entered)]
    graphs: Any = from_edges(rooted, vertex_spacing=100)
    [(positions, _, _, pieces)] = graphs
    onward = defaultdict(list)
    for start, end in pieces:
        onward[start].append(end)
    chains = {}
    for start in range(count):
        for step in onward[start]:
            chain = [start, step]
            while chain[-1] > root:
                chain += onward[chain[-1]]
            chains[start, chain[-1]] = chain
    used = {vertex for chain in chains.values() for vertex in chain}.union(range(count))
    found = {vertex: place for vertex, place in sorted(positions) if vertex in used}
    left, top = min(x for x, _ in found.values()), max(y for _, y in found.values())
    return {v: (round((top - y) / 100), (x - left) / 100) for v, (x, y) in found.items()}, chains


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
