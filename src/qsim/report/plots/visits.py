"""Plots of single visits, from the event log: how long jobs wait, and what each unit does."""

import math

import numpy as np
from matplotlib.axes import Axes

from qsim.report.colours import kind_colours
from qsim.report.content.columns import highest, highest_nodes
from qsim.report.plots import canvas
from qsim.report.plots.canvas import NothingToPlot, Plot
from qsim.report.plots.replay import Visits, first_visits
from qsim.report.spoken import time_scale
from qsim.report.text import counted
from qsim.report.tidy import Simulated, estimate_of
from qsim.study.analysis.estimates import Floats
from qsim.study.log import Rows

_MOST_HISTOGRAMS = 6
_BINS = 30
_MOST_LANES = 30
_MOST_KINDS = 8
_VISITS_IN_A_LANE = 40


@canvas.styled
def waits(outcome: Simulated) -> Plot:
    """A histogram for each of the stations with the longest waits."""
    names = highest_nodes(outcome, "wait.mean", _MOST_HISTOGRAMS)
    if not names:
        raise NothingToPlot("no job waited, or the figures of waits were not kept")
    visits = first_visits(outcome)
    runs = np.unique(visits.rows["replication"]).size
    part = f": a sample from {counted(runs, 'replication')}" * visits.is_cut_short
    plot, grid = canvas.panels(f"How long jobs wait{part}", len(names), 2.4, across=2)
    for axes, name in zip(grid, names, strict=True):
        rows = visits.at(name)
        times = (rows["start"] - rows["entry"])[rows["start"] >= outcome.settings.warmup]
        at_once = f", {np.mean(times == 0):.0%} with no wait" if times.size else ""
        axes.set_title(f"{canvas.label(name, 24)}: {counted(times.size, 'visit')}{at_once}")
        if times.any():
            _histogram(axes, times, _p95(outcome, name), outcome.model.time_unit)
        canvas.duration_axis(axes.xaxis, outcome.model.time_unit, "wait of those who wait")
    return plot


def _p95(outcome: Simulated, node: str) -> float:
    """Over the jobs of all replications, as in the tables, however few of them are drawn."""
    metric = f"{node}.wait.p95"
    if metric not in outcome:
        return math.nan
    found = estimate_of(outcome, metric)
    return found.mean if found.pooled is None else found.pooled


def _histogram(axes: Axes, times: Floats, p95: float, time_unit: str | None) -> None:
    waited = times[times > 0]
    # A few very long waits would squeeze all the others into the first bins.
    longest = min(waited.max(), 1.25 * np.quantile(waited, 0.99))
    weights = np.full(waited.size, 1 / times.size)
    axes.hist(waited, _BINS, range=(0, longest), weights=weights, color=canvas.BLUE, rwidth=0.9)
    if p95 > 0:
        axes.axvline(p95, color=canvas.INK, linewidth=1, linestyle="--")
        is_far = p95 > longest / 2
        axes.annotate(
            canvas.label(f"95% of all within {time_scale(p95, time_unit).say(p95, 2)}", 60),
            (p95, 1),
            (-4 if is_far else 4, -2),
            axes.get_xaxis_transform(),
            "offset points",
            ha="right" if is_far else "left",
            va="top",
        )
    axes.margins(y=0.18)  # room for those words above the bars
    axes.set_xlim(left=0)
    axes.set_ylabel("share of visits")
    canvas.as_percent(axes.yaxis)
    axes.grid(axis="y")


@canvas.styled
def timeline(outcome: Simulated) -> Plot:
    """A lane for each unit, with its first jobs after the warm-up of the first replication."""
    visits = first_visits(outcome)
    lanes, colours = _lanes(outcome, visits), kind_colours(visits.kinds)
    if not lanes:
        raise NothingToPlot("no server or vehicle started a job")
    begin = max(outcome.settings.warmup, min(rows["start"].min() for _, rows in lanes))
    last = _last_time(outcome, [rows for _, rows in lanes])
    crowded = (np.sort(rows["start"])[_VISITS_IN_A_LANE:] for _, rows in lanes)
    end = min([last, *(starts[0] for starts in crowded if starts.size and starts[0] > begin)])
    end = end if end > begin else begin + 1
    plot, (axes,) = canvas.panels("What each unit does, job by job", 1, 0.9 + 0.24 * len(lanes))
    seen: set[int] = set()
    for height, (_, rows) in enumerate(lanes):
        start, done, left = (np.fmin(rows[name], end) for name in ("start", "end", "exit"))
        by_kind = np.array(list(colours.values()))[rows["kind"]]
        seen.update(rows["kind"][done > start].tolist())
        for since, until, fills in (
            (start, done, by_kind),
            (done, left, [canvas.AMBER] * len(left)),
        ):
            spans = np.column_stack((since, until - since))[until > since].tolist()
            shown = np.array(fills)[until > since].tolist()
            axes.broken_barh(spans, (height - 0.36, 0.72), fc=shown, ec="white", lw=0.6)
    canvas.name_rows(axes, [name for name, _ in lanes])
    axes.set_xlim(begin, end)
    canvas.clock_axis(axes.xaxis, outcome.model, "time in the first replication")
    kinds = [visits.kinds[kind] for kind in sorted(seen)][:_MOST_KINDS]
    key = {canvas.label(kind, 20): colours[kind] for kind in kinds}
    key = key if len(colours) > 1 else {"in service, or paused": canvas.BLUE}
    canvas.legend(plot, {**key, "blocked": canvas.AMBER}, across=5)
    return plot


def _last_time(outcome: Simulated, lanes: list[Rows]) -> float:
    """The end of the run if a job is stuck on its unit until then, or else the last move."""
    until = outcome.settings.until
    if isinstance(until, int | float) and any(np.isnan(rows["exit"]).any() for rows in lanes):
        return until
    return float(max(np.nanmax([rows["start"], rows["end"], rows["exit"]]) for rows in lanes))


def _lanes(outcome: Simulated, visits: Visits) -> list[tuple[str, Rows]]:
    """The label and the visits of each unit. Stations share the lanes if there are too many."""
    with_units = [
        visits.nodes[at] for at in np.unique(visits.rows["node"][visits.rows["unit"] >= 0])
    ]
    stations = highest(outcome, with_units, "utilization", _MOST_LANES)
    first = visits.rows["replication"][:1]
    lanes = []
    for station in stations:
        rows = visits.at(station)
        served = (rows["replication"] == first) & (rows["unit"] >= 0) & (rows["start"] >= 0)
        units = np.unique(rows["unit"][served])
        for unit in units[: _MOST_LANES // len(stations)]:
            name = canvas.label(station) + f" #{unit}" * (len(units) > 1)
            own = served & (rows["unit"] == unit)
            lanes.append((name, {key: column[own] for key, column in rows.items()}))
    return lanes
