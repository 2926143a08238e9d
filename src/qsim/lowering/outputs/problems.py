"""The problems that a run reports beside its figures."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from qsim.lowering.outputs.block import Block
from qsim.model import Model, Source
from qsim.model.errors import shown

_NAMED = 8


@dataclass(frozen=True)
class Problem:
    """Something that makes a run's figures mislead.

    `kind` is deadlock, saturated, lost or unfinished. `replications` counts those that showed it.
    `time` is when a deadlock's circle closed, at the earliest.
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
        yield Problem("deadlock", names, message, count, time)
    for index in np.flatnonzero(block.troubled[:-1]).tolist():
        node, count = model.nodes[index], int(block.troubled[index])
        if isinstance(node, Source):
            message = f"{shown(node.name)} lost jobs, because their destination had no room."
            yield Problem("lost", (node.name,), message, count)
        else:
            message = (
                f"{shown(node.name)} was working or blocked for at least 98% of the time it was "
                "up, and ended with jobs waiting"
            )
            is_limited = vars(node)["queue"] is not None
            message += "." if is_limited else "; its waits may grow with the length of the run."
            yield Problem("saturated", (node.name,), message, count)
    if count := int(block.troubled[-1]):
        message = (
            "More than 10% of the jobs that entered were still inside at the end, so means over "
            "finished jobs mislead."
        )
        yield Problem("unfinished", (), message, count)
