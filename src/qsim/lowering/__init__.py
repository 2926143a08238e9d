"""From a model to the core's tables, and from the core's rows back to named figures."""

from qsim.lowering.block import Block
from qsim.lowering.catalog import Figure
from qsim.lowering.patterns import UnknownMetric, matching, unknown_metric
from qsim.lowering.problems import Problem
from qsim.lowering.program import Program, lower
from qsim.lowering.runner import Outgrown, Runner, ShouldStop, Stopped
from qsim.lowering.stepper import Stepper

__all__ = [
    "Block",
    "Figure",
    "Outgrown",
    "Problem",
    "Program",
    "Runner",
    "ShouldStop",
    "Stepper",
    "Stopped",
    "UnknownMetric",
    "lower",
    "matching",
    "unknown_metric",
]
