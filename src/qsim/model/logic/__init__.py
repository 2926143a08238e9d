"""A model's own rules: its variables and actions, and the resolving of its expressions."""

from qsim.model.logic.fields import ACTIONS, FORMULA
from qsim.model.logic.variables import VARIABLES, Declared, variables_of

__all__ = ["ACTIONS", "FORMULA", "VARIABLES", "Declared", "variables_of"]
