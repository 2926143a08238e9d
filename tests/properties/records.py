"""Traces, figures by period and the journal, each against the plain run of the same model."""

import csv
import math
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import qsim as q
from qsim.report.narration import narration
from qsim.study.journal import Journal
from tests.blocks.agreement import assert_engines_agree

from .agreement import assert_identical
from .trial import Run


def a_trace_replays_listed_times(trial):
    """A source's times go into a file, and so does its kind if that is a plain word."""
    nodes = [dict(node) for node in trial.data["nodes"]]
    listed = [n for n in nodes if n["type"] == "source" and "times" in n and "batch" not in n]
    if not listed:
        return
    with TemporaryDirectory() as folder:
        for node in listed:
            is_word = isinstance(node.get("kind"), str) and node["kind"] in trial.data["kinds"]
            kind = [node.pop("kind")] if is_word else []
            node["trace"] = str(Path(folder, f"{node['name']}.csv"))
            with open(node["trace"], "w", newline="") as file:
                rows = ([repr(time), *kind] for time in node.pop("times"))
                csv.writer(file).writerows([["time", "kind"][: 1 + is_word], *rows])
        replayed = Run(q.Model.from_dict(trial.data | {"nodes": nodes}))
    assert_identical(replayed.figures, trial.run.figures)


def periods_and_kinds_divide_the_visits(trial):
    """Each visit is in one period, that in which the job came, and under one kind."""
    servers = list(trial.of_type("server"))
    if not servers or not trial.end:
        return
    every = trial.end / math.sqrt(30)
    measure = {"of": "response", "at": servers, "every": every, "period": 3 * every, "by": "kind"}
    model = trial.model.with_values({"measures.parted": measure})
    figures = Run(model, ["parted.*"]).figures
    by_kind = [n for name, n in figures.items() if ".by." in name and name.endswith(".n")]
    by_period = [figures[f"parted.period.{number}.n"] for number in range(3)]
    assert sum(by_kind) == sum(by_period) == figures["parted.n"]
    if not model.run.warmup:
        visits = (visit for name in servers for visit in trial.run.visits[name])
        came = Counter(int(v["entry"] / every) % 3 for v in visits if not math.isnan(v["end"]))
        assert by_period == [came[number] for number in range(3)]
    assert_engines_agree(model)


def the_journal_tells_the_logged_run(trial):
    journal = Journal(trial.model, native_streams=False)
    visits, notes = map(np.concatenate, zip(*journal, strict=True))
    for name in visits.dtype.names:
        logged = np.concatenate([rows[name] for rows in trial.run.batches])
        assert np.array_equal(visits[name], logged, equal_nan=True), name
    assert (np.diff(notes["time"]) >= 0).all() and (notes["time"] <= trial.end).all()
    exits = notes[notes["topic"] == journal.topic["exit"]]
    assert exits[["job", "node"]].tolist() == visits[["job", "node"]].tolist()
    assert sum(1 for _ in narration(Journal(trial.model, native_streams=False))) >= len(visits)
