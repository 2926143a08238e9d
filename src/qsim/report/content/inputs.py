"""What the chance in a model's data does to its main figures."""

from collections.abc import Iterator

from qsim.report.content.cells import cell_like, phrase, with_unit
from qsim.report.content.headline import headline_metrics
from qsim.report.document import Cell, Finding, Row, Table
from qsim.study.analysis.estimates import Estimate
from qsim.study.study import Study


def _runs_alone(study: Study, metric: str) -> str:
    found = study[metric]
    return cell_like(
        study, metric, Estimate(found.mean, found.half_width, found.sd, found.n)
    ).margin


def input_findings(study: Study) -> Iterator[Finding]:
    moved = (metric for metric in headline_metrics(study) if study._inputs[metric].main)
    if (metric := next(moved, None)) is None:
        text = "the chance in the fitted data adds nothing clear to that of the runs."
    else:
        effect = study._inputs[metric]
        text = (
            f"{metric} is {phrase(study, metric)} with the chance in the fitted data, and "
            f"{_runs_alone(study, metric) or 'exact'} from the runs alone. The fit of "
            f"{effect.main} contributes most ({effect.share:.0%}), so more data there helps most."
        )
    yield Finding("Input uncertainty", text, "normal")


def input_table(study: Study) -> Table:
    rows = []
    for metric in headline_metrics(study):
        _, main, share = study._inputs[metric]
        words = [with_unit(metric, study, metric), f"{main} ({share:.0%})" if main else ""]
        figures = [cell_like(study, metric, study[metric]), Cell(_runs_alone(study, metric))]
        rows.append(Row([*map(Cell, words), *figures]))
    return Table(
        "Input uncertainty", ["", "most from", "with the data", "runs alone"], rows, labels=2
    )
