"""The problems that a run reports beside its figures."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from qsim.lowering.outputs.block import Block
from qsim.model import Model, Node, Source
from qsim.model.errors import shown
from qsim.model.fields.data import to_data
from qsim.model.fields.floors import capacities
from qsim.model.fields.roles import ValueRole
from qsim.model.nodes.base import needs_of, roles_in
from qsim_core.engine import PROBLEMS

_NAMED = 8


@dataclass(frozen=True)
class Problem:
    """Something that makes a run's figures mislead.

    `kind` is deadlock, saturated, lost, clock, stuck or unfinished. `replications` counts those
    that showed it. `time` is when a deadlock's circle closed, at the earliest.
    """

    kind: str
    nodes: tuple[str, ...]
    message: str
    replications: int
    time: float | None = None


def problems(model: Model, block: Block) -> Iterator[Problem]:
    for indices, (count, time) in sorted(block.deadlocks.items()):
        names = tuple(model.nodes[index].name for index in indices)
        listed = ", ".join(map(shown, names[:_NAMED]))
        listed += f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
        message = f"From time {time:.10g}, jobs wait on each other in a circle at {listed}."
        if len(names) == 1 and any(capacities(vars(model.nodes[indices[0]]).get("graph"))):
            message = f"From time {time:.10g}, vehicles of {listed} wait for each other's lanes."
        yield Problem("deadlock", names, message, count, time)
    for row, index in np.argwhere(block.troubled[:, :-1]).tolist():
        node = model.nodes[index]
        kind, words = _in_words(PROBLEMS[row], node, model)
        count = int(block.troubled[row, index])
        yield Problem(kind, (node.name,), f"{shown(node.name)} {words}.", count)
    if count := int(block.troubled[0, -1]):
        message = (
            "More than 10% of the jobs that entered were still inside at the end, so means over "
            "finished jobs mislead."
        )
        yield Problem("unfinished", (), message, count)


def _in_words(problem: str, node: Node, model: Model) -> tuple[str, str]:
    """The kind of a node's problem, and what is said of the node."""
    if problem == "clock":
        return "clock", (
            "has times so small beside the clock that rounding distorts them, and the figures "
            "with them; count time from nearer to the start of the work"
        )
    if problem == "restarts":
        return "stuck", (
            "holds a job whose service is longer than any shift, which `on_close: restart` makes "
            "start again for ever"
        )
    if problem == "stuck":
        waited_for = " and ".join(_conditions(node, model)) or "a condition"
        return "stuck", f"has jobs that wait on {waited_for}, which nothing can change any more"
    if isinstance(node, Source):
        return "lost", "lost jobs, because their destination had no room"
    words = "was working or blocked for at least 98% of the time it was up, and ended with jobs"
    is_limited = vars(node)["queue"] is not None
    growth = "" if is_limited else "; its waits may grow with the length of the run"
    return "saturated", f"{words} waiting{growth}"


def _conditions(node: Node, model: Model) -> Iterator[str]:
    """The watched fields that can hold up a node's jobs: its own, and those of what it needs."""
    needed = {need["resource"] for _, need in needs_of(node)}
    for owner in (node, *(each for each in model.nodes if each.name in needed)):
        for path, role, value in roles_in(owner):
            if isinstance(role, ValueRole) and role.is_watched:
                field = ".".join(map(str, path if owner is node else (owner.name, *path)))
                if field == "on_duty" or not isinstance(value, int | float):
                    text = data if isinstance(data := to_data(value), str) else json.dumps(data)
                    yield f"{field} {shown(text)}"
