"""A source's `rate` from a file: fitted to a log of arrivals, or read from a profile."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, Self

import numpy as np

from qsim.expr.units import SECONDS
from qsim.model.errors import ModelError
from qsim.model.fields.frozen import FrozenDict
from qsim.model.fields.numbers import AMOUNT, PERIOD, SCOPE, Scope
from qsim.model.fields.timetables import RATES, is_timetable
from qsim.model.fields.validators import FLAG, REQUIRED, RecordField, fold, listing, record
from qsim.model.fitting.fitted import FOUND, Fitted, found_once, options_of
from qsim.model.table.options import FILE, READING, Options, column_option

_AMOUNTS = listing(AMOUNT)


class FileRates(FrozenDict, Fitted):
    """A timetable of the regular form, in arrivals per unit of time."""

    found: Mapping[str, Any] | None = None
    """The `counts` of each step, and for a fit: how often the log `covered` each, the `variance`
    of the factor by which periods differ, and whether that `is_clear`."""

    @classmethod
    def of(cls, given: Mapping[str, Any], time_unit: str | None, found: Any) -> Self:
        step, repeat = given["step"], given.get("repeat", True) is not False
        counts = np.array(found["counts"]) / found.get("covered", 1) if found else [math.nan]
        values = (float(count) / step for count in counts)
        rates = cls(step=step, values=tuple(values), repeat=repeat)
        vars(rates).update(options=given["options"], time_unit=time_unit, found=found)
        vars(rates).update(is_estimate="period" in given, given=given)
        vars(rates).update(notes=tuple(found.get("notes", ())) if found else ())
        return rates

    def resampled(self, generator: np.random.Generator, count: int) -> Iterator[Self]:
        """The counts are Poisson, at rates that the mean of the periods' factors has moved."""
        assert self.found
        variance = self.found["variance"] / max(self.found["covered"])
        for _ in range(count):
            factor = generator.gamma(1 / variance, variance) if variance > 0 else 1
            counts = generator.poisson(factor * np.array(self.found["counts"])).tolist()
            yield self.of(vars(self)["given"], self.time_unit, {**self.found, "counts": counts})

    @property
    def traits(self) -> tuple[float, float]:
        return float(np.mean(self["values"])), float(np.std(self["values"]))

    def _found(self) -> dict[str, Any]:
        return {"found": dict(self.found)} if self.found else {}


def _counted(given: Mapping[str, Any], scope: Scope) -> dict[str, Any]:
    from qsim.model.fitting.arrivals import fit_arrivals  # on use, for a quick start
    from qsim.model.fitting.observations import read_arrivals
    from qsim.model.table.opening import headed, open_table

    tests = headed(given["time"] or "time")
    table = open_table(given["file"], scope.folder, tests, Options.among(given))
    times, _ = read_arrivals(table, given["time"], given["date"], given["count"], scope.time_unit)
    try:
        fit = fit_arrivals(times, given["step"], given["period"])
    except ValueError as error:
        raise ValueError(f"{table.path}: {error}") from None
    return {
        "counts": fit.counts.tolist(),
        "covered": fit.covered.tolist(),
        "variance": fit.variance,
        "is_clear": fit.rate_factor is not None,
        "notes": [*table.warnings, *fit.notes],
    }


def _listed(given: Mapping[str, Any], scope: Scope) -> dict[str, Any]:
    from qsim.model.table.doubts import check_no_total
    from qsim.model.table.durations import read_values
    from qsim.model.table.opening import headed, open_table

    table = open_table(given["file"], scope.folder, headed(given["column"]), Options.among(given))
    column = table.column(given["column"], "column")
    check_no_total(table, column)
    counts = read_values(column, None)
    for position in np.flatnonzero(~(counts >= 0))[:1].tolist():
        raise column.error_at(position, "is not a number of arrivals")
    return {"counts": counts.tolist()}


def _made(given: Mapping[str, Any], scope: Scope, found: Any) -> FileRates:
    if found is None:
        found = (_counted if "period" in given else _listed)(given, scope)
    elif "period" in given:
        found = {**found, "variance": AMOUNT.read(found["variance"]), "is_clear": found["is_clear"]}
        if min(_AMOUNTS.read(found["covered"])) <= 0:
            raise TypeError
    _AMOUNTS.read(found["counts"])
    return FileRates.of(given, scope.time_unit, found)


_OF_A_LOG = record(
    file=FILE,
    time=column_option("The instants of arrival."),
    date=column_option("The days, beside times of day."),
    count=column_option("How many arrivals each row stands for."),
    step=RecordField(PERIOD, "How long each rate holds; by default 1 h.", None),
    period=RecordField(PERIOD, "The time after which the rates repeat; by default 1 d.", None),
    **READING,
    found=FOUND,
)
_FIT = record(fit=RecordField(_OF_A_LOG, "The rates that fit a log of arrivals."))
_PROFILE = record(
    file=FILE,
    column=column_option("The arrivals in each step.")._replace(default=REQUIRED),
    step=RecordField(PERIOD, "How long each row holds."),
    repeat=RecordField(FLAG, "Start again after the last row; otherwise it holds for ever.", None),
    **{name: READING[name] for name in ("sheet", "header", "separator", "decimal", "encoding")},
    found=FOUND,
)


def _names_a_file(data: object) -> bool:
    return isinstance(data, Mapping) and not {"fit", "file"}.isdisjoint(map(fold, data))


def is_rate_table(data: object) -> bool:
    return is_timetable(data) or _names_a_file(data)


def _read(data: Any) -> Any:
    known = data if isinstance(data, FileRates) else None
    data = known.written if known is not None else data
    if not _names_a_file(data):
        return RATES.read(data)
    read = _FIT.read(data)["fit"] if "fit" in map(fold, data) else _PROFILE.read(data)
    given, scope = {**read, "options": options_of(read)}, SCOPE.get()
    if scope is None:
        return (
            FileRates.of(given | {"step": math.nan}, None, given["found"])
            if known is None
            else known
        )
    for name, default in (("step", "1 h"), ("period", "1 d")):
        if name in given and given[name] is None:
            if scope.time_unit not in SECONDS:
                raise ModelError("this is required in a model without a time_unit", field=name)
            given[name] = PERIOD.read(default)
    context = [scope.time_unit, given["step"], given.get("period")]
    if math.isnan(given["step"] + given.get("period", 0)):  # a parameter has a mistake
        return FileRates.of(given, scope.time_unit, None)
    if known is not None and known.found:
        before = vars(known)["given"]
        if [known.time_unit, before["step"], before.get("period")] == context:
            return known
        given["found"] = before["found"] if math.isnan(before["step"]) else None
    return found_once(partial(_made, given, scope), given["options"], given["found"], context)


RATE_TABLE = RATES.around(_read, {"anyOf": [RATES, _FIT, _PROFILE]})
"""A timetable of rates, or the file that gives one."""
