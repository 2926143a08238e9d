"""Read a log of arrivals from a table."""

import re
from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np

from qsim.expr.units import SECONDS
from qsim.model.fields.frozen import EMPTY
from qsim.model.table.columns import Table, TextColumn
from qsim.model.table.doubts import days_elsewhere, only_instants
from qsim.model.table.durations import read_counts
from qsim.model.table.instants import Instants, read_instants
from qsim.model.table.opening import headed, open_table
from qsim.model.table.options import Options
from qsim.model.trace import Account, Trace, service_at
from qsim.model.trace.advice import advice_if_ignored
from qsim.model.trace.cells import ParsedColumns

_ROLES = ("kind", "priority", "service")
_WORD = re.compile(r"(?!P[T\d])[^\W\d]")  # PT5M is a duration, if not one that qsim reads


def read_trace(written: str | Mapping[str, Any], time_unit: str | None, folder: Path) -> Trace:
    """`written` is a file's name, or the long form."""
    given = {"file": written} if isinstance(written, str) else written
    tests = headed(given.get("time", "time"))
    table = open_table(given["file"], folder, tests, Options.among(given))
    days, counts = _column(table, given, "date"), _column(table, given, "count", is_usual=False)
    roles = _roles(table, given)
    clock = _column(table, given, "time")
    if clock is None:
        line = "name the one of arrivals, as in `trace: {file: FILE, time: COLUMN}`"
        clock = only_instants(table, [counts, *roles.values()], days, line)
    days = None if days is clock else days
    text = clock.borrowed()
    found = read_instants(
        table, [text], time_unit, days and days.borrowed(), days_are_named="date" in given
    )
    [times] = found.times
    order = np.argsort(times, kind="stable")
    first, last = (_spelling(text, found, int(order[at]), time_unit) for at in (0, -1))
    order = order if counts is None else order.repeat(read_counts(counts)[order])

    texts, doubts = _attributes(table, clock)
    worded = {name: reason for name in roles if (reason := _worded(name, roles[name], given))}
    taken = {name: column for name, column in roles.items() if name not in worded}
    texts = {
        name: it for name, it in (texts | taken).items() if name in taken or name not in _ROLES
    }
    timed = [name for name in texts if name.partition(".")[0] == "service" and name in roles]
    patterns = dict.fromkeys(timed, given["service_format"]) if "service_format" in given else {}
    timing = [each for each in (clock, days, counts) if each]
    if found.form == "clock" and days is None and "date" not in given:
        table.warnings.extend(days_elsewhere(table, clock))
    account = Account(
        len(times),
        first,
        last,
        tuple(each.header for each in timing),
        {name: column.header for name, column in texts.items()},
        worded,
        advice_if_ignored(texts, [*timing, *roles.values()], times, bool(counts), bool(timed)),
        (*table.warnings, *(text for each in timing for text in each.warnings())),
    )
    parsed = ParsedColumns(texts, order, time_unit, patterns, doubts)
    rows = np.asarray(table.rows)[order]
    return Trace(
        table.path, times[order], parsed, rows, EMPTY if given is not written else given, account
    )


def _column(
    table: Table, given: Mapping[str, Any], option: str, *, is_usual: bool = True
) -> TextColumn | None:
    """The one that an option names, or else the one that is headed by the option's name."""
    if option in given:
        return None if given[option] is False else table.column(given[option], option)
    return table.find(option) if is_usual else None


def _roles(table: Table, given: Mapping[str, Any]) -> dict[str, TextColumn]:
    """The columns that give a job its kind, priority and service times, by attribute."""
    by_server = given["service"] if isinstance(given.get("service"), Mapping) else {}
    found = {name: _column(table, given, name) for name in _ROLES[: 2 if by_server else 3]}
    found |= {service_at(server): table.column(key, "service") for server, key in by_server.items()}
    return {name: column for name, column in found.items() if column}


def _spelling(clock: TextColumn, found: Instants, position: int, time_unit: str | None) -> str:
    if found.origin is None or not found.drifts:
        return clock.cells[position]
    since = (found.times[0][position] + found.drifts[0][position]) * SECONDS[str(time_unit)]
    return str(found.origin + timedelta(seconds=round(since)))


def _attributes(table: Table, clock: TextColumn) -> tuple[dict[str, TextColumn], dict[str, str]]:
    """Each other column by its attribute, and what is wrong for one whose header is there twice."""
    texts, doubts = dict[str, TextColumn](), dict[str, str]()
    for column in table.headed:
        name = column.header.casefold()
        if column is not clock and texts.setdefault(name, column) is not column:
            place = f"{table.path}, row {table.header_row}, column {column.header!r}"
            doubts[name] = f"{place}: two columns have this header"
    return texts, doubts


def _worded(name: str, column: TextColumn, given: Mapping[str, Any]) -> str | None:
    """A column that no option names may hold words, such as High or Loan, by this header."""
    if name in given or name not in ("priority", "service"):
        return None
    column = column.borrowed()
    cells = [*filter(None, dict.fromkeys(column.cells))]
    words = [*filter(_WORD.match, cells)]
    if not words or (name == "service" and len(words) < len(cells)):
        return None
    advice = f"to use its words, give the option `kind: {column.header}`"
    return str(column.error(words[0], f"is not a number, so the column is ignored; {advice}"))
