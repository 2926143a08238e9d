"""The few figures by which scenarios and the points of a sweep are judged."""

from collections.abc import Sequence

from qsim.report.content.bottleneck import bottleneck
from qsim.report.content.cells import mean_of
from qsim.report.content.columns import has_all_figures, measure_metrics
from qsim.study.study import Study

MOST_HEADLINES = 6
_LOSSES = ("lost", "reneged", "balked")


def headline_metrics(*studies: Study) -> list[str]:
    """Declared measures, the main sink, the bottleneck, and the largest loss of jobs."""
    first = studies[0]
    if not has_all_figures(first):
        shown = list(dict.fromkeys([*first._asked, *first]))
        most = max(MOST_HEADLINES, len(first._asked))
        return [name for name in shown if all(name in study for study in studies)][:most]
    nodes = first.model.nodes
    wanted = [*first._asked, *(first.settings.precision or ()), *_foremost_measures(first)]
    if use := bottleneck(first):
        wanted += [f"{use.node}.wait.mean", f"{use.node}.utilization"]
    for sink in _largest(studies, [f"{node.name}.count" for node in nodes]):
        wanted += [f"{sink.removesuffix('count')}{each}" for each in ("throughput", "cycle.mean")]
    wanted += _largest(studies, [f"{node.name}.{loss}" for node in nodes for loss in _LOSSES])
    shared = (m for m in (*wanted, "wip.average") if all(m in study for study in studies))
    return list(dict.fromkeys(shared))[: max(MOST_HEADLINES, len(first._asked))]


def _foremost_measures(study: Study) -> list[str]:
    """Formulas come first, since one usually sums up the others."""
    return sorted(measure_metrics(study), key=lambda name: name not in study.model.measures)[:3]


def _largest(studies: Sequence[Study], metrics: list[str]) -> list[str]:
    """The one with the highest mean in any of the studies, if that is above zero."""
    means = ((mean_of(study, metric), metric) for metric in metrics for study in studies)
    above_zero = [pair for pair in means if pair[0] > 0]
    return [max(above_zero)[1]] if above_zero else []
