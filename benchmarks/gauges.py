"""What is counted instead of timed: peak memory, and calls of Python functions."""

import re
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import qsim as q
from benchmarks.workloads import WORKLOADS, Workload, patient_jobs, resized

SINGLE, SHORT = WORKLOADS["single"], WORKLOADS["short"]
EVENTS_PER_TIME = 1.8  # of `single`: an arrival and an end of service, each at rate 0.9
THREE_METRICS = ["desk.wait.mean", "desk.wait.p95", "desk.utilization"]


def own_peak_after(workload: Workload, metrics: list[str] | None) -> float:
    q.replicate(q.Model.from_dict(workload), workers=1, metrics=metrics)["desk.wait.mean"]
    # getrusage would not do: its peak is inherited from the parent process.
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024 / 1e6


def peak_megabytes(workload: Workload, metrics: list[str] | None = None) -> float:
    """The peak resident memory of a fresh interpreter that runs the workload."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(own_peak_after, workload, metrics).result()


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
            peak_megabytes, resized(SINGLE, until=10**power / EVENTS_PER_TIME)
        )
        for power in (6, 8)
    },
    **{
        f"memory/patient-1e{power}": partial(peak_megabytes, patient_jobs(10**power))
        for power in (5, 7)
    },
    **{
        f"memory/replications-{count}": partial(
            peak_megabytes, resized(SHORT, replications=count), THREE_METRICS
        )
        for count in (2, 1_000_000)
    },
    "calls/short": partial(python_calls_per_replication, resized(SHORT, replications=100_000)),
}
