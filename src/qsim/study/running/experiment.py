"""One model's share of a study: how to run it, and the rows gathered so far."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from qsim.lowering import Block, Program, Runner, lower
from qsim.model import Model
from qsim.study.analysis.estimates import Floats
from qsim.study.errors import StudyError, errors_labelled
from qsim.study.storage.functions import require_functions
from qsim.study.storage.record import FreshRecord


@dataclass(frozen=True, eq=False)
class RunSpec:
    """A model and what to record of it: all that a worker needs to run a range of seeds."""

    model: Model
    metrics: Sequence[str] | None = None
    series: Sequence[str] | None = None
    grid: Floats | None = None
    native_streams: bool = False
    batches: int | None = None
    engine: str = "auto"

    def lower(self) -> Program:
        require_functions(self.model)
        return lower(
            self.model,
            self.metrics,
            self.series,
            self.grid,
            native_streams=self.native_streams,
            engine=self.engine,
        )

    @cached_property
    def pickled(self) -> bytes:
        if not self.model._functions:
            return pickle.dumps(self)
        import cloudpickle  # which also takes lambdas and closures

        try:
            return bytes(cloudpickle.dumps(self))
        except Exception as error:
            raise StudyError(f"a function of the model cannot be pickled: {error}") from error

    def run(
        self,
        runner: Runner,
        seeds: range,
        stop: Callable[[], bool] | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> Block:
        if self.batches:
            return runner.batches(seeds.start, self.batches, stop, progress)
        return runner.run(seeds, stop, progress)


class Experiment:
    """One model in a study, with the record of its replications so far."""

    def __init__(self, spec: RunSpec, label: str | None) -> None:
        self.spec = spec
        self.label = label
        with errors_labelled(label):
            self.record = FreshRecord(spec.lower())
        self.replications = 0
        self.notes: list[str] = []

    @property
    def program(self) -> Program:
        return self.record.program

    def keep_only(self, metrics: Sequence[str], reason: str) -> None:
        """Leave out the other figures, and say why. No replication may have been recorded."""
        self.spec = replace(self.spec, metrics=metrics)
        self.record = FreshRecord(self.spec.lower())
        self.notes.append(reason)

    def extend(self, replications: int) -> range:
        """The seeds that bring the experiment up to `replications`."""
        first = self.spec.model.run.seed
        seeds = range(first + self.replications, first + replications)
        self.replications = replications
        return seeds


Chunk = tuple[Experiment, range]
