"""The commands that lead to a decision: `optimize` and `sensitivity`."""

from typing import Annotated, Any

from typer import Option, Typer

from qsim.cli import flags, parsers
from qsim.cli.flags import ModelName, flag, takes
from qsim.cli.invocation import Invocation

app = Typer()

_SEARCH = {
    "minimize": flag(str, "OBJECTIVE", "A metric, or a formula of metrics and parameters."),
    "maximize": flag(str, "OBJECTIVE", "The opposite of --minimize."),
    "require": flag(
        list[str], "BOUND", "A bound that the whole interval must keep. May be repeated."
    ),
    "subject_to": flag(
        list[str], "CONDITION", "A condition on what varies, as in '$s < $S'. May be repeated."
    ),
    "budget": flag(int, "N", "The most replications; 50,000 by default.", parser=parsers.count),
}
_RUNS = {name: each for name, each in flags.REPLICATIONS.items() if name != "replications"}


@app.command()
@takes(_SEARCH | flags.MODEL | flags.UNTIL | flags.WARMUP | _RUNS | flags.METRICS | flags.REPORT)
def optimize(
    model: ModelName,
    vary: Annotated[
        list[str],
        Option(
            metavar="PATH=VALUES",
            help="A list or range, as in c=1,2, s=10..60, x=0.5..2:any or 'rota.*=2..8'. "
            "May be repeated.",
            callback=parsers.pairs(parsers.items),
        ),
    ],
    **given: Any,
) -> None:
    """Search for the best values, and confirm them on fresh seeds."""
    from qsim.study import optimizing

    invocation = Invocation(given)
    axes: Any = vary  # the callback has made pairs of the texts
    try:
        result = optimizing.optimize(invocation.model(model), dict(axes), **invocation.options)
    except optimizing.result.Interrupted as interruption:
        invocation.report(interruption.result)
        raise
    invocation.report(result)


_MOVES = {
    "vary": flag(
        list[str],
        "PATH=LOW,HIGH",
        "Move only these inputs, to these values. May be repeated.",
        callback=parsers.pairs(parsers.items),
    ),
    "by": flag(float, "SHARE", "How far each input moves; 10% by default.", parser=parsers.share),
}
_METHOD = {name: flags.METHOD[name] for name in ("precision", "max_replications", "batches")}


@app.command()
@takes(
    flags.METRICS
    | _MOVES
    | flags.MODEL
    | flags.UNTIL
    | flags.WARMUP
    | flags.REPLICATIONS
    | _METHOD
    | flags.REPORT
)
def sensitivity(model: ModelName, **given: Any) -> None:
    """Move each input down and up, to see which matter."""
    from qsim.study.sensitivity import sensitivity as move_inputs

    invocation = Invocation(given)
    vary = dict(invocation.options.pop("vary", ()))
    invocation.report(move_inputs(invocation.model(model), vary, **invocation.options))
