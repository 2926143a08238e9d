"""Caveats on a study, which stay with it and are also raised as warnings."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping

from qsim.study.errors import StudyWarning
from qsim.study.study import Study

_MOST = 5


def warn(notes: Iterable[str]) -> None:
    """Warn at the line that called the public function which calls this."""
    for note in notes:
        warnings.warn(note, StudyWarning, stacklevel=3)


def merged_notes(studies: Mapping[str, Study]) -> list[str]:
    """The first few notes of many studies, each with its label unless all share it."""
    labels: dict[str, list[str]] = defaultdict(list)
    for label, study in studies.items():
        for note in study.notes:
            labels[note].append(label)
    notes = [note for note, named in labels.items() if len(named) == len(studies)]
    notes += [
        f"{label}: {note}" for note, named in labels.items() if note not in notes for label in named
    ]
    if len(notes) > _MOST:
        notes[_MOST:] = [f"and {len(notes) - _MOST} more notes like these"]
    return notes


def lack_intervals(studies: Iterable[Study]) -> bool:
    """Whether any of the studies is a single random run."""
    return any(study._record.is_random and len(study._record.values) < 2 for study in studies)
