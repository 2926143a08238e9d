"""How the servers spent their time."""

import numpy as np

from qsim.model import Server
from qsim.report.content.cells import mean_of
from qsim.report.content.columns import highest
from qsim.report.plots import canvas
from qsim.report.plots.canvas import NothingToPlot, Plot
from qsim.report.tidy import Simulated

_MOST_SERVERS = 25
_ROOM_FOR_A_NUMBER = 0.05
_STATES = {
    "working": ("utilization", canvas.BLUE, "white"),
    "blocked": ("blocked", canvas.AMBER, canvas.INK),
    "down or off duty": ("down", canvas.RED, "white"),
    "idle": ("idle", canvas.RULE, canvas.INK),
}


@canvas.styled
def shares(outcome: Simulated) -> Plot:
    """A bar for each server, split into working, blocked, down and idle."""
    servers = [node.name for node in outcome.model.nodes if isinstance(node, Server)]
    servers = [name for name in servers if f"{name}.utilization" in outcome]
    if not servers:
        raise NothingToPlot("there is no server whose utilization was kept")
    names = highest(outcome, servers, "utilization", _MOST_SERVERS)
    which = f"{len(names)} busiest servers" if len(names) < len(servers) else "servers"
    title = f"How the {which} spend their time"
    plot, (axes,) = canvas.panels(title, 1, 0.6 + 0.32 * len(names))
    left = np.zeros(len(names))
    for figure, colour, ink in _STATES.values():
        widths = np.nan_to_num([mean_of(outcome, f"{name}.{figure}") for name in names])
        bars = axes.barh(range(len(names)), widths, 0.72, left, color=colour)
        numbers = [f"{width:.0%}" * int(width >= _ROOM_FOR_A_NUMBER) for width in widths]
        axes.bar_label(bars, numbers, label_type="center", color=ink, fontsize=8.5)
        left += widths
    canvas.name_rows(axes, [canvas.label(name) for name in names])
    axes.set_xlim(0, 1)
    canvas.as_percent(axes.xaxis)
    canvas.legend(plot, {state: colour for state, (_, colour, _) in _STATES.items()})
    return plot
