"""The block engine against the event loop, which is the definition.

Check the models numbered from FIRST up to LAST: python -m tests.blocks.agreement 0 100000
"""

import sys
from collections import Counter

import numpy as np

import qsim as q
from qsim.lowering import Block, lower
from qsim_core.engine import Engine, RunError

from .generator import numbered

REPLICATIONS = 2


def outcome(tables, seed):
    """The rows, or the error's arguments; and how many replications the block engine finished."""
    engine = Engine(tables)
    engine.open_rows(REPLICATIONS)
    try:
        while not engine.replicate(seed, 300):
            pass
    except RunError as error:
        return error.args, engine.block_runs
    return Block.taken_from(engine), engine.block_runs


def assert_engines_agree(model):
    """Every figure, series, pooled count, problem and error. Returns what ran the replications."""
    until = model.run.until
    grid = np.linspace(0, until if isinstance(until, int | float) else 200, 13)
    program = lower(model, None, ["*"], grid)
    if program.choice.field:
        return "refused by the allow-list"
    blocks, runs = outcome(program.tables, model.run.seed)
    events, _ = outcome(program.tables | {"groups": []}, model.run.seed)
    if not isinstance(events, Block):
        assert blocks == events
        return "the same error"
    assert isinstance(blocks, Block), blocks
    is_close = np.isclose(blocks.values, events.values, 1e-9, 1e-11, equal_nan=True)
    assert is_close.all(), [
        (program.names[column], blocks.values[row, column], events.values[row, column])
        for row, column in np.argwhere(~is_close)[:8]
    ]
    assert np.array_equal(blocks.series, events.series, equal_nan=True), "series"
    assert np.array_equal(blocks.troubled, events.troubled), "problems"
    assert np.array_equal(*(_counts(each) for each in (blocks, events))), "pooled counts"
    assert np.array_equal(blocks.extremes, events.extremes), "pooled extremes"
    assert blocks.deadlocks == events.deadlocks
    return {REPLICATIONS: "blocks", 0: "handed over"}.get(runs, "partly handed over")


def _counts(block):
    """All but the digits of the sums, which differ by rounding."""
    rows = block.to_arrays()["pooled"]
    return rows[rows[:, 0] % 4 != 1]


def check(number):
    try:
        model = q.Model.from_dict(numbered(number))
    except q.ModelError:
        return "not valid"
    return assert_engines_agree(model)


def main(first, last):
    counts = Counter()
    for number in range(first, last):
        try:
            counts[check(number)] += 1
        except AssertionError as error:
            counts["different"] += 1
            print(f"Model {number}: {error}", flush=True)
        if counts.total() % 5000 == 0 or number + 1 == last:
            print(f"{counts.total()} models: {dict(counts)}", flush=True)
    return counts["different"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
