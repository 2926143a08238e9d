"""The commands that show one run: `animate` and `trace`."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option, Typer

from qsim.cli import flags, parsers
from qsim.cli.flags import ModelName, flag, takes
from qsim.cli.invocation import Invocation
from qsim.formats import whole_file
from qsim.model import Model
from qsim.study.journal import Journal
from qsim.study.notes import warn

app = Typer()

_RUN = flags.MODEL | flags.UNTIL | {"seed": flag(int, "N", "The run's seed.", parser=parsers.count)}


def _journal(invocation: Invocation, source: str, until: Any) -> Journal:
    """The run that is the first replication of `qsim run`, with the same seed."""
    model: Model = invocation.model(source)
    if until is not None:
        is_time = until != "empty" and not isinstance(until, dict)
        model = model.with_values({"run.until": until} | ({"run.warmup": 0} if is_time else {}))
    warn(model._warnings)
    return Journal(model, native_streams=model.run.replications > 1)


def _time(name: str, help: str) -> Any:
    return Option(name, metavar="T", help=help, parser=parsers.time, show_default=False)


@app.command()
@takes(_RUN)
def animate(
    model: ModelName,
    output: Annotated[
        Path,
        Option(
            metavar="FILE", help="The page to write.", dir_okay=False, callback=parsers.page_file
        ),
    ],
    start: Annotated[object, _time("--from", "The time at which the replay starts.")] = None,
    end: Annotated[object, _time("--to", "The time at which it ends.")] = None,
    **given: Any,
) -> None:
    """Write a page that replays one run on the model's diagram."""
    from qsim.report.animation import Animation

    until = given.pop("until")
    first, last = (None if each is None else str(each) for each in (start, end))
    invocation = Invocation(given | {"output": output})
    journal = _journal(invocation, model, until if last is None else last)
    invocation.write(Animation(journal, first or 0, last)._html)


_FILTERS = {
    "job": flag(int, "N", "Tell only of the job with this number.", parser=parsers.count),
    "node": flag(str, "NAME", "Tell only of this node."),
}


@app.command()
@takes(_RUN | _FILTERS | flags.OUTPUT)
def trace(model: ModelName, **given: Any) -> None:
    """Tell one run in words, an event to a line."""
    from qsim.report.narration import narration

    until = given.pop("until")
    invocation = Invocation(given)
    lines = narration(_journal(invocation, model, until), **invocation.options)
    if invocation.output is None:
        sys.stdout.buffer.writelines(map(str.encode, lines))
        sys.stdout.buffer.flush()
    else:
        with whole_file(invocation.output, "wb") as file:
            file.writelines(map(str.encode, lines))
