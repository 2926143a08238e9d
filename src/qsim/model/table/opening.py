"""Open a table, whatever holds it."""

import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from qsim.model.errors import did_you_mean
from qsim.model.table import columns
from qsim.model.table.columns import Table, check_limit
from qsim.model.table.csv_file import read_csv
from qsim.model.table.header import MAX_TITLE_ROWS, IsHeader, above_figures, naming
from qsim.model.table.options import Frame, Options
from qsim.model.table.typed import read_frame, read_parquet
from qsim.model.text import decoded


def headed(*headers: str | None) -> list[IsHeader]:
    """The tests for the header of a table of figures, which may have one of these columns."""
    return [naming(each for each in headers if each and not each.isdecimal()), above_figures]


def open_table(
    source: str | Frame,
    folder: Path,
    tests: Sequence[IsHeader],
    options: Options = Options(),  # noqa: B008
    demand: str = "for a table without one, set the option 'header' to false",
) -> Table:
    """The header is the first row that passes the first of the `tests` that any row passes."""
    path = str(source)
    if isinstance(source, Frame):
        return read_frame(source.frame, options, path)
    try:
        table = _read_file(folder / source, path, tests, options)
    except UnicodeError:
        advice = "save it as \"CSV UTF-8\" or as .xlsx, or give the option 'encoding'"
        raise ValueError(f"{path}: cannot be read as text; {advice}") from None
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror or error}") from None
    if table is None:
        raise ValueError(
            f"{path}: no header was found in the first {MAX_TITLE_ROWS} rows; {demand}"
        )
    return table


def _read_file(file: Path, path: str, tests: Sequence[IsHeader], options: Options) -> Table | None:
    if "\0" in path or not file.is_file():
        hint = did_you_mean(file.name, _neighbours(file))
        raise ValueError(f"{path}: there is no such file (looked for {file.absolute()}){hint}")
    check_limit(path, file.stat().st_size, columns.MAX_BYTES, "bytes")
    if file.suffix.lower() in (".xlsx", ".xlsm"):
        from qsim.model.table.workbook import read_workbook  # on use, for a quick start

        return read_workbook(file, path, tests, options)
    if options.sheet is not None:
        raise ValueError(f"{path}: only a workbook takes the option 'sheet'")
    if file.suffix.lower() == ".parquet":
        return read_parquet(file, path, options)
    if options.encoding is None:
        return read_csv(decoded(file.read_bytes()), path, tests, options)
    text = io.TextIOWrapper(io.BytesIO(file.read_bytes()), options.encoding).read()
    return read_csv(text.removeprefix("\ufeff"), path, tests, options)


def _neighbours(file: Path) -> Iterable[str]:
    is_searchable = "\0" not in str(file) and file.parent.is_dir()
    return (each.name for each in file.parent.glob("*.*")) if is_searchable else ()
