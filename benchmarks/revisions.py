"""Run the working tree's benchmarks on another revision of qsim.

Each side runs in a process of its own. Both use the working tree's benchmarks, tests and
dependencies; only qsim differs.
"""

import hashlib
import os
import shelve
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
KEPT = ROOT / "build" / "revisions"


def output(*command: str | Path, **options: object) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


@dataclass(frozen=True)
class Side:
    """The folders in which one revision's packages are found."""

    folders: tuple[Path, ...]

    def run(self, module: str, *arguments: str | Path, under: Sequence[str] = ()) -> str:
        # Python puts its current folder first on the path, where the working tree's core would win.
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(map(str, [*self.folders, ROOT])),
            "PYTHONSAFEPATH": "1",
            "PYTHONHASHSEED": "0",
            "OPENBLAS_NUM_THREADS": "1",  # its idle threads spin, and would be counted
        }
        return output(*under, sys.executable, "-m", module, *arguments, env=environment)

    def results(self) -> shelve.Shelf:
        """What this revision gave before, so that a second comparison runs only one side."""
        return shelve.open(self.folders[0] / "results")


WORKING_TREE = Side((ROOT / "src",))


def side_of(revision: str) -> Side:
    """A git revision, which is built once, or the folder of a checkout whose core is built."""
    if Path(revision, "src", "qsim").is_dir():
        return Side((_linked(Path(revision).resolve()),))
    commit = output("git", "rev-parse", "--verify", f"{revision}^{{commit}}", cwd=ROOT).strip()
    folder = KEPT / commit
    if not (folder / "qsim").exists():
        options = "--no-deps", "--python", sys.executable, "--target", folder
        output("uv", "pip", "install", *options, f"git+{ROOT.as_uri()}@{commit}")
    return Side((folder,))


def _linked(checkout: Path) -> Path:
    """A folder with only the checkout's two packages, named after their present state."""
    packages = checkout / "src" / "qsim", checkout / "qsim_core"
    files = [*sorted(packages[0].rglob("*.py")), *sorted(packages[1].glob("*.so"))]
    folder = KEPT / digest(repr([(file, file.stat().st_mtime_ns) for file in files]))
    if not folder.exists():
        folder.mkdir(parents=True)
        for package in packages:
            (folder / package.name).symlink_to(package)
    return folder
