"""The network as a diagram, with its flows and loads."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, Rectangle
from matplotlib.path import Path
from rich.cells import cell_len

from qsim.expr import Make, targets
from qsim.model import Agv, Model, Node, Server
from qsim.model.fields.trees import route_tree
from qsim.model.jobs import uses
from qsim.model.nodes import most_units, needs_of
from qsim.report.content.bottleneck import capacity_uses
from qsim.report.plots import canvas
from qsim.report.plots.canvas import Plot
from qsim.report.plots.layout import BOX, Layout, Link, Place, lay_out
from qsim.report.tidy import Simulated
from qsim.study.analysis.rounding import format_number
from qsim.theory import Loads, loads

_MOST_NODES = 40
_MOST_LABELLED_LINKS = 40
_ENDS = ("source", "burst", "sink")
_NO_JOBS = ("resource", "controller")
_MARGIN = 0.3


@canvas.styled
def network(thing: Simulated | Model) -> Plot:
    """Stations show their offered load, or what they did in a run. Links show offered flows.

    Of a large model, only the surroundings of the busiest station are drawn.
    """
    model = thing if isinstance(thing, Model) else thing.model
    offered = loads(model)
    if isinstance(thing, Model):
        shares = {each.node: each.load for each in offered.stations if each.load >= 0}
        meaning = "offered load"
    else:
        shares = {each.node: each.share for each in capacity_uses(thing)}
        meaning = "share of capacity used"
    busiest = max(shares, key=shares.__getitem__, default=None)
    needs = [(need["resource"], node.name) for node in model.nodes for _, need in needs_of(node)]
    needs += [(via, node.name) for node in model.nodes if (via := vars(node).get("via"))]
    flows = _routed(offered)
    flows |= dict.fromkeys(_other_routes(model, flows), math.nan)
    links = list(dict.fromkeys([*flows, *needs, *_orders(model)]))
    names = _surroundings(busiest or model.nodes[0].name, links, model)
    nodes = [node for node in model.nodes if node.name in names]
    links = [link for link in links if names.issuperset(link)]
    layout = lay_out([node.name for node in nodes], links)

    part = f": {len(nodes)} of {len(model.nodes):,} nodes" * (len(nodes) < len(model.nodes))
    per = canvas.label(model.time_unit or "unit of time")
    key = f"Stations: {meaning}, the highest in red. Links: jobs offered per {per}."
    plot, axes = _blank_plot(layout, f"The network{part}", key)
    _draw_links(axes, layout, links, flows)
    for node in nodes:
        _draw_node(axes, layout.boxes[node.name], node, shares.get(node.name), node.name == busiest)
    return plot


def _routed(offered: Loads) -> dict[Link, float]:
    """The flows, with each trip as one link: a carrier stands aside, as a resource does."""
    flows, carried = dict(offered.flows), defaultdict[Link, float](float)
    for (sender, carrier, destination), flow in offered.trips.items():
        carried[sender, carrier] += flow
        carried[carrier, destination] += flow
        flows[sender, destination] = flows.get((sender, destination), 0) + flow
    for link, flow in carried.items():
        if (rest := flows.pop(link, 0) - flow) > 1e-9 * flow:
            flows[link] = rest
    return flows


def _other_routes(model: Model, flows: Iterable[Link]) -> Iterator[Link]:
    """The links out of the nodes for which theory gives no flow, as behind a source for `make`."""
    names, followed = {node.name for node in model.nodes}, {start for start, _ in flows}
    for node in model.nodes:
        if node.name not in followed and (route := vars(node).get("to")) is not None:
            yield from ((node.name, end) for end in targets(route_tree(route)) if end in names)


def _orders(model: Model) -> Iterator[Link]:
    """From each node whose actions `make` jobs to the source that makes them."""
    for use in uses(model):
        if use.path[0] == "nodes":
            name = model.nodes[int(use.path[1])].name
            yield from ((name, order.source) for order in use.tree.find(Make))


def _surroundings(centre: str, links: Iterable[Link], model: Model) -> set[str]:
    if len(model.nodes) <= _MOST_NODES:
        return {node.name for node in model.nodes}
    neighbours = defaultdict(list)
    for start, end in links:
        neighbours[start].append(end)
        neighbours[end].append(start)
    nearest = [centre]
    for name in nearest:
        unseen = (each for each in dict.fromkeys(neighbours[name]) if each not in nearest)
        nearest += islice(unseen, _MOST_NODES // 2 - len(nearest))
    return set(nearest)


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
    is_end = node.type in _ENDS
    box = FancyBboxPatch(
        (left, top),
        width,
        height,
        f"round,pad=0,rounding_size={height / 2 if is_end else 0.04}",
        facecolor="#f1f4f7" if is_end else "white",
        edgecolor=colour,
        linestyle="--" if node.type in _NO_JOBS else "-",
        linewidth=1.6 if busiest else 1,
        zorder=3,
    )
    axes.add_patch(box)
    units = most_units(node) if isinstance(node, Server) else 1
    units = node.vehicles if isinstance(node, Agv) else units
    detail = node.type + f" ×{units:,}".replace("inf", "∞") * (units > 1)
    if share is not None:
        detail += f" · {share:.0%}"
        gauge = Rectangle((left, y + height / 2), width * min(share, 1), -0.06, color=colour, lw=0)
        axes.add_patch(gauge).set(zorder=4, clip_path=box)
    name = canvas.label(node.name, 17)
    size = 9 if cell_len(name) <= 13 else 7.5
    axes.text(x, y - 0.04, name, ha="center", size=size, weight="bold", zorder=5)
    axes.text(x, y + 0.125, detail, ha="center", size=7.5, color=canvas.MUTED, zorder=5)


def _draw_links(axes: Axes, layout: Layout, links: list[Link], flows: Mapping[Link, float]) -> None:
    known = {link: flows[link] for link in links if math.isfinite(flows.get(link, math.nan))}
    heaviest = max(known.values(), default=0) or 1
    for link in links:
        curve = _loop(layout.boxes[link[0]]) if link[0] == link[1] else _curve(layout, link)
        arrow = FancyArrowPatch(
            path=Path(curve, [Path.MOVETO, *[Path.CURVE4] * (len(curve) - 1)]),
            arrowstyle="-|>" if link in flows else "-",
            linestyle="-" if link in flows else ":",
            linewidth=0.8 + 1.4 * known.get(link, 0) / heaviest,
            mutation_scale=9,
            color="#8793a1",
        )
        axes.add_patch(arrow)
        if link in known and len(known) <= _MOST_LABELLED_LINKS:
            x, y = np.average(curve[:4], axis=0, weights=(1, 3, 3, 1))  # halfway along a cubic
            backing = {"boxstyle": "round,pad=0.1", "facecolor": "white", "edgecolor": "none"}
            text = format_number(known[link], 2)
            axes.text(x, y, text, ha="center", va="center", size=7.5, bbox=backing, zorder=2)


def _loop(place: Place) -> list[Place]:
    x, y = place[0] + BOX[0] / 4, place[1] - BOX[1] / 2
    return [(x + 0.2, y), (x + 0.3, y - 0.27), (x - 0.3, y - 0.27), (x - 0.2, y)]


def _curve(layout: Layout, link: Link) -> list[Place]:
    """The points of cubic pieces that bend between the layers and run straight across them."""
    way = np.array(layout.ways[link])
    aside = 0.12 * (link[::-1] in layout.ways)  # to keep clear of the link that comes back
    points: list[np.ndarray] = []
    for start, end in pairwise(way):
        axis = int(layout.downward or start[0] == end[0])
        heading = np.eye(2)[axis] * np.sign(end - start)
        shift = heading[::-1] * aside * (1 + axis)
        leave, reach = start + heading * BOX / 2 + shift, end - heading * BOX / 2 + shift
        bend = heading * abs(reach - leave) / 2
        points += [points[-1], leave] if points else []
        points += [leave, leave + bend, reach - bend, reach]
    return [(x, y) for x, y in points]
