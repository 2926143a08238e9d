"""A ratio means something only if both sides simulate the same system."""

import math

import numpy as np
import pytest

import qsim as q
from benchmarks.peers import logic_in_simpy
from benchmarks.timings import PEER_RUNS, peer_model
from benchmarks.workloads import WORKLOADS, crowd, resized
from qsim import examples

SMALL = {
    "single": resized(WORKLOADS["single"], until=1500),
    "wide": resized(WORKLOADS["wide"], until=30),
    "ring": resized(WORKLOADS["ring"], until=300),
    "line": resized(WORKLOADS["line"], until=1000),
    "short": resized(WORKLOADS["short"], replications=5),
    "crowd": crowd(200, until=20),
    "calls": resized(WORKLOADS["calls"], replications=3),
    "skills": resized(WORKLOADS["skills"], replications=3),
}
PEER_SAMPLES, OWN_REPLICATIONS = 30, 2000


@pytest.mark.parametrize(
    ("peer", "name"), [(peer, name) for peer, runs in PEER_RUNS.items() for name in runs]
)
def test_the_peer_gives_the_answers_of_qsim(peer, name):
    workload, run = SMALL[name], peer_model(peer, name)
    each = workload["run"]["replications"]
    rows = [run(workload, 1 + sample * each) for sample in range(PEER_SAMPLES)]
    study = q.replicate(q.Model.from_dict(workload), replications=OWN_REPLICATIONS)
    for metric in rows[0]:
        error = study[metric].sd * math.sqrt(1 / (PEER_SAMPLES * each) + 1 / OWN_REPLICATIONS)
        mean = np.mean([row[metric] for row in rows])
        slack = 4.5 * error
        if metric.endswith(".utilization"):
            # The peers leave out the work that is under way at the end.
            service = study[metric.replace("utilization", "service.mean")].mean
            slack += service / workload["run"]["until"]
        assert mean == pytest.approx(study[metric].mean, abs=slack), metric


@pytest.mark.parametrize(("name", "until"), [("inventory", 120), ("due-dates", 1000)])
def test_simpy_gives_the_answers_of_an_example_with_logic(name, until):
    model = examples.load(name).with_values({"run.until": until, "run.warmup": 0})
    run = getattr(logic_in_simpy, name.replace("-", "_"))
    rows = [run(model, seed) for seed in range(100)]
    study = q.replicate(model, replications=OWN_REPLICATIONS)
    for metric in rows[0].keys() - {"visits"}:
        error = study[metric].sd * math.sqrt(1 / len(rows) + 1 / OWN_REPLICATIONS)
        mean = np.mean([row[metric] for row in rows])
        assert mean == pytest.approx(study[metric].mean, abs=4.5 * error), metric
