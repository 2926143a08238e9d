"""The field `trace` of a source: a file's name, or the long form with its options."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from qsim.model.errors import ModelError
from qsim.model.fields.data import to_data
from qsim.model.fields.loaded import key_of, remembering
from qsim.model.fields.validators import NAME, RecordField, Validator, mapping_or, record, table
from qsim.model.table.options import FILE, PATTERN, READING, column_option, is_frame
from qsim.model.trace import Trace

_OR_NONE = Validator(
    lambda data: data if data is False else NAME.read(data), {"anyOf": [NAME, {"const": False}]}
)


def _role(about: str, validator: Validator = _OR_NONE) -> RecordField:
    about += " False ignores a column that has this name as its header."
    return column_option(about)._replace(validator=validator)


_LONG_FORM = record(
    file=FILE,
    time=column_option("The instants of arrival."),
    date=_role("The days, beside times of day."),
    kind=_role("The kinds."),
    priority=_role("The priorities."),
    service=_role("The service times, or {server: column}.", mapping_or(table(NAME), _OR_NONE)),
    count=column_option("How many jobs each row stands for."),
    **READING,
    service_format=RecordField(PATTERN, "How service times are written, such as %M:%S.", None),
)


def _read(data: object) -> Any:
    """A file stays a name here. The model reads it, since dates need its time unit."""
    if isinstance(data, Trace):
        return data
    if isinstance(data, Mapping) and {"path", "times"} & data.keys() and "file" not in data:
        try:
            return Trace.from_data(data)
        except ValueError as error:
            raise ModelError(str(error)) from None
    if isinstance(data, Mapping) or is_frame(data):
        return _LONG_FORM.read(data if isinstance(data, Mapping) else {"file": data})
    return FILE.validator.read(data)


_STORED = {"type": "object", "required": ["path", "times", "columns", "rows"]}
TRACE = Validator(_read, {"anyOf": [{"type": "string"}, _LONG_FORM, _STORED]})


def loaded_trace(
    field: str | PathLike[str] | Mapping[str, Any], folder: Path, time_unit: str | None
) -> Trace:
    """Raises ValueError with the file's name and, for a bad cell, its row and column."""
    from qsim.model.trace.reading import read_trace  # on use, for a quick start

    written = to_data(field)
    with remembering() as memory:
        known = _read(memory.get(key := key_of(written), written))
        if not isinstance(known, Trace):
            known = read_trace(written, time_unit, folder)
        memory[key] = known
    return known
