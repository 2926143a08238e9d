"""Loads and closed forms of models with logic: on paper, against a run, or else unknown."""

import math

import pytest

import qsim as q
from qsim.theory import closed_forms, loads

from .test_offered import AB, OUT, by_name, fed, server

SIZED = {"attrs": {"size": {"exp": 2}}}
RUSH = {"rush": {"timetable": {"step": 10, "values": [1, 3]}}}
COUNTER = {"variables": {"n": 0}}


def fork(condition, **fields):
    route = {"if": condition, "then": "desk", "else": "out"}
    return q.Buffer("fork", to=route, **fields)


def made(*nodes, **fields):
    """`desk` serves only what `order` is asked to make."""
    return q.Model(*nodes, q.Source("order", to="desk"), server(), OUT, **fields)


KNOWN = {
    "a sum of draws": (fed(server(service="uniform(0, 2) + exp(1) / 2")), 0.2 * 1.5),
    "a product of attributes": (
        fed(server(service="a * b"), source={"attrs": {"a": {"exp": 2}, "b": {"uniform": [0, 1]}}}),
        0.2,
    ),
    "a parameter that varies": (fed(server(service={"exp": "size / 2"}), source=SIZED), 0.2),
    "a square of a count": (
        fed(server(service="n * n / 2"), source={"attrs": {"n": {"integer": [1, 3]}}}),
        0.2 * 14 / 6,
    ),
    "a Poisson count": (
        fed(server(service="n ^ 2"), source={"attrs": {"n": {"poisson": 1}}}),
        0.2 * 2,
    ),
    "a random condition": (fed(fork("random() < 0.3"), server()), 0.06),
    "a time that goes with the route": (
        fed(fork("size > 1"), server(service="size"), source=SIZED),
        0.2 * math.exp(-0.5) * 3,
    ),
    "a capped attribute": (
        fed(server(service="min(size, 2)"), source=SIZED),
        0.2 * 2 * (1 - math.exp(-1)),
    ),
    "steps by an attribute": (
        fed(server(service={"by": "size", "at": [0, 2], "values": [1, 4]}), source=SIZED),
        0.2 * (1 + 3 * math.exp(-1)),
    ),
    "a rework limit": (
        fed(
            server(
                on_finish="tries += 1",
                to={"if": "tries < 3 and random() < 0.5", "then": "desk", "else": "out"},
            ),
            source={"attrs": {"tries": 0}},
        ),
        0.2 * 1.75,
    ),
    "a constant table": (
        fed(
            server(service="k * work[kind]"),
            source=AB,
            variables={"k": 2, "work": {"table": {"a": 2.5, "b": 0.5}}},
        ),
        0.4,
    ),
    "an action that branches": (
        fed(
            server(service="size", on_enter="if kind == 'a': size = 5"),
            source=AB | {"attrs": {"size": 1}},
        ),
        0.4,
    ),
    "the defaults of a new kind": (
        fed(
            server(service="size", set={"kind": "big"}),
            source={"attrs": {"size": 1}},
            kinds={"big": {"attrs": {"size": 3}}},
        ),
        0.6,
    ),
    "what a join sets": (
        fed(
            q.Split("fork", into=["meet", "meet"]),
            q.Join("meet", set={"size": 3}, to="desk"),
            server(service="size"),
            source={"attrs": {"size": 1}},
        ),
        0.6,
    ),
    "a rate by a timetable variable": (fed(server(), rate="rush / 10", variables=RUSH), 0.2),
    "a factor for each replication": (
        fed(server(), source={"rate_factor": "busy"}, variables={"busy": {"uniform": [1, 2]}}),
        0.3,
    ),
    "made by jobs": (
        made(
            q.Source("door", rate=0.2, to="till"),
            q.Sink("till", on_enter="if random() < 0.5: make(order, 3)"),
        ),
        0.3,
    ),
    "made by the clock": (made(q.Controller("clock", every=10, do="make(order, 2)")), 0.2),
    "a buffer, a counter and a rule": (
        fed(
            q.Buffer("line", on_enter="n += 1", to="desk"),
            server(discipline={"highest": "now - job.born"}, queue=0),
            **COUNTER,
        ),
        0.2,
    ),
}


@pytest.mark.parametrize("name", KNOWN)
def test_a_load_that_logic_leaves_known_is_exact_and_is_the_utilization(name):
    model, expected = KNOWN[name]
    [desk] = loads(model).stations
    assert (desk.load, desk.exact) == (pytest.approx(expected), True)
    estimate = q.replicate(model, until=10_000, warmup=200, replications=30)["desk.utilization"]
    assert abs(estimate.mean - expected) < 4.5 * estimate.sd / math.sqrt(estimate.n) + 1e-3


def test_capacity_and_needs_follow_what_is_known_of_their_expressions():
    assert by_name(fed(server(units=3, on_duty="rush"), variables=RUSH)) == {"desk": 0.1}
    assert by_name(fed(server(units=2, on_duty="2 * rush"), variables=RUSH)) == {"desk": 0.1}
    assert by_name(fed(server(units=math.inf))) == {"desk": 0}
    needy = server(needs=[{"resource": "crew", "n": "1 + (kind == 'a')"}])
    model = fed(needy, q.Resource("crew", capacity="k"), source=AB, variables={"k": 2})
    assert by_name(model) == pytest.approx({"desk": 0.2, "crew": 0.2 * 1.25 / 2})


UNKNOWN = {
    "a square of a draw": fed(server(service="size * size"), source=SIZED),
    "a product of related attributes": fed(
        server(service="size * twice", set={"twice": "2 * size"}), source=SIZED
    ),
    "a rate that is drawn": fed(server(service={"exp": {"rate": "1 + size"}}), source=SIZED),
    "a cut draw that varies": fed(server(service={"exp": "size", "max": 3}), source=SIZED),
    "a variable that changes": fed(server(service="1 + n", on_start="n = 1 - n"), **COUNTER),
    "a variable drawn once, in two places": fed(
        server(service="busy"), source={"rate_factor": "busy"}, variables={"busy": {"exp": 1}}
    ),
    "the clock": fed(server(service="1 + sin(now)")),
    "an attribute from the clock": fed(server(service="t", set={"t": "now % 2"})),
    "a queue": fed(server(service="1 / (1 + desk.waiting)")),
    "the unit": fed(server(units=2, service={"by": "unit", "map": {0: 1}, "default": 5})),
    "a route by state": fed(fork("desk.idle > 0"), server()),
    "a route by score": fed(
        q.Buffer("fork", to={"least": ["desk", "b"], "score": "there.busy"}), server(), server("b")
    ),
    "an action by state": fed(
        server(service="size", on_enter="if wip > 1: size = 0"), source=SIZED
    ),
    "an action in a loop": fed(
        server(service="size", on_enter="for i in range(3): size += 1"), source=SIZED
    ),
    "a count without end": fed(
        server(
            service="1 / tries",
            set={"tries": "tries + 1"},
            to={"if": "random() < 0.5", "then": "desk", "else": "out"},
        ),
        source={"attrs": {"tries": 0}},
    ),
    "a watched rate": fed(server(), rate="0.5 / (1 + wip)"),
    "a watched duty": fed(server(units=2, on_duty="1 + (desk.waiting > 1)")),
    "made on a condition": made(q.Controller("c", when="wip < 1", do="make(order)")),
    "made after what is unknown": made(
        q.Source("door", rate="1 / (1 + wip)", to="till"), q.Sink("till", on_enter="make(order)")
    ),
    "a Python time": fed(server(service=lambda sim: 1)),
    "a Python route": fed(
        q.Buffer("b", to=q.Call(lambda sim: "desk", to=["desk", "out"])), server()
    ),
    "a Python action": fed(q.Buffer("b", on_enter=lambda sim: None, to="desk"), server()),
}


@pytest.mark.parametrize("name", UNKNOWN)
def test_a_load_that_only_a_run_can_tell_is_unknown_and_has_no_closed_form(name):
    offered = loads(UNKNOWN[name])
    assert math.isnan(offered.stations[0].load)
    assert any(note.startswith("Unknown") for note in offered.notes)
    assert offered.warnings == ()
    with pytest.raises(q.ModelError, match="no closed form"):
        closed_forms(UNKNOWN[name])


def test_an_expression_with_too_many_cases_is_given_up(monkeypatch):
    model, _ = KNOWN["a square of a count"]
    monkeypatch.setattr("qsim.theory.evaluation._MOST_OPERATIONS", 2)
    assert math.isnan(by_name(model)["desk"])


def test_what_is_unknown_spreads_only_to_what_depends_on_it():
    model = fed(
        server("first", "1 + sin(now)", "second"),
        server("second", 1, "fork"),
        fork("now > 5"),
        server(needs="crew"),
        q.Resource("crew"),
    )
    expected = {"first": math.nan, "second": 0.2, "desk": math.nan, "crew": math.nan}
    assert by_name(model) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    "line",
    [
        q.Gate("line", open="desk.present < 1", to="desk"),
        q.Gate("line", shifts={"period": 2, "windows": [[0, 1]]}, renege={"after": 0.1}, to="desk"),
        q.Buffer("line", renege={"when": "wip > 2"}, to="desk"),
    ],
)
def test_a_load_behind_a_condition_or_reneging_rests_on_a_stated_assumption(line):
    offered = loads(fed(line, server()))
    assert not offered.stations[0].exact
    assert any("Assumed at 'line'" in note for note in offered.notes)


SOLVED = {
    "constant variables": (
        fed(server(service={"exp": "m"}), rate="1 / (2 * m)", variables={"m": 2}),
        {"desk.wait.mean": 2},
    ),
    "a sum of draws": (
        fed(server(service="uniform(0, 2) + exp(1)")),
        {"desk.wait.mean": 0.2 * (4 + 4 / 3) / (2 * 0.6)},
    ),
    "a truncated time": (
        fed(server(service={"uniform": [0, 9], "max": 3})),
        {"desk.wait.mean": 0.2 * 3 / (2 * 0.7)},
    ),
    "a rule and a counter": (
        fed(
            server(service=q.Exp(mean=2), discipline={"highest": "job.born"}, on_start="n += 1"),
            **COUNTER,
        ),
        {"desk.wait.mean": 4 / 3},
    ),
    "a random condition": (
        fed(
            server(
                service=q.Exp(mean=1), to={"if": "random() < 0.5", "then": "desk", "else": "out"}
            )
        ),
        {"desk.present.average": 2 / 3},
    ),
    "unlimited units": (
        fed(server(units=math.inf, service={"tri": [1, 2, 9]})),
        {"desk.present.average": 0.8},
    ),
}


@pytest.mark.parametrize("name", SOLVED)
def test_a_closed_form_with_logic_is_what_a_run_gives(name):
    model, expected = SOLVED[name]
    exact = closed_forms(model)
    assert {metric: exact[metric] for metric in expected} == pytest.approx(expected)
    study = q.replicate(model, until=20_000, warmup=500, replications=20)
    for metric, value in exact.items():
        estimate = study[metric]
        error = 4.5 * estimate.sd / math.sqrt(estimate.n) + 0.005 * value * (".p" in metric)
        assert abs(estimate.mean - value) <= error + 1e-12, metric


@pytest.mark.parametrize(
    "fields",
    [
        {"on_finish": "if now > 9: stop()"},
        {"on_enter": "job.service = 1"},
        {"on_duty": "wip > 0"},
        {"renege": {"after": q.Exp(mean=1), "when": "wip > 2"}},
        {"service": {"exp": 1, "max": 2}, "units": 2},
        {"service": {"pareto": [1.5, 0.1]}},
        {"service": "max(exp(1), exp(1))"},
    ],
)
def test_no_closed_form_is_given_where_logic_breaks_its_conditions(fields):
    with pytest.raises(q.ModelError, match="no closed form"):
        closed_forms(fed(server(**{"service": q.Exp(mean=1)} | fields)))
