"""Every plot, as a function from a result to a matplotlib figure."""

from qsim.report.plots.decisions import landscape, progress, tornado
from qsim.report.plots.diagram import network, offered_network
from qsim.report.plots.fits import arrivals, fit
from qsim.report.plots.lead_times import lead_time
from qsim.report.plots.levels import queues, warmup
from qsim.report.plots.periods import periods
from qsim.report.plots.ranges import validation
from qsim.report.plots.scenarios import comparison, sweep
from qsim.report.plots.states import shares
from qsim.report.plots.visits import timeline, waits

__all__ = [
    "arrivals",
    "comparison",
    "fit",
    "landscape",
    "lead_time",
    "network",
    "offered_network",
    "periods",
    "progress",
    "queues",
    "shares",
    "sweep",
    "timeline",
    "tornado",
    "validation",
    "waits",
    "warmup",
]
