"""The value `{fit: {file, column}}`: a draw from the distribution that fits a column best."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from qsim import expr
from qsim.expr.units import SECONDS
from qsim.model.errors import ModelError, shown
from qsim.model.fields.numbers import SCOPE
from qsim.model.fields.validators import REQUIRED, RecordField, Validator, keyword, record
from qsim.model.fitting.candidate import NAMES, Candidate
from qsim.model.fitting.fitted import FOUND, Fitted, found_once, options_of
from qsim.model.fitting.sample import Points, Sample
from qsim.model.table.options import FILE, READING, Options, column_option


@dataclass(frozen=True, eq=False, repr=False)
class FittedValue(Fitted):
    options: Mapping[str, Any]
    time_unit: str | None = None
    best: Candidate | None = None
    sample: Sample | None = None
    unit: str | None = None
    """What `best` and `sample` count in, if not the model's unit."""
    notes: Sequence[str] = ()

    @cached_property
    def tree(self) -> expr.Expr:
        """That of the value that `qsim fit` gives to paste, so that both draw the same."""
        if self.best is None:
            return expr.Number(math.nan)
        best = self.best.rounded()
        if self.unit and self.time_unit:
            best = best.scaled(SECONDS[self.unit] / SECONDS[self.time_unit])
        draw: expr.Expr = expr.Draw(best.distribution())
        if best.name == "const":
            return expr.Number(best.parameters["value"])
        if best.shift:
            draw = expr.Arithmetic(("+",), (expr.Number(best.shift), draw))
        return expr.Mix((expr.Number(0), draw), best.shares) if best.zeros else draw

    def resampled(self, generator: np.random.Generator, count: int) -> Iterator[Self]:
        from qsim.model.fitting.choice import refits

        assert self.best and self.sample
        shares = self.sample.counts / self.sample.counts.sum()
        resamples = generator.multinomial(self.sample.n, shares, count).astype(float)
        return (replace(self, best=best) for best in refits(self.best, self.sample, resamples))

    @property
    def traits(self) -> tuple[float, float]:
        assert self.best
        law = self.best.law()
        return law.mean, math.sqrt(law.variance)

    def _found(self) -> dict[str, Any]:
        if self.best is None or (sample := self.sample) is None:
            return {}
        best = {name: asdict(self.best)[name] for name in ("name", "parameters", "shift", "zeros")}
        points = {
            name: [it.tolist() for it in vars(sample)[name]] for name in ("exact", "censored")
        }
        sizes = {"resolution": float(sample.resolution), "spread": float(sample.spread)}
        unit = {"unit": self.unit} if self.unit else {}
        return {"found": {"best": best, **points, **sizes, **unit, "notes": list(self.notes)}}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FittedValue) and self.to_data() == other.to_data()

    def __hash__(self) -> int:
        return hash(str(self.options["file"]))

    def __repr__(self) -> str:
        return f"the fit to {shown(self.options['column'])} of {self.options['file']}"


def _restored(options: Mapping[str, Any], found: Mapping[str, Any]) -> FittedValue:
    exact, censored = (Points(*np.array(found[it], float)) for it in ("exact", "censored"))
    sample = Sample(exact, censored, float(found["resolution"]), float(found["spread"]))
    best, unit = Candidate(**found["best"]), found.get("unit")
    if not (sample.n > 0 and sample.counts.min() >= 0 and unit in (None, *SECONDS)):
        raise TypeError
    best.law()
    return FittedValue(options, None, best, sample, unit, tuple(map(str, found["notes"])))


def _fitted(options: Mapping[str, Any], folder: Path, found: Any) -> FittedValue:
    if found is not None:
        return _restored(options, found)
    from qsim.model.fitting.choice import fit_values  # on use, for a quick start
    from qsim.model.fitting.observations import read_observations
    from qsim.model.table.opening import headed, open_table

    table = open_table(options["file"], folder, headed(options["column"]), Options.among(options))
    column = table.column(options["column"], "column")
    values, flags, unit, notes = read_observations(table, column, options.get("censored"))
    kept = ~np.isnan(values)
    try:
        fit = fit_values(values[kept], flags[kept], options.get("family"), may_be_counts=not unit)
    except ValueError as error:
        raise ValueError(f"{table.path}, column {shown(column.header)}: {error}") from None
    return FittedValue(options, None, fit.best, fit.sample.merged(), unit, (*notes, *fit.doubts))


_OPTIONS = record(
    file=FILE,
    column=column_option("The values.")._replace(default=REQUIRED),
    family=RecordField(
        keyword(*NAMES), "The distribution; by default the one that fits best.", None
    ),
    censored=column_option("1 or true where the real value is larger."),
    **{
        name: READING[name] for name in READING if name not in ("timezone", "date_format", "origin")
    },
    found=FOUND,
)


def _read(data: object) -> FittedValue:
    if not isinstance(data, FittedValue):
        given = _OPTIONS.read(data)
        options, found = options_of(given), given["found"]
    else:
        options, found = dict(data.options), data._found().get("found")
    scope = SCOPE.get()
    if scope is None and found is None:
        return FittedValue(options)
    if not (isinstance(data, FittedValue) and data.best):
        data = found_once(
            partial(_fitted, options, scope.folder if scope else Path()), options, found, None
        )
    assert isinstance(data, FittedValue)
    if scope and data.unit and scope.time_unit not in SECONDS:
        raise ModelError(f"its times need the model's time_unit, one of {', '.join(SECONDS)}")
    return (
        data
        if scope is None or scope.time_unit == data.time_unit
        else replace(data, time_unit=scope.time_unit)
    )


FIT = Validator(_read, _OPTIONS.schema, "fit")
