"""Writing a model as YAML, with a comment above each figure."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from qsim.data.fitting import written_length
from qsim.expr.units import SECONDS
from qsim.formats.flow import as_flow
from qsim.model.fitting.candidate import rounded

_WIDTH = 100


class Line(NamedTuple):
    field: str
    value: Any
    comment: str = ""


def instant(time: float, time_unit: str | None) -> float | str:
    """Within the first days, as on a clock."""
    minutes = rounded(time * SECONDS[time_unit] / 60, 12) if time_unit else None
    if isinstance(minutes, int) and 60 <= minutes < 2880:
        return f"{minutes // 60}:{minutes % 60:02}"
    return written_length(time, time_unit)


def comments(sentences: Iterable[str], indent: str = "") -> Iterator[str]:
    """A name from the log cannot end a comment, since all that is not printable goes."""
    for sentence in filter(None, sentences):
        text = "".join(each if each.isprintable() else " " for each in sentence)
        yield from (f"{indent}# {line}" for line in textwrap.wrap(text, _WIDTH - len(indent) - 2))


def written(lines: Sequence[Line], indent: str = "", first: str | None = None) -> Iterator[str]:
    for at, (field, value, comment) in enumerate(lines):
        yield from comments([comment], indent)
        yield from _wrapped(
            f"{first if first and not at else indent}{field}: {as_flow(value)}", indent
        )


def node(lines: Sequence[Line]) -> Iterator[str]:
    return written(lines, "    ", "  - ")


def _wrapped(line: str, indent: str) -> Iterator[str]:
    """Broken after the commas that stand outside quotes."""
    pieces = re.findall(r'(?:"(?:[^"\\]|\\.)*"|[^,"])+,?', line)
    current = ""
    for piece in pieces:
        if current and len(current) + len(piece) > _WIDTH:
            yield current
            current = f"{indent} "
        current += piece
    yield current
