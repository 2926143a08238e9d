"""How a set of figures came about."""

from collections.abc import Mapping
from dataclasses import dataclass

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
