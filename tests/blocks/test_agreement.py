"""The block engine gives the event loop's figures, and the same bits however it is run."""

from collections import Counter

import numpy as np
import pytest

import qsim as q
from qsim import examples
from qsim.lowering import lower

from .agreement import assert_engines_agree, check, outcome
from .generator import numbered

pytestmark = pytest.mark.filterwarnings("ignore::qsim.StudyWarning")


def queue(until=2000, source=None, run=None, **server):
    nodes = [
        {"type": "source", "name": "in", "arrival": {"exp": 1}, "to": "desk", **(source or {})},
        {"type": "server", "name": "desk", "service": {"exp": 0.9}, "to": "out", **server},
        {"type": "sink", "name": "out"},
    ]
    return q.Model.from_dict({"nodes": nodes, "run": {"until": until, **(run or {})}})


@pytest.mark.parametrize(
    "numbers", [range(400), pytest.param(range(400, 5000), marks=pytest.mark.soak)]
)
def test_generated_models_agree_and_most_stay_on_the_block_engine(numbers):
    counts = Counter(map(check, numbers))
    assert counts["blocks"] > len(numbers) / 2
    assert counts["handed over"]


@pytest.mark.parametrize("name", ["bank", "call-centre", "treatment-centre"])
def test_examples_agree(name):
    assert assert_engines_agree(examples.load(name)) == "blocks"


@pytest.mark.parametrize(
    "server",
    [
        {},
        {"service": {"exp": 1.2}},
        {"units": 300, "service": {"exp": 280}},
        {"renege": {"after": {"exp": 3000}}, "service": {"exp": 2}},
        {"breakdown": {"mtbf": {"exp": 30}, "mttr": {"exp": 2}, "clock": "busy"}},
    ],
)
def test_runs_of_many_rounds_agree(server):
    assert assert_engines_agree(queue(40_000, run={"warmup": 999}, **server)) == "blocks"


def test_a_tie_between_two_senders_is_left_to_the_event_loop():
    data = queue(source={"arrival": 2}).to_dict()
    data["nodes"].append({"type": "source", "name": "other", "arrival": 3, "to": "desk"})
    assert assert_engines_agree(q.Model.from_dict(data)) == "handed over"


def test_a_coarse_clock_is_left_to_the_event_loop():
    model = queue(1e15 + 1000, {"start": 1e15}, service={"exp": 0.01})
    assert assert_engines_agree(model) == "handed over"
    assert "clock" in [problem.kind for problem in q.run(model).problems]


def test_the_limits_are_the_event_loops():
    crowded = queue(service=2, run={"max_jobs": 100})
    endless = queue("empty", {"max": 1000}, {"max_events": 500})
    standing = queue(source={"arrival": {"mix": [[0, 1], [{"exp": 1}, 1e-30]]}}, service=0)
    for model in (crowded, endless, standing):
        assert assert_engines_agree(model) == "the same error"
    assert assert_engines_agree(queue(run={"max_jobs": 100})) == "handed over"


def test_the_choice_of_outputs_changes_no_bit():
    for number in range(120):
        try:
            model = q.Model.from_dict(numbered(number))
        except q.ModelError:
            continue
        whole = lower(model, None, ["*"], np.arange(0, 50, 0.7))
        rows, runs = outcome(whole.tables, 1)
        if not runs or not hasattr(rows, "values"):
            continue
        for names in (whole.names[number % 7 :: 7], ["wip.average"], None):
            fewer = lower(model, names)
            columns = [whole.names.index(name) for name in fewer.names]
            found, _ = outcome(fewer.tables, 1)
            assert np.array_equal(found.values, rows.values[:, columns], equal_nan=True), number
            assert np.array_equal(found.troubled, rows.troubled)


def test_workers_change_no_bit_when_only_some_replications_are_handed_over():
    model = queue(1500, run={"max_jobs": 520, "replications": 40})
    alone = [dict(q.run(model, seed=seed)) for seed in range(1, 41)]
    assert 0 < sum(outcome(lower(model).tables, seed)[1] for seed in range(1, 41, 2)) < 40
    for workers in (1, 2, 3):
        study = q.replicate(model, workers=workers)
        for name in ("desk.utilization", "wip.average", "desk.wait.sd"):
            assert study.samples(name).tolist() == [each[name] for each in alone]


def test_a_long_run_returns_to_its_caller_and_tells_its_progress():
    steps = []
    lower(queue(3e6)).runner().run(range(1, 2), progress=steps.append)
    assert len(steps) > 5 and min(steps) > 0 and sum(steps) == pytest.approx(1)
