"""Figures over all observations, against NumPy on the waits in the log."""

import math

import numpy as np
import pytest

import qsim as q
from qsim.lowering import Block, lower
from tests.engine.plant import model, server, source

MEASURE = {"of": "wait", "at": ["desk"], "percentiles": [5, 70, 99.9], "within": [0, 1.5]}
BANK = model(source(arrival={"exp": 1}), server(0.7), until=12, measures={"m": MEASURE})
SEEDS = range(1, 301)


@pytest.fixture(scope="module")
def waits():
    program, parts = lower(BANK, log=True), []
    program.runner().run(SEEDS, log=parts.append)
    node, entry, start = (
        np.concatenate([part[name] for part in parts]) for name in ("node", "entry", "start")
    )
    return np.sort((start - entry)[(node == program.nodes.index("desk")) & ~np.isnan(start)])


def pooled(metrics=None, bank=BANK):
    program = lower(bank, metrics)
    return program.pooled(program.runner().run(SEEDS))


def test_means_and_shares_are_exact(waits):
    figures = pooled()
    assert figures["m.mean"] == figures["desk.wait.mean"] == pytest.approx(waits.mean(), rel=1e-12)
    assert figures["m.within.0"] == (waits == 0).mean()
    assert figures["m.within.1.5"] == (waits <= 1.5).mean()


@pytest.mark.parametrize("percent", [5, 50, 70, 95, 99.9])
def test_percentiles_are_within_half_a_percent(waits, percent):
    exact = waits[math.floor(percent / 100 * len(waits))]
    assert pooled()[f"m.p{percent}"] == pytest.approx(exact, rel=0.005, abs=0)


def test_constant_observations_pool_to_that_constant():
    figures = pooled()
    assert figures["desk.service.mean"] == figures["desk.service.p95"] == 0.7


@pytest.mark.parametrize("name", ["m.mean", "m.p70", "m.within.1.5"])
def test_a_figure_that_is_asked_for_alone_is_the_same(name):
    assert pooled([name]) == {name: pooled()[name]}


def test_nothing_observed_pools_to_nan():
    figures = pooled(["m.*"], BANK.with_values({"door.start": 99}))
    assert len(figures) == 8
    assert all(map(math.isnan, figures.values()))


@pytest.mark.parametrize("size", [1, 7, 299])
def test_chunks_of_any_size_merge_to_the_same_bits_also_after_storage(size):
    program = lower(BANK)
    runner = program.runner()
    whole = runner.run(SEEDS)
    chunks = [runner.run(SEEDS[at : at + size]) for at in range(0, len(SEEDS), size)]
    merged = Block.merge([Block.merge(chunks[:-1]), Block.from_arrays(chunks[-1].to_arrays())])
    np.testing.assert_array_equal(merged.values, whole.values)
    assert program.pooled(merged) == program.pooled(whole)
    assert program.problems(merged) == program.problems(whole)


def test_the_tallies_of_a_large_model_stay_apart_through_merging_and_storing():
    names = [f"s{index}" for index in range(300)]
    desks = [
        q.Server(name, service=index + 1, units=400, to="out") for index, name in enumerate(names)
    ]
    door = q.Burst("door", count=300 * 300, to={"cycle": names})
    program = lower(q.Model(door, *desks, q.Sink("out"), run={"until": 400}))
    first, second = (program.runner().run(range(seed, seed + 1)) for seed in (1, 2))
    figures = program.pooled(Block.merge([first, Block.from_arrays(second.to_arrays())]))
    for figure in ("mean", "p95"):
        assert [figures[f"{name}.service.{figure}"] for name in names] == list(range(1, 301))
