"""One simulated figure, as a table's cell or within a sentence."""

import math
from collections.abc import Iterable

from qsim.lowering import Figure
from qsim.report.document import Cell
from qsim.report.tidy import Simulated, estimate_of
from qsim.study.analysis.estimates import Estimate
from qsim.study.analysis.rounding import rounded

_PARTIAL = "*"
_HISTOGRAM_ERROR = 0.005
_ROUNDING_ERROR = 1e-9


def figure_of(outcome: Simulated, metric: str) -> Figure:
    return outcome._record.figures[outcome._column(metric)]


def mean_of(outcome: Simulated, metric: str) -> float:
    """The metric's mean; nan if it is undefined or was not kept."""
    return estimate_of(outcome, metric).mean if metric in outcome else math.nan


def unit_of(outcome: Simulated, metric: str) -> str:
    """Such as "min" or "per min"; nothing for a count, or if the model names no unit."""
    time_unit = outcome.model.time_unit
    units = {"time": time_unit, "rate": f"per {time_unit}"} if time_unit else {}
    return units.get(figure_of(outcome, metric).unit, "")


def with_unit(title: str, outcome: Simulated, metric: str) -> str:
    unit = unit_of(outcome, metric)
    return f"{title} ({unit})" if unit else title


def cell(outcome: Simulated, metric: str) -> Cell:
    """The metric's estimate, marked if some replications had no value for it."""
    if metric not in outcome:
        return Cell("")
    found = estimate_of(outcome, metric)
    text, margin = cell_like(outcome, metric, found)
    return Cell(text + _PARTIAL * _is_partial(outcome, metric), margin)


def cell_like(outcome: Simulated, metric: str, value: Estimate | float) -> Cell:
    """`value`, written as the metric's own would be."""
    figure = figure_of(outcome, metric)
    parts = (value.mean, value._margin) if isinstance(value, Estimate) else (value, math.nan)
    return Cell(*rounded(*parts, percent=figure.unit == "share", percentile=figure.percentile))


def signed(written: Cell) -> Cell:
    """A difference, with a plus sign if it is above zero."""
    positive = written.text[0] != "-" and written.text.strip("0.%")
    return written._replace(text=f"+{written.text}") if positive else written


def phrase(outcome: Simulated, metric: str, *, margin: bool = True) -> str:
    """Such as "3.1 ±0.2 min"."""
    text, half_width = cell_like(outcome, metric, estimate_of(outcome, metric))
    return " ".join(filter(None, (text, half_width * margin, unit_of(outcome, metric))))


def accuracy(outcome: Simulated, metric: str) -> float:
    """The relative gap below which two values of the metric cannot be told apart."""
    return _HISTOGRAM_ERROR if figure_of(outcome, metric).percentile else _ROUNDING_ERROR


def caveats(shown: Iterable[tuple[Simulated, str]]) -> list[str]:
    """The limits of precision that apply to the figures in one table."""
    kept = [(outcome, metric) for outcome, metric in shown if metric in outcome]
    notes = []
    if any(figure_of(*each).percentile for each in kept):
        notes.append(f"Percentiles come from a histogram, accurate to {_HISTOGRAM_ERROR:.1%}.")
    if any(_is_partial(*each) for each in kept):
        notes.append(f"{_PARTIAL} Undefined in some replications; this is the mean of the others.")
    return notes


def _is_partial(outcome: Simulated, metric: str) -> bool:
    return 0 < estimate_of(outcome, metric).n < len(outcome._record.values)
