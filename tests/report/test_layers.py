from itertools import combinations, pairwise
from random import Random

import pytest

from qsim.report.diagram.layers import in_layers


def crossings(cells, chains):
    pieces = [(cells[a], cells[b]) for chain in chains.values() for a, b in pairwise(chain)]
    return sum(
        a[0] == c[0] and (a[1] - c[1]) * (b[1] - d[1]) < 0
        for (a, b), (c, d) in combinations(pieces, 2)
    )


def test_a_line_is_straight():
    cells, _ = in_layers(3, [(0, 1), (1, 2)])
    assert cells == {0: (0, 0), 1: (1, 0), 2: (2, 0)}


def test_a_fork_stands_midway_between_its_branches():
    cells, _ = in_layers(4, [(0, 1), (0, 2), (1, 3), (2, 3)])
    assert cells[0][1] == cells[3][1] == (cells[1][1] + cells[2][1]) / 2


def test_a_source_stands_just_before_its_target():
    cells, chains = in_layers(5, [(0, 1), (1, 2), (2, 4), (3, 4)])
    assert (cells[3][0], chains[3, 4]) == (2, [3, 4])


@pytest.mark.parametrize("seed", range(3))
def test_a_tree_has_no_crossings(seed):
    random = Random(seed)
    edges = sorted((random.randrange(vertex), vertex) for vertex in range(1, 30))
    assert crossings(*in_layers(30, edges)) == 0


@pytest.mark.parametrize("seed", range(3))
def test_an_edge_has_a_place_of_its_own_in_each_layer(seed):
    edges = sorted(Random(seed).sample(list(combinations(range(15), 2)), 25))
    cells, chains = in_layers(15, edges)
    assert {cells[b][0] - cells[a][0] for way in chains.values() for a, b in pairwise(way)} == {1}
    assert all(a[0] != b[0] or abs(a[1] - b[1]) > 0.85 for a, b in combinations(cells.values(), 2))
