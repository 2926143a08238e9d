"""Every plot, as a function from a result to a matplotlib figure."""

from qsim.report.plots.diagram import network
from qsim.report.plots.fits import arrivals, fit
from qsim.report.plots.levels import queues, warmup
from qsim.report.plots.ranges import validation
from qsim.report.plots.scenarios import comparison, sweep
from qsim.report.plots.states import shares
from qsim.report.plots.visits import timeline, waits

__all__ = [
    "arrivals",
    "comparison",
    "fit",
    "network",
    "queues",
    "shares",
    "sweep",
    "timeline",
    "validation",
    "waits",
    "warmup",
]
