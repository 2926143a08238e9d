"""The cost of starting from data: fits, discovery and input uncertainty. Linux only."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import chdir
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd

import qsim as q
from qsim import examples


class Figure(NamedTuple):
    name: str
    value: float
    most: float | None = None
    """Its target."""


def command(*arguments: str) -> tuple[float, float]:
    """Its seconds, start-up included, and its peak in MB. A fresh process starts it, since one
    passes its own peak on to those that it starts."""
    measure = (
        "import os, subprocess, sys, time; start = time.perf_counter();"
        "child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "_, status, usage = os.wait4(child.pid, 0); assert not status;"
        "print(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6)"
    )
    words = [sys.executable, "-c", measure, sys.executable, "-m", "qsim", *arguments]
    quiet = os.environ | {"PYTHONWARNINGS": "ignore"}
    seconds, megabytes = subprocess.check_output(words, env=quiet).split()
    return float(seconds), float(megabytes)


def fits() -> Iterator[Figure]:
    for count, most in ((100_000, 3), (1_000_000, None)):
        values = np.random.default_rng(1).lognormal(5, 0.7, count).round(3)
        pd.DataFrame({"talk": values}).to_csv("values.csv", index=False)
        yield Figure(f"`fit`, {count:,} values: s", command("fit", "values.csv")[0], most)


def discoveries() -> Iterator[Figure]:
    """Logs of the bank: qsim's own, and one with dates as a client would send it."""
    for rows in (250_000, 1_000_000):
        log = q.run(examples.load("bank"), until=2 * rows).log.to_frame()
        visits = log[log.start.notna()].head(rows)
        start = pd.Timestamp("2020-01-01")
        dated = {
            name: (start + pd.to_timedelta(visits[name], "min")).dt.round("s")
            for name in ("entry", "start", "end")
        }
        tables = {"own log": log.head(rows), "dates": visits[["job", "node"]].assign(**dated)}
        for name, table in tables.items():
            table.to_csv("log.csv", index=False)
            seconds, megabytes = command("discover", "log.csv")
            is_target = rows == 1_000_000
            yield Figure(
                f"`discover`, {rows:,} rows, {name}: s", seconds, 30 if is_target else None
            )
            if is_target:
                yield Figure(f"`discover`, {rows:,} rows, {name}: MB", megabytes, 2000)


def input_uncertainty() -> Iterator[Figure]:
    """The call centre, with its talk and its patience fitted to 2,000 values each."""
    generator = np.random.default_rng(1)
    frame = pd.DataFrame(
        {"talk": generator.gamma(2, 50, 2000), "patience": generator.exponential(900, 2000)}
    )
    fitted = {"agents.service": "talk", "agents.renege.after": "patience"}
    model = examples.load("call-centre").with_values(
        {path: {"fit": {"file": frame, "column": column}} for path, column in fitted.items()}
    )

    def seconds(replications: int, is_uncertain: bool) -> float:
        start = time.perf_counter()
        q.replicate(model, replications=replications, input_uncertainty=is_uncertain)
        return time.perf_counter() - start

    for count in (1000, 10_000):
        plain, uncertain = (min(seconds(count, it) for _ in range(3)) for it in (False, True))
        yield Figure(
            f"Input uncertainty, {count:,} replications: × the plain study", uncertain / plain, 3
        )


def figures() -> Iterator[Figure]:
    with TemporaryDirectory() as folder, chdir(folder):
        yield from (*fits(), *discoveries(), *input_uncertainty())
