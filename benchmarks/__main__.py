"""The benchmarks' command line. Both commands exit with status 1 on a miss or a loss."""

from collections.abc import Iterable
from fnmatch import fnmatch
from typing import Annotated

import typer

from benchmarks import revisions
from benchmarks.table import cost_table, markdown, measure, publish, ratio_table, three_digits
from benchmarks.targets import ROWS
from benchmarks.timings import TIMINGS
from benchmarks.workloads import WORKLOADS

# Timings on a quiet machine repeat to a few percent, instruction counts almost exactly.
TIME_NOISE, INSTRUCTION_NOISE = 0.05, 0.01

Patterns = Annotated[list[str] | None, typer.Argument(help="Names, in which * matches anything.")]
Rounds = Annotated[int, typer.Option(min=1, help="Keep the best of this many rounds.")]

app = typer.Typer(add_completion=False, no_args_is_help=True)


def select(names: Iterable[str], patterns: list[str]) -> list[str]:
    known = list(names)
    for pattern in patterns:
        if not any(fnmatch(name, pattern) for name in known):
            raise typer.BadParameter(f"{pattern!r} matches none of {', '.join(known)}")
    return [name for name in known if any(fnmatch(name, pattern) for pattern in patterns)]


@app.command()
def table(
    patterns: Patterns = None,
    rounds: Rounds = 5,
    write: Annotated[bool, typer.Option(help="Also update docs/benchmarks.md.")] = False,
) -> None:
    """Print the ratios beside their targets."""
    if write and patterns:
        raise typer.BadParameter("the manual shows every row, so --write takes no names")
    names = select((row.name for row in ROWS), patterns or ["*"])
    rows = [row for row in ROWS if row.name in names]
    readings = measure(rows, rounds)
    tables = f"{cost_table(readings)}\n{ratio_table(rows, readings)}"
    print(tables, end="")
    if write:
        publish(tables, readings, rounds)
    raise typer.Exit(0 if all(row.is_met(row.figure(readings)) for row in rows) else 1)


@app.command()
def compare(
    revision: str,
    patterns: Patterns = None,
    rounds: Rounds = 3,
    instructions: Annotated[bool, typer.Option(help="Count instructions with callgrind.")] = False,
) -> None:
    """Compare the working tree with a git revision, and flag each loss."""
    names = select(TIMINGS, patterns or [f"qsim/{name}" for name in WORKLOADS])
    costs = revisions.compare(revision, names, rounds, instructions)
    noise = INSTRUCTION_NOISE if instructions else TIME_NOISE
    losses = {name for name, (before, now) in costs.items() if now > before * (1 + noise)}
    rows = (
        [
            name,
            three_digits(before),
            three_digits(now),
            f"{now / before - 1:+.1%}{', a loss' * (name in losses)}",
        ]
        for name, (before, now) in costs.items()
    )
    unit = "Instructions" if instructions else "ns"
    print(markdown([f"{unit} per unit", revision, "Working tree", "Change"], rows), end="")
    raise typer.Exit(1 if losses else 0)


app()
