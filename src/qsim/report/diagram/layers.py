"""Sugiyama's method: a graph without circles, in layers, with few crossings and straight edges."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from statistics import fmean, median

import numpy as np
from scipy.optimize import isotonic_regression

Edge = tuple[int, int]
Neighbours = dict[int, list[int]]

_SWEEPS = 8


def in_layers(
    size: int, edges: Sequence[Edge]
) -> tuple[dict[int, tuple[float, float]], dict[Edge, list[int]]]:
    """The layer and the rank within it of each vertex, and the vertices along each edge.

    Edges are sorted, and lead to higher numbers. One that crosses a layer gets a new vertex there.
    """
    depths, fresh = _depths(size, edges), count(size)
    chains = {}
    above: Neighbours = defaultdict(list)
    below: Neighbours = defaultdict(list)
    for start, end in edges:
        between = {next(fresh): depth for depth in range(depths[start] + 1, depths[end])}
        depths |= between
        chains[start, end] = [start, *between, end]
        for upper, lower in pairwise(chains[start, end]):
            below[upper].append(lower)
            above[lower].append(upper)
    layers = [
        [v for v in reversed(depths) if depths[v] == each] for each in sorted({*depths.values()})
    ]
    starts = layers, [layer[::-1] for layer in layers]
    orders = (order for start in starts for order in _orders(start, above, below))
    layers = min(orders, key=lambda order: _crossings(order, below))
    ranks = _straightened(layers, above, below)
    least = min(ranks.values())
    cells = {v: (depth, ranks[v] - least) for depth, layer in enumerate(layers) for v in layer}
    return {**cells}, chains


def _depths(size: int, edges: Sequence[Edge]) -> dict[int, int]:
    """By the longest path; then a vertex with more edges out than in moves up to its targets."""
    depths = dict.fromkeys(range(size), 0)
    for start, end in edges:
        depths[end] = max(depths[end], depths[start] + 1)
    for vertex in reversed(range(size)):
        targets = [depths[end] for start, end in edges if start == vertex]
        if len(targets) > sum(end == vertex for _, end in edges):
            depths[vertex] = min(targets) - 1
    return depths


def _orders(
    layers: list[list[int]], above: Neighbours, below: Neighbours
) -> Iterator[list[list[int]]]:
    """Sweep down and up, sorting each layer by the mean place of its neighbours in the last."""
    places = {v: place for layer in layers for place, v in enumerate(layer)}
    for sweep in range(_SWEEPS):
        neighbours, step = (below, -1) if sweep % 2 else (above, 1)
        for layer in layers[::step]:
            means = {v: fmean(places[each] for each in neighbours[v] or [v]) for v in layer}
            if sweep % 4 > 1:
                layer.reverse()  # so that ties are tried both ways
            layer.sort(key=means.__getitem__)
            places |= {v: place for place, v in enumerate(layer)}
        yield [layer.copy() for layer in layers]


def _crossings(layers: list[list[int]], below: Neighbours) -> int:
    total = 0
    for upper, lower in pairwise(layers):
        ends = np.array([end for v in upper for end in sorted(map(lower.index, below[v]))])
        total += int(np.triu(ends[:, None] > ends).sum())
    return total


def _straightened(
    layers: list[list[int]], above: Neighbours, below: Neighbours
) -> dict[int, float]:
    """Ranks as near to the neighbours' as the order within a layer, a step apart, allows."""
    ranks = {v: place - len(layer) / 2 for layer in layers for place, v in enumerate(layer)}
    for neighbours, step in ((above, 1), (below, -1), (above, 1)):
        for layer in layers[::step]:
            wanted = [median(ranks[each] for each in neighbours[v] or [v]) for v in layer]
            weights = [len(neighbours[v]) or 1e-3 for v in layer]
            steps = np.arange(len(layer))
            fitted = isotonic_regression(wanted - steps, weights=weights).x + steps
            ranks |= dict(zip(layer, fitted.round(1).tolist(), strict=True))
    return ranks
