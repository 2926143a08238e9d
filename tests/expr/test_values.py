"""Worked examples of every operator, function, name and form."""

import math
import pickle

import pytest
from jsonschema import Draft202012Validator

import qsim as q
from qsim.model.nodes import NODE_TYPES
from qsim.model.schema import json_schema
from qsim_core.engine import NODE_STATES
from tests.expr.shop import after, shop, value

OPERATORS = {
    "2 + size * 4 - 1": 13,
    "size / 2": 1.5,
    "-size // 2": -2,
    "-size % 2": 1,
    "7 % -size": -2,
    "size % 2 + 80% - 10%": 1.7,
    "50%size": 2,
    "-size^2": -9,
    "2 ** size ** 2": 512,
    "size^-1 * 3": 1,
    "(size + 1)^0.5": 2,
    "(size * 0.1) // 0.1": 3,
    "1 < size <= 3": 1,
    "1 < size < 3": 0,
    "size > 3 > 1 / zero": 0,
    "(size >= 3) + (size != 3) + (size == 3)": 2,
    "colour in ['blue' if zero else 'red', 7]": 1,
    "size not in [1, 2]": 1,
    "15 in slots": 1,
    "size in slots": 0,
    "colour in price": 1,
    "size and 5": 1,
    "zero or 0": 0,
    "size or zero and zero": 1,
    "not size == 3": 0,
    "zero and 1 / zero": 0,
    "size or 1 / zero": 1,
    "5 if zero == 0 else 1 / zero": 5,
    "1 if size < 2 else 2 if size < 4 else 3": 2,
    "size if $k == 4 else 1 / ($k - 4)": 3,
    "size if size else 1 / ($k - 4)": 3,
    "[4, 6, 5, stock][size] + [4, 6][1] + len([1, 2])": 68,
    "[[1, 2], [3, 4, 5], [1 / zero]][size - 2][size - 1]": 5,
    "['blue', 'red'][size - 2] == colour": 1,
    "size * 2 h": 360,
    "size h + 1h 30min": 270,
    "size * (1/2 h)": 90,
    "size + 8:30": 513,
    "size / (30 s)": 6,
    "true + false + (size < inf)": 2,
    "size * 0 + pi * e": math.pi * math.e,
}
FUNCTIONS = {
    "min(size, 2, 5) + max(size, 2)": 5,
    "sum(size, 1, 2) + sum([size, 1]) + max([1, size])": 13,
    "sum(slots) + min(slots) + max(price)": 50,
    "sum(book)": 21,
    "sum(book[size - 1]) + len(book[size - 2]) + len(slots)": 19,
    "abs(-size) + floor(size / 2) + ceil(size / 2)": 6,
    "round(size - 0.5) + round(size + 0.5)": 6,
    "round(size / 7, 2)": 0.43,
    "sqrt(size * 3)": 3,
    "log(size)": math.log(3),
    "log(size * 27, 3)": 4,
    "sin(size) + 2 * cos(size)": math.sin(3) + 2 * math.cos(3),
    "e^size": math.exp(3),
}
NAMES = {
    "now + wip": 2,
    "stock + slots[2] + slots[size - 2] + price[colour] + price.blue": 95,
    "book[size - 1][size - 2] + book[zero][1]": 7,
    "job.size + job['due-date'] + priority + (kind == 'item')": 13,
    "(mode == 'day') + 2 * (here == 'desk')": 3,
    "urgent + (urgent == true) + (urgent == 'true') + (not urgent)": 3,
    "2 * work_time": 3,
    "work_time == (90 s)": 1,
    "job.born + job.entered + job.waited": 4,
    "desk.units + here.idle + node('desk').up + desk.busy + out.count": 3,
}


@pytest.mark.parametrize(("text", "expected"), (OPERATORS | FUNCTIONS | NAMES).items())
def test_an_expression_gives_what_it_does_on_paper(text, expected):
    assert value(text) == pytest.approx(expected, rel=1e-14, abs=0)


def test_a_users_name_hides_a_built_in_one():
    hiding = {"door": {"attrs": {"e": 5, "now": 7, "number": 9}}, "variables": {"pi": 3}}
    assert value("e + now + pi + job.number", **hiding) == 24


def test_text_that_is_an_attributes_name_is_that_attribute():
    assert q.run(shop(desk={"service": "due-date"}))["out.last"] == 11


def test_what_is_read_of_nodes_leaves_out_the_job_itself():
    # Three jobs come at 0 and take 1 each on two units; the third looks as it starts, at 1.
    seen = ["desk.waiting", "desk.present", "desk.arrived", "job.waited", "job.number"]
    record = "; ".join(f"seen[{index}] = {name}" for index, name in enumerate(seen))
    desk = {"units": 2, "service": "1 + unit", "on_start": record}
    model = shop(door={"times": [0, 0, 0]}, desk=desk, variables={"seen": [0] * 5})
    study = q.run(model)
    assert [study[f"seen.{index}.now"] for index in range(5)] == [0, 1, 3, 1, 3]


def test_a_resource_and_a_node_that_an_attribute_names_can_be_read():
    more = [{"type": "resource", "name": "crew", "capacity": 5}]
    desk = {
        "needs": {"resource": "crew", "n": "size"},
        "on_finish": "r = 100 * crew.in_use + 10 * node(team).free + crew.capacity",
    }
    model = shop(door={"attrs": {"size": 3, "team": "crew"}}, desk=desk, more=more)
    assert q.run(model)["r.now"] == 325


def test_a_job_knows_the_work_on_its_route():
    route = [{"at": "desk", "service": 2}, {"at": "mill", "service": {"uniform": [4, 6]}}, "out"]
    look = "r = 1000 * job.work + 100 * job.work_left + 10 * job.steps_left + next.units"
    model = shop(
        kinds={"item": {"route": route}},
        door={"to": "next"},
        desk={"to": "next", "on_enter": f"{look}; stock = next == 'mill'"},
        more=[{"type": "server", "name": "mill", "units": 4, "to": "next"}],
    )
    assert [q.run(model)[name] for name in ("r.now", "stock.now")] == [2724, 1]


@pytest.mark.parametrize(
    ("service", "time"),
    [
        ({"if": "size > 2", "then": 5, "else": 7}, 5),
        ({"if": "urgent", "then": {"if": "zero", "then": 1, "else": "size"}, "else": 7}, 3),
        ({"if": "$k > 9", "then": 5, "else": 7}, 7),
        ({"by": "size * 2", "at": [-1, 6, 6.5], "values": [1, 2, 3]}, 2),
        ({"by": "now % (24 h)", "at": [0, "90 s"], "values": [1, "size"]}, 3),
        ({"by": "mode", "map": {"day": 4, "night": 8}}, 4),
        ({"by": "size > 2", "map": {True: 4, False: 8}}, 4),
        ({"by": "unit", "map": {0: 6}}, 6),
        ({"by": "previous", "map": {"item": 1}, "default": 9}, 9),
        ({"expr": "size"}, 3),
        ({"const": "size"}, 3),
        ({"uniform": ["size", "size"]}, 3),
        ({"mix": [["2 * size", 1], [1, 0]]}, 6),
    ],
)
def test_a_form_takes_expressions(service, time):
    assert q.run(shop(desk={"service": service}))["desk.service.mean"] == time


def test_routes_take_conditions_and_scores():
    lanes = [
        {"type": "server", "name": name, "units": units, "service": 9, "to": "out"}
        for name, units in (("a", 1), ("b", 2))
    ]
    least = {"least": ["a", "b"], "score": "(there.present + 1) / there.units"}
    to = {"if": "job.number <= 4", "then": least, "else": "out"}
    study = q.run(shop(door={"times": [0] * 5, "to": to}, more=lanes))
    # Scores (1, 0.5), (1, 1), (2, 1), (2, 1.5): a tie goes to the first listed.
    assert [study[f"{name}.arrived"] for name in "ab"] == [1, 3]


def test_a_score_may_pass_over_what_is_down():
    lanes = [
        {"type": "server", "name": name, "service": 1, "on_duty": up, "to": "out"}
        for name, up in (("a", "stock < 0"), ("b", 1))
    ]
    to = {"least": ["a", "b"], "score": "there.present", "available": True}
    assert q.run(shop(door={"to": to}, more=lanes))["b.arrived"] == 1


def test_the_candidate_can_be_the_key_of_a_table():
    lanes = [{"type": "delay", "name": name, "time": 1, "to": "out"} for name in ("blue", "red")]
    door = {"to": {"least": ["blue", "red"], "score": "price[there]"}}
    assert q.run(shop(door=door, more=lanes))["red.completed"] == 1


@pytest.mark.parametrize(
    ("service", "mean", "sd"),
    [
        ("exponential(size)", 3, 3),
        ({"exp": "2 * size"}, 6, 6),
        (q.Uniform(low="size", high="size + 6"), 6, math.sqrt(3)),
        ("size * tri(0, 0, 3)", 3, 3 / math.sqrt(2)),
        ("random() + random()", 1, math.sqrt(1 / 6)),
        ("gauss(10 * size, size)", 30, 3),
        ("gamma(mean=size, sd=1)", 3, 1),
        ("lognormal(mu=zero, sigma=0.5)", math.exp(1 / 8), 0.6039),
        ("empirical([[1, 1], [3, 1]])", 2, 1),
        ("uniform(0, size, min=1, max=size - 1)", 1.5, math.sqrt(1 / 12)),
        ({"uniform": [0, 6], "max": "size"}, 1.5, math.sqrt(3 / 4)),
    ],
)
def test_a_draw_has_its_mean_and_spread(service, mean, sd):
    n = 20_000
    study = q.run(shop(door={"times": None, "arrival": 99, "max": n}, desk={"service": service}))
    assert study["desk.service.mean"] == pytest.approx(mean, abs=4 * sd / math.sqrt(n))
    assert study["desk.service.sd"] == pytest.approx(sd, rel=4 * math.sqrt(2 / n))


def test_each_draw_keeps_its_stream_whatever_becomes_of_the_others():
    text = "r = exp(2) if $k > 0 else 0; stock = exp(2); slots[0] = $k * exp(2)"
    first, second = (after(text, params={"k": k}) for k in (1, -2))
    assert first["r.now"] != first["stock.now"] == second["stock.now"]
    assert -2 * first["slots.0.now"] == second["slots.0.now"]


def test_a_draw_as_text_is_the_same_draw_as_its_form():
    as_text, as_form = (q.run(shop(desk={"service": s})) for s in ("exp(3)", {"exp": 3}))
    assert as_text["out.last"] == as_form["out.last"]


@pytest.mark.parametrize(
    "condition",
    [
        "now - job.born <= 0.3",
        "now - job.born == 0.3",
        "now - job.born == size * 0.1",
        "now == due",
        "now >= due and due - now >= 0",
        "now % 0.25 == 0",
    ],
)
def test_times_compare_as_on_paper(condition):
    door = {"times": [0.7], "attrs": {"size": 3, "due": "now + 0.1 + 0.2"}}
    model = shop(door=door, desk={"service": "size * 0.1"}, out={"on_enter": f"r = {condition}"})
    assert q.run(model)["r.now"] == 1


def test_computed_times_add_up_exactly():
    door = {"times": [0] * 600, "attrs": {"seconds": 7}}
    assert q.run(shop(door=door, desk={"service": "seconds / 60"}))["out.last"] == 70


def test_a_variable_starts_from_a_draw_or_from_those_above_it():
    variables = {"u": {"uniform": [1, 2]}, "pair": ["2 * u", "stock + $k"], "on": True}
    model = shop(desk={"on_enter": "r = pair[0] / u + pair[1] + on"}, variables=variables)
    study = q.replicate(model, replications=5)
    assert (study["r.now"].mean, study["r.now"].sd) == (67, 0)
    assert study["u.now"].sd > 0


def test_a_variable_may_follow_a_timetable():
    rush = {"timetable": {"step": 2, "values": [-1, 5]}}
    study = after("r = rush", variables={"rush": rush}, run={"until": 8})
    assert (study["r.now"], study["rush.average"]) == (5, 2)


@pytest.mark.parametrize("suffix", ["yaml", "json", "toml"])
def test_a_model_with_logic_is_saved_as_it_was_written(suffix, tmp_path):
    desk = {
        "set": {"size": "size + 1", "tag": {"label": "now"}},
        "service": {
            "if": "urgent",
            "then": {"exp": "2 * size"},
            "else": {"by": "size > 2", "map": {"true": 1}},
        },
        "on_enter": ["if size > 3: stock -= 1", "else: stock += 1"],
        "to": {"least": ["desk", "out"], "score": "there != 'out'"},
    }
    model = shop(desk=desk)
    model.save(path := tmp_path / f"shop.{suffix}")
    assert Draft202012Validator(json_schema()).is_valid(model.to_dict())
    assert model.to_dict()["nodes"][1]["on_enter"] == desk["on_enter"]
    for copy in (q.load(path), pickle.loads(pickle.dumps(model))):
        assert copy == model
        assert q.run(copy)["out.last"] == q.run(model)["out.last"]


def test_an_expression_can_be_set_between_steps():
    run = q.Simulation(shop(door={"times": [0, 10, 20]}))
    run.run_until(5)
    run.set("desk.service", "size + unit")
    run.run_until(15)
    run.set("desk.service", 0.25)
    run.run_until(30)
    assert run.result()["desk.service.mean"] == pytest.approx((1 + 3 + 0.25) / 3)


def test_the_core_has_every_state_that_a_node_offers():
    for word, cls in NODE_TYPES.items():
        assert set(cls._states) <= set(NODE_STATES[word])
