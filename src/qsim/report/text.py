"""Keeping the user's names as plain text, wherever they are written."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from qsim.expr.messages import counted as counted
from qsim.model.fields.data import to_data
from qsim.model.fields.expressions import Call
from qsim.model.fields.loaded import by_name

# Control codes, line separators, and the marks that reorder or cannot be encoded.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """`text` on one line, with the characters that would steer a terminal spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def spreadsheet_text(text: str) -> str:
    """`text` for a CSV cell, behind an apostrophe if a spreadsheet would take it for a formula."""
    cell = "\n".join(map(printable, text.split("\n")))
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def as_data(value: object) -> Any:
    """A part of a model as the data of a file. A file is named, not included."""
    return to_data(value, by_name)


def as_typed(value: object) -> str:
    """A value from a model, much as it is written in a YAML file."""
    value = as_data(value)
    if callable(value) or isinstance(value, Call):
        return (value if isinstance(value, Call) else Call(value)).name
    if value is None:
        return "null"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {as_typed(entry)}" for key, entry in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_typed, value))}]"
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def as_number_or_typed(value: object) -> float | str:
    """A value from a model for a CSV file or a frame, where a number stays one."""
    return value if isinstance(value, int | float) else as_typed(value)


def shortened(text: str, most: int) -> str:
    """At most `most` characters. The middle goes, since names tend to differ at their ends."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}…{text[len(text) - (most - 1) // 2 :]}"


def listed(items: Sequence[str], most: int) -> str:
    """Such as "a, b and c", or past `most` of them "a, b and 4 more"."""
    *first, last = items if len(items) <= most else [*items[:most], f"{len(items) - most:,} more"]
    return f"{', '.join(first)} and {last}" if first else last
