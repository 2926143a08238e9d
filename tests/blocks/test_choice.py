"""Which engine a model gets, and how a user sees and overrides that."""

import json

import pytest
from typer.testing import CliRunner

import qsim as q
from qsim import examples
from qsim.cli.commands import app
from qsim.lowering import lower
from qsim.lowering.engines import choose_engine
from qsim.lowering.rows.labels import Labels
from qsim.lowering.tables import network

from .test_agreement import queue

BREAKS = {"mtbf": 9, "mttr": 1}


def test_a_very_large_model_gets_the_event_loop(monkeypatch):
    monkeypatch.setattr("qsim.lowering.engines.allowed.MOST_NODES", 2)
    choice = lower(queue()).choice
    assert (choice.engine, choice.field) == ("events", "nodes")


@pytest.mark.parametrize(
    ("server", "field"),
    [
        ({}, None),
        ({"service": "exp(0.5) + priority"}, None),
        ({"breakdown": BREAKS | {"clock": "busy"}}, None),
        ({"discipline": "lifo"}, "desk.discipline"),
        ({"discipline": "sharing"}, "desk.discipline"),
        ({"queue": 3}, "desk.queue"),
        ({"initial": 2}, "desk.initial"),
        ({"setup": 1}, "desk.setup"),
        ({"service": "1 / (1 + desk.waiting)"}, "desk.service"),
        ({"breakdown": BREAKS}, "desk.breakdown.clock"),
        ({"breakdown": BREAKS | {"clock": "busy"}, "units": 2}, "desk.units"),
        ({"to": [{"to": "desk", "p": 1}, {"to": "out", "p": 9}]}, "desk.to"),
        ({"renege": {"when": "desk.waiting > 3"}}, "desk.renege.when"),
    ],
)
def test_the_field_that_needs_the_event_loop_is_named(server, field):
    choice = lower(queue(**server)).choice
    assert (choice.engine, choice.field) == ("events" if field else "blocks", field)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        (lambda tables: tables["nodes"][1].update(novelty=0), "desk.novelty"),
        (lambda tables: tables["nodes"][1].update(type="novelty"), "desk.type"),
        (lambda tables: tables["values"].__setitem__(0, ("novelty",)), "in.to"),
        (lambda tables: tables.update(novelty=[1]), "novelty"),
    ],
)
def test_whatever_the_list_does_not_name_goes_to_the_event_loop(change, field):
    model = queue()
    lowered = network(model, Labels(model), stepped=False)
    change(lowered.tables)
    assert choose_engine(lowered).field == field


def test_check_says_which_engine_and_why():
    assert "The block engine" in CliRunner().invoke(app, ["check", "example:bank"]).output
    report = CliRunner().invoke(app, ["check", "example:job-shop", "--format", "json"]).output
    assert json.loads(report)["engine"] == "events"
    assert json.loads(report)["engine_field"].startswith("group ")


def test_the_event_loop_can_be_asked_for():
    bank = examples.load("bank").with_values({"run.replications": 2})
    stepped = q.Simulation(bank)
    stepped.run_until(bank.run.until)
    exact = stepped.result()["wip.average"]
    assert q.run(bank, engine="events")["wip.average"] == exact
    assert q.run(bank)["wip.average"] == pytest.approx(exact, rel=1e-12)
    studies = [
        q.replicate(bank, engine="events"),
        q.compare(bank, engine="events").scenarios["base"],
        q.sweep(bank, {"tellers.units": [3]}, engine="events").points[0].metrics,
    ]
    assert [study._record.program.choice.engine for study in studies] == ["events"] * 3
    arguments = ["run", "example:bank", "--replications", "1", "--format", "json"]
    report = json.loads(CliRunner().invoke(app, [*arguments, "--engine", "events"]).output)
    assert report["metrics"]["wip.average"]["mean"] == exact
    with pytest.raises(q.StudyError, match="'auto' or 'events'"):
        q.run(bank, engine="blocks")
