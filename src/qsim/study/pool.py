"""Works through the seeds of any number of models as one pool of work."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from threading import Lock

from qsim.formats.files import tidy_on_termination
from qsim.lowering import Stopped
from qsim.model import ModelError
from qsim.study.backlog import Backlog
from qsim.study.budget import POLL, JobBudget
from qsim.study.checkpoint import Checkpoint
from qsim.study.errors import blamed
from qsim.study.experiment import Chunk, Experiment
from qsim.study.plan import Plan
from qsim.study.progress import Bar, progress_bar
from qsim.study.workers import LocalWorker, RemoteWorker, cores, open_executor

_MOST_THREADS = 2048
_IN_FLIGHT = 32  # chunks under way on an executor, whose size cannot be asked
_SHORTEST_LOCAL, _SHORTEST_REMOTE = 0.0005, 0.1  # seconds; some ten times the cost of a chunk
_LONGEST_AT_RISK = 1.0  # seconds of work that a killed study or worker loses


class _Round:
    """Numbers the chunks in the order of their models and seeds, and keeps the first one's error.

    After a model's error the earlier chunks go on, since they may have an error too. So the one
    that is raised has the lowest failing seed, whichever thread met it first.
    """

    def __init__(self, backlog: Backlog) -> None:
        self._backlog = backlog
        self._numbers = count()
        self._lock = Lock()
        self._last_wanted = math.inf
        self.error: BaseException | None = None

    def __iter__(self) -> Iterator[tuple[int, Chunk]]:
        while True:
            with self._lock:
                number, chunk = next(self._numbers), self._backlog.take()
            if chunk is None or self.is_needless(number):
                return
            yield number, chunk

    def is_needless(self, number: int) -> bool:
        return number > self._last_wanted

    def end(self, number: int, error: BaseException | None) -> None:
        with self._lock:
            if number < self._last_wanted:
                self._last_wanted, self.error = number, error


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
        chunks = _Round(backlog)
        serve = partial(self._serve, chunks, backlog, JobBudget(threads))
        with ThreadPoolExecutor(threads, "qsim") as helpers:
            try:
                shifts = [helpers.submit(serve) for _ in range(threads - 1)]
                serve()
                while wait(shifts, POLL).not_done:  # Windows cannot interrupt an endless wait
                    pass
            finally:
                chunks.end(-1, chunks.error)  # Ctrl-C reaches this thread only
        if chunks.error:
            raise chunks.error
        self.pace = backlog.pace

    def _serve(self, chunks: _Round, backlog: Backlog, budget: JobBudget) -> None:
        worker = RemoteWorker(self.executor) if self.executor else LocalWorker(budget)
        for number, (experiment, seeds) in chunks:
            try:
                with blamed(experiment.label):
                    stop = partial(chunks.is_needless, number)
                    block, seconds = worker.run(experiment, seeds, stop, self.bar.advance)
                backlog.observe(len(seeds), seconds)
                if self.checkpoint:
                    self.checkpoint.store(experiment, seeds, block)
                experiment.record.add(seeds.start, block)
            except Stopped:
                return
            except Exception as error:
                chunks.end(number if isinstance(error, ModelError) else -1, error)


@contextmanager
def open_pool(plan: Plan, experiments: Sequence[Experiment]) -> Iterator[Pool]:
    """The pool that `plan` asks for."""
    checkpoint = None if plan.checkpoint is None else Checkpoint(plan.checkpoint, experiments)
    with ExitStack() as stack:
        if checkpoint:
            stack.enter_context(tidy_on_termination())
        executor, threads = stack.enter_context(open_executor(plan.executor))
        workers = plan.workers or (max(_IN_FLIGHT, 2 * threads) if executor else cores())
        yield Pool(workers, executor, checkpoint, stack.enter_context(progress_bar("Simulating")))
