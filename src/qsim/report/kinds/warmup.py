"""The report of `warmup`."""

from qsim.report.content.method import conditions, note_findings, title
from qsim.report.document import Document, Finding
from qsim.report.json_file import Json, series_data, settings_data
from qsim.report.tidy import Tidy, series
from qsim.study.warmup import WarmupAdvice


def describe(advice: WarmupAdvice) -> Document:
    return Document(
        title(advice.model, "warm-up"),
        conditions(advice.settings, advice.model),
        [
            Finding("Advice", advice.message, "bad" if advice.warmup is None else "strong"),
            *note_findings(advice.model._warnings),
        ],
        notes=[
            f"By the rule MSER-5 on the number of {advice.level}, averaged over the replications, "
            "with a margin for the time that this number takes to forget its past."
        ],
    )


def as_data(advice: WarmupAdvice) -> Json:
    return {
        "time_unit": advice.model.time_unit,
        "settings": settings_data(advice.settings),
        "warmup": advice.warmup,
        "message": advice.message,
        "notes": advice.model._warnings,
        "series": {advice.level: series_data(advice.curve)},
    }


def as_rows(advice: WarmupAdvice) -> Tidy:
    return series({advice.level: advice.curve})
