"""Expressions: the one tree under all values and routes, and the grammar of their text."""

from qsim.expr.leaves import Attribute, Draw, Label, NodeState, Number
from qsim.expr.routes import Cycle, First, Least, Target, targets
from qsim.expr.selections import Lookup, Mix, Steps, WeightedMix
from qsim.expr.tree import Expr, Reads, Selection, Type

__all__ = [
    "Attribute",
    "Cycle",
    "Draw",
    "Expr",
    "First",
    "Label",
    "Least",
    "Lookup",
    "Mix",
    "NodeState",
    "Number",
    "Reads",
    "Selection",
    "Steps",
    "Target",
    "Type",
    "WeightedMix",
    "targets",
]
