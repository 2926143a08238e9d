"""Figures by period, with their targets drawn in."""

from collections.abc import Iterable

import numpy as np
from matplotlib.artist import Artist

from qsim.report.content.cells import figure_of
from qsim.report.content.parts import Parts, parts_of
from qsim.report.content.wording import title_of
from qsim.report.plots import canvas
from qsim.report.plots.canvas import NothingToPlot, Plot
from qsim.report.tidy import Simulated
from qsim.study.requirement import Requirement, requirements_of

_MOST_CHARTS = 4


@canvas.styled
def periods(outcome: Simulated, wanted: Iterable[Requirement] | None = None) -> Plot:
    """For each measure with `every`: the figures that have a target, or else its main one."""
    wanted = list(requirements_of(outcome.model) if wanted is None else wanted)
    charts = []
    for parts in parts_of(outcome, "period"):
        bounds = {figure: _bounds(outcome, wanted, parts, figure) for figure in parts.figures}
        shares = [figure for figure in parts.figures if figure.startswith("within.")]
        main = (shares or [f for f in parts.figures if f != "n"] or parts.figures)[:1]
        aimed = [figure for figure in bounds if bounds[figure]]
        hourly = [f for f in aimed if any("*" in each.metric for each in bounds[f])]
        charts += [(parts, figure, bounds[figure]) for figure in hourly or aimed or main]
    if not charts:
        raise NothingToPlot("no measure has `every`, or its figures were not kept")
    plot, grid = canvas.panels("Period by period", len(charts[:_MOST_CHARTS]), 2.3)
    key: dict[str, Artist | str] = {}
    for axes, (parts, figure, targets) in zip(grid, charts, strict=False):
        measure = outcome.model.measures[parts.measure]
        keys = [each for each in parts.keys if parts.metric(each, figure) in outcome]
        found = [outcome._estimate(parts.metric(each, figure)) for each in keys]
        middles = (np.array(keys, float) + 0.5) * measure["every"]
        misses = [any(not t._keeps(each.mean) for t in targets) and each.n for each in found]
        colours = [canvas.RED if missed else canvas.BLUE for missed in misses]
        means, margins = np.array([(each.mean, each._margin) for each in found]).T
        axes.bar(middles, means, 0.85 * measure["every"], color=colours)
        axes.errorbar(middles, means, margins, fmt="none", color=canvas.INK, lw=1)
        for target in targets:
            key["target"] = axes.axhline(target.bound, color=canvas.INK, ls="--", lw=1.2)
        key |= {"misses the target": canvas.RED} if any(misses) else {}
        first = parts.metric(keys[0], figure)
        whole = figure_of(outcome, first)._replace(name=f"{parts.measure}.{figure}")
        axes.set_title(canvas.label(title_of(outcome, first, whole), 80))
        axes.margins(x=0.01)
        axes.set_ylabel(canvas.metric_axis(axes.yaxis, outcome, first))
        canvas.clock_axis(axes.xaxis, outcome.model, "time of arrival", days=not measure["period"])
        axes.grid(axis="y")
    if key:
        canvas.legend(plot, key)
    return plot


def _bounds(
    outcome: Simulated, wanted: Iterable[Requirement], parts: Parts, figure: str
) -> list[Requirement]:
    """Those on this figure in every period, or else those on it over the whole run."""
    own = {parts.metric(key, figure) for key in parts.keys} & {*outcome}
    matches = {each: {*each._matches(outcome.model, outcome._names)} for each in wanted}
    return [each for each, names in matches.items() if own <= names] or [
        each for each, names in matches.items() if f"{parts.measure}.{figure}" in names
    ]
