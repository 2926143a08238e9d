"""Opening the table that a function of this layer is given."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from qsim.model import ModelError, did_you_mean
from qsim.model.fields.numbers import evaluate
from qsim.model.fields.validators import record
from qsim.model.table.columns import Table
from qsim.model.table.opening import headed, open_table
from qsim.model.table.options import FILE, READING, Options, is_frame
from qsim.study.errors import StudyError

Key = str | int
"""A column: its header, or its number from 1."""

_OPTIONS = record(file=FILE, **READING)


def is_table(data: object) -> bool:
    return isinstance(data, str | PathLike) or is_frame(data)


@contextmanager
def as_study_errors() -> Iterator[None]:
    """The reader of tables raises a plain ValueError."""
    try:
        yield
    except ValueError as error:
        if type(error) is not ValueError:
            raise
        raise StudyError(str(error)) from None


def opened(source: object, options: Mapping[str, Any], *wanted: Key | None) -> Table:
    """The header is looked for by the `wanted` columns."""
    for name in options.keys() - READING.keys():
        raise TypeError(f"unexpected keyword {name!r}{did_you_mean(name, READING)}")
    try:
        given = _OPTIONS.read({"file": source, **options})
    except ModelError as error:
        message, (option,) = error._mistakes[0][:2]
        raise StudyError(f"the option {option!r}: " * (option != "file") + message) from None
    tests = headed(*(str(key) for key in wanted if key is not None))
    return open_table(given["file"], Path(), tests, Options.among(given))


def length_of(
    given: float | str, option: str, time_unit: str | None, *, may_be_bare: bool
) -> float:
    """A step or a period. A bare number counts in `time_unit`, if it `may_be_bare`."""
    try:
        length = evaluate(str(given), time_unit)
        is_bare = time_unit is None or length == evaluate(
            str(given), "wk" if time_unit != "wk" else "s"
        )
    except ModelError as error:
        advice = "; say what the table's numbers mean with the option 'unit'" * (time_unit is None)
        raise StudyError(f"the option {option!r}: {error}{advice}") from None
    if not length > 0 or (is_bare and not may_be_bare):
        raise StudyError(f"the option {option!r} takes a length of time such as 1h, not {given!r}")
    return length
