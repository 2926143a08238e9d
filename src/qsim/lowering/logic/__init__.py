"""Expressions and actions as the core's bytecode, and Python functions as its callbacks."""
