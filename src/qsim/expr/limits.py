"""The largest expressions that are accepted. They bound the time that reading one takes."""

MAX_FORMULA_LENGTH = 300
MAX_EXPRESSION_LENGTH = 2000
MAX_ACTIONS_LENGTH = 20_000
MAX_NESTING = 50
MAX_STEPS = 10_000_000
"""The turns of all loops in one run of a field's actions."""
