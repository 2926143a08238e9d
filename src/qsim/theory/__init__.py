"""What can be said about a model without running it."""

from qsim.theory.exact import closed_forms
from qsim.theory.offered import Load, Loads, loads

__all__ = ["Load", "Loads", "closed_forms", "loads"]
