"""A node for each activity of a log."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from qsim.data.calendar import Span
from qsim.data.discovery.arrivals import arrivals
from qsim.data.discovery.lengths import fitted, fitted_by_kind
from qsim.data.discovery.routes import route, shares
from qsim.data.discovery.staffing import staffing_lines
from qsim.data.discovery.text import Line
from qsim.data.visits import Codes, Ending, Visits
from qsim.expr.messages import counted
from qsim.model.errors import shown
from qsim.model.fitting.sample import Floats

_NOTABLE = 0.02  # of the time spent at an activity: a shorter way there is left out
_NO_KIND = "unknown"


class Network:
    """An activity in which nobody is served is a source if cases only begin there, and a sink if
    they only end there."""

    def __init__(self, visits: Visits, span: Span) -> None:
        self.visits, self.span = replace(visits, kind=visits.kind[visits.firsts]), span
        self.names = list(visits.names["activity"])
        self.kinds = [name or _NO_KIND for name in visits.names["kind"]]
        self.rows = visits.rows_by_activity()
        self.types = [self._type(rows) for rows in self.rows]
        self.notes: list[str] = []
        self.arrival_lines, self.opens = arrivals(visits, span)
        sources = [name for name, it in zip(self.names, self.types, strict=True) if it == "source"]
        self.source = sources[0] if len(sources) == 1 else self._unused("arrivals")
        self.done = self._unused("done")
        self.is_done_used = False
        self.following = np.where(visits.is_last, len(self.names), np.roll(visits.activity, -1))
        self.before = np.where(visits.is_first, len(self.names), np.roll(visits.activity, 1))
        self.ways = np.where(visits.is_first, np.nan, visits.entry - np.roll(visits.exit, 1)).clip(
            0
        )
        self.doors = [self._door(at) for at in range(len(self.names))]

    def _type(self, rows: Codes) -> str:
        visits = self.visits
        if not np.isnan(visits.start[rows]).all():
            return "server"
        if visits.is_first[rows].all():
            return "source"
        if not (visits.exit[rows] > visits.entry[rows]).any():
            return "sink" if visits.is_last[rows].all() else "junction"
        return "delay"

    def _unused(self, name: str) -> str:
        while name in self.names:
            name += "_"
        return name

    def _door(self, activity: int) -> str:
        """Where a case is sent to reach an activity: there, or to a delay on the way."""
        rows, name = self.rows[activity], self.names[activity]
        stay = np.nansum(self.visits.exit[rows] - self.visits.entry[rows])
        return (
            self._unused(f"to {name}")
            if np.nansum(self.ways[rows]) > _NOTABLE * stay + 1e-9
            else name
        )

    def source_lines(self) -> Iterator[Line]:
        visits = self.visits
        yield from (Line("type", "source"), Line("name", self.source))
        yield from self.arrival_lines
        if len(kinds := shares(visits.kind[visits.is_first], self.kinds)) > 1:
            yield Line("kind", {"choice": kinds})
        is_made = np.array([it == "source" for it in self.types])[visits.activity]
        rows = np.flatnonzero(visits.is_first & ~(is_made & (visits.ending != Ending.COMPLETED)))
        targets = np.where(is_made, self.following, visits.activity)[rows]
        has_way = self.ways[np.minimum(rows + 1, len(visits) - 1)] > 0
        yield self._route("to", rows, targets, is_direct=not (is_made[rows] & has_way).any())

    def nodes(self, activity: int) -> Iterator[list[Line]]:
        visits, rows = self.visits, self.rows[activity]
        name, type_ = self.names[activity], self.types[activity]
        if self.doors[activity] != name:
            ways = self.ways[rows]
            time, comment = fitted(ways[~np.isnan(ways)], noun="way")
            head = [Line("type", "delay"), Line("name", self.doors[activity])]
            yield [
                *head,
                Line("time", time, f"From the step before to the entry: {comment}"),
                Line("to", name),
            ]
        if type_ == "source":
            return
        own, lines = visits.at(rows), [Line("type", type_), Line("name", name)]
        if type_ == "server":
            lines += staffing_lines(own, self.span, visits.latest, self.opens)
            lines += [self._lengths("service", own, own.start, own.end), *self._patience(own, rows)]
            self._note_what_is_left_out(name, own)
        elif type_ == "delay":
            lines.append(self._lengths("time", own, own.entry, own.exit))
        done = rows[own.ending == Ending.COMPLETED]
        yield lines + ([self._route("to", done, self.following[done])] if type_ != "sink" else [])

    def _lengths(self, field: str, own: Visits, start: Floats, end: Floats) -> Line:
        is_open = np.isnan(end) & (own.ending == Ending.UNFINISHED)
        lengths = np.where(is_open, self.visits.latest, end) - start
        kept = ~np.isnan(lengths)
        if not (kept & ~is_open).any():
            return Line(field, float(np.nanmax(lengths, initial=0)), "A guess: no visit ended.")
        return Line(
            field, *fitted_by_kind(lengths[kept], is_open[kept], own.kind[kept], self.kinds)
        )

    def _patience(self, own: Visits, rows: Codes) -> Iterator[Line]:
        """One who is served after a wait would have waited at least so long."""
        gave_up = own.ending == Ending.GAVE_UP
        if gave_up.any():
            waits = np.where(gave_up, own.exit, own.start) - own.entry
            kept = gave_up | (waits > 0)
            after, comment = fitted(waits[kept], ~gave_up[kept], noun="wait")
            renege, left = {"after": after}, rows[gave_up]
            if not self.visits.is_last[left].all():
                renege["to"] = self._route("to", left, self.following[left]).value
            yield Line("renege", renege, f"Given up: {comment}")

    def _route(self, field: str, rows: Codes, targets: Codes, *, is_direct: bool = False) -> Line:
        self.is_done_used |= not len(rows) or bool((targets == len(self.names)).any())
        if not len(rows):
            return Line(field, self.done, "Assumed, since no case went on from here.")
        names = [*(self.names if is_direct else self.doors), self.done]
        return Line(
            field, *route(targets, names, self.visits.kind[rows], self.kinds, self.before[rows])
        )

    def _note_what_is_left_out(self, name: str, own: Visits) -> None:
        if turned := np.count_nonzero(own.ending == Ending.TURNED_AWAY):
            self.notes.append(
                f"Not modelled: {counted(turned, 'visit')} to {shown(name)} ended otherwise than "
                "by service or giving up. A limit on its queue may be missing."
            )
        if blocked := np.count_nonzero(own.exit > own.end):
            self.notes.append(
                f"Not modelled: {counted(blocked, 'job')} at {shown(name)} could not leave when "
                "served. A limit on the next queue may be missing."
            )
