"""Other ways to run a model, which must give the same figures."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import qsim as q
from tests.blocks.agreement import assert_engines_agree
from tests.oracle.plant import simulate
from tests.oracle.sharing import Inexact

from .agreement import assert_close, assert_identical
from .generator.quantities import in_unit
from .trial import Endless, Run

UNITS = (1e-12, 1e-6, 1 / 60, 1.1, 7, 3600, 1e9)


def the_exact_simulator_agrees(trial):
    if not trial.random:
        with suppress(Inexact):
            events = {"run.events": trial.run.figures["run.events"]}  # the engine's own affair
            assert_close(trial.run, events | simulate(trial.data))


def the_time_unit_changes_nothing(trial, units=UNITS):
    if not trial.random and "sharing" in repr(trial.data):
        return  # it ends work between ticks, where a tie with `until` or `warmup` is not exact
    for unit in units:
        scaled = Run(q.Model.from_dict(in_unit(trial.scalable, unit)))
        # A measure's bounds are part of its figures' names.
        figures = dict(zip(trial.run.figures, scaled.figures.values(), strict=True))
        if trial.random:  # (draw + constant) - draw may round to either side of a bound
            figures |= {name: x for name, x in trial.run.figures.items() if "within" in name}
        assert_close(trial.run, figures, unit=unit, tolerance=1e-9 if trial.random else 1e-12)
        assert [p.nodes for p in scaled.problems] == [p.nodes for p in trial.run.problems]


def logging_and_sampling_change_nothing(trial):
    plain = Run(trial.model)
    assert_identical(plain.figures, trial.run.figures)
    assert plain.problems == trial.run.problems


def the_block_engine_agrees(trial):
    assert_engines_agree(trial.model)


def asking_for_fewer_figures_changes_nothing(trial):
    names = list(trial.run.figures)
    fewer = Run(trial.model, names[trial.model.run.seed % 23 :: 23])
    assert_identical(fewer.figures, trial.run.figures)
    assert fewer.problems == trial.run.problems


def stepping_changes_nothing(trial):
    until = trial.data["run"]["until"]
    if not isinstance(until, float) or trial.end <= trial.model.run.warmup:
        return  # a stepped run also has figures within its warm-up
    simulation = q.Simulation(trial.model)
    for part in (0, 0.25, 1 / 3, 0.5, 0.5, 0.777, 1):
        simulation.run_until(until * part)
        result = simulation.result()
    assert_identical(dict(result), trial.run.figures)
    assert result.problems == trial.run.problems


def workers_change_nothing(trial):
    """Each replication equals a run of its own, whichever engine took it and after whatever."""
    seeds = range(trial.model.run.seed, trial.model.run.seed + 3)
    try:
        alone = [
            Run(trial.model.with_values({"run.seed": seed}), engine="auto").figures
            for seed in seeds
        ]
    except Endless:
        return
    for workers in (1, 2):
        study = q.replicate(trial.model, replications=len(seeds), workers=workers)
        for name in list(study)[::5]:
            expected = [figures[name] for figures in alone]
            assert np.array_equal(study.samples(name), expected, equal_nan=True), name


def saving_and_loading_change_nothing(trial):
    suffix = ("yaml", "json", "toml")[trial.model.run.seed % 3]
    with TemporaryDirectory() as folder:
        trial.model.save(path := Path(folder, f"model.{suffix}"))
        assert_identical(Run(q.load(path)).figures, trial.run.figures)


OTHER_WAYS = (
    logging_and_sampling_change_nothing,
    the_block_engine_agrees,
    asking_for_fewer_figures_changes_nothing,
    stepping_changes_nothing,
    workers_change_nothing,
    saving_and_loading_change_nothing,
)
