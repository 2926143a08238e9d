"""A folder of finished chunks, from which a killed study resumes.

Each file appears whole or not at all, so there is no moment at which a kill does harm.
"""

import hashlib
import json
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from qsim.formats import whole_file
from qsim.lowering import Block
from qsim.study.errors import StudyError, StudyWarning, errors_labelled
from qsim.study.running.experiment import Chunk, Experiment, RunSpec
from qsim.study.running.replay import agree, agree_in_order
from qsim.study.storage.archive import UNREADABLE
from qsim.study.storage.first_release import first_release_names
from qsim.study.storage.functions import fingerprint
from qsim.version import __version__

_MANIFEST = "checkpoint.json"
_VERSION, _NAMES = "version of qsim", "metrics"
_CHUNK = re.compile(r"(\d+)-(\d+)-(\d+)\.npz")  # experiment, first seed, last seed + 1


class Checkpoint:
    """Opens `folder` for these experiments, unless it belongs to other ones."""

    def __init__(self, folder: str | PathLike[str], experiments: Sequence[Experiment]) -> None:
        self._folder = Path(folder)
        self._numbers = {experiment: number for number, experiment in enumerate(experiments)}
        self._stored: dict[int, list[range]] = defaultdict(list)
        self._is_writable = True
        identity = _identity([experiment.spec for experiment in experiments])
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            found = self._manifest() or self._write_manifest(identity, experiments)
            for part, value in identity.items():
                if found.get(part) != value:
                    raise ValueError(f"it was made with another {part}")
            for path in self._folder.iterdir():
                if match := _CHUNK.fullmatch(path.name):
                    number, start, stop = map(int, match.groups())
                    self._stored[number].append(range(start, stop))
        except OSError as error:
            raise StudyError(f"{folder}: cannot use this checkpoint folder: {error}") from None
        except UNREADABLE as error:
            raise self._refusal(str(error)) from None
        is_ours = found.get(_VERSION) == __version__ and found.get(_NAMES) == _names(experiments)
        if not is_ours or any(each.spec.model._functions for each in experiments):
            self._adopt(experiments, found.get(_NAMES))
            with suppress(OSError):
                self._write_manifest(identity, experiments)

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
        """Write a finished chunk. A full disk ends the checkpoint, but not the study."""
        try:
            if self._is_writable:
                with whole_file(self._path(experiment, seeds), "wb") as file:
                    np.savez_compressed(file, allow_pickle=False, **block.to_arrays())
        except OSError as error:
            if self._is_writable:
                self._is_writable = False
                _warn(f"{error.filename}: {error.strerror}; the study goes on with no checkpoint")

    def _load(self, experiment: Experiment, seeds: range) -> Block | None:
        """None for a damaged chunk, which is then run again."""
        try:
            with self._path(experiment, seeds).open("rb") as file:
                return Block.from_arrays(dict(np.load(file, allow_pickle=False)))
        except UNREADABLE:
            return None

    def _path(self, experiment: Experiment, seeds: range) -> Path:
        return self._folder / f"{self._numbers[experiment]}-{seeds.start}-{seeds.stop}.npz"

    def _manifest(self) -> dict[str, Any] | None:
        """What the folder says of its study; None if it is not in use yet."""
        path = self._folder / _MANIFEST
        with suppress(FileNotFoundError, ValueError):
            if isinstance(found := json.loads(path.read_bytes()), dict) and found:
                return found
        if any(self._folder.glob("*.npz")):
            state = "cut short or damaged" if path.exists() else "missing"
            raise ValueError(
                f"its {_MANIFEST} is {state}, so nothing says whose .npz files these are"
            )
        return None

    def _write_manifest(
        self, identity: dict[str, str], experiments: Sequence[Experiment]
    ) -> dict[str, Any]:
        manifest = {_VERSION: __version__, **identity, _NAMES: _names(experiments)}
        with whole_file(self._folder / _MANIFEST) as file:
            json.dump(manifest, file, indent=2)
        return manifest

    def _adopt(self, experiments: Sequence[Experiment], names: object) -> None:
        """Take over chunks that other code may have made, if it gave the same figures.

        The study goes on with the figures that they have, of which `names` is the list.
        """
        listed = set(map(str, names)) if isinstance(names, list) else None
        for each in experiments if self._stored else ():
            figures = each.record.figures
            had = listed or set(first_release_names(each.spec.model, figures))
            if added := [figure.name for figure in figures if figure.name not in had]:
                each.keep_only(
                    [figure.name for figure in figures if figure.name in had],
                    f"an earlier qsim began this checkpoint, so the figures that it lacked, such "
                    f"as {added[0]}, are left out; start a new one to get them",
                )
        outdated = [each for each in experiments if not self._fits(each)]
        for experiment in outdated:
            for seeds in self._stored.pop(self._numbers[experiment]):
                self._path(experiment, seeds).unlink()
        if outdated:
            _warn(f"{self._folder}: its rows have another layout, so the stored runs are repeated")

    def _fits(self, experiment: Experiment) -> bool:
        """Run one stored replication again. A difference beyond rounding is an error."""
        for seeds in sorted(self._stored[self._numbers[experiment]], key=len):
            if (old := self._load(experiment, seeds)) is not None:
                with errors_labelled(experiment.label):
                    new = experiment.spec.run(experiment.spec.lower().runner(), seeds[:1])
                if not agree_in_order(old.values[0], new.values[0]):
                    maker = "qsim or of a function" if experiment.spec.model._functions else "qsim"
                    raise self._refusal(f"another version of {maker} made it, with other figures")
                return (
                    agree(old.values[0], new.values[0])
                    and agree(old.series[0], new.series[0])
                    and old.troubled.shape == new.troubled.shape
                    and old.extremes.shape == new.extremes.shape
                )
        return True

    def _refusal(self, reason: str) -> StudyError:
        return StudyError(
            f"{self._folder}: cannot use this checkpoint folder: {reason}; "
            "remove it or name a new one"
        )


def _warn(message: str) -> None:
    warnings.warn(message, StudyWarning, stacklevel=1)


def _names(experiments: Sequence[Experiment]) -> list[str]:
    distinct = dict.fromkeys(experiment.record.names for experiment in experiments)
    return list(dict.fromkeys(name for names in distinct for name in names))


def _identity(specs: Sequence[RunSpec]) -> dict[str, str]:
    """Digests of all that decides the rows. The number of replications does not."""
    neutral = {"run.seed": 1, "run.replications": 1}
    return {
        "seed": _digest([each.model.run.seed for each in specs]),
        "model": _digest([each.model.with_values(neutral).to_dict() for each in specs]),
        "choice of metrics": _digest([each.metrics for each in specs]),
        "choice of series": _digest(
            [(each.series, np.asarray(each.grid).tolist()) for each in specs]
        ),
        "number of batches": _digest([each.batches for each in specs]),
        "generator": _digest([each.native_streams for each in specs]),
    }


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, default=fingerprint).encode()).hexdigest()
