"""How machines, people and vehicles spent their time."""

import numpy as np

from qsim.model.fields.roles import Trait
from qsim.report.colours import STATE_COLOURS
from qsim.report.content.cells import mean_of
from qsim.report.content.columns import highest
from qsim.report.content.wording import node_title
from qsim.report.plots import canvas
from qsim.report.plots.canvas import NothingToPlot, Plot
from qsim.report.tidy import Simulated

_MOST_STATIONS = 25
_ROOM_FOR_A_NUMBER = 0.05
_DARK = ("working", "failed", "maintenance")


def shares_of(outcome: Simulated, node: str) -> dict[str, float]:
    """By state; they add up to 1."""

    def share(figure: str) -> float:
        return float(np.nan_to_num(mean_of(outcome, f"{node}.{figure}")))

    held_up = share("held_up")  # a vehicle that waits for a lane counts as in use
    found = {
        "working": share("utilization") - share("setting_up") - held_up,
        "setting up": share("setting_up"),
        "blocked": share("blocked") + held_up,
        "failed": share("down") - share("maintenance") - share("off_duty"),
        "maintenance": share("maintenance"),
        "off duty": share("off_duty"),
    }
    return {
        state: max(each, 0) for state, each in (found | {"idle": 1 - sum(found.values())}).items()
    }


@canvas.styled
def shares(outcome: Simulated) -> Plot:
    """A bar for each server and fleet, split into the states that its units were in."""
    model = outcome.model
    stations = [node.name for node in model.nodes if Trait.HAS_UNITS in node._traits]
    stations = [name for name in stations if mean_of(outcome, f"{name}.utilization") >= 0]
    if not stations:
        raise NothingToPlot("there is no server whose utilization was kept")
    names = highest(outcome, stations, "utilization", _MOST_STATIONS)
    which = f"{len(names)} busiest stations" if len(names) < len(stations) else "stations"
    plot, (axes,) = canvas.panels(f"How the {which} spend their time", 1, 0.6 + 0.32 * len(names))
    left, found, key = np.zeros(len(names)), [shares_of(outcome, name) for name in names], {}
    for state, colour in STATE_COLOURS.items():
        widths = np.array([each[state] for each in found])
        if state in ("working", "idle") or widths.max() > 1e-9:
            bars = axes.barh(range(len(names)), widths, 0.72, left, color=colour)
            numbers = [f"{width:.0%}" * int(width >= _ROOM_FOR_A_NUMBER) for width in widths]
            ink = "white" if state in _DARK else canvas.INK
            axes.bar_label(bars, numbers, label_type="center", color=ink, fontsize=8.5)
            left, key[state] = left + widths, colour
    canvas.name_rows(axes, [canvas.label(node_title(model, name)) for name in names])
    axes.set_xlim(0, 1)
    canvas.as_percent(axes.xaxis)
    canvas.legend(plot, {**key}, across=len(STATE_COLOURS))
    return plot
