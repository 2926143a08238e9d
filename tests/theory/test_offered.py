"""Offered loads, worked out on paper and compared with what a run measures."""

import math
import random
from dataclasses import dataclass

import pytest

import qsim as q
from qsim import expr
from qsim.theory import closed_forms, loads

OUT = q.Sink("out")
HALF_TIME = {"period": 10, "windows": [[0, 5]]}
YARD = {
    "nodes": {"a": [0, 0], "b": [3, 4]},
    "edges": [["a", "b", {"oneway": True}], ["b", "a", 15, {"oneway": True}]],
}


def fed(*nodes, rate=0.2, source=None, **fields):
    """A Poisson stream into the first node."""
    door = q.Source("door", to=nodes[0].name, **{"rate": rate} | (source or {}))
    return q.Model(door, *nodes, OUT, **fields)


def server(name="desk", service=1, to="out", **fields):
    return q.Server(name, service=service, to=to, **fields)


def by_name(model):
    return {station.node: station.load for station in loads(model).stations}


def crew(capacity=1):
    return q.Resource("crew", capacity=capacity)


def repairs(clock, **fields):
    return {"mtbf": q.Exp(mean=8), "mttr": 2, "clock": clock, **fields}


AB = {"kind": {"choice": {"a": 1, "b": 3}}}
STEADY = {
    "units and batches": (fed(server(units=4, service=3), source={"batch": 2}), {"desk": 0.3}),
    "rework": (fed(server(to=[{"to": "desk", "p": 3}, {"to": "out", "p": 2}])), {"desk": 0.5}),
    "varying rate": (fed(server(), rate={"step": 5, "values": [0, 0.8]}), {"desk": 0.4}),
    "balking": (fed(server(balk={"p": 0.25})), {"desk": 0.15}),
    "time by kind": (
        fed(server(service={"by": "kind", "map": {"a": 5, "b": 1}}), source=AB),
        {"desk": 0.4},
    ),
    "setups": (fed(server(setup=4), source=AB), {"desk": 0.2 * (1 + 4 * 3 / 8)}),
    "routes of kinds": (
        fed(
            server("saw", to="next"),
            server("mill", service=None, to="next"),
            source=AB,
            kinds={"a": {"route": [{"at": "mill", "service": 6}, "saw", "out"]}}
            | {"b": {"route": ["out"]}},
        ),
        {"saw": 0.25, "mill": 0.3},
    ),
    "needs": (
        fed(server(service=3, needs=[{"resource": "crew", "n": 2}]), crew(4)),
        {"desk": 0.6, "crew": 0.3},
    ),
    "split and join": (
        fed(
            q.Split("fork", into=["left", "meet"]),
            server("left", 2, "meet"),
            q.Join("meet", to="desk"),
            server(),
        ),
        {"left": 0.4, "desk": 0.2},
    ),
    "packs": (
        fed(
            q.Combine("pack", size=5, to="oven"),
            server("oven", 10, "unpack"),
            q.Separate("unpack", to="desk"),
            server(),
        ),
        {"oven": 0.4, "desk": 0.2},
    ),
    "fleet": (
        fed(q.Agv("cart", graph=YARD, vehicles=2, speed=5, pick="a", drop="b", load=1, to="out")),
        {"cart": 0.2 * (1 + 1 + 3) / 2},
    ),
}


@pytest.mark.parametrize("name", STEADY)
def test_a_load_is_the_utilization_of_a_station_that_keeps_up(name):
    assert_loads(*STEADY[name])


def assert_loads(model, expected):
    assert by_name(model) == pytest.approx(expected)
    study = q.replicate(model, until=20_000, warmup=500, replications=20, seed=1)
    for node, load in expected.items():
        estimate = study[f"{node}.utilization"]
        assert abs(estimate.mean - load) < 4.5 * estimate.sd / math.sqrt(estimate.n)


LIMITED = {
    "shifts": (server(shifts=HALF_TIME), 0.5),
    "schedule": (server(schedule={"step": 10, "values": [3, 0, 1]}), 4 / 3),
    "calendar failures": (server(breakdown=repairs("calendar"), units=2), 1.6),
    "busy failures": (server(breakdown=repairs("busy")), 0.8),
    "shifts and failures": (server(shifts=HALF_TIME, breakdown=repairs("calendar")), 0.4),
    "belt": (q.Conveyor("desk", length=6, speed=1, pitch=2, shifts=HALF_TIME, to="out"), 0.25),
    "belt with a part slot": (q.Conveyor("desk", length=5, speed=1, pitch=2, to="out"), 0.4),
}


@pytest.mark.parametrize("name", LIMITED)
def test_a_load_is_measured_against_what_the_station_does_when_never_starved(name):
    node, most = LIMITED[name]
    assert by_name(fed(node)) == pytest.approx({"desk": 0.2 / most})
    flooded = fed(q.Gate("yard", to="desk"), node, rate=2 * most)
    estimate = q.replicate(flooded, until=9300, warmup=300, replications=20)["out.throughput"]
    assert abs(estimate.mean - most) < 4.5 * estimate.sd / math.sqrt(estimate.n) + 1e-3


def test_a_repair_crew_is_loaded_by_the_failures():
    calendar, busy = (server(breakdown=repairs(by, needs="crew")) for by in ("calendar", "busy"))
    assert by_name(fed(calendar, crew()))["crew"] == pytest.approx(2 / 10)
    assert by_name(fed(busy, crew()))["crew"] == pytest.approx(0.2 * 2 / 8)


def test_the_bottleneck_has_the_highest_load_and_an_overload_is_warned_of():
    offered = loads(fed(server("slow", 4, "part time"), server("part time", 3, shifts=HALF_TIME)))
    assert (offered.bottleneck.node, offered.bottleneck.exact) == ("part time", True)
    [warning] = offered.warnings
    assert "'part time' is overloaded" in warning
    assert "1.2 times" in warning


def test_a_source_that_never_runs_dry_goes_at_the_pace_of_the_bottleneck():
    stock = q.Source("stock", arrival=0, on_full="block", to="saw")
    model = q.Model(stock, server("saw", 1, "desk", queue=0), server(service=4, queue=1), OUT)
    assert by_name(model) == pytest.approx({"saw": 0.25, "desk": 1})
    assert loads(model).warnings == ()


def test_a_closed_circuit_turns_no_faster_than_its_jobs_can():
    model = q.Model(server(to="away", initial=2), q.Delay("away", time=9, to="desk"))
    assert by_name(model) == pytest.approx({"desk": 0.2})
    assert not loads(model).stations[0].exact


def test_a_trace_has_the_rate_and_the_service_times_of_its_rows(tmp_path):
    (tmp_path / "log.csv").write_text("time,service\n0,2\n10,6\n20,\n30,3")
    model = q.Model(q.Source("door", trace=tmp_path / "log.csv", to="desk"), server(), OUT)
    assert by_name(model) == pytest.approx({"desk": 12 / 40})


def test_a_load_that_depends_on_the_queues_is_unknown():
    offered = loads(fed(server(queue=1, overflow="spare"), server("spare")))
    desk, spare = offered.stations
    assert desk.load == pytest.approx(0.2)
    assert math.isnan(spare.load)
    assert any("overflows" in note for note in offered.notes)


def test_jobs_that_can_never_leave_are_warned_of():
    assert any("never leave" in warning for warning in loads(fed(server(to="desk"))).warnings)


@pytest.mark.parametrize("capacity", [1, 2])
def test_a_unit_that_holds_its_own_repair_crew_is_warned_of_where_it_deadlocks(capacity):
    model = fed(server(needs="crew", breakdown=repairs("busy", needs="crew")), crew(capacity))
    is_warned = any("deadlock" in warning for warning in loads(model).warnings)
    deadlocks = any(problem.kind == "deadlock" for problem in q.run(model, until=5000).problems)
    assert is_warned == deadlocks == (capacity == 1)


def test_a_long_chain_is_solved():
    names = [f"s{index}" for index in range(600)]
    chain = map(server, names, [2] * 600, [*names[1:], "out"])
    assert by_name(fed(*chain)) == pytest.approx(dict.fromkeys(names, 0.4))


def test_a_large_randomly_routed_network_balances_at_every_node():
    size, rng = 3000, random.Random(1)
    ways = [[f"s{rng.randrange(size)}" for _ in range(3)] + ["out"] for _ in range(size)]
    routes = ([{"to": to, "p": 1} for to in way] for way in ways)
    found = by_name(fed(*(server(f"s{at}", to=route) for at, route in enumerate(routes))))
    arriving = dict.fromkeys([*found, "out"], 0.0) | {"s0": 0.2}
    for load, way in zip(found.values(), ways, strict=True):
        for to in way:
            arriving[to] += load / 4
    assert arriving == pytest.approx(found | {"out": 0.2}, abs=1e-12)


def on_route(route, *nodes):
    first = q.Junction("first", to="next")
    return fed(first, *nodes, source={"kind": "part"}, kinds={"part": {"route": [*route, "out"]}})


def test_members_go_on_from_the_place_of_a_pack_that_shares_their_route():
    model = on_route(
        ["pack", "oven", "unpack", "finish"],
        q.Combine("pack", size=4, to="next"),
        server("oven", 10, "next"),
        q.Separate("unpack", to="next"),
        server("finish", 1, "next"),
    )
    assert_loads(model, {"oven": 0.5, "finish": 0.2})


@pytest.mark.parametrize("into", [["next", "next"], ["meet", "next"], ["next", "meet"]])
def test_an_original_goes_on_from_the_furthest_place_of_its_copies(into):
    model = on_route(
        ["fork", "paint", "meet", "finish"],
        q.Split("fork", into=into),
        server("paint", 2, "next"),
        q.Join("meet", to="next"),
        server("finish", 1, "next"),
    )
    assert_loads(model, {"paint": 0.4 * into.count("next"), "finish": 0.2})


@pytest.mark.parametrize(
    ("pack", "rate"),
    [
        ({"size": 2}, 0.1),
        ({"size": 50, "timeout": 5}, 0.1),  # the first job, and one more within the timeout
        ({"parts": {"a": 1, "b": 1}}, 0.05),
    ],
)
def test_an_overload_behind_a_combine_is_warned_of(pack, rate):
    def plant(service):
        return fed(q.Combine("pack", to="oven", **pack), server("oven", service), source=AB)

    assert by_name(plant(3 / rate)) == pytest.approx({"oven": 3})
    assert any("'oven' is overloaded" in warning for warning in loads(plant(3 / rate)).warnings)
    estimate = q.replicate(plant(1), until=20_000, replications=20)["oven.throughput"]
    assert abs(estimate.mean - rate) < 4.5 * estimate.sd / math.sqrt(estimate.n)


def shuttle(vehicles, pick=("a", "b")):
    ends = {"pick": pick, "drop": ("b", "a")}
    tables = {end: {"by": "kind", "map": {"a": a, "b": b}} for end, (a, b) in ends.items()}
    fleet = q.Agv("cart", graph=YARD, vehicles=vehicles, speed=5, home="a", to="out", **tables)
    return fed(fleet, source=AB)


@pytest.mark.parametrize(
    ("model", "exact"),
    [
        (shuttle(1), True),
        (shuttle(3, pick=("a", "a")), True),
        (shuttle(2), False),
        (shuttle(6), False),
    ],
)
def test_a_fleets_load_is_exact_only_where_the_choice_of_vehicle_does_not_matter(model, exact):
    [fleet] = loads(model).stations
    estimate = q.replicate(model, until=20_000, replications=20)["cart.utilization"]
    assert fleet.exact == exact
    error = 4.5 * estimate.sd / math.sqrt(estimate.n) if exact else 0.04 * estimate.mean
    assert fleet.load == pytest.approx(estimate.mean, abs=error)


@dataclass(frozen=True)
class Novel(expr.Selection):
    options: tuple[expr.Expr, ...]


def test_a_form_that_theory_does_not_know_gives_no_figure():
    model = fed(server("first", q.Exp(mean=1), "desk"), server(service=q.Exp(mean=1)))
    vars(model.nodes[1])["service"] = Novel((expr.Number(1), expr.Number(2)))
    assert by_name(model) == pytest.approx({"first": math.nan, "desk": 0.2}, nan_ok=True)
    assert any("cannot be worked out" in note for note in loads(model).notes)
    with pytest.raises(q.ModelError, match="no closed form"):
        closed_forms(model)


def test_a_type_of_node_that_theory_does_not_know_leaves_the_loads_after_it_unknown(monkeypatch):
    model = fed(server("first", to="odd"), q.Delay("odd", time=1, to="desk"), server())
    monkeypatch.setattr(q.Delay, "type", "novel")
    assert by_name(model) == pytest.approx({"first": 0.2, "desk": math.nan}, nan_ok=True)
    assert any("type novel" in note for note in loads(model).notes)
