"""The options of a study, checked before anything runs."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, fields
from numbers import Integral, Real
from os import PathLike
from typing import Any, Literal, Self, get_args

from numpy.typing import ArrayLike

from qsim.lowering import POOLED
from qsim.model import Model, ModelError, did_you_mean
from qsim.model.fields.numbers import evaluate
from qsim.study.errors import StudyError
from qsim.study.settings import CONFIDENCE, Until, check_confidence, is_share

Patterns = str | Iterable[str]
EngineName = Literal["auto", "events"]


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
    engine: EngineName = "auto"
    input_uncertainty: bool = False

    def __post_init__(self) -> None:
        self.metrics = as_list(self.metrics)
        self.series = as_list(self.series)
        check_confidence(self.confidence)
        if self.engine not in get_args(EngineName):
            raise StudyError(f"engine must be 'auto' or 'events', not {self.engine!r}")
        self.workers = _count("workers", self.workers, least=1)
        self.batches = _count("batches", self.batches, least=2)
        self.max_replications = _count("max_replications", self.max_replications, least=2)
        if not isinstance(self.precision, Mapping | None):
            raise StudyError("precision names its metrics, as in {'desk.wait.mean': 0.02}")
        for metric, share in (self.precision or {}).items():
            if not is_share(share):
                raise StudyError(
                    f"the precision of {metric} is a share of its mean between 0 and 1, "
                    f"such as 0.02 for 2%, not {share!r}"
                )
        if self.max_replications and not self.precision:
            raise StudyError("a maximum number of replications needs a precision target")
        if self.grid is not None and not self.series:
            raise StudyError("a grid needs series to sample")
        if self.batches and (self.precision or self.series or self.replications not in (None, 1)):
            raise StudyError(
                "batches come from one long run, so they take no replications, precision or series"
            )
        if self.batches and self.input_uncertainty:
            raise StudyError("input uncertainty needs replications, not batches")

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        known = [field.name for field in fields(cls)]
        for name in keywords.keys() - known:
            raise TypeError(f"unexpected keyword {name!r}{did_you_mean(name, known)}")
        return cls(**keywords)

    def applied(self, model: Model, values: Mapping[str, object] | None = None) -> Model:
        """`model` with the plan's run settings, and then `values`."""
        require_model(model)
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
        metrics = list(metrics)
        if self.metrics is not None or any(name.endswith(POOLED) for name in metrics):
            self.metrics = [*(["*"] if self.metrics is None else self.metrics), *metrics]


def require_model(model: Model) -> Model:
    """Refuse anything else, such as a file's name or its data."""
    if not isinstance(model, Model):
        raise TypeError(
            f"expected a Model, not {type(model).__name__}; qsim.load reads one from a file, "
            "and Model.from_dict from data"
        )
    return model


def read_time(value: object, model: Model, purpose: str) -> float:
    """A number, or text such as "8 h" as the model would read it."""
    if isinstance(value, Real):
        return float(value)
    try:
        return evaluate(str(value), model.time_unit, model.params)
    except ModelError as error:
        raise StudyError(f"cannot read a time for {purpose}: {error}") from None


def as_list(texts: Patterns | None) -> Sequence[str] | None:
    """A list of texts, from one text or several."""
    if texts is None:
        return None
    items = list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]
    if not all(isinstance(item, str) for item in items):
        raise TypeError(f"expected a text or a list of texts, not {texts!r}")
    return items


def _count(name: str, value: float | None, least: int) -> int | None:
    if value is None:
        return None
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not whole or value < least:
        raise StudyError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)
