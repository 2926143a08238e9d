"""Works through the seeds of any number of models as one pool of work."""

import math
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from threading import Event

from qsim.lowering import Stopped
from qsim.study.backlog import Backlog
from qsim.study.checkpoint import Checkpoint
from qsim.study.errors import blamed
from qsim.study.experiment import Chunk, Experiment
from qsim.study.plan import Plan
from qsim.study.progress import Bar, progress_bar
from qsim.study.workers import LocalWorker, RemoteWorker, open_executor

_MOST_THREADS = 2048
_IN_FLIGHT = 32  # chunks under way on an executor, whose size cannot be asked
_SHORTEST_LOCAL, _SHORTEST_REMOTE = 0.0005, 0.1  # seconds; some ten times the cost of a chunk
_LONGEST_AT_RISK = 1.0  # seconds of work that a killed study or worker loses


@dataclass
class Pool:
    """Threads that each take a chunk, run it or have it run, and hand in its rows."""

    workers: int
    executor: Executor | None
    checkpoint: Checkpoint | None
    bar: Bar
    pace: float | None = None
    """Replications a second, as last seen."""

    def fill(self, targets: dict[Experiment, int]) -> None:
        """Bring each experiment up to its number of replications."""
        work = [(experiment, experiment.extend(count)) for experiment, count in targets.items()]
        if self.checkpoint:
            work = [gap for chunk in work for gap in self.checkpoint.restore(*chunk)]
        if work:
            self._share(work)

    def _share(self, work: Sequence[Chunk]) -> None:
        total = sum(len(seeds) for _, seeds in work)
        self.bar.expect(total)
        threads = min(self.workers, total, _MOST_THREADS)
        backlog = Backlog(
            work,
            threads,
            shortest=_SHORTEST_REMOTE if self.executor else _SHORTEST_LOCAL,
            longest=_LONGEST_AT_RISK if self.executor or self.checkpoint else math.inf,
            pace=self.pace,
        )
        stop = Event()
        with ThreadPoolExecutor(threads, "qsim") as helpers:
            try:
                shifts = [helpers.submit(self._serve, backlog, stop) for _ in range(threads - 1)]
                self._serve(backlog, stop)
                for shift in shifts:
                    shift.result()
            finally:
                stop.set()  # Ctrl-C reaches this thread only, and leaving the block waits for all
        self.pace = backlog.pace

    def _serve(self, backlog: Backlog, stop: Event) -> None:
        worker = RemoteWorker(self.executor) if self.executor else LocalWorker()
        try:
            while not stop.is_set() and (chunk := backlog.take()):
                experiment, seeds = chunk
                with blamed(experiment.label):
                    block, seconds = worker.run(experiment, seeds, stop, self.bar.advance)
                backlog.observe(len(seeds), seconds)
                experiment.record.add(seeds.start, block)
                if self.checkpoint:
                    self.checkpoint.store(experiment, seeds, block)
        except Stopped:
            return  # the thread that set the flag raises the reason
        except Exception:
            stop.set()
            raise


@contextmanager
def open_pool(plan: Plan, experiments: Sequence[Experiment]) -> Iterator[Pool]:
    """The pool that `plan` asks for."""
    checkpoint = None if plan.checkpoint is None else Checkpoint(plan.checkpoint, experiments)
    with ExitStack() as stack:
        executor, threads = stack.enter_context(open_executor(plan.executor))
        workers = plan.workers or (max(_IN_FLIGHT, 2 * threads) if executor else _cores())
        yield Pool(workers, executor, checkpoint, stack.enter_context(progress_bar("Simulating")))


def _cores() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
