"""Needs with alternatives or that depend on the job, and jobs that are driven out."""

import math

import pytest

import qsim as q
from qsim.lowering import lower
from qsim_core.engine import Engine
from tests.engine.plant import (
    departures,
    expect,
    expect_mean,
    job,
    model,
    node,
    play,
    problems,
    resource,
    server,
    sink,
    source,
)

WORK = {"attr": "work"}
X, Y = resource("x"), resource("y")


def by_kind(default=None, **entries):
    return {"by": "kind", "map": entries, "default": default}


def desk(needs, service=WORK, units="unlimited", **fields):
    return server(service, units=units, needs=needs, **fields)


def test_the_first_listed_that_is_free_is_taken_whatever_its_priority():
    needs = {"first": ["x", {"resource": "y", "priority": 5}], "as": "agent"}
    result = play(X, Y, job("a", 0), job("b", 1), desk(needs, "10 if agent == 'x' else 3"))
    assert departures(result) == {"a": 10, "b": 4}
    assert math.isnan(result["desk.utilization"])


def test_a_group_prefers_its_own_calls_and_then_the_oldest():
    needs = by_kind(own={"resource": "y", "priority": 1}, default={"first": ["x", "y"]})
    jobs = job("a", 0, work=50), job("b", 0, work=5), job("c", 1, work=5), job("d", 2, work=5)
    result = play(X, Y, *jobs, job("own", 3, work=5), desk(needs))
    assert departures(result) == {"a": 50, "b": 5, "own": 10, "c": 15, "d": 20}
    expect(result, "desk", kinds__own__wait__max=2, kinds__d__wait__max=13)


def test_a_job_that_cannot_start_does_not_hold_up_one_with_other_needs():
    needs = by_kind(c="y", d=[], default="x")
    result = play(X, Y, *(job(name, at) for at, name in enumerate("abcd")), desk(needs, 10, 2))
    # b waits for x, and c takes the second unit. d needs nothing but a unit.
    assert departures(result) == {"a": 10, "c": 12, "b": 20, "d": 22}


def test_a_request_that_waits_takes_whichever_alternative_comes_free_first():
    jobs = [job(name, 0, work=work) for name, work in zip("abcd", (10, 4, 7, 1), strict=True)]
    result = play(X, Y, *jobs, desk({"first": ["x", "y"]}))
    assert departures(result) == {"a": 10, "b": 4, "c": 11, "d": 11}
    assert (result["x.utilization"], result["y.utilization"]) == (0.11, 0.11)


@pytest.mark.parametrize(("overtake", "last"), [(True, 5), (False, 15)])
def test_a_small_request_passes_a_large_one_only_where_it_may_overtake(overtake, last):
    jobs = [job(name, 0, size=size) for name, size in zip("abc", (2, 3, 1), strict=True)]
    result = play(
        resource("x", 3, overtake=overtake), *jobs, desk({"resource": "x", "n": "size"}, 5, 2)
    )
    assert departures(result) == {"a": 5, "b": 10, "c": last}


def test_the_discipline_decides_among_jobs_that_could_start():
    needs = by_kind(c={"first": ["y", "x"]}, default="x")
    jobs = job("a", 0), job("b", 1), job("c", 2, priority=1)
    result = play(X, resource("y", 0), *jobs, desk(needs, 10, discipline="priority"))
    assert departures(result) == {"a": 10, "c": 20, "b": 30}


def test_needs_are_settled_when_the_job_enters():
    needs = {"if": "now < 5", "then": "x", "else": "y"}
    result = play(X, Y, job("a", 0), job("b", 1), job("c", 6), desk(needs, 10))
    assert departures(result) == {"a": 10, "b": 20, "c": 16}


def test_a_job_that_has_no_entry_stops_the_run():
    with pytest.raises(q.ModelError, match=r"needs.*'b'"):
        play(X, job("a", 0), job("b", 1), desk(by_kind(a="x"), 1))


def test_a_resource_that_is_asked_for_twice_must_give_both():
    needs = ["x", {"first": ["y", "x"]}]
    result = play(resource("x", 3), Y, *(job(name, 0) for name in "abc"), desk(needs, 10))
    assert departures(result) == {"a": 10, "b": 10, "c": 20}


def test_a_free_alternative_goes_before_pre_empting():
    ranked = resource("x", preempt="resume", discipline="priority")
    jobs = job("a", 0), job("b", 1, priority=1), job("c", 2, priority=2)
    result = play(ranked, Y, *jobs, desk({"first": ["x", "y"]}, 10))
    assert departures(result) == {"b": 11, "c": 12, "a": 19}


def test_seize_and_repairs_have_alternatives():
    take = node("seize", "take", "hold", needs={"first": ["x", "y"], "as": "got"})
    hold = node("delay", "hold", time={"by": "got", "map": {"x": 20, "y": 1}})
    stop = {"every": 500, "start": 1, "mttr": 7, "needs": {"first": ["x", "y"]}}
    result = play(X, Y, job("a", 0, "take"), take, hold, job("b", 0), server(2, breakdown=stop))
    assert departures(result) == {"a": 20, "b": 9}
    expect(result, "y", utilization=0.07)


def test_a_circle_through_every_alternative_is_a_deadlock():
    def run(*spare):
        again = node("seize", "again", needs={"first": ["x", "y", *spare]})
        first = node("seize", "desk", "walk", needs={"first": ["x", "y"]})
        walk = node("delay", "walk", "again", time=1)
        late = resource("z", schedule={"steps": [[500, 600, 1]]})
        return problems(play(X, Y, late, job("a", 0), job("b", 0), first, walk, again))

    assert run()["deadlock"] == {"again", "x", "y"}
    assert "deadlock" not in run("z")


def erlang_b(servers, load):
    return 1 if servers == 0 else 1 / (1 + servers / load / erlang_b(servers - 1, load))


@pytest.mark.parametrize("rule", ["first", "any"])
def test_two_groups_carry_the_traffic_of_erlang_b(rule):
    groups = resource("x", 2), resource("y", 3)
    centre = model(
        *groups, source(rate=3), desk({rule: ["x", "y"]}, {"exp": 1}, queue=0), until=3000
    )
    study = q.replicate(centre, replications=20)
    carried = 3 * (1 - erlang_b(5, 3))
    by_x = 3 * (1 - erlang_b(2, 3)) if rule == "first" else carried * 2 / 5
    expect_mean(study, "x.average_in_use", by_x)
    expect_mean(study, "y.average_in_use", carried - by_x)


def test_a_resource_can_rank_claims_by_the_priority_of_their_jobs():
    def run(**fields):
        jobs = job("a", 0), job("b", 1, priority=-2), job("c", 2, priority=-1)
        return play(resource("x", **fields), *jobs, desk("x", 10))

    assert departures(run(discipline="priority")) == {"a": 10, "c": 20, "b": 30}
    assert departures(run(discipline="fifo")) == {"a": 10, "b": 20, "c": 30}


def test_priorities_that_a_resource_ignores_get_a_warning():
    def warnings(needs="x", second="desk", **fields):
        jobs = job("a", 0), job("b", 1, second, priority=1)
        return model(resource("x", **fields), *jobs, desk(needs, 1))._warnings

    [warning] = warnings()
    assert "'x'" in warning and "discipline: priority" in warning
    assert not warnings(discipline="priority") and not warnings(discipline="fifo")
    assert not warnings(second="out") and not warnings({"resource": "x", "priority": 0})


def test_least_over_seize_nodes_gets_a_warning():
    takes = [node("seize", f"take {name}", needs=name) for name in "xy"]
    [warning] = model(X, Y, job("a", 0, {"least": ["take x", "take y"]}), *takes)._warnings
    assert "first" in warning


def outcomes(result):
    visits = result.log.to_frame().query("node == 'desk'")
    return dict(zip(visits["kind"], visits["outcome"], strict=True))


@pytest.mark.parametrize("by_resource", [False, True])
def test_a_pre_empted_job_is_ejected(by_resource):
    bed = resource("x", discipline="priority", preempt="resume" if by_resource else None)
    fields = {"units": 2, "needs": "x"} if by_resource else {"preempt": "resume"}
    ward = server(10, discipline="priority", eject="home", **fields)
    result = q.run(model(bed, job("a", 0), job("b", 4, priority=1), ward, sink("home")))
    assert (result["home.last"], departures(result)) == (4, {"b": 14})
    expect(result, "desk", ejected=1, completed=1, remaining=0)
    assert outcomes(result) == {"a": "ejected", "b": "completed"}


def test_an_arrival_pushes_out_the_last_job_of_the_lowest_priority_under_its_own():
    ranks = {"a": 0, "b": 0, "c": 0, "d": 1, "e": 0, "f": 1, "g": 1}
    jobs = [job(name, at, priority=rank) for at, (name, rank) in enumerate(ranks.items())]
    line = server(10, discipline="priority", queue=2, push_out="home")
    result = q.run(model(*jobs, line, sink("home")))
    assert departures(result) == {"a": 10, "d": 20, "f": 30}
    assert (result["home.kinds.c.cycle.mean"], result["home.kinds.b.cycle.mean"]) == (1, 4)
    assert (result["desk.pushed_out"], result["e.lost"], result["g.lost"]) == (2, 1, 1)
    assert outcomes(result)["c"] == "pushed_out"


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"needs": {"first": ["x"], "any": ["y"]}}, "either 'first' or 'any'"),
        ({"needs": {"frist": ["x", "y"]}}, "did you mean 'first'"),
        ({"needs": {"first": ["x", "yy"]}}, "no node 'yy'; did you mean 'y'"),
        ({"needs": by_kind(a={"any": ["x", "out"]})}, "a need names a resource"),
        ({"needs": {"by": "skill", "map": {"a": "x"}}}, "skill"),
        ({"needs": {"first": [{"resource": "x", "n": 2}] * 2}}, "never has more than 1"),
        ({"needs": {"first": ["x"], "as": "kind"}}, "kind cannot be"),
        ({"needs": [{"first": ["x", "y"]}] * 11}, "1,024 ways"),
        ({"needs": {"any": ["x", "y"]}, "discipline": "random"}, "a random order"),
        (
            {"needs": {"any": ["x", "y"]}, "discipline": "priority", "preempt": "resume"},
            "give the resources",
        ),
        ({"eject": "out"}, "eject needs 'discipline: priority'"),
        ({"eject": "out", "discipline": "priority"}, "no job is pre-empted"),
        ({"push_out": "out", "discipline": "priority"}, "limited queue"),
        ({"push_out": "desk", "discipline": "priority", "queue": 1}, "may refuse the job"),
    ],
)
def test_needs_and_ways_out_that_cannot_work_are_refused(fields, words):
    with pytest.raises(q.ModelError, match=words):
        model(X, Y, job("a", 0), server(**fields))


def test_a_row_with_an_unknown_key_is_refused():
    program = lower(model(X, job("a", 0), desk({"first": ["x"]}, 1)))
    program.tables["nodes"][program.nodes.index("desk")]["servise"] = 0
    with pytest.raises(ValueError, match="servise"):
        Engine(program.tables)
