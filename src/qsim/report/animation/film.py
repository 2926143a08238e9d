"""Recording a window of a run: its visits, and the changes of all else that is shown."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qsim.study.errors import StudyError
from qsim.study.journal import Journal, Notes
from qsim.study.running.progress import progress_bar

MOST_VISITS = 100_000
MOST_CHANGES = 500_000  # of units, levels, variables and attributes
_CHANGES = ("store", "firing", "gate", "unit", "setup", "level")
_TOLERATED = 3  # times the limit, for a window that cannot be cut, as all of it is at one instant


class Film(NamedTuple):
    """`changes` has also the last one of each thing before the window, and `attributes` only
    those that change. `passed` counts, by node and outcome, the visits that ended before it."""

    journal: Journal
    start: float
    end: float
    is_cut: bool
    visits: NDArray[Any]
    changes: Notes
    attributes: Notes
    passed: NDArray[np.int64]
    firings: NDArray[np.int64]


def record(journal: Journal, start: float, end: float | None) -> Film:
    """A run that is too long is cut, and run again to that end for the visits still under way."""
    if end is not None:
        journal = journal.until(end)
    film = _film(journal, start, 1)
    if isinstance(film, float):
        digits = 2 - math.floor(math.log10(film - start)) if film > start else 0
        cut = round(math.floor(film * 10.0**digits) / 10.0**digits, digits)
        film = _film(journal.until(cut), start, _TOLERATED) if cut > start else film
        if isinstance(film, float):
            raise StudyError(
                f"too much happens at {start:g} to animate: over {MOST_VISITS:,} visits"
            )
        return film._replace(is_cut=True)
    if film.end < start:
        raise StudyError(f"the run ends at {film.end:g}, before the animation would start")
    return film


def _film(journal: Journal, start: float, allowance: int) -> Film | float:
    """The film, or else the time at which it outgrew the limits."""
    topic, width = journal.topic, len(journal.program.nodes)
    passed = np.zeros((width, len(journal.program.outcomes)), np.int64)
    firings = np.zeros(width, np.int64)
    visits, changes, attributes = list[Notes](), list[Notes](), list[Notes]()
    inside = ended = changed = 0
    with progress_bar("Recording") as bar:
        bar.expect(MOST_VISITS)
        for rows, notes in journal:
            is_over, is_early = rows["exit"] < start, notes["time"] < start
            np.add.at(passed, (rows["node"][is_over], rows["outcome"][is_over]), 1)
            notes["node"][notes["topic"] == topic["store"]] = -1  # whoever sets it, it is one thing
            is_firing = notes["topic"] == topic["firing"]
            np.add.at(firings, notes["node"][is_early & is_firing], 1)
            is_change = np.isin(notes["topic"], [topic[name] for name in _CHANGES])
            if is_early.any():
                changes = [
                    _latest(np.concatenate([*changes, notes[is_change & is_early & ~is_firing]]))
                ]
            visits.append(rows[~is_over])
            changes.append(notes[is_change & ~is_early])
            attributes.append(_news(notes[(notes["topic"] == topic["attribute"]) & ~is_early]))
            inside += int((notes["topic"][~is_early] == topic["entry"]).sum())
            ended += len(visits[-1])
            changed += len(changes[-1]) + len(attributes[-1])
            bar.advance(len(visits[-1]))
            if max(inside, ended) > allowance * MOST_VISITS or changed > allowance * MOST_CHANGES:
                return float(max(notes["time"][:1].max(initial=start), start))
    found = (np.concatenate(each) for each in (visits, changes, attributes))
    all_visits, all_changes, all_attributes = found
    end = journal.now
    return Film(
        journal, start, end, False, all_visits, all_changes, _news(all_attributes), passed, firings
    )


def _latest(notes: Notes) -> Notes:
    """The last note on each thing, in their order."""
    keys = np.column_stack([notes["topic"], notes["node"], notes["index"]])[::-1]
    return notes[np.sort(len(notes) - 1 - np.unique(keys, axis=0, return_index=True)[1])]


def _news(notes: Notes) -> Notes:
    """The notes of attributes by job and slot, less those that repeat the one before."""
    notes = notes[np.lexsort((notes["index"], notes["job"]))]
    is_same = np.zeros(len(notes), bool)
    is_same[1:] = (notes[["job", "index"]][1:] == notes[["job", "index"]][:-1]) & (
        notes["value"][1:] == notes["value"][:-1]
    )
    return notes[~is_same]
