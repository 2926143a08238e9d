"""Trials that measure or cap the memory of a whole process, and so run in one of their own.

Each prints a number. They read Linux's account of the process.
"""

import gc
import re
import resource
import sys
import threading
from pathlib import Path

import numpy as np

import qsim as q
from qsim_core.calendar import Calendar
from qsim_core.streams import Stream
from qsim_core.tally import Tally
from tests.engine.plant import expect, model, node, play, server, source
from tests.engine.showroom import SHOWROOM


def megabytes(field="VmHWM"):
    """By default the most that has been resident."""
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def growth(small, large):
    small()
    before = megabytes()
    large()
    return megabytes() - before


def many_events():
    def run(events):
        result = play(source(arrival={"exp": 1}), server({"exp": 0.8}), until=events / 2)
        assert result["run.events"] > 0.99 * events

    return growth(lambda: run(10**6), lambda: run(10**8))


def patient_jobs():
    def run(jobs):
        desk = server(1, initial=2, renege={"after": 1e9})
        result = play(source(arrival=1, max=jobs), desk, until="empty")
        expect(result, "desk", completed=jobs + 2, reneged=0, wait__max=1)

    return growth(lambda: run(10**4), lambda: run(10**7))


def many_runs():
    short = SHOWROOM.with_values({"run.until": 10})
    queue = model(source(arrival={"exp": 1}), server({"exp": 0.8}), until=50)
    faulty = model(source(arrival=1), server(99), run={"max_jobs": 10})

    def run(count):
        for seed in range(count):
            q.run(queue if seed % 10 else short, seed=seed)
            if seed % 10 == 0:
                q.Simulation(queue).run_until(50)
                assert raises(q.ModelError, q.run, faulty)
                calendar, tally = Calendar(), Tally()
                calendar.push(1, calendar)
                tally.add(Stream(seed).exp(999, mean=1))
        gc.collect()

    return growth(lambda: run(1000), lambda: run(10_000))


def raises(kind, function, *arguments):
    try:
        function(*arguments)
    except kind:
        return True
    return False


def failed_allocations():
    """How many of these runs, which each fill another store, end in a MemoryError."""
    most, measures = {"max_jobs": 10**9}, {"m": {"of": "present", "at": ["desk"], "within": [1]}}
    models = [
        model(source(arrival=1), desk, until=1e9, run=most, measures=measures)
        for desk in (
            server(1e9),
            server(1e9, renege={"after": 1e9}),
            node("delay", "desk", time=1e9),
        )
    ]
    models.append(model(node("burst", "crowd", count=10**9), run=most))
    models.append(model(source(arrival=1), server(1e9, units=10**6), until=1e9, run=most))
    healthy = dict(q.run(SHOWROOM))
    cap = int(megabytes("VmSize") + 60) * 2**20
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    failed = sum(raises(MemoryError, q.Simulation(each).run_until, 1e9) for each in models[:3])
    failed += sum(raises(MemoryError, q.run, each) for each in models)
    failed += raises(MemoryError, Stream().uniform, 10**8)
    np.testing.assert_equal(dict(q.run(SHOWROOM)), healthy)
    return failed


def long_wake_up():
    """The megabytes that it takes to run a chain of blocked stations, on a small stack."""
    size, results = 100_000, []
    stations = (server(1, f"s{at + 1}", f"s{at}", queue=0, initial=1) for at in range(size))
    chain = model(*stations, server(5, name=f"s{size}", queue=0, initial=1), until=5)
    threading.stack_size(512 * 1024)
    worker = threading.Thread(target=lambda: results.append(q.run(chain, metrics=["s0.*"])))
    before = megabytes()
    worker.start()
    worker.join()
    expect(results[0], "s0", remaining=0, blocked=0.8)
    return megabytes() - before


if __name__ == "__main__":
    print(globals()[sys.argv[1]]())
