"""One run that goes on in steps, and can be changed between them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from qsim.expr import Shape, Type
from qsim.lowering.outputs.block import Block
from qsim.lowering.outputs.output_plan import OutputPlan
from qsim.lowering.rows.labels import Labels
from qsim.lowering.rows.ticks import ConstantCollector, Tick
from qsim.lowering.rows.values import FieldPath, Values
from qsim.lowering.rows.weights import weights
from qsim.lowering.running.program import Program
from qsim.lowering.running.run_errors import run_errors_in_words
from qsim.lowering.running.runner import SLICE, new_engine
from qsim.lowering.tables import all_tables, network
from qsim.model import Model
from qsim.model.fields.values import Value

Change = Callable[[], None]


class Stepper:
    """An engine that is run in steps, with the changes made to it so far.

    A new constant time may need a finer tick. The run so far is then repeated in that tick,
    with the same draws and changes; a tick can only be refined some thirty times. So it is for a
    new expression, since an engine takes bytecode only as it is made."""

    def __init__(self, model: Model, seed: int) -> None:
        self._model, self._seed = model, seed
        self._labels = Labels(model)
        self._outputs = OutputPlan(self._labels, None, None)
        self._changes: list[tuple[float | None, Change]] = []
        self._places: dict[tuple[str, Value], FieldPath] = {}
        self._compiled: list[tuple[Value, FieldPath]] = []
        self._start(None)

    def _start(self, tick: Tick | None) -> None:
        lowered = network(self._model, self._labels, stepped=True, tick=tick, spare=self._compiled)
        tables = all_tables(lowered, self._outputs, None, log=False)
        self.program = Program(lowered, self._outputs, tables, None)
        self._context = lowered.context
        self._engine = new_engine(self._context, tables)
        self._rows = dict(zip((p for _, p in self._compiled), lowered.spare_rows, strict=True))
        self.time: float | None = None  # None before the events at time 0
        with run_errors_in_words(self._context):
            self._engine.start(self._seed)

    def run_until(self, time: float) -> None:
        engine, tick = self._engine, self._context.tick
        ticks = max(tick.count(time), engine.now)
        try:
            with run_errors_in_words(self._context):
                while not engine.step(ticks, SLICE):
                    pass
        finally:
            self.time = time if engine.now == ticks else tick.time(engine.now)

    def block(self, start: float) -> Block:
        """The figures so far, of the window that began at `start`."""
        self._engine.open_rows(1)
        with run_errors_in_words(self._context):
            self._engine.record()
        return self._outputs.finish(Block.taken_from(self._engine), start)

    def variable(self, name: str, shape: Shape, offset: int = 0) -> Any:
        """The value of a variable now: a number, a label, or a list or dict of such."""
        if shape.items:
            placed = zip(shape.items, shape.offsets, strict=False)
            items = [self.variable(name, item, offset + at) for item, at in placed]
            return items if shape.keys is None else dict(zip(shape.keys, items, strict=True))
        memory = self._context.values.memory
        number = self._engine.cell(memory.cell(name, offset))
        return number if shape.type is Type.NUMBER else self._labels.text(number)

    @property
    def is_stopped(self) -> bool:
        return self._engine.stopped

    def reset_statistics(self) -> None:
        self._change(lambda: self._engine.reset_statistics())

    def adjust(self, node: str, amount: int) -> None:
        """Set a server's units, a resource's capacity, or whether a gate is open."""
        self._change(lambda: self._engine.adjust(self._context.index[node], amount))

    def store(self, name: str, entries: Mapping[int, float | str]) -> None:
        """Set entries of a variable, by their offsets, to numbers or labels."""

        def change() -> None:
            index = self._context.values.memory.index(name)
            for offset, value in entries.items():
                number = self._labels.code(value) if isinstance(value, str) else value
                self._engine.store(index, offset, number)

        self._change(change)

    def replace_time(self, changed: Model, node: str, field: str) -> None:
        """Take a source's gap or a server's service from a changed model."""
        value = vars(changed.nodes[self._context.index[node]])[field]
        collector, tick = ConstantCollector(), self._context.tick
        place = FieldPath(node, field, f"set {len(self._places)}")
        place = self._places.setdefault((node, value), place)
        trial = Values(self._context.index, self._labels, collector)
        trial.time(value, place)
        needs_code = place not in self._rows and any(row[0] == "code" for row in trial.rows)
        if needs_code:
            self._compiled.append((value, place))
        is_exact = self._model.clock == "exact"
        finer = tick.refined(np.array([*collector.constants])) if is_exact else tick
        if needs_code or finer is not tick:
            self._repeat(finer)
        means = weights(changed, self._labels, self._context.values.extras)
        self._change(partial(self._replace, node, place, value, means))

    def _replace(self, node: str, place: FieldPath, value: Value, means: list[float]) -> None:
        """Give the engine a new time. One that was set before goes on with its old stream."""
        values = self._context.values
        known = len(values.rows)
        if place not in self._rows:
            self._rows[place] = values.time(value, place)
        index = self._context.index[node]
        self._engine.replace_time(index, values.rows[known:], self._rows[place], means)
        self.program.is_random = values.is_random

    def _change(self, change: Change) -> None:
        with run_errors_in_words(self._context):
            change()
        self._changes.append((self.time, change))

    def _repeat(self, tick: Tick) -> None:
        end = self.time
        self._start(tick)
        for time, change in (*self._changes, (end, lambda: None)):
            if time is not None:
                self.run_until(time)
            with run_errors_in_words(self._context):
                change()
