"""What a study was asked to do, checked before anything runs."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from numbers import Integral
from os import PathLike

from numpy.typing import ArrayLike

from qsim.model import Model
from qsim.study.errors import StudyError
from qsim.study.estimates import CONFIDENCE, check_confidence
from qsim.study.settings import Until

Patterns = str | Iterable[str]


@dataclass(kw_only=True)
class Plan:
    """The keyword arguments of `replicate`, which `compare` and `sweep` share."""

    until: Until | None = None
    warmup: float | str | None = None
    replications: int | None = None
    seed: int | None = None
    workers: int | None = None
    metrics: Patterns | None = None
    confidence: float = CONFIDENCE
    precision: Mapping[str, float] | None = None
    max_replications: int | None = None
    batches: int | None = None
    series: Patterns | None = None
    grid: ArrayLike | None = None
    checkpoint: str | PathLike[str] | None = None
    executor: Executor | str | None = None

    def __post_init__(self) -> None:
        self.metrics = listed(self.metrics)
        self.series = listed(self.series)
        check_confidence(self.confidence)
        self.workers = _count("workers", self.workers, least=1)
        self.batches = _count("batches", self.batches, least=2)
        self.max_replications = _count("max_replications", self.max_replications, least=2)
        for metric, share in (self.precision or {}).items():
            if not 0 < share < 1:
                raise StudyError(
                    f"the precision of {metric} is a share of its mean between 0 and 1, "
                    f"such as 0.02 or 2%, not {share:g}"
                )
        if self.max_replications and not self.precision:
            raise StudyError("a maximum number of replications needs a precision target")
        if self.grid is not None and not self.series:
            raise StudyError("a grid needs series to sample")
        if self.batches and (self.precision or self.series or self.replications not in (None, 1)):
            raise StudyError(
                "batches come from one long run, so they take no replications, precision or series"
            )

    def applied(self, model: Model, values: Mapping[str, object] | None = None) -> Model:
        """`model` with the plan's run settings, and then `values`."""
        given = {
            "run.until": self.until,
            "run.warmup": self.warmup,
            "run.replications": 1 if self.batches else self.replications,
            "run.seed": self.seed,
        }
        changes = {path: value for path, value in given.items() if value is not None}
        return model.with_values({**changes, **(values or {})}) if changes or values else model

    def keep(self, metrics: Iterable[str]) -> None:
        """Make sure that `metrics` are among those kept."""
        if self.metrics is not None:
            self.metrics = [*self.metrics, *metrics]


def listed(texts: Patterns | None) -> Sequence[str] | None:
    """A lone text is one item, not its letters."""
    if texts is None:
        return None
    return [texts] if isinstance(texts, str) else list(texts)


def _count(name: str, value: float | None, least: int) -> int | None:
    if value is None:
        return None
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not whole or value < least:
        raise StudyError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)
