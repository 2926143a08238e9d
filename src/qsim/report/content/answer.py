"""The first screen of a report: verdicts on targets, and the figures that matter most."""

import math
from collections.abc import Iterable, Mapping, Sequence

from qsim.model import Model
from qsim.report.content.cells import figure_of, mean_of
from qsim.report.content.columns import has_all_figures, measure_metrics
from qsim.report.content.wording import (
    capitalised,
    give_or_take,
    node_title,
    path_title,
    said,
    title_of,
)
from qsim.report.document import Effect, Tile, Verdict
from qsim.report.tidy import Simulated
from qsim.study.analysis.rounding import format_number
from qsim.study.comparison import Difference
from qsim.study.requirement import Requirement, requirements_of

MOST_TILES = 8
_BOUNDS = {"<=": "at most", "<": "under", ">=": "at least", ">": "over"}
_LOSSES = ("reneged", "lost", "balked", "overflowed")


def verdicts(outcome: Simulated, wanted: Iterable[Requirement] | None = None) -> list[Verdict]:
    """On these requirements, or else on the model's targets."""
    wanted = requirements_of(outcome.model) if wanted is None else wanted
    return [_verdict(outcome, each) for each in wanted]


def _verdict(outcome: Simulated, requirement: Requirement) -> Verdict:
    status, metric, count, misses = requirement._judge(outcome)
    found, details = outcome._estimate(metric), []
    if count > 1:
        details.append(f"The worst of {count:,}" + f", of which {misses:,} miss it" * (misses > 1))
    if not found.n:
        details.append("It has no value in this run")
    elif status == "unclear":
        margin = give_or_take(outcome, metric)
        details.append(f"Too close to call, {margin}" if margin else "One run cannot tell")
    if status == "met" and (miss := next(requirement._pooled_misses(outcome), None)):
        details.append(f"Over all jobs together it is missed, at {said(outcome, *miss)}")
    bound = said(outcome, metric, requirement.bound, 6)
    digits = next((n for n in (3, 4, 5) if said(outcome, metric, digits=n) != bound), 3)
    return Verdict(
        status,
        title_of(outcome, metric),
        said(outcome, metric, digits=digits),
        f"{_BOUNDS[requirement.operator]} {bound}",
        "".join(f"{each}. " for each in details).strip(),
    )


def main_metrics(*outcomes: Simulated) -> list[str]:
    """The user's measures, output and lead time, and the largest loss; or those asked by name."""
    first = outcomes[0]
    if not has_all_figures(first):
        return list(first)[:MOST_TILES]
    model, own = first.model, measure_metrics(first)
    wanted = [*first._asked, *(first.settings.precision or ())][:3]
    for name in model.measures:
        figures = [metric for metric in own if figure_of(first, metric).owner == name]
        wanted += ([m for m in figures if figure_of(first, m).unit == "share"] or figures)[:1]
    wanted = wanted[: MOST_TILES - 2]
    sinks = sorted(
        (n.name for n in model.nodes if mean_of(first, f"{n.name}.cycle.mean") >= 0),
        key=lambda name: -mean_of(first, f"{name}.count"),
    )
    ends = [f"{name}.{figure}" for name in sinks[:1] for figure in ("throughput", "cycle.mean")]
    wanted += [metric for metric in ends if any(mean_of(each, metric) for each in outcomes)]
    losses = [f"{node.name}.{loss}" for node in model.nodes for loss in _LOSSES]
    lost = {m: max(mean_of(each, m) for each in outcomes) for m in losses if m in first}
    wanted += sorted((m for m in lost if lost[m] > 0), key=lost.__getitem__)[-1:]
    wanted += [f"{name}.average" for name in model.variables][: max(4 - len(wanted), 0)]
    shared = (m for m in dict.fromkeys(wanted) if all(m in each for each in outcomes))
    return list(shared)[:MOST_TILES]


def short_title(outcome: Simulated, metric: str) -> str:
    """Where jobs end at one sink, it need not be named."""
    sinks = [node.name for node in outcome.model.nodes if f"{node.name}.cycle.mean" in outcome]
    for figure, title in (("throughput", "Output"), ("cycle.mean", "Mean lead time")):
        if metric in (f"{name}.{figure}" for name in sinks):
            where = node_title(outcome.model, metric.removesuffix(f".{figure}"))
            return title + f" ({where})" * (len(sinks) > 1)
    return title_of(outcome, metric)


def tiles(outcome: Simulated, metrics: Sequence[str] | None = None) -> list[Tile]:
    return [
        Tile(short_title(outcome, metric), said(outcome, metric), give_or_take(outcome, metric))
        for metric in (main_metrics(outcome) if metrics is None else metrics)
        if not math.isnan(mean_of(outcome, metric))
    ]


def choices(model: Model, settings: Mapping[str, str]) -> list[Tile]:
    """A tile for each value that a sweep or a search chose, by its path."""
    return [
        Tile(capitalised(path_title(model, path)), value, is_choice=True)
        for path, value in settings.items()
    ]


def effect(base: Simulated, other: Simulated, metric: str, gap: Difference) -> Effect:
    """Such as "Mean lead time: from 4.1 h to 3.2 h, down 22%"."""
    title, before = short_title(base, metric), mean_of(base, metric)
    if gap.verdict in ("same", "unclear"):
        words = "no change" if gap.verdict == "same" else "no clear change"
        return Effect(title, said(other, metric), words, is_clear=False)
    change = "up" if gap.mean > 0 else "down"
    if figure_of(base, metric).unit == "share":
        change += f" {format_number(100 * abs(gap.mean), 2)} points"
    elif before:
        change += f" {format_number(100 * abs(gap.mean / before), 2)}%"
    digits = next(
        (n for n in (3, 4, 5) if said(base, metric, digits=n) != said(other, metric, digits=n)), 3
    )
    values = (said(each, metric, digits=digits) for each in (base, other))
    return Effect(title, " → ".join(values), change)
