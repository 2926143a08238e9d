"""Estimates with their intervals, across scenarios or along a sweep."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from qsim.report.content.headline import headline_metrics
from qsim.report.content.method import percent
from qsim.report.kinds.sweep import swept_metrics
from qsim.report.plots import canvas
from qsim.report.plots.canvas import NothingToPlot, Plot
from qsim.report.text import as_typed
from qsim.study.comparison import Comparison
from qsim.study.study import Study
from qsim.study.sweeps import Point, Sweep

_ROUND_STEPS = [1, 2, 5, 10]
_ROUNDING = 1e-8
_VERDICTS = {
    "lower": canvas.BLUE,
    "higher": canvas.AMBER,
    "unclear": canvas.MUTED,
    "same": canvas.MUTED,
}


@canvas.styled
def comparison(compared: Comparison) -> Plot:
    """For each headline figure, every scenario's paired difference from the base."""
    base = compared.scenarios[compared.base]
    metrics = [
        metric
        for metric in headline_metrics(*compared.scenarios.values())
        if any(gaps[metric].verdict != "same" for gaps in compared.differences.values())
    ]
    if not metrics:
        raise NothingToPlot("the scenarios differ in none of their main figures")
    names = [canvas.label(name, 24) for name in compared.differences]
    title = (
        f"Differences from {canvas.label(compared.base)}, "
        f"with {percent(compared.confidence)} intervals"
    )
    plot, grid = canvas.panels(title, len(metrics), 0.95 + 0.3 * len(names), across=2)
    for axes, metric in zip(grid, metrics, strict=True):
        axes.axvline(0, color=canvas.INK, linewidth=1)
        for height, differences in enumerate(compared.differences.values()):
            gap = differences[metric]
            axes.barh(height, gap.mean, 0.55, color=_VERDICTS[gap.verdict])
            axes.errorbar(gap.mean, height, xerr=gap.half_width, color=canvas.INK, capsize=3, lw=1)
        canvas.name_rows(axes, names)
        axes.use_sticky_edges = False
        _describe(axes, axes.xaxis, base, metric)
    key = {"lower": canvas.BLUE, "higher": canvas.AMBER, "no clear difference": canvas.MUTED}
    canvas.legend(plot, key)
    return plot


@canvas.styled
def sweep(swept: Sweep) -> Plot:
    """Each headline figure along the path with most values, a line for each setting of the rest."""
    first = swept.points[0]
    metrics = [m for m in swept_metrics(swept) if all(m in p.metrics for p in swept.points)]
    if not metrics:
        raise NothingToPlot("the points have no figure in common")
    path = max(first.values, key=lambda key: len({as_typed(p.values[key]) for p in swept.points}))
    lines = _lines(swept.points, path)
    shown = dict(zip(lines, canvas.PALETTE, strict=False))
    title = f"The effect of {canvas.label(path)}, with "
    title += f"{percent(first.metrics.settings.confidence)} intervals"
    title += f" (the first {len(shown)} of {len(lines):,} lines)" * (len(shown) < len(lines))
    plot, grid = canvas.panels(title, len(metrics), 2.4, across=2)
    numeric = all(isinstance(point.values[path], int | float) for point in swept.points)

    def position(point: Point) -> float | str:
        value = point.values[path]
        return float(value) if numeric else canvas.label(as_typed(value), 16)

    key: dict[str, Artist | str] = {name: colour for name, colour in shown.items() if name}
    for axes, metric in zip(grid, metrics, strict=True):
        for name, colour in shown.items():
            points = sorted(lines[name], key=position) if numeric else lines[name]
            found = [point.metrics[metric] for point in points]
            means, margins = np.array([(each.mean, each.half_width) for each in found]).T
            places = [position(point) for point in points]
            axes.errorbar(places, means, margins, fmt="o-", color=colour, ms=4, capsize=3, lw=1.3)
        for requirement in swept.requirements:
            if first.metrics.model._synonyms.reported(metric) in requirement._matches(
                first.metrics.model, first.metrics._names
            ):
                key["required"] = axes.axhline(requirement.bound, color=canvas.RED, ls="--", lw=1)
        if best := swept.best:
            place = position(best), best.metrics[metric].mean
            (key["best"],) = axes.plot(*place, "o", ms=12, mfc="none", mec=canvas.GREEN, mew=1.8)
        if numeric and all(float(position(point)).is_integer() for point in swept.points):
            axes.locator_params("x", integer=True, min_n_ticks=1, steps=_ROUND_STEPS)
        axes.set_xlabel(canvas.label(path))
        axes.grid(axis="y")
        _describe(axes, axes.yaxis, first.metrics, metric)
    if key:
        canvas.legend(plot, key)
    return plot


def _lines(points: Sequence[Point], path: str) -> dict[str, list[Point]]:
    """The points that differ only in `path`, by the label of what they share."""
    lines = defaultdict(list)
    for point in points:
        shared = (f"{key} = {as_typed(v)}" for key, v in point.values.items() if key != path)
        lines[", ".join(canvas.label(each) for each in shared)].append(point)
    return lines


def _describe(axes: Axes, axis: Axis, study: Study, metric: str) -> None:
    low, high = axis.get_view_interval()
    if high - low < _ROUNDING * abs(high):  # which would be magnified to fill the plot
        axis.set_view_interval(low - abs(low) / 20, high + abs(high) / 20, ignore=True)
    unit = canvas.metric_axis(axis, study, metric)
    axes.set_title(canvas.label(metric, 48) + f" ({unit})" * bool(unit))
