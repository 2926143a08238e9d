"""The course of an optimisation, and the tornado chart of a sensitivity study."""

from typing import Any

import numpy as np

from qsim.report.content.answer import short_title
from qsim.report.content.wording import path_title, said
from qsim.report.kinds.optimization import objective_title
from qsim.report.kinds.sensitivity import ranked, shown_metrics, sides
from qsim.report.plots import canvas
from qsim.report.plots.canvas import NothingToPlot, Plot
from qsim.report.text import as_typed
from qsim.study.optimizing.result import Optimization
from qsim.study.sensitivity import Sensitivity

_MOST_PATHS = 12
_MOST_TORNADOES = 6
_MISSES = "misses a requirement"


@canvas.styled
def progress(result: Optimization) -> Plot:
    """The objective of the leading point as the replications were spent."""
    spent, found, meets = np.array(result._course.history).T
    plot, (axes,) = canvas.panels("How the search went", 1, 2.4)
    axes.step(spent, found, where="post", color=canvas.PALE)
    axes.scatter(spent, found, 16, [canvas.BLUE if it else canvas.AMBER for it in meets], zorder=3)
    key: dict[str, Any] = {"the leading point": canvas.BLUE}
    key |= {} if meets.all() else {_MISSES: canvas.AMBER}
    if result.confirmed:
        end = result._shown.objective
        key["on fresh seeds"] = axes.errorbar(
            result.replications, end.mean, end.half_width, fmt="D", color=canvas.GREEN, capsize=3
        )
    axes.set_xlim(left=0)
    axes.set_xlabel("replications")
    axes.set_title(canvas.label(objective_title(result), 80))
    axes.set_ylabel(
        canvas.metric_axis(axes.yaxis, result._shown.metrics, result._course.problem.metric)
    )
    axes.grid(axis="y")
    canvas.legend(plot, key)
    return plot


@canvas.styled
def landscape(result: Optimization) -> Plot:
    """The objective at every point tried, against each path."""
    problem, tried, shown = result._course.problem, result._course.tried, result._shown
    paths = list(problem.space.axes)[:_MOST_PATHS]
    title = canvas.label(f"{objective_title(result)}, at each point tried", 80)
    plot, grid = canvas.panels(title, len(paths), 2, across=2 + (len(paths) > 4))
    colours = [canvas.BLUE if each.meets else canvas.AMBER for each in tried]
    key: dict[str, Any] = {"tried": canvas.BLUE}
    key |= {_MISSES: canvas.AMBER} if canvas.AMBER in colours else {}
    for axes, path, is_number in zip(grid, paths, problem.space.is_ordered, strict=False):
        values = [*(each.values[path] for each in tried), shown.values[path]]
        *places, chosen = values if is_number else [canvas.label(as_typed(v), 16) for v in values]
        axes.scatter(places, [each.objective for each in tried], 10, colours, alpha=0.6, lw=0)
        (key["best" if result.best else "nearest"],) = axes.plot(
            [chosen], [shown.objective.mean], "o", ms=11, mfc="none", mec=canvas.GREEN, mew=1.8
        )
        if all(isinstance(value, int) for value in values):
            axes.locator_params("x", integer=True, min_n_ticks=1, nbins=6)
        axes.set_xlabel(canvas.label(path))
        axes.set_ylabel(canvas.metric_axis(axes.yaxis, shown.metrics, problem.metric))
        axes.grid(axis="y")
    canvas.legend(plot, key)
    return plot


@canvas.styled
def tornado(result: Sensitivity) -> Plot:
    """For each figure, a bar from its base value to where each input's low and high take it."""
    base = result.base
    metrics = [metric for metric in shown_metrics(result) if base[metric].n][:_MOST_TORNADOES]
    if not metrics:
        raise NothingToPlot("no figure has a value")
    count = min(len(result.inputs), _MOST_PATHS)
    plot, grid = canvas.panels("What matters most", len(metrics), 0.9 + 0.34 * count)
    for axes, metric in zip(grid, metrics, strict=True):
        paths, centre = ranked(result, metric)[:count], base[metric].mean
        for row, path in enumerate(paths):
            gaps = sides(result.effects[path][metric])
            is_split = all(gaps) and np.prod([gap.mean for gap in gaps if gap]) > 0
            for side, (gap, colour) in enumerate(
                zip(gaps, (canvas.BLUE, canvas.AMBER), strict=True)
            ):
                if gap is not None:
                    height = row + (side - 0.5) * 0.32 * is_split
                    axes.barh(height, gap.mean, 0.32 if is_split else 0.64, centre, color=colour)
                    axes.errorbar(
                        centre + gap.mean, height, xerr=gap.half_width, color=canvas.INK, lw=1
                    )
        axes.axvline(centre, color=canvas.INK, linewidth=1)
        axes.use_sticky_edges = False
        canvas.name_rows(axes, [_input_name(result, path) for path in paths])
        axes.set_title(canvas.label(f"{short_title(base, metric)}: {said(base, metric)} now", 80))
        axes.set_xlabel(canvas.metric_axis(axes.xaxis, base, metric))
    canvas.legend(plot, {"input low": canvas.BLUE, "input high": canvas.AMBER})
    return plot


def _input_name(result: Sensitivity, path: str) -> str:
    ends = (canvas.label(as_typed(end), 12) for end in result.inputs[path] if end is not None)
    return f"{canvas.label(path_title(result.model, path), 28)} ({', '.join(ends)})"
