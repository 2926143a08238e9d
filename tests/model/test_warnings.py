"""Likely mistakes give a warning, and sound models give none."""

import pytest

from tests.model.samples import model

COLOURS = "attrs: {colour: {choice: {red: 1, blue: 1}}}"
DAY = "shifts: {period: 24, windows: [[8, 16]]}, on_close: restart"
NIGHT = "shifts: {period: 24, windows: [[20, 6]]}, on_close: restart"


@pytest.mark.parametrize(
    ("desk", "door", "top", "words"),
    [
        (
            "service: {by: color, map: {red: 1}, default: 2}",
            COLOURS,
            "",
            "Node 'desk', field 'service': no job has an attribute 'color', so all get the "
            "default; did you mean 'colour'?",
        ),
        ("to: {by: colour, map: {Red: desk}, default: out}", COLOURS, "", "did you mean 'red'?"),
        ("to: {by: colour, map: {green: desk}, default: out}", COLOURS, "", "colour 'green'"),
        ("service: {by: kind, map: {Urgent: 1, urgent: 2}}", "kind: urgent", "", "kind 'Urgent'"),
        ("service: {by: priority, map: {3: 1}, default: 2}", "priority: 2", "", "priority '3'"),
        ("setup: {by: previous, map: {A: 1}, default: 2}", "kind: a", "", "did you mean 'a'?"),
        ("service: {by: n, map: {big: 1}, default: 2}", "attrs: {n: {poisson: 2}}", "", "'big'"),
        ("", "kind: rush", "kinds: {rsuh: {priority: 1}}", "'kinds.rsuh'"),
        ("", "attrs: {servce: 3}", "", "did you mean 'service'?"),
        ("set: {priorty: 3}", "", "", "did you mean 'priority'?"),
        ("discipline: priority", "attrs: {priority: 3}", "", "does not rank"),
        (f"service: 9, {DAY}", "", "", "Node 'desk', field 'on_close': a service can take 9, but"),
        (f"service: {{uniform: [1, 11]}}, {NIGHT}", "", "", "more than 10 at a stretch"),
        (f"service: {{exp: 3}}, {DAY}", "", "", "a service can take 12"),
        (f"service: null, {DAY}", "attrs: {service: 9}", "", "restart for ever"),
        (DAY, "", "kinds: {item: {route: [{at: desk, service: 9}]}}", "restart for ever"),
        ("service: 5, schedule: {step: 2, values: [1, 2, 0]}, on_close: restart", "", "", "than 4"),
    ],
)
def test_a_likely_mistake_is_named(desk, door, top, words):
    [warning] = model(desk, door, top=top)._warnings
    assert words in warning


@pytest.mark.parametrize(
    ("desk", "door", "top"),
    [
        ("to: {by: colour, map: {red: desk}, default: out}", COLOURS, ""),
        ("set: {c: {attr: colour}}, to: {by: c, map: {red: desk}, default: out}", COLOURS, ""),
        ("service: {by: n, map: {7: 1}, default: 2}", "attrs: {n: {poisson: 2}}", ""),
        ("service: {by: n, map: {7: 1}, default: 2}", "attrs: {n: {empirical: [[7, 1]]}}", ""),
        ("service: {by: priority, map: {0: 1, 1: 2, 2: 3}}", "priority: $p", "params: {p: 1}"),
        ("service: {by: kind, map: {b: 1}, default: 2}", "", "scenarios: {s: {door.kind: b}}"),
        ("service: {attr: size1}", "attrs: {size1: 1, size2: 2, note: a}", ""),
        (f"service: 8, {DAY}", "", ""),
        (f"service: 10, {NIGHT}", "", ""),
        (f"service: {{exp: 0.1}}, {DAY}", "", ""),
        ("service: 9, shifts: {period: 24, windows: [[8, 16]]}", "", ""),
        ("service: 9, shifts: {windows: [[0, 1], [2, null]]}, on_close: restart", "", ""),
        ("service: 9, schedule: {step: 2, values: [1, 2]}, on_close: restart", "", ""),
    ],
)
def test_a_sound_model_has_no_warning(desk, door, top):
    assert model(desk, door, top=top)._warnings == ()


def test_a_log_may_lack_a_label_but_not_misspell_it(tmp_path):
    (log := tmp_path / "log.csv").write_text("time,ward\n1,north\n2,east\n")
    door = f"arrival: null, trace: '{log}'"
    assert model("service: {by: ward, map: {south: 1}, default: 2}", door)._warnings == ()
    [warning] = model("service: {by: ward, map: {North: 1}, default: 2}", door)._warnings
    assert "did you mean 'north'?" in warning


def test_a_variable_named_like_a_flag_does_not_switch_a_gate_in_silence():
    gate = "type: gate, name: g, to: out, open: on"
    assert "'open: on == 1'" in model(more=[gate], top="variables: {on: 0}")._warnings[0]
    assert model(more=[f"{gate} == 1"], top="variables: {on: 0}")._warnings == ()


def test_a_changed_model_is_judged_anew():
    before = model(f"service: 9, {DAY}")
    assert before._warnings
    assert before.with_values({"desk.service": 8})._warnings == ()
