"""Copies of a model, each fitted to a bootstrap sample of the data behind its fits."""

import zlib
from collections.abc import Sequence

import numpy as np

from qsim.model import Model
from qsim.model.fields.data import replaced
from qsim.model.fields.loaded import key_of
from qsim.model.fitting.fitted import Fitted, fits_of, place_of
from qsim.study.analysis.estimates import Floats
from qsim.study.analysis.inputs import Shifts
from qsim.study.errors import StudyError

_FEWEST, _MOST = 5, 40
_RUNS_FOR_EACH = 1.6  # of the study's replications, at most


def check_inputs(models: Sequence[Model], *, is_sequential: bool) -> None:
    if not any(fit.is_estimate for model in models for _, fit in fits_of(model._fields())):
        raise StudyError(
            "input uncertainty comes from the data behind a `fit`, and the model has none; write "
            "a value as {fit: {file: calls.csv, column: talk}}"
        )
    if not is_sequential and any(model.run.replications < 2 for model in models):
        raise StudyError("input uncertainty needs at least 2 replications")


class Bootstrap:
    """Each copy repeats a few of the study's own seeds, so that the change in its figures comes
    from its fits and hardly from chance.

    A fit's samples are drawn by its options and the seed alone. So it is one input wherever it
    stands, also in several scenarios.
    """

    def __init__(self, model: Model) -> None:
        runs, fields = model.run.replications, model._fields()
        count = min(max(int(_RUNS_FOR_EACH * runs / 2), _FEWEST), _MOST)
        self._each = max(2, runs // count)
        self._firsts = [copy * self._each % (runs - self._each + 1) for copy in range(count)]
        fits = [
            (path, key_of(fit.options), fit) for path, fit in fits_of(fields) if fit.is_estimate
        ]
        samples: dict[str, list[Fitted]] = {}
        self._traits: dict[str, Floats] = {}
        for path, key, fit in fits:
            if key not in samples:
                generator = np.random.default_rng([model.run.seed, zlib.crc32(key.encode())])
                samples[key] = list(fit.resampled(generator, count))
                self._traits[place_of(fields, path)] = np.array([it.traits for it in samples[key]])
        self.models = []
        for copy, first in enumerate(self._firsts):
            changed = replaced(fields, ("run", "seed"), model.run.seed + first)
            changed = replaced(changed, ("run", "replications"), self._each)
            for path, key, _ in fits:
                changed = replaced(changed, path, samples[key][copy])
            self.models.append(Model._holding(changed, model._origin, None))

    def shifts(self, plain: Floats, resampled: Sequence[Floats]) -> Shifts:
        """From the rows of the study, and those of each copy."""
        same_seeds = [plain[first : first + self._each] for first in self._firsts]
        return Shifts(np.array(resampled) - np.array(same_seeds), self._traits)
