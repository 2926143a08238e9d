"""The flags that several commands share, each declared once."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from qsim.cli import parsers

Command = Callable[..., None]
Format = Literal["table", "json", "csv", "html", "xlsx"]
ModelName = Annotated[
    str, Argument(metavar="MODEL", help="A YAML, JSON, TOML or .qnp file, or example:NAME.")
]


def flag(kind: Any, metavar: str | None, help: str, **details: Any) -> Any:
    return Annotated[kind | None, Option(metavar=metavar, help=help, show_default=False, **details)]


def _time(help: str) -> Any:
    return flag(object, "T", help, parser=parsers.time)


def _count(help: str) -> Any:
    return flag(int, "N", help, parser=parsers.count)


def file_flag(help: str, check: Callable[[Path | None], Path | None]) -> Any:
    return flag(Path, "FILE", help, dir_okay=False, readable=False, callback=check)


def format_flag(formats: Any) -> Any:
    help = "By default, what the suffix of --output says, or else a table."
    return flag(formats, None, help, case_sensitive=False)


MODEL = {
    "set": flag(
        list[str],
        "PATH=VALUE",
        "Change a parameter or a field, as in desk.units=4. May be repeated.",
        callback=parsers.pairs(parsers.value),
    )
}
UNTIL = {"until": _time("When a run ends: a time, 'empty' or '{completed: N, at: NODE}'.")}
WARMUP = {"warmup": _time("The time at which all figures start afresh.")}
REPLICATIONS = {
    "replications": _count("The number of independent runs."),
    "seed": _count("The first replication's seed; each later one adds 1."),
    "confidence": flag(
        float, "SHARE", "The intervals' level; 95% by default.", parser=parsers.share
    ),
    "workers": _count("The number of threads; by default one for each core."),
    "scheduler": flag(str, "ADDRESS", "Run on the Dask cluster that has this scheduler."),
    "checkpoint": flag(
        Path, "DIR", "Keep finished work here, so that the same command resumes.", file_okay=False
    ),
    "max_jobs": _count("Stop a run that holds more jobs than this at once."),
    "engine": flag(
        Literal["auto", "events"],
        None,
        "events uses the event loop even where the faster block engine could run.",
        case_sensitive=False,
    ),
}
METRICS = {
    "metrics": flag(
        list[str], "PATTERN", "Keep only these figures; * stands for any text. May be repeated."
    )
}
METHOD = {
    "precision": flag(
        list[str],
        "METRIC=SHARE",
        "Add replications until the half-width is this share of the mean, as in "
        "desk.wait.mean=2%. May be repeated.",
        callback=parsers.pairs(parsers.share),
    ),
    "max_replications": _count("The most that --precision may use; 100,000 by default."),
    "batches": _count("Cut one long run into this many batches, in place of replications."),
    "series": flag(
        list[str], "PATTERN", "Sample these levels over time, as in desk.queue. May be repeated."
    ),
    "input_uncertainty": Annotated[
        bool | None,
        Option("--input-uncertainty", help="Widen the intervals by the chance in the fitted data."),
    ],
    "grid": _time("The step between the samples of --series; by default 1/200 of the run."),
}
STUDY = MODEL | UNTIL | WARMUP | REPLICATIONS | METRICS | METHOD

_TO_A_FILE = "Write to this file in place of standard output."
OUTPUT = {"output": file_flag(_TO_A_FILE, parsers.text_file)}
REPORT = {"format": format_flag(Format), "output": file_flag(_TO_A_FILE, parsers.report_file)}


def takes(flags: dict[str, Any]) -> Callable[[Command], Command]:
    """Show Typer these flags as further parameters of a command, which gets them as keywords."""

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=flag)
            for name, flag in flags.items()
        ]
        vars(command)["__signature__"] = signature.replace(parameters=[*own, *shared])
        return command

    return decorate
