"""Measure the same timings on the working tree and on a git revision.

Each reading is taken by a process of its own, which runs this module. Both sides use the working
tree's benchmarks and the same dependencies; only qsim differs.
"""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.rounds import best_of, seconds_per_unit
from benchmarks.timings import TIMINGS

ROOT = Path(__file__).parents[1]
REPEATS = 3


def output(*command: str | Path, **options: object) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def install(revision: str) -> Path:
    """Build the revision into a folder of its own, which is kept for the next comparison."""
    commit = output("git", "rev-parse", "--verify", f"{revision}^{{commit}}", cwd=ROOT).strip()
    folder = ROOT / "build" / "revisions" / commit
    if not (folder / "qsim").exists():
        options = "--no-deps", "--python", sys.executable, "--target", folder
        output("uv", "pip", "install", *options, f"git+{ROOT.as_uri()}@{commit}")
    return folder


def take_reading(name: str, folders: Sequence[Path], *arguments: str, under: Sequence[str] = ()):
    # Python puts its current folder first on the path, where the working tree's core would win.
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, [*folders, ROOT])),
        "PYTHONSAFEPATH": "1",
        "PYTHONHASHSEED": "0",
    }
    return float(output(*under, sys.executable, "-m", __name__, name, *arguments, env=environment))


def instructions_per_unit(name: str, folders: Sequence[Path]) -> float:
    with TemporaryDirectory() as scratch:
        profile = Path(scratch, "profile")
        callgrind = "valgrind", "-q", "--tool=callgrind", "--instr-atstart=no"
        units = take_reading(
            name, folders, "count", under=[*callgrind, f"--callgrind-out-file={profile}"]
        )
        total = re.search(r"^totals: (\d+)", profile.read_text(encoding="utf-8"), re.MULTILINE)
    return int(total[1]) / units


def compare(
    revision: str, names: Sequence[str], rounds: int, instructions: bool
) -> dict[str, tuple[float, float]]:
    """The cost per unit of each timing, at the revision and now."""
    sides = {"before": [install(revision)], "now": []}
    read = instructions_per_unit if instructions else take_reading
    readers = {(name, side): partial(read, name, sides[side]) for name in names for side in sides}
    best = best_of(1 if instructions else rounds, readers)
    return {name: (best[name, "before"], best[name, "now"]) for name in names}


def print_reading(name: str, mode: str = "time") -> None:
    work = TIMINGS[name]()
    if mode == "time":
        print(1e9 * min(seconds_per_unit(work) for _ in range(REPEATS)))
        return
    switch = partial(subprocess.run, check=True, capture_output=True)
    switch(["callgrind_control", "--instr=on", str(os.getpid())])
    units = work()
    switch(["callgrind_control", "--instr=off", str(os.getpid())])
    print(units)


if __name__ == "__main__":
    print_reading(*sys.argv[1:])
