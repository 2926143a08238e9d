import pytest

import qsim as q
from qsim.model.floor import distances, slots


@pytest.mark.parametrize(("length", "count"), [(0.3, 3), (0.7, 7), (0.39, 3), (0.1, 1)])
def test_a_belt_has_as_many_slots_as_on_paper(length, count):
    assert slots(q.Conveyor("belt", length=length, pitch=0.1, speed=1, to="out")) == count


def test_distances_follow_one_way_lanes_and_the_shorter_of_parallel_ones():
    graph = {
        "nodes": {"a": [0, 0], "b": [3, 4], "c": [3, 0]},
        "edges": [["a", "b"], ["a", "b", 9], ["b", "c"], ["c", "a", 0, {"oneway": True}]],
    }
    fleet = q.Agv("cart", graph=graph, speed=1, pick="a", drop="c", to="out")
    assert distances(fleet, "abc").tolist() == [[0, 5, 9], [4, 0, 4], [0, 4, 0]]
