"""The benchmarks' command line. Each command exits with status 1 on a miss, a loss or a change."""

from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatch
from itertools import chain
from math import inf
from pathlib import Path
from statistics import fmean, median
from typing import Annotated

import typer

from benchmarks import figures
from benchmarks.costs import compare_instructions, compare_times
from benchmarks.revisions import side_of
from benchmarks.table import (
    Readings,
    cost_table,
    markdown,
    measure,
    publish,
    ratio_table,
    three_digits,
)
from benchmarks.targets import RELEASE, RELEASE_ROWS, ROWS, Row
from benchmarks.timings import PEER_RUNS, TIMINGS
from benchmarks.workloads import WORKLOADS
from tests.promises.figures import ROUNDING

# Timings on a quiet machine repeat to a few percent, instruction counts almost exactly.
TIME_NOISE, INSTRUCTION_NOISE = 0.05, 0.01

Patterns = Annotated[list[str] | None, typer.Argument(help="Names, in which * matches anything.")]
Revision = Annotated[str, typer.Argument(help="A git revision, or the folder of a built checkout.")]
Rounds = Annotated[int, typer.Option(min=1, help="Keep the best of this many rounds.")]

app = typer.Typer(add_completion=False, no_args_is_help=True)


def select(names: Iterable[str], patterns: list[str]) -> list[str]:
    known = list(names)
    for pattern in patterns:
        if not any(fnmatch(name, pattern) for name in known):
            raise typer.BadParameter(f"{pattern!r} matches none of {', '.join(known)}")
    return [name for name in known if any(fnmatch(name, pattern) for pattern in patterns)]


@app.command()
def table(patterns: Patterns = None, rounds: Rounds = 5) -> None:
    """Print the ratios beside their targets."""
    names = select((row.name for row in ROWS), patterns or ["*"])
    rows = [row for row in ROWS if row.name in names]
    report(rows, measure(rows, rounds))


@app.command()
def speed(
    release: Revision = RELEASE,
    rounds: Rounds = 2,
    write: Annotated[bool, typer.Option(help="Also update docs/benchmarks.md.")] = False,
) -> None:
    """Print the ratios to the first release, and those for threads, stations and traces."""
    patterns = ["threads/*", "scale/stations*", "load/trace*"]
    patterns += [f"{peer}/{name}" for peer, runs in PEER_RUNS.items() for name in runs if write]
    names = select((row.name for row in ROWS), patterns)
    rows = [row for row in ROWS if row.name in names]
    readings = dict(measure(rows, rounds + 1))
    timings = [row.inputs[1] for row in RELEASE_ROWS]
    costs = compare_times(side_of(release), timings, rounds)
    for row in RELEASE_ROWS:
        before, now = row.inputs
        readings[before], readings[now] = (cost / 1e9 for cost in costs[now])
    if write:
        publish(readings)
    report([*RELEASE_ROWS, *rows], readings)


def report(rows: list[Row], readings: Readings) -> None:
    print(f"{cost_table(readings)}\n{ratio_table(rows, readings)}", end="")
    raise typer.Exit(0 if all(row.is_met(row.figure(readings)) for row in rows) else 1)


@app.command()
def compare(
    revision: Revision,
    patterns: Patterns = None,
    rounds: Rounds = 3,
    instructions: Annotated[bool, typer.Option(help="Count instructions with callgrind.")] = False,
) -> None:
    """Compare the working tree's costs with a revision's, and flag each loss."""
    names = select(TIMINGS, patterns or [f"qsim/{name}" for name in WORKLOADS])
    side = side_of(revision)
    costs = (
        compare_instructions(side, names) if instructions else compare_times(side, names, rounds)
    )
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


@app.command("figures")
def compare_figures(
    revision: Revision,
    files: Annotated[
        list[Path] | None, typer.Argument(exists=True, help="Models, cases or folders of cases.")
    ] = None,
    generated: Annotated[
        tuple[int, int], typer.Option(help="The first model number, and the one after the last.")
    ] = (0, 500),
    exact: Annotated[bool, typer.Option(help="Allow no rounding.")] = False,
) -> None:
    """Compare every figure with a revision's, on the examples, FILES and generated models."""
    cases = chain(
        figures.example_cases(),
        figures.file_cases(files or ()),
        figures.generated_cases(range(*generated)),
    )
    counts = Counter()
    for name, ran, found in figures.compare(side_of(revision), cases, 0 if exact else ROUNDING):
        if found:
            print(f"{name}: {len(found)} changed", *found[:3], sep="\n    ", flush=True)
        counts["changed" if found else "the same" if ran else f"refused by {revision}"] += 1
    print(", ".join(f"{count} {verdict}" for verdict, count in counts.items()))
    raise typer.Exit(1 if counts["changed"] else 0)


@app.command()
def data() -> None:
    """Time `fit`, `discover` and input uncertainty."""
    from benchmarks.data import figures

    against_targets(figures())


@app.command()
def animation() -> None:
    """Weigh and time the pages of three long runs. It needs Chromium."""
    from benchmarks.animation import figures

    against_targets(figures())


@app.command()
def optimizer(
    patterns: Patterns = None,
    seeds: Annotated[int, typer.Option(min=1, help="Solve each problem this many times.")] = 20,
) -> None:
    """Solve problems whose optimum is known. A name is PROBLEM/METHOD."""
    from benchmarks.known_optima import PROBLEMS
    from benchmarks.optimizing import CLOSE, METHODS, gaps

    rows, is_missed = [], False
    for name in select((f"{p}/{m}" for p in PROBLEMS for m in METHODS), patterns or ["*"]):
        problem, method = name.split("/")
        found, seconds, simulating = zip(*gaps(PROBLEMS[problem], method, seeds), strict=True)
        close, share = sum(gap <= CLOSE for gap in found), sum(simulating) / sum(seconds)
        is_missed |= method == "qsim" and (close < 0.95 * seeds or share < 0.5)
        wrong = found.count(inf)
        cells = (f"{close} of {seeds}", f"{median(found):.2%}", wrong, f"{fmean(seconds):.1f}")
        rows.append([problem, method, *map(str, cells), f"{share:.0%}"])
    header = [
        "Problem",
        "Method",
        "Within 0.5%",
        "Median gap",
        "Infeasible",
        "Seconds",
        "Simulating",
    ]
    print(markdown(header, rows), end="")
    raise typer.Exit(1 if is_missed else 0)


def against_targets(figures: Iterable[tuple[str, float, float | None]]) -> None:
    rows = [(name, value, most, most is not None and value > most) for name, value, most in figures]
    lines = (
        [name, three_digits(value), "" if most is None else f"{most:,}{', missed' * is_missed}"]
        for name, value, most, is_missed in rows
    )
    print(markdown(["Measure", "Figure", "At most"], lines), end="")
    raise typer.Exit(1 if any(is_missed for *_, is_missed in rows) else 0)


@app.command()
def limits(patterns: Patterns = None) -> None:
    """Try the stated limits at full size, under a cap of 8 GB."""
    from benchmarks.limits import LIMITS, attempt  # which Windows cannot import

    errors = []
    for name in select(LIMITS, patterns or ["*"]):
        error, megabytes, seconds = attempt(name)
        print(f"{name}: {megabytes:,.0f} MB, {seconds:.0f} s. {error}", flush=True)
        errors.append(error)
    raise typer.Exit(1 if any(errors) else 0)


app()
