"""What is counted instead of timed: peak memory, and calls of Python functions."""

import re
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import qsim as q
from benchmarks.workloads import WORKLOADS, Workload, patient_jobs, queue, resized, side_by_side

SINGLE, SHORT = WORKLOADS["single"], WORKLOADS["short"]
EVENTS_PER_TIME = 1.8  # of `single`: an arrival and an end of service, each at rate 0.9
LARGE_STUDY = resized(SHORT, until=2, replications=500_000)
THREE_METRICS = ["desk.wait.mean", "desk.wait.p95", "desk.utilization"]


def run(workload: Workload, metrics: list[str] | None = None, workers: int = 1) -> q.Study:
    study = q.replicate(q.Model.from_dict(workload), workers=workers, metrics=metrics)
    study[next(name for name in study if name.endswith(".wait.mean"))]
    return study


def run_and_save(workload: Workload) -> None:
    with TemporaryDirectory() as folder:
        run(workload).save(Path(folder, "large.study"))


def run_overloaded(workers: int) -> None:
    try:
        run(queue(1, 3, until=1e9, replications=2 * workers), workers=workers)
    except q.ModelError as error:
        if "desk" in str(error):
            return
    raise AssertionError("the run did not stop with the name of the overloaded node")


def own_peak_after(work: Callable[[], object]) -> float:
    work()
    # getrusage would not do: its peak is inherited from the parent process.
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024 / 1e6


def peak_megabytes(work: Callable[..., object], *arguments: object) -> float:
    """The peak resident memory of a fresh interpreter that does the work."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(own_peak_after, partial(work, *arguments)).result()


def python_calls_per_replication(workload: Workload) -> float:
    model, calls = q.Model.from_dict(workload), 0
    q.replicate(model, replications=2)

    def count(frame: object, event: str, argument: object) -> None:
        nonlocal calls
        calls += event == "call"

    threading.setprofile(count)
    sys.setprofile(count)
    try:
        q.replicate(model, workers=1)
    finally:
        sys.setprofile(None)
        threading.setprofile(None)
    return calls / workload["run"]["replications"]


GAUGES: dict[str, Callable[[], float]] = {
    **{
        f"memory/events-1e{power}": partial(
            peak_megabytes, run, resized(SINGLE, until=10**power / EVENTS_PER_TIME)
        )
        for power in (6, 8)
    },
    **{
        f"memory/patient-1e{power}": partial(peak_megabytes, run, patient_jobs(10**power))
        for power in (5, 7)
    },
    **{
        f"memory/replications-{count}": partial(
            peak_megabytes, run, resized(SHORT, replications=count), THREE_METRICS
        )
        for count in (2, 1_000_000)
    },
    "memory/servers": lambda: peak_megabytes(run, side_by_side(10_000, replications=4), None, 2),
    "memory/overload": partial(peak_megabytes, run_overloaded, 16),
    "memory/holding": partial(peak_megabytes, run, LARGE_STUDY),
    "memory/saving": partial(peak_megabytes, run_and_save, LARGE_STUDY),
    "calls/short": partial(python_calls_per_replication, resized(SHORT, replications=100_000)),
}
