"""How many units an activity has, and when.

A job that waited, and starts as another ends, shows how many can work at once. One that waits
while nobody works shows that the place is closed.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from qsim.data.calendar import Grid, Span, grids
from qsim.data.discovery.text import Line, instant
from qsim.data.fitting import written_length
from qsim.data.visits import Codes, Visits
from qsim.expr.messages import counted
from qsim.model.fitting.sample import Floats

_PROMPT = 0.05  # of the median service: a start this soon after an end takes over its unit
_LOOKS = 20_000
_USUAL = 0.8  # the share of starts whose count of busy units a level must allow
_LEAST_GAIN, _SHARE_GAIN = 3, 0.002  # the observations that each change of level must explain
_FINISH = Line("on_close", "finish", "Assumed: work in hand is finished.")


class Counts(NamedTuple):
    """Numbers of busy units, with the time in its run at which each was seen."""

    times: Floats
    busy: Codes


def staffing_lines(visits: Visits, span: Span, latest: float, opens: float) -> Iterator[Line]:
    """`visits` are those of one activity, `latest` is the log's last instant, and nothing arrives
    before the time when the place `opens`."""
    starts, full = _observed(visits, span, latest)
    options = [Grid(span.end, 1, False), *grids(span, visits.time_unit)]
    tried = [(grid, _levels(grid, starts, full)) for grid in options]
    change = _LEAST_GAIN + _SHARE_GAIN * len(full.busy)

    def cost(grid: Grid, levels: Codes) -> float:
        wrong = np.count_nonzero(levels[grid.places(full.times)] != full.busy)
        return wrong + change * np.count_nonzero(np.diff(levels)) + grid.steps / 1000

    grid, levels = min(tried, key=lambda each: cost(*each))
    handovers, unit = np.count_nonzero(full.busy), visits.time_unit
    seen = (
        f"So many were at work whenever a job took over from another: {counted(handovers, 'time')}."
    )
    people = len(np.unique(visits.resource[~np.isnan(visits.start)]))
    if np.ptp(levels) == 0:
        if not handovers:
            seen = "The most at work at once. No job was seen to queue, so there may be more."
        seen += f" The log names {people:,} resources here." * (people > int(levels[0]))
        yield Line("units", int(levels[0]), seen)
        if span.is_emptied and opens > 0:
            hours = f"The last work ended at {instant(round(np.nanmax(visits.exit)), unit)}."
            yield Line(
                "shifts",
                {"windows": [[instant(opens, unit), None]]},
                f"Open until all are served. {hours}",
            )
        return
    values = levels.tolist()
    closed = int(opens / grid.step) * span.is_emptied
    values[:closed] = [0] * closed
    while not grid.repeat and len(values) > 1 and values[-1] in (0, values[-2]):
        values.pop()
    schedule = {"step": written_length(grid.step, unit), "values": values}
    if not values[0]:
        [open_] = np.nonzero(values)
        seen += f" It opens at {instant(open_[0] * grid.step, unit)}."
    if not grid.repeat:
        schedule, seen = schedule | {"repeat": False}, f"{seen} The last stay on to the end."
    yield Line("schedule", schedule, seen)
    yield _FINISH


def _observed(visits: Visits, span: Span, latest: float) -> tuple[Counts, Counts]:
    """The busy units after each start; and after each takeover, or while jobs wait for nobody."""
    apart = 2 * latest + 1  # runs are set one after the other
    moved = visits.moved(apart * visits.run)
    is_served = ~np.isnan(visits.start)
    left = np.where(np.isnan(moved.exit), apart * visits.run + latest + 0.5, moved.exit)
    entry, start = moved.entry[is_served], moved.start[is_served]
    begun, ended = np.sort(start), np.sort(left[is_served])

    def busy_at(times: Floats) -> Codes:
        return np.searchsorted(begun, times, "right") - np.searchsorted(ended, times, "right")

    busy = np.maximum(busy_at(start), 1)
    since_end = start - ended[np.searchsorted(ended, start, "right") - 1]
    is_prompt = (since_end >= 0) & (since_end <= _PROMPT * np.median(left[is_served] - start))
    took_over = (start > entry) & is_prompt & (busy_at(entry) > 0)

    looks = (np.arange(_LOOKS) + 0.5) * (span.runs * latest / _LOOKS)
    runs, clocks = np.divmod(looks, latest or 1)
    looks = runs * apart + clocks
    waiting = np.searchsorted(np.sort(moved.entry), looks) - np.searchsorted(
        np.sort(np.fmin(moved.start, left)), looks
    )
    closed = clocks[(waiting > 0) & (busy_at(looks) == 0)]
    times = visits.start[is_served]
    full = Counts(
        np.concatenate([times[took_over], closed]),
        np.concatenate([busy[took_over], np.zeros(len(closed), np.intp)]),
    )
    return Counts(times, busy), full


def _levels(grid: Grid, starts: Counts, full: Counts) -> Codes:
    """The units in each step. One that shows nothing has those of the step before."""
    width = int(starts.busy.max()) + 1
    of_starts, of_full = (
        np.bincount(grid.places(it.times) * width + it.busy, minlength=grid.steps * width).reshape(
            -1, width
        )
        for it in (starts, full)
    )
    so_far = of_starts.cumsum(axis=1)
    usual = (so_far < _USUAL * so_far[:, -1:]).sum(axis=1)
    most = (so_far < so_far[:, -1:]).sum(axis=1)
    is_shown = of_full[:, 1:].sum(axis=1) > 0
    levels: Codes = np.where(is_shown, np.maximum(of_full[:, 1:].argmax(axis=1) + 1, usual), most)
    is_known = is_shown | ((most == 0) & (of_full[:, 0] > 0))
    level = int(levels[is_known][-1 if grid.repeat else 0]) if is_known.any() else width - 1
    for step in range(grid.steps):
        if not is_known[step]:
            is_opening = level == 0 and most[step] > 0
            later = levels[step:][is_shown[step:]][:1].tolist() if is_opening else []
            levels[step] = max(level, most[step], *later)
        level = levels[step]
    return levels
