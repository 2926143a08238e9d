"""Fitted distributions and rates, beside their data."""

import numpy as np
from matplotlib.axes import Axes

from qsim.data.fits import ArrivalFit, Fit
from qsim.model.fitting.candidate import Candidate
from qsim.model.fitting.likelihood import tail
from qsim.model.fitting.sample import Floats, Sample
from qsim.report.kinds.arrivals import step_name
from qsim.report.plots import canvas
from qsim.report.plots.canvas import Plot

_MOST_GROUPS = 6
_DRAWN = 3
_BINS = 40
_QUANTILES = 200
_TICKS = 8


@canvas.styled
def fit(fitted: Fit) -> Plot:
    """A histogram with the likeliest densities, and a Q-Q plot; a row for each group."""
    groups = dict(list(fitted.groups.items())[:_MOST_GROUPS]) or {"": fitted}
    part = f": {len(groups)} of {len(fitted.groups)} groups" * (len(groups) < len(fitted.groups))
    plot, grid = canvas.panels(f"The values and their fit{part}", 2 * len(groups), 3, across=2)
    unit = f" ({fitted.unit})" if fitted.unit else ""
    for (name, group), left, right in zip(groups.items(), grid[::2], grid[1::2], strict=True):
        sample, likeliest = group._found.sample, group._found.candidates[:_DRAWN]
        drawn = sorted(likeliest, key=lambda each: each != group._found.best)
        left.set(title=canvas.label(name), xlabel=f"value{unit}", ylabel="density")
        _histogram(left, sample, drawn)
        right.set(title="Q-Q: a good fit follows the line", ylabel=f"quantile of the values{unit}")
        if drawn:
            right.set_xlabel(f"quantile of the {drawn[0].name}{unit}")
            _quantiles(right, sample, drawn[0])
    return plot


def _histogram(axes: Axes, sample: Sample, candidates: list[Candidate]) -> None:
    """With censoring, the bars are those of the Kaplan-Meier estimate."""
    values, above, _ = sample.survival
    shares = -np.diff(above, prepend=1)
    low, high = values[0], values[min(int(np.searchsorted(-above, -0.005)), len(values) - 1)]
    width, grain = (
        (high - low) / min(_BINS, 2 * np.sqrt(sample.n)) or abs(high) / 10 or 1,
        sample.resolution,
    )
    width = grain * np.ceil(width / grain) if grain else width
    edges = np.arange(low - grain / 2, high + 1.001 * width, width)
    axes.hist(values, edges.tolist(), weights=shares / width, color=canvas.PALE, rwidth=0.92)
    fine = edges if sample.is_rounded else np.linspace(edges[0], edges[-1], 300)
    top = axes.get_ylim()[1]
    for each, colour in zip(candidates, canvas.PALETTE, strict=False):
        density = np.diff(tail(each, fine, False)) / np.diff(fine)
        axes.plot((fine[1:] + fine[:-1]) / 2, density, color=colour, lw=1.4, label=each.name)
    axes.set_ylim(0, 1.2 * top)
    if candidates:
        axes.legend()


def _quantiles(axes: Axes, sample: Sample, candidate: Candidate) -> None:
    values, above, _ = sample.survival
    shares = 1 - (above + np.concatenate([[1], above[:-1]])) / 2
    some = np.unique(np.searchsorted(shares, np.linspace(shares[0], shares[-1], _QUANTILES)))
    some = some[some < len(values)]
    fitted = _inverse(candidate, shares[some], values)
    axes.axline((values[0], values[0]), slope=1, color=canvas.MUTED, lw=1)
    axes.plot(fitted, values[some], "o", ms=3, color=canvas.BLUE)
    axes.grid()


def _inverse(candidate: Candidate, shares: Floats, values: Floats) -> Floats:
    """By bisection, within ten times the range of the values."""
    reach = 10 * np.ptp(values)
    low, high = np.full(len(shares), values[0] - reach), np.full(len(shares), values[-1] + reach)
    for _ in range(40):
        middle = (low + high) / 2
        is_below = tail(candidate, middle, False) < shares
        low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
    return high


@canvas.styled
def arrivals(fitted: ArrivalFit) -> Plot:
    """The rate of each step, and each period's count beside what chance alone would give."""
    found, values = fitted._found, fitted.rate["values"]
    plot, (rates, totals) = canvas.panels("Arrivals by step and by period", 2, 2.8, across=2)
    rates.stairs(values, fill=True, color=canvas.BLUE)
    ticks = range(0, len(values), -(-len(values) // _TICKS))
    rates.set_xticks(ticks, [step_name(fitted, at).replace(", ", "\n") for at in ticks])
    rates.set(ylabel=f"arrivals per {fitted.per}", xlim=(0, len(values)))
    periods, margin = np.arange(1, found.periods + 1), 1.96 * np.sqrt(found.due)
    edges = np.arange(found.periods + 1) + 0.5
    totals.stairs(
        found.due + margin, edges, baseline=found.due - margin, fill=True, color=canvas.PALE
    )
    totals.plot(periods, found.totals, "o", ms=3.5, color=canvas.INK)
    totals.set(xlabel="period", ylabel="arrivals")
    totals.locator_params("x", integer=True, min_n_ticks=1)
    for axes in (rates, totals):
        axes.grid(axis="y")
    canvas.legend(plot, {"in the log": canvas.INK, "95% of Poisson counts": canvas.PALE})
    return plot
