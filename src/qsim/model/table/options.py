"""The options that say how a table is read, in place of a guess."""

import datetime
from collections.abc import Callable, Mapping
from os import PathLike, fspath
from typing import Any, NamedTuple, Self

from qsim.expr.units import UNITS
from qsim.model.fields.validators import FLAG, NAME, RecordField, Validator, as_text, expected


class Options(NamedTuple):
    sheet: str | None = None
    header: bool = True
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    timezone: str | None = None
    format: str | None = None
    date_format: str | None = None
    unit: str | None = None
    origin: str | None = None

    @classmethod
    def among(cls, fields: Mapping[str, Any]) -> Self:
        """Those among fields that `READING` has read."""
        return cls(**{name: fields[name] for name in cls._fields if fields.get(name) is not None})


class Frame:
    """A data frame, in the place of a file's name. Unlike a frame, it can be compared."""

    def __init__(self, frame: Any) -> None:
        self.frame = frame

    def __str__(self) -> str:
        return "the data frame"


def is_frame(data: object) -> bool:
    return isinstance(data, Frame) or hasattr(data, "columns")


def _read_file(data: object) -> str | Frame:
    if isinstance(data, str | PathLike):
        return str(fspath(data))
    if is_frame(data):
        return data if isinstance(data, Frame) else Frame(data)
    raise expected("the name of a .csv, .xlsx or .parquet file", data)


def _text(demand: str, meaning: Callable[[str], Any]) -> Validator:
    """Text for which `meaning` gives something, and raises nothing."""

    def read(data: object) -> Any:
        try:
            if isinstance(data, str) and (found := meaning(data)):
                return found
        except (LookupError, ValueError, OSError):
            pass
        raise expected(demand, data)

    return Validator(read, {"type": "string"})


def _separator(text: str) -> str:
    text = "\t" if text.casefold() in ("\\t", "tab") else text
    return text if len(text) == 1 and text.isascii() and text not in '"\r\n' else ""


def _encoding(name: str) -> str:
    "a".encode(name)  # which refuses a codec such as hex, that is not for text
    return name


def _zone(name: str) -> str:
    from zoneinfo import ZoneInfo

    return ZoneInfo(name).key


def _pattern(text: str) -> str:
    """strptime finds fault with a pattern only as it uses it."""
    directives = [each[:1] for each in text.replace("%%", "").split("%")[1:]]
    is_known = all(each and each in "aAbBdfHIjmMpSyYzZ" for each in directives)
    return text if directives and is_known and len({*directives}) == len(directives) else ""


def _read_origin(data: object) -> str:
    """TOML and Python have dates of their own."""
    return as_text(data.isoformat() if isinstance(data, datetime.date | datetime.time) else data)


PATTERN = _text("a strptime pattern such as %H%M or %d/%m/%Y", _pattern)
FILE = RecordField(
    Validator(_read_file, {"type": "string"}), "A .csv, .xlsx or .parquet file, beside the model."
)


def column_option(about: str) -> RecordField:
    return RecordField(NAME, f"{about} A header, or a number from 1.", None)


READING = {
    "sheet": RecordField(NAME, "The sheet of a workbook: its name, or its number from 0.", None),
    "header": RecordField(FLAG, "False if no row names the columns.", None),
    "separator": RecordField(
        _text("one character, or tab", _separator), "What stands between the cells.", None
    ),
    "decimal": RecordField(
        _text("'.' or ','", lambda mark: mark if mark in (".", ",") else ""),
        "The decimal mark.",
        None,
    ),
    "encoding": RecordField(
        _text("an encoding such as utf-8 or cp1250", _encoding), "That of a CSV file.", None
    ),
    "timezone": RecordField(
        _text("a zone such as Europe/Paris", _zone), "The zone whose clock the log keeps.", None
    ),
    "format": RecordField(PATTERN, "How the times are written, such as %H%M.", None),
    "date_format": RecordField(PATTERN, "How the dates are written, such as %d/%m/%Y.", None),
    "unit": RecordField(
        _text("a unit of time such as s", lambda word: UNITS[word.strip(". ").casefold()]),
        "What a bare number means.",
        None,
    ),
    "origin": RecordField(
        Validator(_read_origin, NAME.schema), "Time 0: midnight, first, or a date and time.", None
    ),
}
"""The fields of `Options`, for a record that names a table."""
