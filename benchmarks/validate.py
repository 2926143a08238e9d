"""Set qsim's figures beside published or exact ones: `python -m benchmarks.validate [--write]`."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

import qsim as q
from qsim import examples

PAGE = Path(__file__).parents[1] / "docs" / "validation.md"
TABLE = re.compile(r"^\| Model .*\n(?:\|.*\n)*", re.MULTILINE)
STANDARD_ERRORS = 4
LONG = {"until": 51_000, "warmup": 1000, "replications": 40}
OUT = q.Sink("out")


class Reference(NamedTuple):
    metric: str
    printed: str
    """As its source gives it, so that the last digit shows its rounding."""
    error: float = 0.0
    """The standard error, of a figure that was itself simulated."""
    per: int = 1
    """What the source divides the metric by."""


class Case(NamedTuple):
    title: str
    source: str
    model: q.Model
    references: list[Reference]


class Row(NamedTuple):
    case: Case
    reference: Reference
    estimate: q.Estimate

    @property
    def agrees(self) -> bool:
        printed, estimate = self.reference.printed, self.estimate
        rounding = 0.5 * 10.0 ** -len(printed.partition(".")[2])
        own = estimate.sd / math.sqrt(estimate.n) if estimate.n > 1 else 0
        allowed = STANDARD_ERRORS * math.hypot(own, self.reference.error) + rounding
        return abs(estimate.mean - float(printed)) <= allowed

    def cells(self) -> list[str]:
        (metric, printed, error, per), estimate = self.reference, self.estimate
        digits = len(printed.partition(".")[2])
        return [
            self.case.title,
            f"`{metric}`" + f" ÷ {per:,}" * (per > 1),
            f"{estimate.mean:.{digits}f}"
            + f" ± {estimate.half_width:.{digits}f}" * (estimate.n > 1),
            printed + f" ± {1.96 * error:.{digits}f}" * (error > 0),
            self.case.source,
            "yes" if self.agrees else "**no**",
        ]


def exact_cases() -> Iterator[Case]:
    one = q.Exp(mean=1)
    erlang_a = q.Model(
        q.Source("calls", rate=48, to="agents"),
        q.Server("agents", units=50, service=one, renege={"after": q.Exp(mean=2)}, to="out"),
        OUT,
        run={"until": 5100, "warmup": 100, "replications": 40},
    )
    waits = [Reference("agents.queue.average", "2.968"), Reference("agents.wait.mean", "0.0603")]
    yield Case("50 agents, impatient callers", "Erlang A", erlang_a, waits)

    line = q.Model(
        q.Source("stock", arrival=0, on_full="block", to="first"),
        q.Server("first", service=one, queue=0, to="second"),
        q.Server("second", service=one, queue=1, to="third"),
        q.Server("third", service=one, queue=1, to="out"),
        OUT,
        run=LONG,
    )
    rate = [Reference("out.throughput", "0.6705")]
    yield Case("Three machines that block", "Hillier and Boling's chain", line, rate)

    failures = {"mtbf": q.Exp(mean=300), "mttr": q.Exp(mean=30), "clock": "busy", "needs": "fitter"}
    shop = q.Model(
        q.Source("stock", arrival=0, on_full="block", to="machines"),
        q.Server("machines", units=10, service=10, queue=0, breakdown=failures, to="out"),
        q.Resource("fitter", capacity=1),
        OUT,
        run=LONG,
    )
    working = [Reference("machines.utilization", "0.785")]
    yield Case("Ten machines, one fitter", "Machine repair model", shop, working)

    fork = q.Model(
        q.Source("door", rate=0.5, to="fork"),
        q.Split("fork", into=["left", "right"]),
        *(q.Server(side, service=one, to="join") for side in ("left", "right")),
        q.Join("join", to="out"),
        OUT,
        run=LONG,
    )
    yield Case("Fork and join", "Flatto and Hahn", fork, [Reference("out.cycle.mean", "2.875")])

    demand = q.Hyperexp(mean=0.927656, sd=2)
    terminals = q.Model(
        q.Delay("think", time=q.Exp(mean=25), to="cpu"),
        q.Server("cpu", service=demand, discipline="sharing", initial=40, to="think"),
        run=LONG,
    )
    response = [Reference("cpu.response.mean", "12.26")]
    yield Case("40 terminals share a processor", "Mean value analysis", terminals, response)


def published_cases() -> Iterator[Case]:
    calls = 1660  # expected in a day; SSJ divides each day's totals by this
    metrics = "on hold.sum", "on hold.count_within.20", "agents.reneged"
    for title, shape, figures in (
        ("`call-centre`", 400, [("4.713", 0.020), ("0.925", 0.0004), ("0.020", 0.00007)]),
        ("The same, uneven days", 10, [("12.736", 0.30), ("0.854", 0.0017), ("0.037", 0.0006)]),
    ):
        busyness = q.Gamma(shape=shape, scale=1 / shape)
        changes = {"calls.rate_factor": busyness, "run.replications": 4000}
        references = [
            Reference(metric, *figure, calls)
            for metric, figure in zip(metrics, figures, strict=True)
        ]
        yield Case(title, "SSJ", examples.load("call-centre").with_values(changes), references)

    # SSJ divides the time that a group works by its five days of nine hours.
    occupancy = "100 * bilingual.average_in_use * run.window / (4 * 5 * 540)"
    changes = {
        "measures.occupancy": {"formula": occupancy},
        "measures.waited": {"of": "job.waited", "at": "served", "within": [1]},
        "run.replications": 1000,
    }
    references = [
        Reference("calls.completed", "4967.2", 2.2),
        Reference("calls.reneged", "142.9", 0.85),
        Reference("waited.count_within.1", "4896.9", 2.1),
        Reference("occupancy", "63.25", 0.029),
    ]
    centre = examples.load("bilingual-centre").with_values(changes)
    yield Case("`bilingual-centre`", "SSJ's ContactCenters", centre, references)

    loads = {"diffusion": "0.879", "implant": "0.778", "lithography": "0.913"}
    references = [Reference(f"{name}_load", load) for name, load in loads.items()]
    yield Case("`minifab`", "Kempf", examples.load("minifab"), references)

    shop = examples.load("test-and-repair")
    references = [
        Reference("porters.utilization", "0.156"),
        Reference("out.cycle.mean", "353.5", 3.06),
    ]
    yield Case("`test-and-repair`", "KSL", shop, references)

    data = shop.to_dict() | {"scenarios": None}
    data["nodes"][-1] = {
        **{"type": "conveyor", "name": "porters", "length": 130, "speed": 10, "loop": True},
        "stations": {"diagnosis": 0, "test 1": 20, "test 2": 40, "repair": 55, "test 3": 100},
        "pitch": "1 if kind in ['plan 1', 'plan 2'] else 2",
    }
    references = [Reference("out.cycle.mean", "363.6", 4.54)]
    yield Case("The same, round a loop", "KSL", q.Model.from_dict(data), references)

    mm2 = q.Model(
        q.Source("INPUT", arrival=q.Exp(mean=0.75), to="DESK"),
        q.Server("DESK", units=2, service=q.Exp(mean=1), to="out"),
        OUT,
        run={"until": 200_000, "seed": 1},
        generator="xorshift32",
        clock="plain",
    )
    report = [Reference("DESK.completed", "266566"), Reference("DESK.queue.average", "1.057679626")]
    yield Case("M/M/2, draw for draw", "QRUNAP2", mm2, report)


def rows() -> Iterator[Row]:
    for case in (*published_cases(), *exact_cases()):
        study = q.replicate(case.model, metrics=[each.metric for each in case.references])
        for each in case.references:
            yield Row(case, each, q.estimate(study.samples(each.metric) / each.per))


def main(write: Annotated[bool, typer.Option(help="Also update the manual.")] = False) -> None:
    """Print the table, and exit with status 1 if a figure disagrees."""
    found = list(rows())
    header = ["Model", "Figure", "qsim", "Reference", "From", "Agrees"]
    lines = [header, ["---"] * len(header), *(row.cells() for row in found)]
    table = "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
    print(table, end="")
    if write:
        page = PAGE.read_text(encoding="utf-8")
        PAGE.write_text(TABLE.sub(lambda _: table, page), encoding="utf-8")
    raise typer.Exit(not all(row.agrees for row in found))


if __name__ == "__main__":
    typer.run(main)
