"""Requests with alternatives or with amounts that vary, given to the core as tables."""

import pytest

from qsim.lowering import lower
from qsim_core.engine import Engine
from tests.engine.plant import job, model, needs, resource, server


def finishes(program, *kinds):
    engine = Engine(program.tables)
    engine.open_rows(1)
    assert engine.replicate(1, 10_000)
    figures = dict(zip(program.names, engine.take_rows()[0][0], strict=True))
    return [figures[f"out.kinds.{kind}.cycle.mean"] for kind in kinds], figures


def desk_row(program):
    return program.tables["nodes"][program.nodes.index("desk")]


def two_groups(*jobs):
    desk = server({"attr": "work"}, units=9, needs=needs("near"))
    program = lower(model(resource("near"), resource("far"), *jobs, desk))
    row = desk_row(program)
    far = [row["needs"][0] | {"resource": program.nodes.index("far")}]
    row["needs"] = {"cases": [[{"needs": row["needs"]}, {"needs": far}]]}
    return program


def test_a_request_takes_its_first_alternative_that_is_free():
    _, figures = finishes(two_groups(job("a", 0, work=10), job("b", 0, work=4)))
    assert (figures["near.utilization"], figures["far.utilization"]) == (0.1, 0.04)


def test_a_request_that_waits_takes_whichever_alternative_comes_free_first():
    program = two_groups(
        *(job(name, 0, work=work) for name, work in zip("abcd", (10, 4, 7, 1), strict=True))
    )
    times, figures = finishes(program, *"abcd")
    assert times == [10, 4, 11, 11]
    assert (figures["near.utilization"], figures["far.utilization"]) == (0.11, 0.11)


@pytest.mark.parametrize(("overtake", "expected"), [(True, [5, 10, 5]), (False, [5, 10, 15])])
def test_a_small_request_passes_a_large_one_only_where_it_may_overtake(overtake, expected):
    jobs = [job(name, 0, size=size) for name, size in zip("abc", (2, 3, 1), strict=True)]
    desk = server(5, units=9, needs=needs("crew", priority={"attr": "size"}))
    program = lower(model(resource("crew", 3, overtake=overtake), *jobs, desk))
    [need] = desk_row(program)["needs"]
    need["n"], need["priority"] = need["priority"], need["n"]
    assert finishes(program, *"abc")[0] == expected


def test_a_row_with_an_unknown_key_is_refused():
    program = two_groups(job("a", 0, work=1))
    desk_row(program)["servise"] = 0
    with pytest.raises(ValueError, match="servise"):
        Engine(program.tables)
