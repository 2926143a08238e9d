"""The look that all plots share, and their way into a page."""

import io
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from qsim.model import Model
from qsim.report.text import printable, shortened
from qsim.study.errors import StudyError

INK, MUTED, RULE, PALE = "#1c2530", "#5b6775", "#dde2e8", "#bcd4ec"
BLUE, AMBER, RED, GREEN = "#2a6fb5", "#e8a33d", "#b5382f", "#2c8560"
PALETTE = (BLUE, AMBER, GREEN, RED, "#7d5ba6", "#4bb3cf", "#8a6a4a", MUTED)
WIDTH = 9.0  # inches

_STYLE: Any = {
    "font.size": 9.5,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],  # of like width, for a page's own text
    "text.color": INK,
    "text.parse_math": True,  # `label` relies on its escapes
    "text.usetex": False,
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9.5,
    "figure.constrained_layout.h_pad": 0.09,
    "figure.constrained_layout.wspace": 0.06,
    "figure.labelsize": 9.5,
    "grid.color": RULE,
    "legend.frameon": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "svg.fonttype": "none",
    "svg.hashsalt": "qsim",
}

Drawing = TypeVar("Drawing", bound=Callable[..., object])


class NothingToPlot(StudyError):
    """The result lacks what a plot would show."""


class Plot(Figure):
    """A figure that needs no pyplot, and that a notebook shows by itself."""

    def _repr_svg_(self) -> str:
        text = io.StringIO()
        with rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser has other fonts
            no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
            self.savefig(text, format="svg", metadata=no_metadata)
        svg = text.getvalue()
        return svg[svg.index("<svg") :]


def styled(draw: Drawing) -> Drawing:
    """Draw in qsim's style without changing the user's settings."""
    return rc_context(_STYLE)(draw)


def label(text: str, most: int = 36) -> str:
    """The user's text, shortened in the middle and never read as a formula."""
    return shortened(printable(text), most).replace("$", r"\$")


def timed(quantity: str, model: Model) -> str:
    """An axis title, with the model's time unit."""
    return f"{quantity} ({label(model.time_unit)})" if model.time_unit else quantity


def add_title(plot: Plot, title: str) -> None:
    """The title of a wide plot is larger, since the plot is shrunk to fit a page."""
    size = 11.5 * plot.get_figwidth() / WIDTH
    plot.suptitle(title, x=0.006, ha="left", fontsize=size, fontweight="bold")


def panels(title: str, count: int, height: float, across: int = 1) -> tuple[Plot, list[Axes]]:
    """A titled figure with `count` axes, in rows of up to `across` that are `height` high.

    The last one fills what is left of its row.
    """
    rows = math.ceil(count / across)
    plot = Plot(figsize=(WIDTH, 0.9 + rows * height), layout="constrained")
    add_title(plot, title)
    columns = math.ceil(count / rows)
    places = [(place, place) for place in range(1, count)] + [(count, rows * columns)]
    return plot, [plot.add_subplot(rows, columns, place) for place in places]


def as_percent(axis: Axis) -> None:
    axis.set_major_formatter(lambda share, _: f"{round(100 * share, 10):g}%")


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Label the heights 0, 1, 2... from the top down."""
    axes.set_yticks(range(len(names)), names, color=INK)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")


def legend(plot: Plot, entries: Mapping[str, Artist | str]) -> None:
    """A key below the plot. An entry is what was drawn, or just its colour."""
    handles = [Patch(color=each) if isinstance(each, str) else each for each in entries.values()]
    plot.legend(handles, list(entries), loc="outside lower center", ncols=min(len(entries), 4))
