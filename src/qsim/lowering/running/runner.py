"""Driving an engine in slices, so that a run can be stopped and watched."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qsim.lowering.logic.callbacks import bound_callbacks
from qsim.lowering.outputs.block import Block
from qsim.lowering.outputs.output_plan import OutputPlan
from qsim.lowering.rows.context import LoweringContext, Row
from qsim.lowering.running.run_errors import run_errors_in_words
from qsim_core.engine import Engine, RunError

Progress = Callable[[float], None]
ShouldStop = Callable[[], bool]
Log = Callable[[dict[str, NDArray[Any]]], None]

SLICE = 400_000  # events: some 10 ms, and far longer than it takes to get the GIL back
_LOGGED_SLICE = 50_000
_NARRATED_SLICE = 2000


class Stopped(Exception):
    """The run was told to stop."""


class Outgrown(Exception):
    """The run needs more jobs than this engine was allowed, though the model may allow more."""


class Runner:
    """An engine for one thread. `most_jobs` may hold it to less than the model's `max_jobs`."""

    def __init__(
        self,
        context: LoweringContext,
        tables: Row,
        outputs: OutputPlan,
        most_jobs: int | None = None,
    ) -> None:
        self._context, self._tables, self._outputs = context, tables, outputs
        limit = min(most_jobs or tables["max_jobs"], tables["max_jobs"])
        self._is_rationed = limit < tables["max_jobs"]
        ration = {"max_jobs": limit, "is_rationed": self._is_rationed}
        self._engine = new_engine(context, tables | ration)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        with run_errors_in_words(self._context):
            try:
                yield
            except RunError as error:
                if self._is_rationed and error.args[0] == "too_many_jobs":
                    raise Outgrown from None
                raise

    def run(
        self,
        seeds: range,
        stop: ShouldStop | None = None,
        progress: Progress | None = None,
        log: Log | None = None,
    ) -> Block:
        """A row for each seed. `progress` is told of each part of a replication that is done."""
        engine, is_done, told = self._engine, False, 0.0
        engine.open_rows(len(seeds))
        with self._errors():
            while not is_done:
                _check(stop)
                is_done = engine.replicate(seeds.start, _LOGGED_SLICE if log else SLICE)
                if log:
                    visits = engine.take_log()
                    log({name: visits[name] for name in visits.dtype.names or ()})
                if progress:
                    progress(engine.progress - told)
                    told = engine.progress
        return self._outputs.finish(Block.taken_from(engine), self._context.model.run.warmup)

    def narrate(self, seed: int) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
        """The visits and the journal's notes of one logged run, some at a time. A run that ends
        in an error first gives all that led up to it."""
        engine, is_done = self._engine, False
        engine.open_rows(1)
        with self._errors():
            while not is_done:
                try:
                    is_done, notes = engine.narrate(seed, _NARRATED_SLICE)
                except RunError:
                    yield engine.take_log(), engine.narrate(seed, 0)[1]
                    raise
                yield engine.take_log(), notes

    @property
    def now(self) -> float:
        return self._context.tick.time(self._engine.now)

    def batches(
        self,
        seed: int,
        count: int,
        stop: ShouldStop | None = None,
        progress: Progress | None = None,
    ) -> Block:
        """A row for each of `count` equal stretches of one run's window.

        If the run's end is not known, or `stop()` comes before it, a first run finds the end.
        """
        end = self._tables.get("until")
        if end is None:
            self.run(range(seed, seed + 1), stop)
            end = self._engine.now
        block = self._batches(seed, count, end, stop, progress)
        if self._engine.now < end:
            block = self._batches(seed, count, self._engine.now, stop, None)
        return block

    def _batches(
        self, seed: int, count: int, end: float, stop: ShouldStop | None, progress: Progress | None
    ) -> Block:
        engine, warmup = self._engine, self._tables["warmup"]
        if end <= warmup:
            raise self._context.model._error("the run ends within its warm-up", field="run.warmup")
        edges = [end - (end - warmup) * left / count for left in reversed(range(count))]
        engine.open_rows(count)
        with self._errors():
            engine.start(seed)
            for edge in edges:
                is_done = False
                while not is_done:
                    _check(stop)
                    before = engine.now
                    is_done = engine.step(edge, SLICE)
                    if progress:
                        progress((engine.now - before) / end)
                engine.record()
                engine.reset_statistics()
        starts = np.array([*map(self._context.tick.time, (warmup, *edges[:-1]))])
        return self._outputs.finish(Block.taken_from(engine), starts)


def new_engine(context: LoweringContext, tables: Row) -> Engine:
    try:
        return Engine(tables | {"callbacks": bound_callbacks(context.values)})
    except ValueError as error:
        raise context.model._error(f"its numbers are too far apart to simulate: {error}") from None


def _check(stop: ShouldStop | None) -> None:
    if stop is not None and stop():
        raise Stopped
