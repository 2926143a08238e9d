"""The settings that a run or a study used."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real

from qsim.study.errors import StudyError

CONFIDENCE = 0.95
Until = float | str | Mapping[str, object]


@dataclass(frozen=True, slots=True)
class Settings:
    """The settings that were used, whether they were given or came from the model.

    `replications` is the number that ran. With `batches` it is 1, and each batch counts as a
    sample. `precision` holds the targets, if there were any.
    """

    until: Until | None
    warmup: float
    replications: int
    seed: int
    confidence: float
    batches: int | None = None
    precision: Mapping[str, float] | None = None


def check_confidence(confidence: float) -> None:
    if not is_share(confidence):
        raise StudyError(f"confidence must lie between 0 and 1, such as 0.95, not {confidence!r}")


def is_share(value: object) -> bool:
    return isinstance(value, Real) and 0 < float(value) < 1
