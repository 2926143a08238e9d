"""One run that goes on in steps, and can be changed between them."""

from collections.abc import Callable
from functools import partial

import numpy as np

from qsim.lowering.block import Block
from qsim.lowering.faults import faults_in_words
from qsim.lowering.labels import Labels
from qsim.lowering.program import Program
from qsim.lowering.runner import SLICE, new_engine
from qsim.lowering.sheet import Sheet
from qsim.lowering.tables import all_tables, network
from qsim.lowering.ticks import Survey, Tick
from qsim.lowering.values import Place, Values
from qsim.lowering.weights import weights
from qsim.model import Model
from qsim.model.values import Value

Change = Callable[[], None]


class Stepper:
    """A new constant time may need a finer tick. The run so far is then repeated in that tick,
    with the same draws and changes; a tick can only be refined some thirty times."""

    def __init__(self, model: Model, seed: int) -> None:
        self._model, self._seed = model, seed
        self._labels = Labels(model)
        self._sheet = Sheet(model, self._labels.kinds_made, None, None)
        self._changes: list[tuple[float | None, Change]] = []
        self._start(None)

    def _start(self, tick: Tick | None) -> None:
        lowered = network(self._model, self._labels, stepped=True, tick=tick)
        tables = all_tables(lowered, self._sheet, None, log=False)
        self.program = Program(lowered, self._sheet, tables, None)
        self._draft = lowered.draft
        self._engine = new_engine(self._draft, tables)
        self._rows: dict[tuple[str, Value], int] = {}
        self.time: float | None = None  # None before the events at time 0
        with faults_in_words(self._draft):
            self._engine.start(self._seed)

    def run_until(self, time: float) -> None:
        engine, tick = self._engine, self._draft.tick
        ticks = max(tick.count(time), engine.now)
        try:
            with faults_in_words(self._draft):
                while not engine.step(ticks, SLICE):
                    pass
        finally:
            self.time = time if engine.now == ticks else tick.time(engine.now)

    def block(self) -> Block:
        self._engine.open_rows(1)
        with faults_in_words(self._draft):
            self._engine.record()
        return Block(*self._engine.take_rows())

    def reset_statistics(self) -> None:
        self._change(lambda: self._engine.reset_statistics())

    def adjust(self, node: str, amount: int) -> None:
        """Set a server's units, a resource's capacity, or whether a gate is open."""
        self._change(lambda: self._engine.adjust(self._draft.index[node], amount))

    def replace_time(self, changed: Model, node: str, field: str) -> None:
        """Take a source's gap or a server's service from a changed model."""
        value = vars(changed.nodes[self._draft.index[node]])[field]
        survey, tick = Survey(), self._draft.tick
        Values(self._draft.index, self._labels, survey).time(value, Place(node, field))
        if self._model.clock == "exact":
            finer = tick.refined(np.array([*survey.constants]))
            if finer is not tick:
                self._repeat(finer)
        means = weights(changed, self._labels, self._draft.values.extras)
        self._change(partial(self._replace, node, field, value, means))

    def _replace(self, node: str, field: str, value: Value, means: list[float]) -> None:
        """A value that was set before goes on with its stream; a new one gets its own."""
        values = self._draft.values
        known = len(values.rows)
        if (node, value) not in self._rows:
            place = Place(node, field, f"set {len(self._rows)}")
            self._rows[node, value] = values.time(value, place)
        index = self._draft.index[node]
        self._engine.replace_time(index, values.rows[known:], self._rows[node, value], means)
        self.program.is_random = values.is_random

    def _change(self, change: Change) -> None:
        with faults_in_words(self._draft):
            change()
        self._changes.append((self.time, change))

    def _repeat(self, tick: Tick) -> None:
        end = self.time
        self._start(tick)
        for time, change in (*self._changes, (end, lambda: None)):
            if time is not None:
                self.run_until(time)
            with faults_in_words(self._draft):
                change()
