"""The commands. Each loads a model, calls one function and reports what it returns."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, Exit, Option, Typer

from qsim import examples
from qsim.cli import flags, parsers
from qsim.cli.flags import takes
from qsim.cli.request import EXAMPLE, Request
from qsim.model import did_you_mean
from qsim.study.checking import check_model
from qsim.study.comparison import compare as compare_models
from qsim.study.comparison import with_scenarios
from qsim.study.replication import replicate
from qsim.study.solution import solve as solve_model
from qsim.study.sweeps import sweep as sweep_model
from qsim.study.warmup import suggest_warmup
from qsim.version import __version__

app = Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

ModelName = Annotated[
    str, Argument(metavar="MODEL", help="A YAML, JSON, TOML or .qnp file, or example:NAME.")
]


def _print_version(asked: bool) -> None:
    if asked:
        print(f"qsim {__version__}")
        raise Exit


@app.callback()
def qsim(
    version: Annotated[
        bool, Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Simulate queues, factories and service systems. Try: qsim run example:bank"""


@app.command()
@takes(
    flags.STUDY
    | flags.REPORT
    | {
        "format": flags.format_flag(Literal[flags.Format, "qrunap2"]),
        "save": flags.file_flag("Store the whole study, for qsim.load_study.", parsers.study_file),
        "log": flags.file_flag(
            "Write a row per visit to a .csv or .parquet file.", parsers.log_file
        ),
    }
)
def run(model: ModelName, **given: Any) -> None:
    """Simulate a model and estimate its figures."""
    request = Request(given)
    if request.format == "qrunap2":
        return _run_as_qrunap2(model, request)
    request.report(replicate(request.model(model), **request.options))


def _run_as_qrunap2(model: str, request: Request) -> None:
    from qsim.report import qrunap2

    is_one_run = request.options.pop("replications", 1) == 1
    if not is_one_run or request.options.keys() - {"workers"} or request.save or request.log:
        raise BadParameter(
            "qrunap2 is the report of one run, and takes no flags of a study", param_hint="--format"
        )
    request.write(qrunap2.report(request.model(model)))


@app.command()
@takes(flags.MODEL | flags.UNTIL | flags.WARMUP | flags.REPORT)
def check(model: ModelName, **given: Any) -> None:
    """Check a model and show its offered loads, without running it."""
    request = Request(given)
    request.report(check_model(request.model(model)))


@app.command()
@takes(flags.STUDY | flags.REPORT)
def compare(
    model: ModelName,
    others: Annotated[
        list[str] | None,
        Argument(metavar="[OTHER]...", help="Models or scenarios; by default all scenarios."),
    ] = None,
    **given: Any,
) -> None:
    """Compare scenarios or models on the same random numbers."""
    request = Request(given)
    scenarios = with_scenarios(request.model(model))
    chosen = {"base": scenarios["base"]} if others else scenarios
    for other in others or ():
        if not (other in scenarios or other.startswith(EXAMPLE) or Path(other).suffix):
            hint = did_you_mean(other, scenarios)
            raise BadParameter(f"{other!r} is neither a scenario nor a model file{hint}")
        stem = other if other in scenarios else Path(other.removeprefix(EXAMPLE)).stem
        chosen[other if stem in chosen else stem] = scenarios.get(other) or request.model(other)
    request.report(compare_models(chosen, **request.options))


@app.command()
@takes(flags.STUDY | flags.REPORT)
def sweep(
    model: ModelName,
    vary: Annotated[
        list[str],
        Option(
            metavar="PATH=VALUES",
            help="A list or range, as in c=1,2, desk.units=2..6 or x=0.5..2:0.25. May be repeated.",
            callback=parsers.pairs(parsers.values),
        ),
    ],
    require: Annotated[
        list[str] | None,
        Option(
            metavar="BOUND",
            help="Find the first point whose whole interval keeps a bound, as in "
            "'desk.wait.mean<=2'. May be repeated.",
        ),
    ] = None,
    **given: Any,
) -> None:
    """Simulate a model at every point of a grid of values."""
    request = Request(given)
    axes: Any = vary  # the callback has made pairs of the texts
    request.report(
        sweep_model(request.model(model), dict(axes), require=require, **request.options)
    )


@app.command()
@takes(flags.MODEL | flags.UNTIL | flags.REPLICATIONS | flags.REPORT)
def warmup(model: ModelName, **given: Any) -> None:
    """Advise how long a warm-up the model needs."""
    request = Request(given | {"warmup": 0})
    request.report(suggest_warmup(request.model(model), **request.options))


@app.command()
@takes(flags.MODEL | flags.METRICS | flags.REPORT)
def solve(model: ModelName, **given: Any) -> None:
    """Work out a model's figures by queueing theory, if it applies."""
    request = Request(given)
    request.report(solve_model(request.model(model), **request.options))


@app.command()
@takes(flags.OUTPUT)
def example(
    name: Annotated[
        str | None,
        Argument(metavar="[NAME]", help="The example to print.", autocompletion=examples.names),
    ] = None,
    **given: Any,
) -> None:
    """List the bundled examples, or print one."""
    request = Request(given)
    if name is None:
        request.write(_catalogue())
    elif request.output and request.output.suffix.lower() in (".json", ".toml"):
        examples.load(name.removeprefix(EXAMPLE)).save(request.output)
    else:
        request.write(examples.text(name.removeprefix(EXAMPLE)))


def _catalogue() -> str:
    width = max(map(len, examples.names()))
    return "".join(f"{name:{width}}  {examples.load(name).name}\n" for name in examples.names())


@app.command()
@takes(flags.OUTPUT)
def schema(**given: Any) -> None:
    """Print the JSON Schema of model files, for editors."""
    from qsim.model.schema import json_schema

    Request(given).write(json.dumps(json_schema(), indent=2) + "\n")
