"""Read an event log from a table."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from qsim.data.calendar import day_length
from qsim.data.opening import Key, opened
from qsim.data.visits import TIMES, Codes, Ending, Visits
from qsim.expr.units import SECONDS
from qsim.model.errors import shown
from qsim.model.fitting.observations import spoken_unit
from qsim.model.fitting.sample import Floats
from qsim.model.table.columns import Table, TextColumn, listed
from qsim.model.table.doubts import days_elsewhere
from qsim.model.table.durations import converted
from qsim.model.table.instants import read_instants

MOST_ACTIVITIES = 500

_HEADERS = {
    "case": ("case", "job", "case:concept:name", "case id", "case_id", "caseid"),
    "activity": ("activity", "node", "concept:name"),
    "start": ("start", "start_timestamp", "start timestamp", "start_time", "start time"),
    "end": (
        *("end", "end_timestamp", "end timestamp", "complete timestamp", "end_time", "end time"),
        "time:timestamp",
    ),
    "entry": ("entry",),
    "resource": ("resource", "org:resource", "unit"),
    "kind": ("kind",),
    "date": ("date",),
}
"""What each column is headed in qsim's own log, in XES, and in the exports of mining tools."""
_OWN = ("replication", "job", "node", "exit", "outcome")
_ENDINGS = {
    "completed": Ending.COMPLETED,
    "reneged": Ending.GAVE_UP,
    "unfinished": Ending.UNFINISHED,
}
_TRANSITIONS = {"entry": "schedule", "start": "start", "end": "complete"}
_GUARDED = re.compile(r"^'(?=\s*[-=+@])")  # as qsim's log keeps a name from being a formula
_RESERVED = ("run", "wip", "next")

Columns = dict[str, TextColumn]


def read_visits(
    source: object,
    keys: Mapping[str, Key | None],
    options: Mapping[str, Any],
    time_unit: str | None,
    *,
    is_unit_free: bool = False,
) -> Visits:
    """If the unit `is_unit_free`, it is the one that suits the log. Raises ValueError."""
    table = opened(source, options, *([keys["case"]] if keys["case"] else _HEADERS["case"]))
    columns = _columns(table, keys)
    read_in = "s" if is_unit_free else time_unit
    times, origin, is_bare = _times(table, columns, read_in, days_are_named=bool(keys["date"]))
    labels = {name: _labels(columns, name) for name in ("case", "activity", "kind", "resource")}
    run = _labels(columns, "replication")[0]
    case = np.unique(run * len(labels["case"][1]) + labels["case"][0], return_inverse=True)[1]
    if len(labels["activity"][1]) > MOST_ACTIVITIES:
        problem = (
            f"has {len(labels['activity'][1]):,} activities, and the limit is {MOST_ACTIVITIES}"
        )
        raise ValueError(f"{table.path}: the column {shown(columns['activity'].header)} {problem}")
    rows = np.arange(len(case))
    if "lifecycle" in columns:
        rows, times = _paired(
            table, columns, case * MOST_ACTIVITIES + labels["activity"][0], times["end"]
        )
    _check_order(columns, times, rows)
    if is_unit_free:
        time_unit = table.options.unit if is_bare else _suited_unit(times)
        times = {name: converted(values, "s", time_unit) for name, values in times.items()}
    names = {name: labels[name][1] for name in ("activity", "kind", "resource")}
    names["activity"] = [it + " step" * (it.casefold() in _RESERVED) for it in names["activity"]]
    notes = [*(text for column in columns.values() for text in column.warnings()), *table.warnings]
    arrays: dict[str, Any] = {name: labels[name][0][rows] for name in names}
    arrays |= {name: times.get(name, np.full(len(rows), np.nan)) for name in TIMES}
    visits = Visits(
        path=table.path,
        run=run[rows],
        case=case[rows],
        **arrays,
        ending=_endings(columns, times),
        names=names,
        has_entry="entry" in times,
        time_unit=time_unit,
        origin=origin,
        notes=tuple(f"{text}." for text in notes),
    )
    return _in_order(visits)


def _columns(table: Table, keys: Mapping[str, Key | None]) -> Columns:
    found = {
        name: table.find(*usual) if keys[name] is None else table.column(str(keys[name]), name)
        for name, usual in _HEADERS.items()
    }
    if all(map(table.find, _OWN)):
        found |= {name: table.find(name) for name in ("replication", "exit", "outcome")}
    elif found["resource"] and keys["resource"] is None and found["resource"] is table.find("unit"):
        found["resource"] = None  # in other logs a unit is a ward or a measure
    if found["start"] is None:
        found["lifecycle"] = table.find("lifecycle:transition")
    for name in ("case", "activity", "end", "start"):
        if found[name] is None and not (name == "start" and found["lifecycle"]):
            raise ValueError(
                f"{table.path}: say which column holds the {name} of each visit, with the option "
                f"{name!r}; there are {listed(each.header for each in table.headed)}"
            )
    return {name: column for name, column in found.items() if column}


def _labels(columns: Columns, name: str) -> tuple[Codes, list[str]]:
    if name not in columns:
        return np.zeros(len(columns["case"].rows), np.intp), [""]
    column = columns[name].borrowed()
    codes, words = column.codes()
    if name in ("case", "activity") and "" in words:
        raise column.error("", f"stands where the {name} must")
    return codes, [_GUARDED.sub("", word) for word in words] if name in (
        "activity",
        "kind",
    ) else words


def _times(
    table: Table, columns: Columns, time_unit: str | None, *, days_are_named: bool
) -> tuple[dict[str, Floats], Any, bool]:
    """By the clock that held when each visit began; also the origin, and if they were bare."""
    texts = {name: columns[name].borrowed() for name in TIMES if name in columns}
    texts = {name: column for name, column in texts.items() if name == "end" or any(column.cells)}
    if not any(texts["end"].cells):
        raise ValueError(f"{table.path}: the column {shown(texts['end'].header)} is empty")
    days, listed_ = columns.get("date"), list(texts.values())
    read = read_instants(
        table, listed_, time_unit, days, days_are_named=days_are_named, may_be_empty=listed_
    )
    if read.form == "clock" and days is None:
        table.warnings.extend(days_elsewhere(table, listed_[0]))
    times = dict(zip(texts, read.times, strict=True))
    if read.drifts:
        drift = _earliest(*read.drifts)
        times = {name: values + drift for name, values in times.items()}
    if days is not None and time_unit in SECONDS and read.form == "date":
        day, begun = day_length(time_unit), _earliest(*times.values())
        times = {
            name: it + day * (it < begun - day / 2) for name, it in times.items()
        }  # past midnight
    first, last = np.nanmin([*times.values()]), np.nanmax([*times.values()])
    if read.form == "number" and not table.options.origin and first > 10 * (last - first):
        day = day_length(time_unit) if table.options.unit else 0
        start = first // day * day if day else first
        times = {name: values - start for name, values in times.items()}
        table.warnings.append(
            f"The log starts late, so time 0 is put at {'midnight' if day else 'its first instant'}"
        )
    return times, read.origin, read.form == "number"


def _earliest(*columns: Floats) -> Floats:
    """In each row, the first of these that is known."""
    found = columns[-1]
    for column in reversed(columns[:-1]):
        found = np.where(np.isnan(column), found, column)
    return found


def _paired(
    table: Table, columns: Columns, group: Codes, instants: Floats
) -> tuple[Codes, dict[str, Floats]]:
    """From a row for each event to one for each visit, which is given by the row of its start.

    Within a case and an activity, the k-th start goes with the k-th of each other transition.
    """
    codes, words = columns["lifecycle"].codes()
    found = {}
    for name, word in _TRANSITIONS.items():
        rows = np.flatnonzero(np.array([each.casefold() == word for each in words])[codes])
        rows = rows[np.lexsort((instants[rows], group[rows]))]
        turn = np.arange(len(rows)) - np.searchsorted(group[rows], group[rows])
        found[name] = rows, group[rows] * len(group) + turn
    rows, wanted = found["start"]
    if not len(rows):
        raise ValueError(
            f"{table.path}: no event is a start, so work cannot be told from waiting; if a column "
            "holds the starts, give the option 'start'"
        )
    times = {}
    for name, (events, keys) in found.items():
        if len(events):
            places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
            times[name] = np.where(keys[places] == wanted, instants[events[places]], np.nan)
    if left := len(group) - sum(np.count_nonzero(~np.isnan(each)) for each in times.values()):
        table.warnings.append(f"Left out, as not belonging to a start: {left:,} of the events")
    return rows, {"end": np.full(len(rows), np.nan)} | times


def _check_order(columns: Columns, times: Mapping[str, Floats], rows: Codes) -> None:
    for position in np.flatnonzero(np.isnan(_earliest(*times.values())))[:1].tolist():
        raise columns["end"].error_at(rows[position], "and no other time stands in this row")
    for earlier, later in (("entry", "start"), ("start", "end"), ("entry", "end")):
        if earlier in times and later in times:
            for position in np.flatnonzero(times[later] < times[earlier])[:1].tolist():
                column = columns.get(later, columns["end"])
                raise column.error_at(rows[position], f"is before the {earlier} of its visit")


def _suited_unit(times: Mapping[str, Floats]) -> str:
    lengths = times["end"] - times.get("start", np.nan)
    return spoken_unit(float(np.median(lengths[lengths > 0]))) if (lengths > 0).any() else "min"


def _endings(columns: Columns, times: Mapping[str, Floats]) -> Codes:
    """Outside qsim's own log, a visit that ended without a start was given up."""
    if "outcome" in columns:
        codes, words = columns["outcome"].codes()
        return np.array([_ENDINGS.get(word, Ending.TURNED_AWAY) for word in words], np.intp)[codes]
    start = times.get("start", np.nan)
    has_waited = np.isnan(start) & ~np.isnan(times.get("entry", np.nan))
    ended = np.where(has_waited, Ending.GAVE_UP, Ending.COMPLETED)
    return np.where(np.isnan(times["end"]), Ending.UNFINISHED, ended).astype(np.intp)


def _in_order(visits: Visits) -> Visits:
    """Sorted, and with the entries and exits that the log lacks."""
    left = _earliest(visits.exit, visits.end)
    begun = _earliest(visits.entry, visits.start, visits.end)
    order = np.lexsort((np.nan_to_num(left, nan=np.inf), begun, visits.case))
    visits, left, begun = visits.at(order), left[order], begun[order]
    if not visits.has_entry:
        begun = np.where(visits.is_first, begun, np.fmin(np.roll(left, 1), begun))
    return replace(visits, entry=begun, exit=left)
