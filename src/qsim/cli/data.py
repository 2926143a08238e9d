"""The commands that start from a client's data."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option, Typer

from qsim import examples
from qsim.cli import flags
from qsim.cli.flags import ModelName, flag, takes
from qsim.cli.invocation import EXAMPLE, Invocation
from qsim.formats.models import dumps
from qsim.study.errors import StudyError

app = Typer()

LogName = Annotated[
    str,
    Argument(metavar="LOG", help="A .csv, .xlsx or .parquet file with a row for each visit."),
]


def _column(help: str) -> Any:
    return flag(str, "COLUMN", help)


_READING = {
    "sheet": flag(str, "NAME", "The sheet of a workbook."),
    "no_header": Annotated[
        bool | None, Option("--no-header", help="No row names the columns; give them by number.")
    ],
    "separator": flag(str, "CHAR", "What stands between the cells of a CSV file."),
    "decimal": flag(str, "CHAR", "The decimal mark, a point or a comma."),
    "encoding": flag(str, "NAME", "The encoding of a CSV file, such as cp1250."),
    "timezone": flag(str, "ZONE", "The zone whose clock the log keeps, such as Europe/Paris."),
    "date": _column("The days, beside times of day."),
    "time_format": flag(str, "PATTERN", "How the times are written, such as %H%M."),
    "date_format": flag(str, "PATTERN", "How the dates are written, such as %d/%m/%Y."),
    "unit": Annotated[
        str | None, Option("--unit", metavar="U", help="What a bare number means, such as s.")
    ],
    "origin": flag(str, "WHEN", "Time 0: midnight, first, or a date and time."),
}
_FIT = {
    "column": _column("The values to fit, by header or by number from 1."),
    "by": _column("Also fit each label of this column."),
    "censored": _column("1 or true where the real value is larger."),
    "family": flag(str, "NAME", "Fit only this distribution, such as gamma."),
    "arrivals": _column("Fit rates to these instants, in place of a distribution."),
    "count": _column("How many arrivals each row stands for."),
    "step": flag(str, "T", "How long each rate holds; 1h by default."),
    "period": flag(str, "T", "The time after which the rates repeat; 1d by default."),
}
_VISITS = {
    "case": _column("Which job or case it is."),
    "activity": _column("What was done."),
    "start": _column("When the work started."),
    "end": _column("When it ended."),
    "entry": _column("When the case joined the queue."),
    "resource": _column("Who did the work."),
    "kind": _column("The sort of case."),
}
_RUNS = ("replications", "seed", "confidence", "workers", "scheduler", "max_jobs", "engine")
_OPTION = re.compile(r"the option (?:'(\w+)'|`(\w+): ([^`]*)`)")
_FLAGS = {"format": "--time-format", "time": "--arrivals"}


@contextmanager
def _reading(invocation: Invocation, source: str) -> Iterator[str | Path]:
    """The file to read. Within the block, the options have the names that Python gives them, and
    errors from it name flags."""
    options = invocation.options
    if "time_format" in options:
        options["format"] = options.pop("time_format")  # --format is that of the report
    if options.pop("no_header", False):
        options["header"] = False
    invocation.keep_from_writing(source, "the data")
    try:
        yield examples._log(source.removeprefix(EXAMPLE)) if source.startswith(EXAMPLE) else source
    except StudyError as error:
        text = str(error).replace("set the option 'header' to false", "give --no-header")
        raise StudyError(_OPTION.sub(_as_flag, text)) from None


def _as_flag(found: re.Match[str]) -> str:
    name = found[1] or found[2]
    return _FLAGS.get(name, f"--{name.replace('_', '-')}") + (f" {found[3]!r}" if found[3] else "")


@app.command()
@takes(_FIT | _READING | flags.REPORT)
def fit(
    data: Annotated[str, Argument(metavar="DATA", help="A .csv, .xlsx or .parquet file.")],
    **given: Any,
) -> None:
    """Fit distributions to a column of values, or rates to arrivals."""
    from qsim.data.fitting import fit as fit_data  # on use, for a quick start

    invocation = Invocation(given)
    with _reading(invocation, data) as file:
        fitted = fit_data(file, **invocation.options)
    invocation.report(fitted)


@app.command()
@takes(_VISITS | _READING | flags.REPORT)
def discover(log: LogName, **given: Any) -> None:
    """Print the model that an event log shows, with comments."""
    from qsim.data.discovery import discover as discover_model

    invocation = Invocation(given)
    if invocation.format not in ("table", "json"):
        raise BadParameter("a model is written as YAML, JSON or TOML", param_hint="--format")
    with _reading(invocation, log) as file:
        model = discover_model(file, **invocation.options)
    syntax = invocation.model_syntax
    invocation.write(str(model) if syntax == "YAML" else dumps(model.to_dict(), syntax))


@app.command()
@takes(
    _VISITS | _READING | flags.MODEL | {it: flags.REPLICATIONS[it] for it in _RUNS} | flags.REPORT
)
def validate(model: ModelName, log: LogName, **given: Any) -> None:
    """Set a log's figures beside the range of a model's runs."""
    from qsim.data.validation import validate as validate_model

    invocation = Invocation(given)
    with _reading(invocation, log) as file:
        validation = validate_model(invocation.model(model), file, **invocation.options)
    invocation.report(validation)
