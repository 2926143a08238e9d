"""A folder of finished chunks, from which a killed study resumes.

Each file appears whole or not at all, so there is no moment at which a kill does harm.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from qsim.formats import whole_file
from qsim.lowering import Block
from qsim.study.errors import StudyError
from qsim.study.experiment import Chunk, Experiment, Recipe
from qsim.study.storage import UNREADABLE
from qsim.version import __version__

_MANIFEST = "checkpoint.json"
_CHUNK = re.compile(r"(\d+)-(\d+)-(\d+)\.npz")  # experiment, first seed, last seed + 1


class Checkpoint:
    """Opens `folder` for these experiments, unless it belongs to other ones."""

    def __init__(self, folder: str | PathLike[str], experiments: Sequence[Experiment]) -> None:
        self._folder = Path(folder)
        self._numbers = {experiment: number for number, experiment in enumerate(experiments)}
        try:
            self._claim(_identity([experiment.recipe for experiment in experiments]))
        except UNREADABLE as error:
            raise StudyError(f"{folder}: cannot use this checkpoint folder: {error}") from None
        self._stored: dict[int, list[range]] = defaultdict(list)
        for path in self._folder.iterdir():
            if match := _CHUNK.fullmatch(path.name):
                number, start, stop = map(int, match.groups())
                self._stored[number].append(range(start, stop))

    def restore(self, experiment: Experiment, seeds: range) -> Iterator[Chunk]:
        """Give the experiment what is stored of `seeds`, and yield what remains to be run."""
        reached = seeds.start
        for stored in sorted(self._stored[self._numbers[experiment]], key=lambda each: each.start):
            if reached <= stored.start < stored.stop <= seeds.stop:
                if (block := self._load(experiment, stored)) is None:
                    continue
                experiment.record.add(stored.start, block)
                if reached < stored.start:
                    yield experiment, range(reached, stored.start)
                reached = stored.stop
        if reached < seeds.stop:
            yield experiment, range(reached, seeds.stop)

    def store(self, experiment: Experiment, seeds: range, block: Block) -> None:
        with whole_file(self._path(experiment, seeds), "wb") as file:
            np.savez_compressed(file, allow_pickle=False, **block.to_arrays())

    def _load(self, experiment: Experiment, seeds: range) -> Block | None:
        """A chunk that a power cut or a bad copy has damaged is simply run again."""
        try:
            with self._path(experiment, seeds).open("rb") as file:
                return Block.from_arrays(dict(np.load(file, allow_pickle=False)))
        except UNREADABLE:
            return None

    def _path(self, experiment: Experiment, seeds: range) -> Path:
        return self._folder / f"{self._numbers[experiment]}-{seeds.start}-{seeds.stop}.npz"

    def _claim(self, identity: dict[str, str]) -> None:
        manifest = self._folder / _MANIFEST
        self._folder.mkdir(parents=True, exist_ok=True)
        if not manifest.exists():
            if any(self._folder.glob("*.npz")):
                raise ValueError(f"it holds .npz files but no {_MANIFEST}")
            with whole_file(manifest) as file:
                json.dump(identity, file, indent=2)
        found = json.loads(manifest.read_bytes())
        for part, value in identity.items():
            if found[part] != value:
                raise ValueError(f"it was made with another {part}; remove it or name a new one")


def _identity(recipes: Sequence[Recipe]) -> dict[str, str]:
    """All that decides the rows. The number of replications does not, so a study may grow."""
    plain = {"run.seed": 1, "run.replications": 1}
    return {
        "version of qsim": __version__,
        "seed": _digest([each.model.run.seed for each in recipes]),
        "model": _digest([each.model.with_values(plain).to_dict() for each in recipes]),
        "choice of metrics": _digest([each.metrics for each in recipes]),
        "choice of series": _digest(
            [(each.series, np.asarray(each.grid).tolist()) for each in recipes]
        ),
        "number of batches": _digest([each.batches for each in recipes]),
        "generator": _digest([each.native_streams for each in recipes]),
    }


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()
