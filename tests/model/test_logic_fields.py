"""What is refused in the fields of logic, and how variables are changed by path."""

import math

import jsonschema
import pytest

import qsim as q
from qsim.model.schema import json_schema
from tests.model.samples import line, mistakes, model

N = "variables: {n: 0}"
SHIFTS = "shifts: {period: 2, windows: [[0, 1]]}"


def controller(fields):
    return {"more": [f"type: controller, name: c, {fields}"], "top": N}


def measure(fields):
    return {"top": f"{N}, measures: {{m: {{{fields}}}}}"}


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"more": ["type: junction, name: j, to: out, on_enter: stop()"]}, "type buffer"),
        ({"more": ["type: junction, name: j, to: out, on_start: stop()"]}, "type buffer"),
        ({"more": ["type: buffer, name: b, to: out, discipline: shortest"]}, "'discipline'"),
        ({"more": ["type: combine, name: p, to: out, size: inf"]}, "without a timeout"),
        ({"more": ["type: gate, name: g, to: out, open: now > 5"]}, "node 'g', field 'open'"),
        ({"more": [f"type: gate, name: g, to: out, open: wip < 2, {SHIFTS}"]}, "'shifts'"),
        ({"more": ["type: resource, name: r, capacity: priority"]}, "no job"),
        ({"more": ["type: resource, name: r, capacity: {poisson: 2}"]}, "draw"),
        ({"desk": "on_duty: 2"}, "2 is more than the 1 units"),
        ({"desk": f"on_duty: wip, {SHIFTS}"}, "together with 'on_duty'"),
        ({"desk": "units: inf, breakdown: {mtbf: 1, mttr: 1}"}, "must be finite"),
        ({"desk": "renege: {to: out}"}, "unless there is a 'when'"),
        ({"desk": "renege: {when: job.waited > 1}"}, "field 'renege.when'"),
        ({"desk": "discipline: {lowest: priority, highest: priority}"}, "one of lowest, highest"),
        ({"door": "arrival: null"}, "or an action that says make(door)"),
        ({"door": "arrival: null, start: 5"}, "field 'start': a source needs one of"),
        ({"door": "arrival: null, rate: 1 + now"}, "field 'rate'"),
        ({"door": "arrival: null, rate: wip", "top": "run: {until: empty}"}, "never ends"),
        (controller("do: n = 1"), "one of every, times and when"),
        (controller("every: 1"), "field 'do': this field is required"),
        (controller("every: 0, do: n = 1"), "must be positive"),
        (controller("every: 1, times: [1], do: n = 1"), "together with 'every'"),
        (controller("every: 1, start: 2, stop: 1, do: n = 1"), "before the start"),
        (controller("when: n > 0, stop: 1, do: n = 1"), "needs 'every' or 'times'"),
        (controller("when: now > 1, do: n = 1"), "field 'when'"),
        (controller("every: 1, do: priority = 1"), "no job"),
        (controller("every: 1, do: make(desk)"), "source"),
        (controller("every: 1, do: n = 1") | {"desk": "to: c"}, "nor to a controller"),
        (
            controller("every: 1, do: make(door)")
            | {"door": "max: 3", "top": "run: {until: empty}"},
            "makes jobs for ever",
        ),
        (measure("at: desk"), "unless there is a level, a formula or a ratio"),
        (measure("of: n"), "field 'measures.m.at': this field is required"),
        (measure("of: wiat, at: desk"), "did you mean 'wait'?"),
        (measure("of: n, at: door"), "jobs are sent to"),
        (measure("of: wait, at: desk, within: -1"), "must be at least 0"),
        (measure("level: n, at: desk"), "together with 'level'"),
        (measure("level: now"), "field 'measures.m.level'"),
        (measure("formula: n.now, within: 1"), "together with 'formula'"),
        ({"top": "measures: {desk: {level: wip}}"}, "a node has this name already"),
        ({"top": "variables: {desk: 1}"}, "a node has this name already"),
        ({"top": "variables: {run: 1}"}, "reserved"),
    ],
)
def test_a_mistake_is_refused_once_with_its_cause(parts, words):
    lines = mistakes(model, **parts)
    assert words in lines[0]
    assert all(line.startswith(" ") for line in lines[1:])


VARIABLES = """variables: {n: 1, mode: {label: day}, slots: [1, 2],
    seats: {table: {a: 1, b: [2, 3]}}, rush: {timetable: {step: 1, values: [0, 1]}}}"""


@pytest.mark.parametrize(
    ("path", "value", "before", "after"),
    [
        ("variables.n", 4, "n: 1", "n: 4"),
        ("n", 4, "n: 1", "n: 4"),
        ("variables", {"n": 4}, "n: 1", "n: 4"),
        ("variables.mode", "night", "day", "night"),
        ("variables.slots.1", 4, "[1, 2]", "[1, 4]"),
        ("variables.slots[1]", 4, "[1, 2]", "[1, 4]"),
        ("variables.seats.a", 4, "a: 1", "a: 4"),
        ("variables.seats.table.a", 4, "a: 1", "a: 4"),
        ("variables.seats.b.0", 4, "[2, 3]", "[4, 3]"),
        ("variables.rush.values.0", 4, "[0, 1]", "[4, 1]"),
    ],
)
def test_a_path_reaches_a_variable(path, value, before, after):
    changed = model(top=VARIABLES).with_values({path: value})
    assert changed == model(top=VARIABLES.replace(before, after))


@pytest.mark.parametrize(
    ("path", "near"), [("variables.slot", "slots"), ("variables.seats.A", "a")]
)
def test_a_mistyped_path_makes_no_new_variable(path, near):
    assert f"did you mean '{near}'?" in mistakes(model(top=VARIABLES).with_values, {path: 1})[0]


def test_a_node_named_variables_keeps_its_paths():
    both = model(more=["type: delay, name: variables, time: 1, to: out"], top=N)
    changed = both.with_values({"variables.time": 2, "variables.n": 3})
    assert (changed.nodes[-1].time, changed.variables["n"]) == (2, 3)


EVERY_FIELD = {
    "desk": """units: inf, on_enter: n += 1, on_start: [n += 1, n -= 1], on_finish: n -= $step,
        on_leave: "if n > 1: make(extra)", discipline: {highest: priority + n},
        renege: {when: n > 9, after: inf}, needs: {resource: crew, n: 1 + n % 2}, to: gate""",
    "door": "arrival: null, rate: 1 / (1 + desk.present)",
    "more": [
        "type: source, name: extra, max: 3, to: spare",
        "type: server, name: spare, service: 1, units: 2, on_duty: n % 3, to: pack",
        "type: combine, name: pack, size: inf, timeout: 1, to: out",
        "type: resource, name: crew, capacity: 2 + n",
        "type: gate, name: gate, open: priority < 1 + n, overtake: true, to: rack",
        "type: buffer, name: rack, discipline: lifo, renege: {after: 1}, to: out",
        "type: controller, name: c, every: 2, stop: 9, when: n < 3, after: 1, do: n += 1",
    ],
    "top": f"""{N}, params: {{step: 1}}, run: {{until: 50}},
        measures: {{a: {{of: n, at: out}}, b: {{level: -n, within: -1}}, f: {{formula: a.n}}}}""",
}


@pytest.mark.parametrize("suffix", [".yaml", ".json", ".toml"])
def test_a_model_with_every_field_is_saved_and_loaded(suffix, tmp_path):
    whole = model(**EVERY_FIELD)
    whole.save(path := tmp_path / f"m{suffix}")
    assert q.load(path) == whole
    assert q.load(path).nodes[1].units == math.inf
    assert q.run(q.load(path))["f"] == q.run(whole)["out.count"] > 0


def test_the_schema_accepts_every_field_as_typed_and_as_saved():
    for data in (line(**EVERY_FIELD), model(**EVERY_FIELD).to_dict()):
        jsonschema.Draft202012Validator(json_schema()).validate(data)
