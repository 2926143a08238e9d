import tracemalloc

import numpy as np

from qsim.lowering import lower
from qsim.study.storage.record import FreshRecord
from tests.study.models import queue


def test_blocks_in_any_order_give_the_record_of_one():
    program = lower(queue(gap=1, places=2))
    runner, whole, cut = program.runner(), FreshRecord(program), FreshRecord(program)
    whole.add(1, runner.run(range(1, 101)))
    for seed in np.random.default_rng(1).permutation(range(1, 101)).tolist():
        cut.add(seed, runner.run(range(seed, seed + 1)))
    np.testing.assert_array_equal(cut.values.columns(), whole.values.columns())
    assert (cut.pooled, cut.problems) == (whole.pooled, whole.problems)


def test_the_histograms_of_many_blocks_do_not_pile_up():
    program = lower(queue(until=2000), ["desk.wait.p95"])
    runner, record = program.runner(), FreshRecord(program)
    one = runner.run(range(1)).to_arrays()["pooled"].nbytes
    tracemalloc.start()
    for seed in range(500):
        record.add(seed, runner.run(range(seed, seed + 1)))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 50 * one
