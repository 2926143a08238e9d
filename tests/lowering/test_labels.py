"""What jobs carry: labels, the columns of a trace, and the order in which they are given."""

import pytest

import qsim as q
from tests.engine.plant import expect, model, node, play, server, sink, source, trace


def carried(name, *nodes, **settings):
    """The least and the greatest value of an attribute among the jobs that are sent to `desk`."""
    result = play(*nodes, node("delay", "desk", time={"attr": name}), **settings)
    return result["desk.time.min"], result["desk.time.max"]


@pytest.mark.parametrize(
    ("value", "key", "matches"),
    [
        (1, "1", True),
        ("1", 1, True),
        (2.5, "2.5", True),
        (-3, "-3", True),
        (1e-7, 1e-7, True),
        (1e22, 1e22, True),
        (-0.0, "0", True),
        ("nan", "nan", True),
        ("12345678901234567890", "12345678901234567890", True),
        ("12345678901234567890", "12345678901234567891", False),
        (1, "01", False),
        (1, "1.0", False),
        (1, "\N{ARABIC-INDIC DIGIT ONE}", False),
        ("Red", "red", False),
    ],
)
def test_labels_compare_as_text(value, key, matches):
    route = {"by": "tag", "map": {key: "out"}, "default": "other"}
    result = play(source(route, times=[1], attrs={"tag": value}), sink("other"))
    expect(result, "out", count=int(matches))


def test_a_number_serves_as_a_kind():
    result = play(source("out", times=[1], kind=7), source("out", "side", times=[1, 2], kind="b"))
    expect(result, "out", kinds__7__count=1, kinds__b__count=2)


KINDS = {"rush": {"priority": 5, "attrs": {"size": 3}}, "slow": {"attrs": {"size": 8}}}


@pytest.mark.parametrize(
    ("fields", "name", "value"),
    [
        ({}, "priority", 5),
        ({}, "size", 3),
        ({"priority": 0}, "priority", 0),
        ({"attrs": {"size": 4}}, "size", 4),
        ({"attrs": {"size": 4}, "set": {"size": 6}}, "size", 6),
        ({"attrs": {"twin": {"attr": "size"}}}, "twin", 3),
        ({"attrs": {"twin": {"attr": "priority"}}, "priority": 2}, "twin", 2),
        ({"attrs": {"rank": 9}, "priority": {"attr": "rank"}}, "priority", 9),
        ({"priority": {"by": "kind", "map": {"rush": 7}}}, "priority", 7),
        ({"attrs": {"sort": "slow"}, "kind": {"attr": "sort"}}, "size", 8),
        ({"attrs": {"sort": "slow", "size": 1}, "kind": {"attr": "sort"}}, "size", 1),
        ({"priority": 2, "kind": {"by": "priority", "map": {2: "slow"}}}, "size", 8),
        ({"set": {"kind": "slow"}}, "size", 8),
    ],
)
def test_a_kind_gives_defaults_which_the_sources_own_labels_read_and_replace(fields, name, value):
    door = source(**{"times": [1], "kind": "rush", **fields})
    assert carried(name, door, kinds=KINDS) == (value, value)


def test_a_kinds_priority_can_follow_from_its_attributes():
    kinds = {"item": {"priority": {"attr": "size"}, "attrs": {"size": 3}}}
    assert carried("priority", source(times=[1]), kinds=kinds) == (3, 3)


def test_a_kinds_defaults_can_follow_from_the_sources_attributes():
    kinds = {"item": {"priority": {"attr": "size"}}}
    assert carried("priority", source(times=[1], attrs={"size": 3}), kinds=kinds) == (3, 3)


def test_jobs_present_at_the_start_have_the_defaults_of_their_kind():
    first = server(1, "desk", "first", initial=1)
    assert carried("size", first, kinds={"item": {"attrs": {"size": 3}}}) == (3, 3)


@pytest.mark.parametrize(
    ("columns", "fields", "name", "values"),
    [
        ({"SIZE": [1, 2]}, {}, "Size", (1, 2)),
        ({"size": [1, None]}, {"attrs": {"size": 4}}, "size", (1, 4)),
        ({"size": [1, None], "kind": ["rush", "slow"]}, {}, "size", (1, 8)),
        ({"kind": [None, "slow"]}, {"kind": "rush"}, "size", (3, 8)),
        ({"kind": [None, "slow"]}, {"kind": {"choice": {"rush": 1}}}, "size", (3, 8)),
        ({"kind": [None, "slow"]}, {"kind": {"choice": {"rush": 1}}}, "priority", (0, 5)),
        ({"kind": ["rush", "slow"]}, {"attrs": {"size": 4}}, "size", (4, 4)),
        (
            {"kind": [None, "slow"]},
            {"kind": {"choice": {"rush": 1}}, "attrs": {"size": 4}},
            "size",
            (4, 4),
        ),
        ({"priority": [1, None]}, {"kind": "rush"}, "priority", (1, 5)),
        ({"priority": [1, None]}, {"priority": 2}, "priority", (1, 2)),
        ({"rank": [1, 2]}, {"priority": {"attr": "rank"}}, "priority", (1, 2)),
        ({"sort": ["rush", "slow"]}, {"kind": {"attr": "sort"}}, "size", (3, 8)),
        ({"size": [1, 2]}, {"start": 1.5}, "size", (2, 2)),
    ],
)
def test_a_cell_wins_over_other_labels_unless_it_is_empty(columns, fields, name, values):
    assert carried(name, source(trace=trace([1, 2], **columns), **fields), kinds=KINDS) == values


def test_a_service_time_set_during_a_run_can_read_a_column_that_nothing_read_before():
    simulation = q.Simulation(model(source(trace=trace([5], work=[3])), server(1)))
    simulation.set("desk.service", {"attr": "work"})
    simulation.run_until(10)
    expect(simulation.result(), "out", last=8)
