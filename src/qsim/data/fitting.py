"""Fit a distribution to values, or rates to arrivals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from qsim.data.fits import ArrivalFit, Fit, FitCandidate
from qsim.data.opening import Key, as_study_errors, is_table, length_of, opened
from qsim.expr.units import SECONDS
from qsim.model.errors import shown
from qsim.model.fitting.arrivals import fit_arrivals
from qsim.model.fitting.candidate import Candidate, rounded
from qsim.model.fitting.observations import Observations, read_arrivals, read_observations
from qsim.model.table.columns import Table, TextColumn, listed
from qsim.model.table.durations import read_durations
from qsim.model.table.numbers import read_numbers
from qsim.study.errors import StudyError
from qsim.study.running.progress import progress_bar

MOST_GROUPS = 100


def fit(
    data: Any,
    column: Key | None = None,
    *,
    by: Key | None = None,
    censored: Any = None,
    family: str | None = None,
    arrivals: Key | None = None,
    date: Key | None = None,
    count: Key | None = None,
    step: float | str | None = None,
    period: float | str | None = None,
    **options: Any,
) -> Fit | ArrivalFit:
    """Fit qsim's distributions by maximum likelihood, and rank them by BIC.

    Args:
        data: the values, or a table: a file's name or a data frame.
        column: the table's column of values, by header or by number from 1.
        by: a column of labels, each of which also gets a fit of its own.
        censored: a column, or flags beside the values: true where the real value is larger.
        family: fit only this distribution.
        arrivals: a column of instants. Its rates are fitted, in place of a distribution.
        date, count: the columns of their days, and of the arrivals that each row stands for.
        step, period: how long each rate holds (1 h), and after what time they repeat (1 d).
        options: how the table is read: sheet, header, separator, decimal, encoding, timezone,
            format, date_format, unit and origin.
    """
    of_values = {"column": column, "by": by, "censored": censored, "family": family}
    of_rates = {"date": date, "count": count, "step": step, "period": period}
    for name, value in (of_rates if arrivals is None else of_values).items():
        if value is not None:
            verb = "needs" if arrivals is None else "does not go with"
            raise StudyError(f"the option {name!r} {verb} the option 'arrivals'")
    with as_study_errors():
        if arrivals is not None:
            keys = (None if key is None else str(key) for key in (arrivals, date, count))
            return _fit_rates(opened(data, options, arrivals), *keys, step=step, period=period)
        if is_table(data):
            return _fit_column(opened(data, options, column), column, by, censored, family)
        if column is not None or by is not None or options.keys() - {"unit"}:
            raise StudyError(
                "plain values have no columns, and take only censored, family and unit"
            )
        return _fit_of(_observed(data, censored, options.get("unit")), family, "the values")


def _observed(data: Any, censored: Any, unit: str | None) -> Observations:
    try:
        values = np.asarray(data if hasattr(data, "__len__") else list(data))
        if values.dtype.kind == "m":
            values, unit = values / np.timedelta64(1, "s"), "s"
        values = values.astype(float)
    except (TypeError, ValueError):
        raise StudyError(
            f"expected numbers, a file's name or a data frame, not {shown(data)}"
        ) from None
    flags = np.zeros(values.shape, bool) if censored is None else np.asarray(censored, bool)
    if values.ndim != 1 or flags.shape != values.shape:
        raise StudyError("expected one list of values, and as many marks of censoring if any")
    if unit not in (None, *SECONDS):
        raise StudyError(f"the option 'unit' takes one of {', '.join(SECONDS)}, not {unit!r}")
    missing = np.count_nonzero(np.isnan(values))
    return Observations(
        values, flags, unit, [f"Left out for being nan: {missing:,}."] * bool(missing)
    )


def _fit_column(
    table: Table, key: Key | None, by: Key | None, censored: Key | None, family: str | None
) -> Fit:
    labels = None if by is None else table.column(str(by), "by")
    flags = None if censored is None else table.column(str(censored), "censored")
    column = (
        _only_values(table, [labels, flags]) if key is None else table.column(str(key), "column")
    )
    seen = read_observations(table, column, None if censored is None else str(censored))
    title = f"{table.path}, column {shown(column.header)}"
    if labels is None:
        return _fit_of(seen, family, title)
    codes, names = labels.codes()
    if len(names) > MOST_GROUPS:
        problem = f"has {len(names):,} labels, and the option 'by' takes up to {MOST_GROUPS}"
        raise StudyError(f"{table.path}: the column {shown(labels.header)} {problem}")
    groups = {}
    with progress_bar("Fitting") as bar:
        bar.expect(len(names))
        for code, name in sorted(enumerate(names), key=lambda pair: pair[1]):
            own = (codes == code) & ~np.isnan(seen.values)
            if name and (own & ~seen.censored).any():
                part = Observations(seen.values[own], seen.censored[own], seen.unit, [])
                groups[name] = _fit_of(part, family, f"{title}, {labels.header} {shown(name)}")
            elif own.any():
                seen.notes.append(
                    f"The rows of {shown(name) if name else 'no label'} get no fit of their own."
                )
            bar.advance(1)
    return _fit_of(seen, family, title, groups, labels.header)


def _only_values(table: Table, others: Sequence[TextColumn | None]) -> TextColumn:
    def has_values(column: TextColumn) -> bool:
        return bool(read_durations(column.sample[:1], "s") or read_numbers(column))

    rest = [each for each in table.columns if each not in others]
    found = rest if len(rest) == 1 else [each for each in rest if each.sample and has_values(each)]
    if len(found) != 1:
        names = listed(each.header for each in found or table.columns)
        raise StudyError(
            f"{table.path}: say which of {names} to fit, with the option 'column' for values or "
            "the option 'arrivals' for instants"
        )
    return found[0]


def _fit_of(
    seen: Observations,
    family: str | None,
    title: str,
    groups: Mapping[str, Fit] | None = None,
    by: str = "",
) -> Fit:
    from qsim.model.fitting.choice import fit_values  # on use, for a quick start

    kept, unit = ~np.isnan(seen.values), seen.unit
    try:
        found = fit_values(seen.values[kept], seen.censored[kept], family, may_be_counts=not unit)
    except ValueError as error:
        raise StudyError(f"{title}: {error}") from None

    def public(it: Candidate) -> FitCandidate:
        return FitCandidate(
            it.name, it.parameters, it.written(unit), it.bic, it.ks, it.shift, it.zeros
        )

    best = public(found.best)
    value = (
        {"by": by, "map": {name: it.value for name, it in groups.items()}} if groups else best.value
    )
    notes = (*seen.notes, *found.doubts, *found.remarks)
    candidates = tuple(map(public, found.candidates))
    return Fit(
        found.n,
        found.mean,
        found.sd,
        best,
        candidates,
        value,
        unit,
        notes,
        groups or {},
        title,
        found,
    )


def _fit_rates(
    table: Table, *keys: str | None, step: float | str | None, period: float | str | None
) -> ArrivalFit:
    time, date, count = keys
    times, read = read_arrivals(table, time, date, count, "s")
    unit = table.options.unit
    if read.form == "number" and unit is None:
        if step is None:
            problem = "the times are bare numbers, so give the option 'unit' or the option 'step'"
            raise StudyError(f"{table.path}: {problem}")
        length = length_of(step, "step", None, may_be_bare=True)
        whole = length * (np.floor(times.max() / length + 1e-9) + 1)
        repeat = whole if period is None else length_of(period, "period", None, may_be_bare=True)
        per: float | str = rounded(length, 12)
    else:
        given = {"step": step or "1 h", "period": period or "1 d"}
        length, repeat = (
            length_of(value, name, unit or "s", may_be_bare=bool(unit)) * SECONDS[unit or "s"]
            for name, value in given.items()
        )
        per = written_length(length, "s")
    try:
        found = fit_arrivals(times, length, repeat)
    except ValueError as error:
        raise StudyError(f"{table.path}: {error}") from None
    rate = {"step": per, "values": [rounded(value) for value in found.values]}
    notes = (*(f"{text}." for text in table.warnings), *found.notes)
    title = f"{table.path}, arrivals"
    return ArrivalFit(
        found.n,
        found.periods,
        rate,
        per,
        found.rate_factor,
        notes,
        title,
        found,
        length,
        read.origin,
    )


def written_length(length: float, time_unit: str | None) -> float | str:
    """In the largest unit of which it is a whole number, such as `15 min`."""
    if time_unit is None or length == 0:
        return rounded(length, 12)
    seconds = length * SECONDS[time_unit]
    for unit in ("wk", "d", "h", "min", "s"):
        if isinstance(count := rounded(seconds / SECONDS[unit], 12), int):
            return f"{count} {unit}"
    return f"{rounded(length, 12)} {time_unit}"
