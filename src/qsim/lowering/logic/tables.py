"""The tables of a model's variables, cells and functions."""

from typing import Any

from qsim.expr import Block, Label, Number
from qsim.expr.limits import MAX_STEPS
from qsim.lowering.logic.assembler import Assembler
from qsim.lowering.rows.context import LoweringContext, Row
from qsim.lowering.rows.values import FieldPath, Values
from qsim.model.limits import MAX_NEW_ATTRIBUTES


def logic_tables(context: LoweringContext) -> Row:
    """The lists of cells and keys go on growing with each value that is lowered after this."""
    values, labels, memory = context.values, context.labels, context.values.memory
    variables: list[dict[str, Any]] = [
        {
            "cell": memory.cell(name),
            "size": declared.shape.size,
            "timetable": declared.timetable and context.duty(declared.timetable),
        }
        for name, declared in memory.variables.items()
    ]
    for use in labels.uses:  # measures are lowered later, once the slots are fixed
        for name in use.tree.reads.attributes if use.path[0] == "measures" else ():
            labels.to_read(name)
    has_functions = any(use.tree.reads.calls for use in labels.uses) or bool(values.callbacks)
    if has_functions:  # which may read any attribute, and add some
        for name in (*labels.carried.given, *sorted(labels.carried.headers)):
            labels.to_read(name)
        for number in range(MAX_NEW_ATTRIBUTES):
            labels.spare_slot(-1 - number)
    return {
        "cells": memory.cells,
        "keys": memory.keys,
        "variables": variables,
        "setup": _setup(values),
        "max_steps": MAX_STEPS,
        "full_jobs": has_functions,
    }


def _setup(values: Values) -> int | None:
    """The actions that give the variables those initial values that are no constants."""
    memory, code = values.memory, Assembler(values.memory, Block(()))
    for name, declared in memory.variables.items():
        if all(isinstance(tree, Number | Label) for tree in declared.initial):
            continue
        for steps, offset, _ in declared.shape.entries():
            if not isinstance(tree := declared.initial[offset], Number | Label):
                row = values.number(tree, FieldPath(None, ".".join(("variables", name, *steps))))
                initial = code.result("value", row)
                code.emit("store", memory.index(name), memory.constant(offset), initial)
    if not code.instructions:
        return None
    return values.program(code, memory.constant(0), FieldPath(None, "variables"))
