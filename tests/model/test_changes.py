import pytest

import qsim as q
from tests.model.samples import everything, mistakes, model

LOGNORMAL = "service: {lognormal: [5, 2]}"
SPLIT = "to: [{to: out, p: 1}, {to: desk, p: 2}]"


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("", {"desk.units": 4}, "units: 4"),
        ("", {"desk.Units": "2 * 2"}, "units: 4"),
        ("", {"desk": {"units": 4, "queue": 1}}, "units: 4, queue: 1"),
        ("queue: 3", {"desk.queue": None}, ""),
        ("queue: 3", {"desk.queue": float("inf")}, ""),
        ("", {"desk.service": q.Exp(mean=2)}, "service: {exp: 2}"),
        (LOGNORMAL, {"desk.service.mean": 4}, "service: {lognormal: [4, 2]}"),
        (LOGNORMAL, {"desk.service.lognormal.sd": 1}, "service: {lognormal: [5, 1]}"),
        (LOGNORMAL, {"desk.service.exp": 1}, "service: {exp: 1}"),
        ("service: {exp: 2}", {"desk.service.rate": 3}, "service: {exp: {rate: 3}}"),
        (SPLIT, {"desk.to.1.p": 3}, SPLIT.replace("2", "3")),
        (SPLIT, {"desk.to[1].p": 3}, SPLIT.replace("2", "3")),
        ("", {"desk.renege.after": 3}, "renege: {after: 3}"),
        (
            "service: {uniform: [1, 2]}",
            {"desk.service.low": 3, "desk.service.high": 4},
            "service: {uniform: [3, 4]}",
        ),
    ],
)
def test_a_change_gives_the_model_that_would_have_been_written(before, changes, after):
    original = model(before)
    assert original.with_values(changes) == model(after)
    assert original == model(before)


def test_a_parameter_reaches_every_formula_that_depends_on_it():
    parts = {"desk": "units: $c, service: {exp: $t}", "door": "attrs: {size: $c + 1}"}
    top = "params: {c: %d, t: $c / 4}, run: {until: 100 * $t}"
    changed = model(**parts, top=top % 2).with_values({"c": 6})
    assert changed == model(**parts, top=top % 6)
    assert (changed.nodes[1].service.mean, changed.run.until) == (1.5, 150)


def test_a_new_time_unit_converts_durations_and_leaves_bare_numbers():
    door, desk, _ = (
        model("service: 90 s", top="time_unit: min").with_values({"time_unit": "s"}).nodes
    )
    assert (door.arrival, desk.service) == (2, 90)


def test_a_path_starts_with_the_longest_name_of_a_node():
    dotted = model(more=["type: server, name: desk.service, service: 1, to: out"])
    changed = dotted.with_values({"desk.service.units": 2, "desk.units": 3})
    assert (changed.nodes[1].units, changed.nodes[3].units) == (3, 2)


def test_a_scenario_is_a_set_of_changes():
    whole = everything()
    desk = next(n for n in whole.with_values(whole.scenarios["wide"]).nodes if n.name == "desk")
    assert (desk.units, desk.queue, desk.renege) == (
        3,
        None,
        {"after": 5, "when": None, "to": None},
    )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"dsek.units": 2}, "did you mean 'desk'"),
        ({"desk.unit": 2}, "did you mean 'units'"),
        ({"run.untl": 2}, "did you mean 'until'"),
        ({"desk.units": 0}, "node 'desk', field 'units': must be at least 1"),
        ({"c": 0.5}, "0.5 (from '$c')"),
        ({"desk.to.2.p": 1}, "from 0 to 1"),
        ({"out.name": "exit"}, "there is no node 'out'"),
        (["desk.units"], "expected changes"),
    ],
)
def test_a_changed_model_is_checked_like_a_new_one(changes, cause):
    [mistake] = mistakes(model(f"units: $c, {SPLIT}", top="params: {c: 1}").with_values, changes)
    assert cause in mistake
