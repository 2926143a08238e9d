"""Streaming the event log to a CSV or Parquet file."""

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from os import PathLike
from pathlib import Path

import numpy as np

from qsim.formats import whole_file
from qsim.lowering import Program
from qsim.report.extras import frames_extra
from qsim.report.text import spreadsheet_text
from qsim.study.errors import StudyError
from qsim.study.log import Rows

COLUMNS = {
    "replication": np.int64,
    "job": np.int64,
    "kind": np.int32,
    "node": np.int32,
    "unit": np.int64,
    "entry": np.float64,
    "start": np.float64,
    "end": np.float64,
    "exit": np.float64,
    "outcome": np.int32,
}

Writer = Callable[[Rows], None]


def labels(program: Program) -> dict[str, Sequence[str]]:
    """The words behind the codes, for each column that holds codes."""
    return {"kind": program.kinds, "node": program.nodes, "outcome": program.outcomes}


def check_log_path(path: str | PathLike[str]) -> None:
    """Refuse a log that could not be written, which is best done before a long run."""
    if _is_parquet(path):
        with frames_extra("a Parquet log"):
            import_module("pyarrow.parquet")
    elif Path(path).suffix.lower() != ".csv":
        raise StudyError(f"{path}: the name of a log must end in .csv or .parquet")


def log_writer(path: str | PathLike[str], program: Program) -> AbstractContextManager[Writer]:
    """A function that takes batches of rows. The file appears only if the block ends well."""
    check_log_path(path)
    return (_parquet_writer if _is_parquet(path) else _csv_writer)(path, program)


def _is_parquet(path: str | PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".parquet"


def _missing(rows: Rows, name: str) -> np.ndarray:
    return rows[name] < 0 if name == "unit" else np.isnan(rows[name])


@contextmanager
def _csv_writer(path: str | PathLike[str], program: Program) -> Iterator[Writer]:
    words = {
        name: np.array([spreadsheet_text(word) for word in column], dtype=object)
        for name, column in labels(program).items()
    }

    def cells(rows: Rows, name: str) -> np.ndarray:
        if name in words:
            return words[name].take(rows[name])
        return np.where(_missing(rows, name), "", rows[name].astype(object))

    with whole_file(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(COLUMNS)
        yield lambda rows: writer.writerows(
            zip(*(cells(rows, name).tolist() for name in COLUMNS), strict=True)
        )


@contextmanager
def _parquet_writer(path: str | PathLike[str], program: Program) -> Iterator[Writer]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    words = {name: pa.array(column, pa.string()) for name, column in labels(program).items()}

    def column(rows: Rows, name: str) -> pa.Array:
        values = pa.array(rows[name].astype(COLUMNS[name]), mask=_missing(rows, name))
        return pa.DictionaryArray.from_arrays(values, words[name]) if name in words else values

    def table(rows: Rows) -> pa.Table:
        return pa.table({name: column(rows, name) for name in COLUMNS})

    schema = table({name: np.empty(0, dtype) for name, dtype in COLUMNS.items()}).schema
    with whole_file(path, "wb") as file, ParquetWriter(file, schema) as writer:
        yield lambda rows: writer.write_table(table(rows))
