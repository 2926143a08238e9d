"""What the timings cost on the working tree and on another revision, in time or instructions.

Run as a module, it takes the readings.
"""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.revisions import WORKING_TREE, Side, digest
from benchmarks.rounds import best_of, seconds_per_unit
from benchmarks.timings import TIMINGS

REPEATS = 3
DEFINITIONS = ("parts.py", "timings.py", "workloads.py")

Costs = dict[str, tuple[float, float]]
"""For each timing, its cost per unit before and now."""


def compare_times(before: Side, names: Sequence[str], rounds: int) -> Costs:
    sides = before, WORKING_TREE
    readers = {(name, side): partial(nanoseconds, name, side) for name in names for side in sides}
    best = best_of(rounds, readers)
    return {name: (best[name, before], best[name, WORKING_TREE]) for name in names}


def compare_instructions(before: Side, names: Sequence[str]) -> Costs:
    texts = [Path(__file__).with_name(file).read_text(encoding="utf-8") for file in DEFINITIONS]
    keys = {name: f"instructions {name} {digest(repr([sys.version, texts]))}" for name in names}
    with before.results() as known:
        if new := [name for name in names if keys[name] not in known]:
            known.update({keys[name]: count for name, count in instructions(new, before).items()})
        now = instructions(names, WORKING_TREE)
        return {name: (known[keys[name]], now[name]) for name in names}


def nanoseconds(name: str, side: Side) -> float:
    return float(side.run(__name__, "time", name))


def instructions(names: Sequence[str], side: Side) -> dict[str, float]:
    """One process does all the work, as starting Python under Valgrind takes many seconds."""
    counts = {}
    with TemporaryDirectory() as scratch:
        callgrind = "valgrind", "-q", "--tool=callgrind", "--instr-atstart=no"
        under = [*callgrind, f"--callgrind-out-file={scratch}/profile"]
        units = side.run(__name__, "count", *names, under=under).split()
        for index, name in enumerate(names):
            profile = Path(scratch, f"profile.{index + 1}").read_text(encoding="utf-8")
            total = re.search(r"^totals: (\d+)", profile, re.MULTILINE)
            counts[name] = int(total[1]) / float(units[index])
    return counts


def print_reading(mode: str, name: str) -> None:
    work = TIMINGS[name]()
    if mode == "time":
        print(1e9 * min(seconds_per_unit(work) for _ in range(REPEATS)))
        return
    tell_callgrind("--instr=on")
    units = work()
    tell_callgrind("--dump")
    tell_callgrind("--instr=off")
    tell_callgrind("--zero")
    print(units)


def tell_callgrind(order: str) -> None:
    subprocess.run(["callgrind_control", order, str(os.getpid())], check=True, capture_output=True)


if __name__ == "__main__":
    for each in sys.argv[2:]:
        print_reading(sys.argv[1], each)
