"""From a model to the core's tables, and from the core's rows back to named figures."""

import sys

from qsim.lowering.outputs import catalog, problems
from qsim.lowering.outputs.block import Block
from qsim.lowering.outputs.catalog import Figure
from qsim.lowering.outputs.formulas import solved_formulas
from qsim.lowering.outputs.overall import POOLED
from qsim.lowering.outputs.patterns import UnknownMetric, matching, unknown_metric
from qsim.lowering.outputs.problems import Problem
from qsim.lowering.running.program import Program, lower
from qsim.lowering.running.runner import Outgrown, Runner, ShouldStop, Stopped
from qsim.lowering.running.stepper import Stepper

__all__ = [
    "POOLED",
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
    "solved_formulas",
    "unknown_metric",
]

# Pickles of the first release name these modules by where they were then.
sys.modules.update({f"{__name__}.catalog": catalog, f"{__name__}.problems": problems})
