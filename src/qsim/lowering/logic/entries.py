"""Bytecode that finds an entry of a list or table, whose entries are stored depth first."""

from collections.abc import Callable, Sequence

from qsim.expr import Expr, Shape, Variable
from qsim.lowering.logic.assembler import Assembler
from qsim.lowering.logic.memory import Cell

Measure = tuple[Cell, Callable[[Shape], int]]
"""A cell, to be given a count that depends on the shape that the keys lead to."""


def fixed_offset(variable: Variable) -> int | None:
    """The offset that the keys lead to, if they are constants."""
    shape, offset = variable.shape, 0
    for key in variable.keys:
        if (position := shape.position(key)) is None:
            return None
        shape, offset = shape.items[position], offset + shape.offsets[position]
    return offset


def offset_of(
    code: Assembler, shape: Shape, keys: Sequence[tuple[Expr, Cell]], measure: Measure | None = None
) -> Cell:
    """Each key is given with the cell that holds its value."""
    constant = code.memory.constant
    if not keys:
        if measure:
            code.emit("move", measure[0], constant(measure[1](shape)))
        return constant(0)
    (key, cell), rest = keys[0], keys[1:]

    def plus(first: Cell, second: Cell) -> Cell:
        if constant(0) in (first, second):
            return second if first == constant(0) else first
        return code.result("add", first, second)

    def within(position: int) -> Cell:
        inner = offset_of(code, shape.items[position], rest, measure)
        return plus(constant(shape.offsets[position]), inner)

    if (known := shape.position(key)) is not None:
        return within(known)
    with code.working_on(key):
        if shape.keys is None:
            position = code.result("index", cell, constant(len(shape.items)))
        else:
            position = code.result("find", cell, code.memory.key_list(shape.keys))
    if not shape.items:
        return position  # never reached: a number has no position
    if shape.size == len(shape.items) and not (rest or measure):
        return position
    if len(shape.variants) > 1:
        return code.switch(position, range(len(shape.items)), within)
    return plus(code.result("mul", position, constant(shape.items[0].size)), within(0))
