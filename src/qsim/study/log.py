"""The event log of a run or a study."""

from collections.abc import Callable
from os import PathLike
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from qsim.lowering import Program, lower
from qsim.model import Model
from qsim.study.journal import Journal
from qsim.study.running.progress import progress_bar

if TYPE_CHECKING:
    from pandas import DataFrame

Rows = dict[str, NDArray[Any]]


class EventLog:
    """One row per visit: replication, job, kind, node, unit, entry, start, end, exit, outcome.

    The log is not kept while the figures are gathered. A seed decides its whole run, so the rows
    come from running the same seeds again, and a log that nobody reads costs nothing.
    """

    def __init__(self, model: Model, seeds: range) -> None:
        self._model = model
        self._seeds = seeds

    def save(self, path: str | PathLike[str]) -> None:
        """Stream the log to a `.csv` or `.parquet` file, in bounded memory."""
        from qsim.report.log import log_writer

        program = self._program()
        with log_writer(path, program) as write:
            self._replay(program, write)

    def to_frame(self) -> "DataFrame":
        """The whole log as a pandas frame."""
        from qsim.report import frames

        program = self._program()
        batches: list[Rows] = []
        self._replay(program, batches.append)
        return frames.log(program, batches)

    def _journal(self, seed: int | None) -> Journal:
        model = self._model.with_values({"run.seed": self._seeds.start if seed is None else seed})
        return Journal(model, native_streams=len(self._seeds) > 1)

    def _program(self) -> Program:
        return lower(self._model, ["run.time"], log=True, native_streams=len(self._seeds) > 1)

    def _replay(self, program: Program, receive: Callable[[Rows], None]) -> None:
        with progress_bar("Logging") as bar:
            bar.expect(len(self._seeds))
            program.runner().run(self._seeds, progress=bar.advance, log=receive)
