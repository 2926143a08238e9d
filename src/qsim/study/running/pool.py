"""Works through the seeds of any number of models as one pool of work."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from threading import Event

from qsim.formats.files import tidy_on_termination
from qsim.lowering import Stopped
from qsim.study.errors import errors_labelled
from qsim.study.running.budget import POLL, JobBudget
from qsim.study.running.checkpoint import Checkpoint
from qsim.study.running.experiment import Chunk, Experiment
from qsim.study.running.plan import Plan
from qsim.study.running.processes import START_UP, FunctionWorker, Processes
from qsim.study.running.progress import ProgressBar, progress_bar
from qsim.study.running.scheduler import ChunkScheduler
from qsim.study.running.workers import LocalWorker, RemoteWorker, cores, open_executor

_MOST_THREADS = 2048
_IN_FLIGHT = 32  # chunks under way on an executor, whose size cannot be asked
_SHORTEST_LOCAL, _SHORTEST_REMOTE = 0.0005, 0.1  # seconds; some ten times the cost of a chunk
_LONGEST_AT_RISK = 1.0  # seconds of work that a killed study or worker loses
_OF_NO_SEED = (BrokenExecutor, MemoryError)  # errors that end all chunks at once

Worker = LocalWorker | RemoteWorker | FunctionWorker


@dataclass
class WorkerPool:
    """Threads that each take a chunk, run it or have it run, and record its rows."""

    workers: int
    executor: Executor | None
    checkpoint: Checkpoint | None
    bar: ProgressBar
    has_functions: bool
    pace: float | None = None
    """Replications a second, as last seen."""

    def fill(self, targets: dict[Experiment, int]) -> None:
        """Bring each experiment up to its number of replications."""
        work = [(experiment, experiment.extend(count)) for experiment, count in targets.items()]
        if self.checkpoint:
            work = [gap for chunk in work for gap in self.checkpoint.restore(*chunk)]
        if work:
            self._run(work)

    def _run(self, work: Sequence[Chunk]) -> None:
        total = sum(len(seeds) for _, seeds in work)
        self.bar.expect(total)
        threads = min(self.workers, total, _MOST_THREADS)
        scheduler = ChunkScheduler(
            work,
            threads,
            shortest=_SHORTEST_REMOTE if self.executor else _SHORTEST_LOCAL,
            longest=_LONGEST_AT_RISK if self.executor or self.checkpoint else math.inf,
            pace=self.pace,
        )
        budget, all_taken = JobBudget(threads), Event()
        with ThreadPoolExecutor(threads, "qsim") as helpers:
            try:
                futures = [
                    helpers.submit(self._help, scheduler, budget, all_taken)
                    for _ in range(threads - 1)
                ]
                is_own = isinstance(self.executor, Processes)  # then this process takes a share
                self._work(scheduler, self._worker(None if is_own else self.executor, budget))
                all_taken.set()
                while wait(futures, POLL).not_done:  # Windows cannot interrupt an endless wait
                    pass
            finally:
                scheduler.cancel_after(0, scheduler.error)  # Ctrl-C reaches this thread only
                all_taken.set()
        try:
            if scheduler.error:
                raise scheduler.error
        finally:
            scheduler.error = None  # a circle through the traceback would keep the engines' memory
        self.pace = scheduler.pace

    def _worker(self, executor: Executor | None, budget: JobBudget) -> Worker:
        if executor is None:
            return LocalWorker(budget)
        if self.has_functions:
            return FunctionWorker(executor, LocalWorker(budget))
        return RemoteWorker(executor)

    def _help(self, scheduler: ChunkScheduler, budget: JobBudget, all_taken: Event) -> None:
        worker = self._worker(self.executor, budget)
        if isinstance(processes := self.executor, Processes):
            all_taken.wait(processes.delay)
            self._work(scheduler, worker, lambda: processes.is_usable)
        else:
            self._work(scheduler, worker)

    def _work(
        self, scheduler: ChunkScheduler, worker: Worker, goes_on: Callable[[], bool] = lambda: True
    ) -> None:
        while goes_on() and (chunk := scheduler.take()):
            number, experiment, seeds = chunk
            try:
                with errors_labelled(experiment.label):
                    spec, program = experiment.spec, experiment.program
                    stop = partial(scheduler.is_cancelled, number)
                    block, seconds = worker.run(spec, program, seeds, stop, self.bar.advance)
                scheduler.observe(len(seeds), seconds)
                if self.checkpoint:
                    self.checkpoint.store(experiment, seeds, block)
                experiment.record.add(seeds.start, block)
            except Stopped:
                return
            except BaseException as error:
                is_of_a_seed = isinstance(error, Exception) and not isinstance(error, _OF_NO_SEED)
                scheduler.cancel_after(number if is_of_a_seed else 0, error)


@contextmanager
def open_pool(plan: Plan, experiments: Sequence[Experiment]) -> Iterator[WorkerPool]:
    """The pool that `plan` asks for."""
    checkpoint = None if plan.checkpoint is None else Checkpoint(plan.checkpoint, experiments)
    with ExitStack() as stack:
        if checkpoint:
            stack.enter_context(tidy_on_termination())
        executor, threads = stack.enter_context(open_executor(plan.executor))
        workers = plan.workers or (max(_IN_FLIGHT, 2 * threads) if executor else cores())
        has_functions = any(each.spec.model._functions for each in experiments)
        if has_functions and not executor and workers > 1:
            executor = stack.enter_context(Processes(workers - 1, 0 if plan.workers else START_UP))
        bar = stack.enter_context(progress_bar("Simulating"))
        yield WorkerPool(workers, executor, checkpoint, bar, has_functions)
