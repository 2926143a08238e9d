"""The cells of workbooks, Parquet files and frames, as text that has one meaning."""

import datetime
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from qsim.model.table import columns
from qsim.model.table.columns import Table, check_limit
from qsim.model.table.options import Options
from qsim.model.table.rows import Body, table_of, tidy


def as_text(cell: object) -> str:
    if isinstance(cell, float):
        # With an exponent, 1.125 cannot be taken for a whole number in groups of three.
        text = float.__repr__(cell).removesuffix(".0")
        return "" if cell != cell else f"{text}e0" if text[-4:-3] == "." else text
    if isinstance(cell, datetime.timedelta):
        return f"{cell.total_seconds():f}".rstrip("0").removesuffix(".") + " s"
    return "" if cell is None else tidy(str(cell)).strip()


def read_frame(frame: Any, options: Options, path: str) -> Table:
    """That of pandas, Polars or Arrow. An index counts if it has a name or holds dates."""
    if hasattr(frame, "iloc"):
        if any(frame.index.names) or frame.index.dtype.kind == "M":
            frame = frame.reset_index(allow_duplicates=True)
        names = frame.columns
        values = [partial(_of_pandas, frame.iloc[:, at].copy()) for at in range(len(names))]
    else:
        frame = frame.to_arrow() if hasattr(frame, "to_arrow") else frame
        names, values = frame.column_names, [partial(_of_arrow, each) for each in frame.columns]
    return _table(path, [*map(str, names)], len(frame), values, options)


def read_parquet(file: Path, path: str, options: Options) -> Table:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise ValueError(f"{path}: Parquet needs pyarrow; install qsim's extra 'frames'") from None
    try:
        size = parquet.read_metadata(file)
        check_limit(path, size.num_rows * size.num_columns, columns.MAX_CELLS, "cells")
        return read_frame(parquet.read_table(file), options, path)
    except ArrowException as error:
        raise ValueError(f"{path}: cannot be read as Parquet ({error})") from None


def _of_pandas(series: Any, count: int) -> Sequence[object]:
    head = series.iloc[:count]
    cells = head.astype(str) if head.dtype.kind == "M" else head.astype(object)
    return list(cells.astype(object).where(head.notna(), None))


def _of_arrow(column: Any, count: int) -> Sequence[object]:
    head = column.slice(0, count)
    is_stamp = str(head.type).startswith("timestamp")
    return list((head.cast("string") if is_stamp else head).to_pylist())


def _table(
    path: str,
    header: Sequence[str],
    length: int,
    values: Sequence[Callable[[int], Sequence[object]]],
    options: Options,
) -> Table:
    """Rows are counted from 1."""
    check_limit(path, length, columns.MAX_ROWS, "rows")
    if not (length and header):
        raise ValueError(f"{path}: there are no rows")
    body = Body(range(1, length + 1), [partial(_texts, each) for each in values])
    return table_of(path, header, 0, body, options, is_typed=True)


def _texts(values: Callable[[int], Sequence[object]], count: int) -> list[str]:
    return [*map(as_text, values(count))]
