"""Measures: figures of the user's own, pooled over nodes, and the names that they get.

A measure is held as {"of": word, "at": (node, ...), "kind": label | None, "over": word,
"percentiles": (number, ...), "within": (number, ...)}.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from qsim.model.errors import Mistake
from qsim.model.fields.numbers import TIME, Formula, number
from qsim.model.fields.validators import (
    NAME,
    NAMES,
    RecordField,
    Validator,
    as_text,
    keyword,
    one_or_more,
    record,
    table,
)

Measure = Mapping[str, Any]


def _measure_mistakes(measure: Measure) -> Iterator[Mistake]:
    if measure["of"] != "wait" and measure["over"] != "started":
        yield Mistake("only a measure of wait can choose whom it is over", ("over",))


def _distinct(item: Validator) -> Validator:
    return one_or_more(item, may_be_empty=True).then(lambda items: tuple(dict.fromkeys(items)))


MEASURES = table(
    record(
        of=RecordField(
            keyword("wait", "response", "cycle", "waiting", "present"), "What is measured."
        ),
        at=RecordField(NAMES, "The nodes to pool."),
        kind=RecordField(NAME, "Count only jobs of this kind.", None),
        over=RecordField(keyword("started", "finished", "all"), "Whose waits count.", "started"),
        percentiles=RecordField(
            _distinct(number(0, 100)), "The percentiles to report, such as 90.", ()
        ),
        within=RecordField(_distinct(TIME), "Report the share at or below each of these.", ()),
    ).with_check(_measure_mistakes)
)


def number_names(numbers: Sequence[float]) -> list[str]:
    """How the bounds or percents of a measure appear in the names of its metrics. One whose
    digits do not end, such as 1/3, keeps six of them, unless two would then look alike."""
    tidy = [as_text(n if float(f"{n:.12g}") == n else float(f"{n:.6g}")) for n in numbers]
    count = Counter(tidy)
    return [name if count[name] == 1 else as_text(n) for name, n in zip(tidy, numbers, strict=True)]


def synonyms(measures: Mapping[str, Measure]) -> dict[str, tuple[str, ...]]:
    """For each name of a metric that has several, all of them: first the one that is reported,
    then the one with every digit, then the one as typed, such as `sl.within.20s`."""
    found: dict[str, tuple[str, ...]] = {}
    for owner, measure in measures.items():
        for figure, field in _NUMBERED.items():
            for value, name in zip(measure[field], number_names(measure[field]), strict=True):
                typed = [value.text.replace(" ", "")] if isinstance(value, Formula) else []
                ends = dict.fromkeys((name, as_text(value), *typed))
                names = tuple(f"{owner}.{figure}{end}" for end in ends)
                found |= dict.fromkeys(names if len(names) > 1 else (), names)
    return found


_NUMBERED = {"within.": "within", "count_within.": "within", "p": "percentiles"}
