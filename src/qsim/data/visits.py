"""An event log, read as arrays with a row for each visit of a case to an activity."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from enum import IntEnum
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qsim.model.fitting.sample import Flags, Floats

Codes = NDArray[np.intp]
TIMES = ("entry", "start", "end", "exit")


class Ending(IntEnum):
    COMPLETED = 0
    GAVE_UP = 1
    UNFINISHED = 2
    TURNED_AWAY = 3


@dataclass(frozen=True, eq=False)
class Visits:
    """The visits of a case follow each other, in the order of time. What is unknown is nan."""

    path: str
    run: Codes
    """A log may hold several runs or days, each from its own time 0."""
    case: Codes
    activity: Codes
    kind: Codes
    resource: Codes
    ending: Codes
    entry: Floats
    start: Floats
    end: Floats
    exit: Floats
    names: Mapping[str, list[str]]
    """The words behind `activity`, `kind` and `resource`."""
    has_entry: bool
    """If not, a visit's entry is the end of the one before, or else its own start."""
    time_unit: str | None
    origin: datetime | None
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.case)

    def at(self, rows: Any) -> Self:
        arrays = {name: it[rows] for name, it in vars(self).items() if name in _COLUMNS}
        return replace(self, **arrays)

    @cached_property
    def runs(self) -> int:
        return int(self.run.max()) + 1

    @cached_property
    def is_first(self) -> Flags:
        return np.diff(self.case, prepend=-1).astype(bool)

    @cached_property
    def is_last(self) -> Flags:
        return np.diff(self.case, append=-1).astype(bool)

    @cached_property
    def firsts(self) -> Codes:
        """For each visit, the row of its case's first."""
        return np.flatnonzero(self.is_first).take(np.cumsum(self.is_first) - 1)

    @cached_property
    def born(self) -> Floats:
        """When each visit's case arrived."""
        return self.entry[self.firsts]

    @cached_property
    def latest(self) -> float:
        return float(np.nanmax([np.nanmax(vars(self)[name], initial=0) for name in TIMES]))

    def rows_by_activity(self) -> list[Codes]:
        order = np.argsort(self.activity, kind="stable")
        sizes = np.bincount(self.activity, minlength=len(self.names["activity"]))
        return np.split(order, np.cumsum(sizes)[:-1])

    def moved(self, by: ArrayLike) -> Self:
        """With each time later by so much."""
        return replace(self, **{name: vars(self)[name] + by for name in TIMES})


_COLUMNS = ("run", "case", "activity", "kind", "resource", "ending", *TIMES)
