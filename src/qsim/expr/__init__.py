"""Expressions: the one tree under all values, routes and actions, and the grammar of their text.

Text goes through `parsing` to its syntax, and through `resolving` to a tree.
"""

from qsim.expr.actions import Assign, Block, Branches, Break, Loop, Make, Stop, assignments
from qsim.expr.columns import figures_in, over_columns, unknown_figure
from qsim.expr.leaves import Attribute, Draw, Label, NodeState, Number, VaryingDraw
from qsim.expr.operators import Arithmetic, Comparison, Function, If, Logical, Member
from qsim.expr.routes import CalledRoute, Cycle, First, Least, Lowest, Target, targets
from qsim.expr.selections import Indexed, Lookup, Mix, Steps, WeightedMix
from qsim.expr.state import Builtin, Figure, PythonCall, SomeNode, SomeNodeState
from qsim.expr.tree import Expr, Reads, Selection, Type
from qsim.expr.variables import Aggregate, Local, Shape, Variable

__all__ = [
    "Aggregate",
    "Arithmetic",
    "Assign",
    "Attribute",
    "Block",
    "Branches",
    "Break",
    "Builtin",
    "CalledRoute",
    "Comparison",
    "Cycle",
    "Draw",
    "Expr",
    "Figure",
    "First",
    "Function",
    "If",
    "Indexed",
    "Label",
    "Least",
    "Local",
    "Logical",
    "Lookup",
    "Loop",
    "Lowest",
    "Make",
    "Member",
    "Mix",
    "NodeState",
    "Number",
    "PythonCall",
    "Reads",
    "Selection",
    "Shape",
    "SomeNode",
    "SomeNodeState",
    "Steps",
    "Stop",
    "Target",
    "Type",
    "Variable",
    "VaryingDraw",
    "WeightedMix",
    "assignments",
    "figures_in",
    "over_columns",
    "targets",
    "unknown_figure",
]
