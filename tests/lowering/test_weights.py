"""The mean service times by which `least` weighs the jobs that are present."""

import pytest

from tests.engine.plant import expect, node, play, server, source, trace

FLOOR = {"nodes": {"a": [0, 0], "b": [3, 0]}, "edges": [["a", "b"]]}


def goes_to_desk(desk, extra, *others, **settings):
    """Whether a job prefers `desk`, which holds one job, to an empty node that costs `extra`."""
    result = play(
        source("desk", "first", times=[0], attrs={"work": 2}),
        source({"least": ["desk", {"to": "spare", "extra": extra}]}, times=[0], attrs={"work": 6}),
        desk,
        server(1, name="spare"),
        *others,
        **settings,
    )
    return result["spare.completed"] == 0


@pytest.mark.parametrize(
    ("desk", "work"),
    [
        (server(3), 3),
        (server(0.3, units=3), 0.1),
        (server({"uniform": [0.1, 0.7]}), 0.4),
        (server({"mix": [[1, 3], [{"exp": 5}, 1]]}), 2),
        (server({"by": "work", "map": {2: 1, 6: 4}}), 2.5),
        (server({"attr": "work"}), 4),
        (node("agv", "desk", graph=FLOOR, vehicles=1, speed=2, pick="a", drop="b", load=0.1), 3.1),
    ],
)
def test_work_is_the_mean_service_per_unit_and_the_first_wins_a_tie_on_paper(desk, work):
    assert goes_to_desk(desk, work)
    assert not goes_to_desk(desk, work * 0.999)


def test_a_traced_attribute_counts_by_its_mean():
    desk, log = server({"attr": "work"}), source("out", "log", trace=trace([1, 2], work=[9, 11]))
    assert goes_to_desk(desk, 6, log)
    assert not goes_to_desk(desk, 5.99, log)


def test_a_server_without_a_service_of_its_own_counts_that_of_the_steps_to_it():
    desk = server(None, set={"service": 1})
    kinds = {"other": {"route": [{"at": "desk", "service": 7}]}}
    other = source("next", "side", times=[50], kind="other")
    assert goes_to_desk(desk, 7, other, kinds=kinds)
    assert not goes_to_desk(desk, 6.99, other, kinds=kinds)


def test_an_extra_counts_in_jobs_where_jobs_are_counted():
    route = {"least": ["desk", {"to": "spare", "extra": 2}], "count": "present"}
    result = play(source(route, times=[0] * 4), server(0.1), server(0.1, name="spare"))
    expect(result, "desk", completed=3)
