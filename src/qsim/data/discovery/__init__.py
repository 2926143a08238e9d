"""A model from an event log."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import numpy as np

from qsim.data.calendar import Span, in_days, span_of
from qsim.data.discovery import text
from qsim.data.discovery.nodes import Network
from qsim.data.discovery.text import Line
from qsim.data.opening import Key, as_study_errors
from qsim.data.reading import read_visits
from qsim.data.visits import Visits
from qsim.expr.messages import counted
from qsim.formats import parse_model
from qsim.model import Model
from qsim.study.notes import warn
from qsim.study.running.progress import progress_bar

_VISITS_IN_A_STUDY = 5_000_000
_REPLICATIONS = 20, 1000
_RARE = 0.01


def discover(
    log: Any,
    *,
    case: Key | None = None,
    activity: Key | None = None,
    start: Key | None = None,
    end: Key | None = None,
    entry: Key | None = None,
    resource: Key | None = None,
    kind: Key | None = None,
    date: Key | None = None,
    **options: Any,
) -> Model:
    """The model that an event log shows. Printed or saved as YAML, it has comments that give the
    rows behind each figure, and what had to be assumed.

    Args:
        log: a file's name or a data frame, with a row for each visit.
        case, activity, start, end: their columns, by header or by number from 1. Those of qsim's
            own log and of XES are found unasked.
        entry: the column of when the case joined the queue.
        resource, kind: those of who did the work, and of the sort of case.
        date: that of the day, beside times of day.
        options: how the table is read, as for `fit`.
    """
    keys = {name: key for name, key in locals().items() if name not in ("log", "options")}
    with progress_bar("Discovering") as bar, as_study_errors():
        visits = read_visits(log, keys, options, None, is_unit_free=True)
        visits = (daily := in_days(visits)) or visits
        span = span_of(visits)
        network = Network(visits, span)
        bar.expect(len(network.names) + 1)
        nodes = [list(network.source_lines())]
        for place in _in_order_of_flow(network):
            bar.advance(1)
            nodes += network.nodes(place)
    nodes += [[Line("type", "sink"), Line("name", network.done)]] * network.is_done_used
    doubts = [*visits.notes, *_doubts(visits), *network.notes]
    lines = [
        *text.comments([*_about(visits, is_daily=daily is not None), *doubts]),
        *text.written([Line("time_unit", visits.time_unit)] * bool(visits.time_unit)),
        "nodes:",
        *(line for node in nodes for line in text.node(node)),
        *text.written([_run(visits, span)]),
    ]
    written = "\n".join(lines) + "\n"
    model = parse_model(written, "discovered.yaml")
    vars(model)["_commented"] = written
    warn(doubts)
    return model


def _in_order_of_flow(network: Network) -> list[int]:
    """By how many steps, on average, cases have behind them there."""
    visits = network.visits
    steps = np.arange(len(visits)) - visits.firsts
    places = [at for at, rows in enumerate(network.rows) if len(rows)]
    return sorted(
        places, key=lambda at: (network.types[at] == "sink", steps[network.rows[at]].mean())
    )


def _about(visits: Visits, *, is_daily: bool) -> Iterator[str]:
    cases = counted(np.count_nonzero(visits.is_first), "case")
    runs = f" in {counted(visits.runs, 'day' if is_daily else 'run')}" * (visits.runs > 1)
    file = PurePath(visits.path).name
    yield f"Discovered from {file}: {counted(len(visits), 'visit')} of {cases}{runs}."
    if is_daily:
        yield "The place empties at night, so a replication is one of the days that had arrivals."
    if visits.origin:
        form = "%H:%M on each" if is_daily else "%A %Y-%m-%d %H:%M"
        yield f"Time 0 is {visits.origin:{form}}."
    if visits.time_unit is None:
        yield "Times are in the log's own numbers."
    yield "Assumed: each queue is first come, first served, and has no limit."


def _doubts(visits: Visits) -> Iterator[str]:
    if not visits.has_entry:
        yield (
            "The log has no entry times. So a case arrives when its first work starts, which hides "
            "that queue, and all the time between two steps counts as waiting."
        )
    overlaps = np.count_nonzero(~visits.is_first & (visits.start < np.roll(visits.end, 1)))
    if overlaps > _RARE * len(visits):
        yield f"{overlaps:,} visits start before the case's last has ended; here they follow it."
    named = np.array([*map(bool, visits.names["resource"])])[visits.resource]
    pairs = np.unique(
        visits.resource[named] * len(visits.names["activity"]) + visits.activity[named]
    )
    shared = np.flatnonzero(np.bincount(pairs // len(visits.names["activity"])) > 1)
    if any(not visits.names["resource"][at].isdecimal() for at in shared.tolist()):
        yield (
            f"Of the resources, {len(shared):,} work at several activities. Here each activity has "
            "units of its own, which may understate the waits; to share them, use `needs`."
        )


def _run(visits: Visits, span: Span) -> Line:
    until = "empty" if span.is_emptied else text.instant(span.end, visits.time_unit)
    fewest, most = _REPLICATIONS
    affordable = float(f"{_VISITS_IN_A_STUDY * visits.runs / len(visits):.1g}")
    replications = min(max(int(affordable), fewest), most)
    return Line(
        "run", {"until": until, "replications": replications}, "As long as the log, from empty."
    )
