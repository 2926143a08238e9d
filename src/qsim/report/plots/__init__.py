"""Every plot, as a function from a result to a matplotlib figure."""

from qsim.report.plots.diagram import network
from qsim.report.plots.levels import queues, warmup
from qsim.report.plots.scenarios import comparison, sweep
from qsim.report.plots.states import shares
from qsim.report.plots.visits import timeline, waits

__all__ = ["comparison", "network", "queues", "shares", "sweep", "timeline", "waits", "warmup"]
