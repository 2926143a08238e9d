"""Where a log's figures lie within a model's ranges."""

import numpy as np

from qsim.data.validation import Validation
from qsim.report.kinds.validation import distance, furthest, number
from qsim.report.plots import canvas
from qsim.report.plots.canvas import Plot

_MOST_FIGURES = 40
_REACH = 3  # ranges from the mean; a log that lies further is drawn at the edge


@canvas.styled
def validation(validated: Validation) -> Plot:
    """All ranges are drawn alike, so that figures of any size can share the plot."""
    names = furthest(validated, _MOST_FIGURES)
    plot, (axes,) = canvas.panels("The log within the model's range", 1, 0.5 + 0.27 * len(names))
    axes.barh(range(len(names)), 2, 0.6, -1, color=canvas.PALE)
    for height, check in enumerate(map(validated.figures.__getitem__, names)):
        place = float(np.clip(np.nan_to_num(distance(check), nan=_REACH), -_REACH, _REACH))
        marker = "o" if abs(place) < _REACH else ">" if place > 0 else "<"
        axes.plot(place, height, marker, ms=6, color=canvas.RED if check.outside else canvas.INK)
        words = f"{number(check, check.log)} against {number(check, check.mean)}"
        axes.text(_REACH + 0.2, height, words, va="center", size=8.5, color=canvas.MUTED)
    canvas.name_rows(axes, [canvas.label(name) for name in names])
    axes.set_xticks([-1, 0, 1], ["low", "mean", "high"])
    axes.set_xlim(-_REACH - 0.2, _REACH + 2)
    key = {"the model's range": canvas.PALE, "the log": canvas.INK, "outside": canvas.RED}
    canvas.legend(plot, {**key})
    return plot
