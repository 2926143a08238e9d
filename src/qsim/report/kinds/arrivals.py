"""The report on fitted arrival rates."""

from qsim.data.fits import ArrivalFit
from qsim.formats.flow import as_flow
from qsim.report.clock import DAY, Clock
from qsim.report.content.method import left_out, note_findings
from qsim.report.document import Cell, Document, Finding, Row, Table
from qsim.report.json_file import Json
from qsim.report.text import counted
from qsim.report.tidy import Tidy
from qsim.study.analysis.rounding import format_number

_MOST_STEPS = 48


def step_name(fit: ArrivalFit, step: int) -> str:
    """When a step starts, on the clock if the log has one."""
    if not isinstance(fit.per, str):
        return format_number(step * fit._step)
    origin = fit._origin
    start = step * fit._step + (3600 * origin.hour + 60 * origin.minute if origin else 0)
    return Clock(0, 1).face(start, day=len(fit.rate["values"]) * fit._step > DAY)


def describe(fit: ArrivalFit) -> Document:
    values = fit.rate["values"]
    peak = values.index(max(values))
    findings = [
        Finding(
            "Peak",
            f"{format_number(values[peak])} arrivals per {fit.per}, from {step_name(fit, peak)}.",
        )
    ]
    if fit.rate_factor:
        text = (
            f"by {fit.rate_factor['gamma']['sd']:.0%} beyond what Poisson arrivals would. "
            "rate_factor is drawn once for each replication, so let each be one period."
        )
        findings.append(Finding("Periods vary", text))
    busy = [step for step, value in enumerate(values) if value]
    steps = range(busy[0], busy[-1] + 1)
    rows = [
        Row(
            [
                Cell(step_name(fit, step)),
                *map(Cell, map(format_number, (values[step], fit._found.counts[step]))),
            ]
        )
        for step in steps[:_MOST_STEPS]
    ]
    fields = {"rate": fit.rate, "per": fit.per, "rate_factor": fit.rate_factor}
    return Document(
        f"Fit to {fit._title}",
        f"{counted(fit.n, 'arrival')} in {counted(fit.periods, 'period')}"
        + (f". Time 0 is {fit._origin:%A %Y-%m-%d %H:%M}." if fit._origin else ""),
        [*findings, *note_findings(fit.notes)],
        [
            Table(
                "Rates",
                ["from", f"per {fit.per}", "in all"],
                rows,
                left_out(len(steps) - len(rows), "step"),
            )
        ],
        snippet="\n".join(f"{name}: {as_flow(value)}" for name, value in fields.items() if value),
    )


def as_data(fit: ArrivalFit) -> Json:
    data = {name: getattr(fit, name) for name in ("n", "periods", "rate", "per", "rate_factor")}
    return data | {"origin": fit._origin and fit._origin.isoformat(), "notes": fit.notes}


def as_rows(fit: ArrivalFit) -> Tidy:
    steps = enumerate(zip(fit.rate["values"], fit._found.counts.tolist(), strict=True))
    return Tidy(
        ("step", "from", "rate", "arrivals"), [(at, step_name(fit, at), *it) for at, it in steps]
    )
