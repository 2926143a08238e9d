"""How long jobs take from start to finish, and where that time goes."""

import numpy as np

from qsim.model.fields.roles import Trait
from qsim.report.colours import AMBER, BLUE, CYAN, GREY, RED
from qsim.report.plots import canvas
from qsim.report.plots.canvas import NothingToPlot, Plot
from qsim.report.plots.replay import first_visits
from qsim.report.spoken import spoken_time
from qsim.report.text import counted
from qsim.report.tidy import Simulated
from qsim.study.analysis.estimates import Floats

_BINS = 30
_COLOURS = {"work": BLUE, "waiting": RED, "blocked": AMBER, "transport": CYAN, "with others": GREY}


def lead_times(outcome: Simulated) -> tuple[Floats, dict[str, float]]:
    """Those of the logged jobs that went from a source to a sink, and the parts of their mean.

    The time that a job spends in a pack, or while its copies are out, is "with others". A sink that
    all its jobs reach at once, such as one for sales, is left out.
    """
    rows, traits = first_visits(outcome).rows, [node._traits for node in outcome.model.nodes]

    def at(trait: Trait) -> np.ndarray:
        return np.array([trait in each for each in traits])[rows["node"]]

    numbers = rows["replication"] * (rows["job"].max(initial=0) + 1) + rows["job"]
    distinct, job = np.unique(numbers, return_inverse=True)
    born, done = np.full((2, len(distinct)), np.nan)
    born[job[at(Trait.MAKES_JOBS)]] = rows["entry"][at(Trait.MAKES_JOBS)]
    done[job[at(Trait.CYCLE)]] = rows["exit"][at(Trait.CYCLE)]
    ending = at(Trait.CYCLE)
    timed = np.unique(rows["node"][ending & (done > born)[job]])
    done[job[ending & ~np.isin(rows["node"], timed)]] = np.nan
    is_whole = ~np.isnan(done - born)
    if not is_whole.any():
        return np.empty(0), {}
    start = np.where(np.isnan(rows["start"]), rows["exit"], rows["start"])
    end = np.where(np.isnan(rows["end"]), rows["exit"], rows["end"])
    carried, made = at(Trait.CARRIES), at(Trait.MAKES_JOBS)
    spans = {
        "work": (end - start) * ~carried,
        "waiting": (start - rows["entry"]) * ~(carried | made),
        "blocked": (rows["exit"] - end) * ~carried + (start - rows["entry"]) * made,
        "transport": (rows["exit"] - rows["entry"]) * carried,
    }
    times = (done - born)[is_whole]
    parts = {name: np.nansum(span[is_whole[job]]) / len(times) for name, span in spans.items()}
    parts["with others"] = times.mean() - sum(parts.values())
    return times, {name: float(mean) for name, mean in parts.items() if mean > 1e-9 * times.mean()}


@canvas.styled
def lead_time(outcome: Simulated) -> Plot:
    """A histogram, and the mean split into work, waiting, blocking and transport."""
    times, parts = lead_times(outcome)
    if not parts:
        raise NothingToPlot("no job took any time from a source to a sink")
    unit = outcome.model.time_unit
    title = f"Lead time, in a sample of {counted(len(times), 'job')}"
    plot, (spread, split) = canvas.panels(title, 2, 2.4, across=2)
    longest = min(times.max(), 1.25 * np.quantile(times, 0.99)) or times.max()
    weights = np.full(len(times), 1 / len(times))
    spread.hist(times, _BINS, range=(0, longest), weights=weights, color=BLUE, rwidth=0.9)
    half, most = (spoken_time(each, unit) for each in np.quantile(times, (0.5, 0.95)))
    spread.set_title(canvas.label(f"Half within {half}, 95% within {most}", 60))
    spread.set_ylabel("share of jobs")
    spread.grid(axis="y")
    canvas.as_percent(spread.yaxis)
    canvas.duration_axis(spread.xaxis, unit, "lead time")
    bars = split.barh(range(len(parts)), [*parts.values()], 0.65, color=[*map(_COLOURS.get, parts)])
    split.bar_label(
        bars, [f"{mean / sum(parts.values()):.0%}" for mean in parts.values()], padding=3
    )
    split.set_title(canvas.label(f"Where the mean of {spoken_time(times.mean(), unit)} goes", 60))
    split.margins(x=0.15)
    canvas.name_rows(split, list(parts))
    canvas.duration_axis(split.xaxis, unit, "time for each job")
    return plot
