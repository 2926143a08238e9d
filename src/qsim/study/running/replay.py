"""Whether this qsim repeats what another version stored."""

import numpy as np

from qsim.lowering import lower
from qsim.model import Model
from qsim.study.analysis.estimates import Floats
from qsim.study.running.experiment import RunSpec
from qsim.study.settings import Settings
from qsim.study.storage.functions import require_functions
from qsim.study.storage.record import Record


def agree(stored: Floats, fresh: Floats) -> bool:
    """Equal but for rounding."""
    return stored.shape == fresh.shape and np.allclose(stored, fresh, 1e-9, 1e-12, equal_nan=True)


def agree_in_order(stored: Floats, fresh: Floats) -> bool:
    """Whether the row `fresh` is the row `stored` with further figures among its own."""
    if len(stored) == len(fresh):
        return agree(stored, fresh)
    rest = iter(fresh)
    return all(any(agree(old, new) for new in rest) for old in stored)


def repeats(model: Model, settings: Settings, record: Record) -> bool:
    """Run the first replication again, and compare the figures that both versions have."""
    require_functions(model)
    program = lower(model, native_streams=settings.replications > 1)
    seeds = range(settings.seed, settings.seed + 1)
    fresh = RunSpec(model, batches=settings.batches).run(program.runner(), seeds).values[0]
    names = program.overall.given if program.overall else program.names
    figures = dict(zip(names, fresh.tolist(), strict=True))
    pairs = zip(record.names, record.values.first_row().tolist(), strict=True)
    both = np.array([(old, figures[name]) for name, old in pairs if name in figures])
    return len(both) > 0 and agree(both[:, 0], both[:, 1])
