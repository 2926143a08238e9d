"""Giving a variable a new value from outside, between the steps of a run."""

import re
from typing import TYPE_CHECKING

from qsim.expr import Label, Number
from qsim.model.errors import shown

if TYPE_CHECKING:
    from qsim.model.model import Model


def variable_at(model: "Model", path: str) -> tuple[str, str] | None:
    """The variable that a path leads into, and the path from its name on, with dots."""
    inner = re.sub(r"\[([^]]*)\]", r".\1", path.removeprefix("variables."))
    owners = (inner.rsplit(".", count)[0] for count in range(inner.count(".") + 1))
    return next(((name, inner) for name in owners if name in model.variables), None)


def new_entries(model: "Model", name: str, path: str, value: object) -> dict[int, float | str]:
    """The number or label for each entry at the path, by its offset. Raises ModelError."""
    declared = model._declared[name]
    if declared.timetable:
        raise model._error("a timetable cannot be assigned", field=f"variables.{path}")
    changed = model.with_values({f"variables.{path}": value})._declared.get(name)
    if changed is None or changed.shape != declared.shape:
        problem = f"{shown(value)} does not have the type and shape of what it is to replace"
        raise model._error(problem, field=f"variables.{path}")
    wanted = {f"{path}.", f"{path}.".replace(".table.", ".")}
    entries: dict[int, float | str] = {}
    for steps, offset, _ in declared.shape.entries():
        if ".".join((name, *steps, "")).startswith(tuple(wanted)):
            tree = changed.initial[offset]
            if not isinstance(tree, Number | Label):
                problem = "during a run, a variable can be set only to a number or a label"
                raise model._error(problem, field=f"variables.{path}")
            entries[offset] = tree.value if isinstance(tree, Number) else tree.text
    return entries
