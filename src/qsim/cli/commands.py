"""The commands. Each loads a model, calls one function and reports what it returns."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, Exit, Option, Typer

from qsim import examples
from qsim.cli import data, deciding, flags, parsers, watching
from qsim.cli.flags import ModelName, takes
from qsim.cli.invocation import EXAMPLE, Invocation
from qsim.formats.models import dumps
from qsim.model import did_you_mean
from qsim.model.fields.loaded import by_name
from qsim.study.checking import check_model
from qsim.study.comparison import compare as compare_models
from qsim.study.comparison import with_scenarios
from qsim.study.notes import warn
from qsim.study.replication import replicate
from qsim.study.solution import solve as solve_model
from qsim.study.sweeps import sweep as sweep_model
from qsim.study.warmup import suggest_warmup
from qsim.version import __version__

app = Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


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
    invocation = Invocation(given)
    if invocation.format == "qrunap2":
        return _run_as_qrunap2(model, invocation)
    invocation.report(replicate(invocation.model(model), **invocation.options))


def _run_as_qrunap2(model: str, invocation: Invocation) -> None:
    from qsim.report import qrunap2

    is_one_run = invocation.options.pop("replications", 1) == 1
    if (
        not is_one_run
        or invocation.options.keys() - {"workers", "engine"}
        or invocation.save
        or invocation.log
    ):
        raise BadParameter(
            "qrunap2 is the report of one run, and takes no flags of a study", param_hint="--format"
        )
    invocation.write(qrunap2.report(invocation.model(model)))


@app.command()
@takes(flags.MODEL | flags.UNTIL | flags.WARMUP | flags.REPORT)
def check(
    model: ModelName,
    expand: Annotated[bool, Option("--expand", help="Print the flat model instead.")] = False,
    **given: Any,
) -> None:
    """Check a model and show its offered loads, without running it."""
    invocation = Invocation(given)
    if not expand:
        invocation.report(check_model(invocation.model(model)))
    elif invocation.format in ("table", "json"):
        flat = invocation.model(model)
        warn(flat._warnings)
        invocation.write(dumps(flat._to_data(by_name, flat=True), invocation.model_syntax))
    else:
        raise BadParameter("the flat model is written as YAML, JSON or TOML", param_hint="--expand")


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
    invocation = Invocation(given)
    scenarios = with_scenarios(invocation.model(model))
    chosen = {"base": scenarios["base"]} if others else scenarios
    for other in others or ():
        if not (other in scenarios or other.startswith(EXAMPLE) or Path(other).suffix):
            hint = did_you_mean(other, scenarios)
            raise BadParameter(f"{other!r} is neither a scenario nor a model file{hint}")
        stem = other if other in scenarios else Path(other.removeprefix(EXAMPLE)).stem
        chosen[other if stem in chosen else stem] = scenarios.get(other) or invocation.model(other)
    invocation.report(compare_models(chosen, **invocation.options))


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
    invocation = Invocation(given)
    axes: Any = vary  # the callback has made pairs of the texts
    invocation.report(
        sweep_model(invocation.model(model), dict(axes), require=require, **invocation.options)
    )


@app.command()
@takes(flags.MODEL | flags.UNTIL | flags.REPLICATIONS | flags.REPORT)
def warmup(model: ModelName, **given: Any) -> None:
    """Advise how long a warm-up the model needs."""
    invocation = Invocation(given | {"warmup": 0})
    invocation.report(suggest_warmup(invocation.model(model), **invocation.options))


@app.command()
@takes(flags.MODEL | flags.METRICS | flags.REPORT)
def solve(model: ModelName, **given: Any) -> None:
    """Work out a model's figures by queueing theory, if it applies."""
    invocation = Invocation(given)
    invocation.report(solve_model(invocation.model(model), **invocation.options))


app.add_typer(deciding.app)
app.add_typer(watching.app)
app.add_typer(data.app)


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
    invocation = Invocation(given)
    if name is None:
        invocation.write(_catalogue())
    elif name.removeprefix(EXAMPLE) in examples._logs():
        invocation.write(examples._log(name.removeprefix(EXAMPLE)).read_text(encoding="utf-8"))
    elif invocation.output and invocation.output.suffix.lower() in (".json", ".toml"):
        examples.load(name.removeprefix(EXAMPLE)).save(invocation.output)
    else:
        invocation.write(examples.text(name.removeprefix(EXAMPLE)))


def _catalogue() -> str:
    titles = {name: examples.load(name).name for name in examples.names()}
    titles |= dict.fromkeys(examples._logs(), "A synthetic event log, made by qsim")
    width = max(map(len, titles))
    return "".join(f"{name:{width}}  {title}\n" for name, title in titles.items())


@app.command()
@takes(flags.OUTPUT)
def schema(**given: Any) -> None:
    """Print the JSON Schema of model files, for editors."""
    from qsim.model.schema import json_schema

    Invocation(given).write(json.dumps(json_schema(), indent=2) + "\n")
