"""The two places where a chunk can run: in this process, or on an executor."""

import pickle
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, wait
from contextlib import contextmanager
from functools import lru_cache
from threading import Event
from typing import Any

from qsim.lowering import Block, Program, Runner, Stopped
from qsim.model import ModelError
from qsim.study.errors import StudyError, StudyWarning
from qsim.study.experiment import Experiment, Recipe
from qsim.version import __version__

Progress = Callable[[float], None]

_POLL = 0.05  # seconds between looks at the stop flag while a chunk is away
_CONNECT = 10  # seconds to reach a scheduler


class LocalWorker:
    """Runs chunks on the calling thread, keeping its engine while the model stays the same."""

    def __init__(self) -> None:
        self._engine: tuple[Experiment, Runner] | None = None

    def run(
        self, experiment: Experiment, seeds: range, stop: Event, progress: Progress
    ) -> tuple[Block, float]:
        """The rows, and the seconds that they took."""
        if self._engine is None or self._engine[0] is not experiment:
            self._engine = experiment, experiment.program.runner()
        start = time.perf_counter()
        block = experiment.recipe.run(self._engine[1], seeds, stop, progress)
        return block, time.perf_counter() - start


class RemoteWorker:
    """Sends chunks to an executor, one at a time."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def run(
        self, experiment: Experiment, seeds: range, stop: Event, progress: Progress
    ) -> tuple[Block, float]:
        """The rows, and the seconds that they took there, without travel and queueing."""
        try:
            result = self._fetch(experiment.recipe.pickled, seeds, stop)
        except (Stopped, ModelError, StudyError, MemoryError, BrokenExecutor):
            raise
        except Exception as error:  # each executor has its own ways to fail
            raise BrokenExecutor(f"the executor failed or was shut down: {error!r}") from error
        progress(len(seeds))
        return result

    def _fetch(self, recipe: bytes, seeds: range, stop: Event) -> tuple[Block, float]:
        future = self._executor.submit(run_chunk, __version__, recipe, seeds)
        try:
            while not wait([future], _POLL).done:
                if stop.is_set():
                    raise Stopped
        finally:
            future.cancel()
        return future.result()


def run_chunk(version: str, pickled_recipe: bytes, seeds: range) -> tuple[Block, float]:
    """What an executor runs. The recipe stays packed until the versions are known to match."""
    if version != __version__:
        raise StudyError(
            f"a worker has qsim {__version__} and this study {version}; versions may draw "
            "differently, so install the same one everywhere"
        )
    recipe, program = _unpacked(pickled_recipe)
    runner = program.runner()
    start = time.perf_counter()
    block = recipe.run(runner, seeds)
    return block, time.perf_counter() - start


@lru_cache(maxsize=1)  # with a long trace, lowering may take longer than a chunk
def _unpacked(pickled_recipe: bytes) -> tuple[Recipe, Program]:
    recipe = pickle.loads(pickled_recipe)
    return recipe, recipe.lower()


@contextmanager
def open_executor(given: Any) -> Iterator[tuple[Executor | None, int]]:
    """The executor that `executor=` stands for, and its threads if they can be counted."""
    if isinstance(given, str):
        with _connected(given) as client:
            yield _on_dask(client)
    elif hasattr(given, "get_executor"):
        yield _on_dask(given)
    elif given is None or hasattr(given, "submit"):
        yield given, 0
    else:
        raise TypeError(f"expected an Executor, a Dask Client or its address, not {given!r}")


def _connected(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise StudyError("a scheduler needs Dask: install qsim's extra `cluster`") from None
    try:
        return Client(address, timeout=_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise StudyError(f"cannot reach a Dask scheduler at {address}: {error}") from None


def _on_dask(client: Any) -> tuple[Executor, int]:
    threads = sum(client.nthreads().values())
    if not threads:
        message = "the Dask scheduler has no workers yet; waiting for one"
        warnings.warn(message, StudyWarning, stacklevel=1)
    return client.get_executor(pure=False), threads
