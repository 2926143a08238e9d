"""Tidy pandas frames: one observation to a row, one variable to a column."""

from collections.abc import Sequence

import numpy as np

from qsim.lowering import Program
from qsim.report import tidy
from qsim.report.extras import frames_extra
from qsim.report.log import COLUMNS, labels
from qsim.study.errors import StudyError
from qsim.study.log import Rows
from qsim.study.study import Study
from qsim.study.warmup import WarmupAdvice

with frames_extra("a data frame"):
    import pandas as pd


def estimates(thing: tidy.Reportable) -> pd.DataFrame:
    """A row for each metric, and for each scenario or point; the columns of the CSV file."""
    return _frame(tidy.tidy(thing))


def replications(study: Study) -> pd.DataFrame:
    """A row for each metric of each replication, or of each batch."""
    values = study._record.values.columns()
    count, width = values.shape
    index = np.repeat(np.arange(count), width)
    if study.settings.batches:
        sample = {"batch": index}
    else:
        sample = {"replication": index, "seed": study.settings.seed + index}
    metric = pd.Categorical.from_codes(np.tile(np.arange(width), count), pd.Index(list(study)))
    return pd.DataFrame({**sample, "metric": metric, "value": values.ravel()})


def series(thing: Study | WarmupAdvice) -> pd.DataFrame:
    """A row for each level and time."""
    if isinstance(thing, WarmupAdvice):
        return estimates(thing)
    if not thing.series:
        raise StudyError('this study sampled no series; run it with, say, series=["*.queue"]')
    return _frame(tidy.series(thing.series))


def log(program: Program, batches: Sequence[Rows]) -> pd.DataFrame:
    """A row for each visit."""
    frame = pd.DataFrame(
        {
            name: np.concatenate([np.empty(0, dtype), *(rows[name] for rows in batches)])
            for name, dtype in COLUMNS.items()
        }
    )
    for name, words in labels(program).items():
        frame[name] = pd.Categorical.from_codes(frame[name], pd.Index(words))
    frame["unit"] = frame["unit"].astype("Int64").mask(frame["unit"] < 0)
    return frame


def _frame(table: tidy.Tidy) -> pd.DataFrame:
    return pd.DataFrame(table.rows, columns=list(table.header))
