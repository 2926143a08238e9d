"""Each field of logic reaches the core, on timelines that are worked on paper."""

import math

import pytest

import qsim as q
from tests.engine.plant import departures, expect, job, model, node, play, resource, server, source


def controller(do, name="rule", **fields):
    return {"type": "controller", "name": name, "do": do, **fields}


def line_before_a_full_server(type, **fields):
    """Jobs a, b and c wait at `line`, while `first` holds the only place beyond it until 10."""
    return (
        job("first", 0, "line", due=0),
        *(
            job(name, at, "line", due=due)
            for name, at, due in (("a", 1, 2), ("b", 2, 3), ("c", 3, 1))
        ),
        node(type, "line", "desk", **fields),
        server(10, queue=0),
    )


@pytest.mark.parametrize("type", ["buffer", "gate"])
@pytest.mark.parametrize(
    ("discipline", "order"),
    [
        ("fifo", "abc"),
        ("lifo", "cba"),
        ({"lowest": "due"}, "cab"),
        ({"highest": "due"}, "bac"),
        ({"lowest": "due if now < 15 else -due"}, "cba"),
    ],
)
def test_a_line_hands_on_its_jobs_by_its_discipline(type, discipline, order):
    result = play(*line_before_a_full_server(type, discipline=discipline))
    assert departures(result) == {"first": 10, **dict(zip(order, (20, 30, 40), strict=True))}
    expect(result, "line", wait__n=4, wait__mean=(0 + 10 + 20 + 30 - 6) / 4)


@pytest.mark.parametrize("type", ["buffer", "gate"])
def test_a_job_leaves_a_line_after_its_patience_or_on_its_condition(type):
    renege = {"after": 12, "when": "due == bad", "to": "out"}
    result = play(
        *line_before_a_full_server(type, renege=renege),
        controller("bad = 3", times=[5]),
        variables={"bad": 9},
        measures={"all": {"of": "wait", "at": "line", "over": "all"}},
    )
    assert departures(result) == {"first": 10, "a": 20, "b": 5, "c": 15}
    assert (result["line.reneged"], result["all.sum"]) == (2, 9 + 3 + 12)


def test_a_seize_grants_by_its_discipline_the_amount_that_a_job_needs():
    need = [{"resource": "crew", "n": "size"}]
    result = play(
        job("a", 0, "take", size=3, due=0),
        job("b", 1, "take", size=2, due=1),
        job("c", 2, "take", size=2, due=2),
        job("d", 3, "take", size=1, due=3),
        resource("crew", 3),
        node("seize", "take", "work", needs=need, discipline={"highest": "due"}),
        node("delay", "work", time=10),
    )
    assert departures(result) == {"a": 10, "c": 20, "d": 20, "b": 30}


def test_capacity_and_units_on_duty_follow_a_variable():
    nodes = source(times=[0, 0, 0]), controller("staff = 2", times=[4])
    by_units = play(*nodes, server(10, units=2, on_duty="staff"), variables={"staff": 0})
    crew = resource("crew", "staff"), server(10, units=3, needs="crew")
    by_crew = play(*nodes, *crew, variables={"staff": 0})
    for result in (by_units, by_crew):
        expect(result, "out", first=14, last=24)


def test_a_watched_rate_counts_arrivals_per_its_own_time():
    nodes = source("out", rate="level", per=2), controller("level = 0", times=[1000])
    result = play(*nodes, variables={"level": 8}, until=2000)
    assert result["out.count"] == pytest.approx(4000, abs=4.5 * math.sqrt(4000))
    assert result["out.last"] < 1000


def test_unlimited_units_never_make_a_job_wait():
    result = play(source(times=[0] * 100), server(5, units="inf"))
    expect(result, "desk", completed=100, wait__max=0)


def test_a_pack_of_unlimited_size_takes_all_that_came_until_its_timeout():
    result = play(source("box", times=[0, 1, 2, 7]), node("combine", "box", size="inf", timeout=5))
    expect(result, "out", count=2, first=5, last=12)


def test_a_run_until_empty_waits_for_a_controller_that_leads_to_jobs():
    result = play(
        controller("low = 1", "use", times=[7]),
        controller("make(door, 2)", when="low"),
        controller("ticks += 1", "clock", every=1),
        source(),
        server(1.25),
        variables={"low": 0, "ticks": 0},
        until="empty",
    )
    assert (result["run.time"], result["out.count"], result["ticks.now"]) == (9.5, 2, 10)


def test_variables_have_figures_if_they_are_numbers_or_assigned_entries():
    variables = {"n": 2, "mode": {"label": "day"}, "fixed": [1], "seats": {"table": {"a": [5, 6]}}}
    rule = controller("n = -1; seats['a'][1] += 1", times=[75])
    result = play(rule, variables=variables)
    expect(result, "n", average=1.25, min=-1, max=2, now=-1, change=-3)
    owners = {name.removesuffix(".change") for name in result if name.endswith(".change")}
    assert owners == {"n", "seats.a.0", "seats.a.1"}
    study = q.replicate(result.model, series=["n", "seats.a.1"], grid=2, replications=2)
    assert study.series["n"].mean[-1] + study.series["seats.a.1"].mean[-1] == 6


def test_measures_by_expression_are_in_the_models_unit():
    result = play(
        source(times=[0, 0.1, 0.2], attrs={"due": 0.5}),
        server(0.3),
        measures={
            "late": {"of": "now - due", "at": "out", "within": [-0.2, 0.1]},
            "short": {"level": "desk.waiting - 1", "within": [-1]},
        },
        until=1,
    )
    expect(result, "late", min=-0.2, max=0.4, mean=0.1)
    assert (result["late.count_within.-0.2"], result["late.count_within.0.1"]) == (1, 2)
    expect(result, "short", min=-1, max=1, average=-0.4)
    assert result["short.within.-1"] == pytest.approx(0.5)


def test_a_gate_that_reads_the_job_has_no_state_to_report():
    for condition, has_state in (("priority < 1", False), ("wip < 5", True)):
        result = play(source("g", times=[1]), node("gate", "g", open=condition))
        assert ("g.open_fraction" in result) == has_state


@pytest.mark.parametrize(
    ("nodes", "words"),
    [
        ([node("gate", "desk", open="stock > 0")], "'stock > 0'"),
        ([server(on_duty="stock")], "'stock'"),
        ([server(needs="crew"), resource("crew", "2 * stock")], "'2 * stock'"),
    ],
)
def test_jobs_that_wait_for_ever_are_reported_with_the_condition(nodes, words):
    result = play(source(times=[1]), *nodes, variables={"stock": 0}, until="empty")
    [stuck] = [problem for problem in result.problems if problem.kind == "stuck"]
    assert words in stuck.message


@pytest.mark.parametrize(
    ("service", "mean"),
    [
        ({"by": "kind", "map": {"a": {"exp": 4}}, "default": 100}, 4),
        ("size * uniform(1, 3)", 6),
        ({"exp": "2 * size"}, 6),
        ("times[kind] / speed", 3.5),
    ],
)
def test_the_work_of_a_step_is_its_mean_service_for_the_kind(service, mean):
    result = play(
        source("next", times=[0], kind="a"),
        source("next", "other", times=[], kind="b"),
        server(service, "next", on_enter="work = job.work; left = job.work_left"),
        server(50, "next", "last"),
        kinds={
            "a": {"attrs": {"size": 3}, "route": ["desk", {"at": "last", "service": 2}, "out"]},
            "b": {"attrs": {"size": 30}, "route": ["desk", "out"]},
        },
        variables={"work": 0, "left": 0, "speed": 2, "times": {"table": {"a": 7, "b": 70}}},
    )
    assert (result["work.now"], result["left.now"]) == (mean, mean + 2)


def test_work_cannot_be_compared_where_a_time_has_no_mean():
    with pytest.raises(q.ModelError, match=r"node 'desk'.*no mean.*count: present"):
        play(source({"least": ["desk", "b"]}, times=[0]), server("1 + wip"), server(1, name="b"))


def test_a_stepped_run_sets_variables_and_wakes_what_watches_them():
    variables = {"mode": {"label": "shut"}, "seats": {"table": {"a": 0}}, "slots": [0, 0]}
    gate = node("gate", "g", open="mode != 'shut' and seats['a'] + slots[1] > 1")
    sim = q.Simulation(model(source("g", times=[1]), gate, variables=variables))
    for time, path, value in ((2, "mode", "open"), (3, "seats.a", 1), (4, "slots", [0, 1])):
        sim.run_until(time)
        sim.set(f"variables.{path}", value)
    sim.run_until(10)
    assert sim.result()["out.first"] == 4
    for path, value in (
        ("g.open", True),
        ("variables.slots", 1),
        ("variables.seats.a", {"exp": 1}),
    ):
        with pytest.raises(q.ModelError):
            sim.set(path, value)
