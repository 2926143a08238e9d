"""Measure rows of the table, and write the speeds into the manual."""

import os
import platform
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path

from cpuinfo import get_cpu_info
from matplotlib.figure import Figure

import qsim as q
from benchmarks.gauges import GAUGES
from benchmarks.rounds import best_of, seconds_per_unit
from benchmarks.targets import PEER_NAMES, Row
from benchmarks.timings import EXAMPLES, TIMINGS
from benchmarks.workloads import WORKLOADS
from qsim import examples
from qsim.lowering import lower

PAGE = Path(__file__).parents[1] / "docs" / "benchmarks.md"
PLOT = "images/benchmarks.svg"
RESULTS = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end of results -->)", re.DOTALL)
SIMULATORS = {"qsim": "qsim", **PEER_NAMES}

Readings = Mapping[str, float]


def measure(rows: Sequence[Row], rounds: int) -> Readings:
    needed = dict.fromkeys(name for row in rows for name in row.inputs)
    timed = {name: partial(seconds_per_unit, TIMINGS[name]()) for name in needed if name in TIMINGS}
    return best_of(rounds, timed) | {name: GAUGES[name]() for name in needed if name in GAUGES}


def three_digits(number: float) -> str:
    return f"{float(f'{number:.3g}'):,g}"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table whose columns line up, so that it also reads well at a terminal."""
    body = list(rows)
    widths = [max(map(len, column)) for column in zip(header, *body, strict=True)]
    lines = [header, ["-" * width for width in widths], *body]
    return "".join(f"| {' | '.join(map(str.ljust, cells, widths))} |\n" for cells in lines)


def ratio_table(rows: Sequence[Row], readings: Readings) -> str:
    def cells(row: Row) -> list[str]:
        figure = row.figure(readings)
        verdict = row.target if row.is_met(figure) else f"{row.target}, missed"
        return [row.name, row.title, three_digits(figure), verdict]

    return markdown(["Row", "Measure", "Figure", "Target"], map(cells, rows))


def visit_costs(readings: Readings) -> dict[str, dict[str, float]]:
    """Nanoseconds per visit, by simulator and workload."""
    return {
        title: {
            name: readings[key] * 1e9 for name in WORKLOADS if (key := f"{who}/{name}") in readings
        }
        for who, title in SIMULATORS.items()
    }


def cost_table(readings: Readings) -> str:
    return markdown(
        ["ns per visit", *WORKLOADS],
        (
            [title, *(three_digits(costs[name]) if name in costs else "" for name in WORKLOADS)]
            for title, costs in visit_costs(readings).items()
            if costs
        ),
    )


def plot(readings: Readings) -> Figure:
    figure = Figure(figsize=(7, 3.2), layout="constrained")
    axes = figure.subplots()
    for (title, costs), marker in zip(visit_costs(readings).items(), "os^D", strict=True):
        axes.plot(list(costs.values()), list(costs), marker, label=title)
    axes.set(xscale="log", xlabel="nanoseconds per visit (less is better)")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.invert_yaxis()
    axes.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=len(SIMULATORS), frameon=False)
    return figure


def figures_table(readings: Readings) -> str:
    """For the manual: a row for each model, with no targets."""

    def cells(name: str) -> list[str]:
        model = q.Model.from_dict(WORKLOADS[name]) if name in WORKLOADS else examples.load(name)
        cost, rivals = readings[f"qsim/{name}"], (f"{peer}/{name}" for peer in PEER_NAMES)
        ratios = (three_digits(readings[key] / cost) if key in readings else "" for key in rivals)
        return [f"`{name}`", lower(model).choice.engine, three_digits(cost * 1e9), *ratios]

    header = ["Model", "Engine", "ns per visit", *(f"× {peer}" for peer in PEER_NAMES.values())]
    return markdown(header, map(cells, [*WORKLOADS, *EXAMPLES]))


def publish(readings: Readings) -> None:
    """Replace the results on the manual's page, and redraw its plot."""
    peers = ", ".join(f"{title} {version(peer)}" for peer, title in PEER_NAMES.items())
    results = (
        f"Measured on {get_cpu_info()['brand_raw']} ({os.cpu_count()} cores), with\n"
        f"{platform.python_implementation()} {platform.python_version()} "
        f"({platform.python_compiler()}), {peers}.\n\n"
        f"![Time per visit of each simulator on each workload]({PLOT})\n\n"
        f"{figures_table(readings)}"
    )
    (PAGE.parent / PLOT).parent.mkdir(exist_ok=True)
    plot(readings).savefig(PAGE.parent / PLOT, metadata={"Date": None})
    page = PAGE.read_text(encoding="utf-8")
    PAGE.write_text(RESULTS.sub(lambda _: results, page), encoding="utf-8")
