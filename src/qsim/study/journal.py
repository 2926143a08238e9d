"""One run, event by event: what a trace and an animation are made from."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qsim.lowering import lower
from qsim.model import Model, ModelError

Notes = NDArray[Any]
"""Rows of (time, value, job, topic, node, kind, index); the core's journal says what they mean."""
Batch = tuple[NDArray[Any], Notes]


class Journal:
    """The run of a model's seed, with the names behind the numbers in its notes."""

    def __init__(self, model: Model, *, native_streams: bool) -> None:
        self.model, self._native_streams = model, native_streams
        plain = model.with_values({"targets": None}) if model.targets else model
        self.program = lower(plain, ["run.time"], log=True, native_streams=native_streams)
        self.topic = {name: code for code, name in enumerate(self.program.topics)}
        self._runner = self.program.runner()

    def until(self, end: float) -> "Journal":
        """The same run, ending at this time."""
        model = self.model.with_values({"run.until": end, "run.warmup": 0})
        return Journal(model, native_streams=self._native_streams)

    def __iter__(self) -> Iterator[Batch]:
        """The rows of the log, and the notes, some at a time."""
        batches = self._runner.narrate(self.model.run.seed)
        return batches if isinstance(self.model.run.until, int | float) else self._to_end(batches)

    def _to_end(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        """A run with no fixed end looks beyond its last move, and then goes back to it. So what
        follows a move is held until there is another."""
        held: list[Notes] = []
        failure = None
        try:
            for rows, notes in batches:
                end = np.flatnonzero(notes["job"] >= 0).max(initial=-1) + 1
                told = np.concatenate([*held, notes[:end]]) if end else notes[:0]
                held = [notes[end:]] if end else [*held, notes]
                yield rows, told[told["time"] <= told["time"][-1:].max(initial=0)]
        except ModelError as error:
            failure = error
        rest = np.concatenate(held)
        yield rows[:0], rest[rest["time"] <= self.now]
        if failure:
            raise failure

    @property
    def now(self) -> float:
        return self._runner.now

    @cached_property
    def variables(self) -> dict[int, tuple[str, float]]:
        """By cell: the name of each variable or entry, and what it holds before the run."""
        memory = self.program.context.values.memory
        return {
            (cell := memory.cell(name, offset)): (".".join((name, *steps)), memory.cells[cell])
            for name, declared in memory.variables.items()
            for steps, offset, _ in declared.shape.entries()
        }

    def attributes(self) -> dict[int, str]:
        """By slot. A Python function may name more of them as the run goes on."""
        slots = self.program.context.labels.slots
        return {-1: "priority"} | {at: name for name, at in slots.items() if isinstance(name, str)}

    def label(self, value: float) -> str | None:
        """The label that a value stands for; None for a number."""
        return self.program.context.labels.label(value)
