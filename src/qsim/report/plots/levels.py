"""Levels over time: the queues of a study, and the curve behind warm-up advice."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from qsim.model import Model
from qsim.report.content.columns import highest_nodes
from qsim.report.content.method import duration, percent
from qsim.report.plots import canvas, replay
from qsim.report.plots.canvas import Plot
from qsim.report.tidy import Simulated
from qsim.study.analysis.series import Series
from qsim.study.study import Study
from qsim.study.warmup import WarmupAdvice

_MOST_QUEUES = 6
_MOST_SERIES = 12


@canvas.styled
def queues(outcome: Simulated) -> Plot:
    """The series that the study sampled, or else its longest queues, run again."""
    levels: Mapping[str, Series]
    if isinstance(outcome, Study) and outcome.series:
        levels = {name: outcome.series[name] for name in list(outcome.series)[:_MOST_SERIES]}
    else:
        longest = highest_nodes(outcome, "queue.average", _MOST_QUEUES)
        levels = replay.levels(outcome, [f"{name}.queue" for name in longest] or ["wip"])
    own = (*outcome.model.variables, *outcome.model.measures)
    counts = {name for name in levels if name not in own and name.partition(".")[0] not in own}
    subject = "Jobs" if len(counts) == len(levels) else "Levels"
    subject = "Queues" if all(name.endswith(".queue") for name in levels) else subject
    plot, grid = canvas.panels(f"{subject} over time", len(levels), 2.3, across=2)
    for axes, (name, level) in zip(grid, levels.items(), strict=True):
        axes.set_title(canvas.label(name))
        axes.set_ylabel("jobs" if name in counts else "")
        _draw(axes, level, outcome.model, outcome.settings.warmup)
    key = _key(next(iter(levels.values())), outcome.settings.confidence)
    canvas.legend(plot, key | ({"warm-up": canvas.RULE} if outcome.settings.warmup else {}))
    return plot


@canvas.styled
def warmup(advice: WarmupAdvice) -> Plot:
    """The curve that was judged, with the advised warm-up shaded."""
    title = "No steady state" if advice.warmup is None else "Settling into a steady state"
    plot, (axes,) = canvas.panels(title, 1, 3)
    axes.set_ylabel(advice.level)
    _draw(axes, advice.curve, advice.model, advice.warmup or 0)
    key = _key(advice.curve, advice.settings.confidence)
    if advice.warmup:
        key[canvas.label(f"warm-up of {duration(advice.warmup, advice.model)}")] = canvas.RULE
    canvas.legend(plot, key)
    return plot


def _draw(axes: Axes, level: Series, model: Model, warmup: float) -> None:
    if warmup:
        axes.axvspan(0, warmup, color=canvas.RULE, linewidth=0)
    # The few replications that last longest are not typical, and would show as a late rise.
    typical = level.n >= level.n.max() / 2
    times, low, high = level.times[typical], level.low[typical], level.high[typical]
    floor = None if (level.mean < 0).any() else 0  # a variable may be negative
    axes.fill_between(
        times,
        low if floor is None else np.maximum(low, 0),
        high,
        color=canvas.PALE,
        alpha=0.8,
        linewidth=0,
    )
    axes.plot(times, level.mean[typical], color=canvas.BLUE, linewidth=1.3)
    axes.margins(x=0)
    axes.set_ylim(bottom=floor)
    canvas.clock_axis(axes.xaxis, model)
    axes.grid(axis="y")


def _key(level: Series, confidence: float) -> dict[str, str]:
    runs = int(level.n.max())
    if runs < 2:
        return {"one run": canvas.BLUE}
    return {
        f"mean of {runs:,} replications": canvas.BLUE,
        f"{percent(confidence)} interval": canvas.PALE,
    }
