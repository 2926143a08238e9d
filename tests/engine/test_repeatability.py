import numpy as np
import pytest

import qsim as q
from tests.engine.plant import model, server, source
from tests.engine.showroom import NODES, SETTINGS, SHOWROOM, digest, reference_digest
from tests.engine.subprocesses import python


@pytest.fixture(scope="module")
def study():
    return q.replicate(SHOWROOM, replications=40, seed=10, workers=1)


@pytest.mark.parametrize("workers", [2, 5])
def test_the_workers_change_no_bit(study, workers):
    assert digest(q.replicate(SHOWROOM, replications=40, seed=10, workers=workers)) == digest(study)


@pytest.mark.parametrize("k", [0, 1, 39])
def test_replication_k_is_a_single_run_with_the_seed_plus_k(study, k):
    alone = q.run(SHOWROOM, seed=10 + k)
    np.testing.assert_equal(dict(alone), {name: study.samples(name)[k] for name in study})


def test_another_seed_gives_other_figures(study):
    assert len(set(study.samples("out.cycle.mean"))) == 40


@pytest.mark.parametrize(
    "pattern", ["*.mean", "*.sd", "*.p95", "*.max", "*.average", "waits.*", "run.*"]
)
def test_the_metrics_asked_for_change_no_bit_and_no_problem(study, pattern):
    few = q.replicate(SHOWROOM, replications=40, seed=10, metrics=[pattern])
    assert 0 < len(few) < len(study)
    for name in few:
        np.testing.assert_array_equal(few.samples(name), study.samples(name), name)
    assert few.problems == study.problems


def test_an_unrelated_node_changes_no_draws(study):
    others = (
        source("aside", "side door", arrival={"exp": 1}, kind="plain"),
        server({"exp": 0.5}, "aside", "aside"),
    )
    wider = q.replicate(model(*others, *NODES, **SETTINGS), replications=40, seed=10)
    for name in study:
        if not name.startswith(("wip.", "run.")):
            np.testing.assert_allclose(
                wider.samples(name), study.samples(name), 1e-9, 1e-12, err_msg=name
            )


def test_a_cpu_without_fused_multiply_add_gives_the_same_bits():
    # glibc chooses its log, exp and pow by the CPU, and their last bits differ.
    older_cpu = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F,-AVX2,-FMA,-FMA4"}
    assert python("-m", "tests.engine.showroom", **older_cpu).strip() == reference_digest()
