"""The network as a diagram, with its flows and loads."""

import math
import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, Rectangle
from matplotlib.path import Path
from rich.cells import cell_len

from qsim.model import Model, Node
from qsim.model.fields.roles import Trait
from qsim.model.nodes import most_units
from qsim.report.content.bottleneck import bottleneck, capacity_uses
from qsim.report.diagram.layout import BOX, Layout, Place, curve
from qsim.report.diagram.network import Network, network_of
from qsim.report.plots import canvas
from qsim.report.plots.canvas import NothingToPlot, Plot
from qsim.report.spoken import rate_scale
from qsim.report.tidy import Simulated
from qsim.study.analysis.rounding import format_number
from qsim.theory import loads

_MOST_LABELLED_LINKS = 40
_MARGIN = 0.3
_LONGEST_LINE = 17


def network(outcome: Simulated) -> Plot:
    """Stations show the share of their capacity that a run used. Links show offered flows."""
    shares = {each.node: each.share for each in capacity_uses(outcome)}
    busiest = bottleneck(outcome)
    return _diagram(outcome.model, shares, busiest.node if busiest else None, "capacity used")


def offered_network(model: Model) -> Plot:
    """Stations show their offered load, and links their offered flows."""
    shares = {each.node: each.load for each in loads(model).stations if each.load >= 0}
    return _diagram(
        model, shares, max(shares, key=shares.__getitem__, default=None), "offered load"
    )


@canvas.styled
def _diagram(model: Model, shares: dict[str, float], busiest: str | None, meaning: str) -> Plot:
    """Of a large model, only the surroundings of the busiest station are drawn."""
    drawn = network_of(model, centre=busiest)
    if not drawn.nodes:
        raise NothingToPlot("every node is hidden")
    visible = sum(not node.hidden for node in model.nodes)
    part = f": {len(drawn.nodes)} of {visible:,} nodes" * (len(drawn.nodes) < visible)
    rates = [flow for flow in drawn.flows.values() if 0 < flow < math.inf]
    scale = rate_scale(max(rates, default=1), model.time_unit)
    key = f"Stations: {meaning}, the bottleneck in red. " * bool(shares)
    key += f"Links: jobs offered {canvas.label(scale.unit)}." * bool(rates)
    plot, axes = _blank_plot(drawn.layout, f"The network{part}", key.strip())
    _draw_links(axes, drawn, scale.factor)
    for node in drawn.nodes:
        place = drawn.layout.boxes[node.name]
        _draw_node(axes, place, node, shares.get(node.name), node.name == busiest)
    return plot


def _blank_plot(layout: Layout, title: str, key: str) -> tuple[Plot, Axes]:
    """Axes in inches, with the layout in the middle."""
    places = [*layout.boxes.values(), *(place for way in layout.ways.values() for place in way)]
    right, bottom = np.max(places, axis=0)
    width = max(canvas.WIDTH, right + BOX[0] + _MARGIN)
    above, below = BOX[1] / 2 + 0.7, BOX[1] / 2 + 0.45
    plot = Plot(figsize=(width, above + bottom + below))
    canvas.add_title(plot, title)
    axes = plot.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    axes.set(xlim=((right - width) / 2, (right + width) / 2), ylim=(bottom + below, -above))
    axes.text(right / 2, bottom + below - 0.08, key, ha="center", color=canvas.MUTED)
    return plot, axes


def _draw_node(axes: Axes, place: Place, node: Node, share: float | None, busiest: bool) -> None:
    (x, y), (width, height) = place, BOX
    left, top = x - width / 2, y - height / 2
    colour = canvas.RED if busiest else canvas.MUTED if share is None else canvas.BLUE
    is_end = node._traits & (Trait.MAKES_JOBS | Trait.CYCLE)
    box = FancyBboxPatch(
        (left, top),
        width,
        height,
        f"round,pad=0,rounding_size={height / 2 if is_end else 0.04}",
        facecolor="#f1f4f7" if is_end else "white",
        edgecolor=colour,
        linestyle="-" if node._traits & (Trait.MAKES_JOBS | Trait.TAKES_JOBS) else "--",
        linewidth=1.6 if busiest else 1,
        zorder=3,
    )
    axes.add_patch(box)
    units = most_units(node) if Trait.HAS_UNITS in node._traits else 1
    detail = node.type + f" ×{units:,}".replace("inf", "∞") * (units > 1)
    if share is not None:
        detail += f" · {share:.0%}"
        gauge = Rectangle((left, y + height / 2), width * min(share, 1), -0.06, color=colour, lw=0)
        axes.add_patch(gauge).set(zorder=4, clip_path=box)
    name = _caption(node.label or node.name)
    size = 9 if cell_len(name) <= 13 else 6.8 if "\n" in name else 7.5
    words = {"ha": "center", "zorder": 5, "linespacing": 1}
    axes.text(x, y - 0.04 + 0.03 * ("\n" in name), name, words, size=size, weight="bold")
    axes.text(x, y + 0.125, detail, words, size=7.5, color=canvas.MUTED)


def _caption(text: str) -> str:
    """On one line or two, and cut short if that is not enough."""
    lines = textwrap.wrap(text, _LONGEST_LINE, break_long_words=False)
    if len(lines) < 2:
        return canvas.label(text, _LONGEST_LINE)
    return "\n".join(canvas.label(line, _LONGEST_LINE) for line in (lines[0], " ".join(lines[1:])))


def _draw_links(axes: Axes, drawn: Network, factor: float) -> None:
    known = {link: flow for link, flow in drawn.flows.items() if math.isfinite(flow)}
    heaviest = max(known.values(), default=0) or 1
    for link in drawn.links:
        points = curve(drawn.layout, link)
        arrow = FancyArrowPatch(
            path=Path(points, [Path.MOVETO, *[Path.CURVE4] * (len(points) - 1)]),
            arrowstyle="-|>" if link in drawn.flows else "-",
            linestyle="-" if link in drawn.flows else ":",
            linewidth=0.8 + 1.4 * known.get(link, 0) / heaviest,
            mutation_scale=9,
            color="#8793a1",
        )
        axes.add_patch(arrow)
        if link in known and len(known) <= _MOST_LABELLED_LINKS:
            x, y = np.average(points[:4], axis=0, weights=(1, 3, 3, 1))  # halfway along a cubic
            backing = {"boxstyle": "round,pad=0.1", "facecolor": "white", "edgecolor": "none"}
            text = format_number(known[link] * factor, 2)
            axes.text(x, y, text, ha="center", va="center", size=7.5, bbox=backing, zorder=2)
