"""The look that all plots share, and their way into a page."""

import io
import math
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from qsim.report.colours import AMBER as AMBER
from qsim.report.colours import BLUE as BLUE
from qsim.report.colours import GREEN as GREEN
from qsim.report.colours import INK as INK
from qsim.report.colours import MUTED as MUTED
from qsim.report.colours import PALE as PALE
from qsim.report.colours import PALETTE as PALETTE
from qsim.report.colours import RED as RED
from qsim.report.colours import RULE as RULE
from qsim.report.plots.scales import as_percent as as_percent
from qsim.report.plots.scales import clock_axis as clock_axis
from qsim.report.plots.scales import duration_axis as duration_axis
from qsim.report.plots.scales import label as label
from qsim.report.plots.scales import metric_axis as metric_axis
from qsim.study.errors import StudyError

WIDTH = 9.0  # inches
_PHONE_WIDTH = 4.3
_PHONE_TITLE, _PHONE_NAME = 40, 18  # characters on a line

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

    _panel_height: float | None = None
    _key: Mapping[str, Artist | str] = {}

    def _repr_svg_(self) -> str:
        text = io.StringIO()
        with rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser has other fonts
            no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
            self.savefig(text, format="svg", metadata=no_metadata)
        svg = text.getvalue()
        return svg[svg.index("<svg") :]

    def _narrow(self) -> bool:
        """Lay the panels out again one below the other, for a phone. False if it has none."""
        if self._panel_height is None:
            return False
        with rc_context(_STYLE):
            grid = self.add_gridspec(len(self.axes), 1)
            for row, axes in enumerate(self.axes):
                axes.set_subplotspec(grid[row])
                axes.set_title(_wrapped(axes.get_title("left"), _PHONE_TITLE))
                axes.set_xlabel(_wrapped(axes.get_xlabel(), _PHONE_TITLE))
                if not axes.spines["left"].get_visible():  # its rows have names
                    names = [_wrapped(it.get_text(), _PHONE_NAME) for it in axes.get_yticklabels()]
                    axes.set_yticks(axes.get_yticks(), names, size=8.5, linespacing=0.95)
            title = _wrapped(self.get_suptitle(), _PHONE_TITLE)
            add_title(self, title)
            if self._key:
                self.legends.clear()
                legend(self, self._key, across=2 if max(map(len, self._key)) < 23 else 1)
        extra = 0.9 + 0.2 * title.count("\n") + 0.1 * len(self._key)
        self.set_size_inches(_PHONE_WIDTH, extra + len(self.axes) * self._panel_height)
        return True


def _wrapped(text: str, width: int) -> str:
    lines = (textwrap.fill(line, width, break_long_words=False) for line in text.split("\n"))
    return "\n".join(lines)


def styled(draw: Drawing) -> Drawing:
    """Draw in qsim's style without changing the user's settings."""
    return rc_context(_STYLE)(draw)


def add_title(plot: Plot, title: str) -> None:
    """The title of a wide plot is larger, since the plot is shrunk to fit a page."""
    size = 11.5 * max(1, plot.get_figwidth() / WIDTH)
    plot.suptitle(title, x=0.006, ha="left", fontsize=size, fontweight="bold")


def panels(title: str, count: int, height: float, across: int = 1) -> tuple[Plot, list[Axes]]:
    """A titled figure with `count` axes, in rows of up to `across` that are `height` high.

    The last one fills what is left of its row.
    """
    rows = math.ceil(count / across)
    plot = Plot(figsize=(WIDTH, 0.9 + rows * height), layout="constrained")
    plot._panel_height = height
    add_title(plot, title)
    columns = math.ceil(count / rows)
    places = [(place, place) for place in range(1, count)] + [(count, rows * columns)]
    return plot, [plot.add_subplot(rows, columns, place) for place in places]


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Label the heights 0, 1, 2... from the top down."""
    axes.set_yticks(range(len(names)), names, color=INK)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")


def legend(plot: Plot, entries: Mapping[str, Artist | str], across: int = 4) -> None:
    """A key below the plot. An entry is what was drawn, or just its colour."""
    handles = [Patch(color=each) if isinstance(each, str) else each for each in entries.values()]
    plot.legend(handles, list(entries), loc="outside lower center", ncols=min(len(entries), across))
    plot._key = entries
