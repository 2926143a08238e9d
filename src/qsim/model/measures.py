"""Measures: figures of the user's own, pooled over nodes, and the names that they get.

A measure is held as a record with all the keys below. It has exactly one of `of`, `level` and
`formula`; the other two are None.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from qsim.model.errors import Mistake
from qsim.model.fields.frozen import Record
from qsim.model.fields.numbers import QUANTITY, Formula, number
from qsim.model.fields.roles import ValueRole
from qsim.model.fields.validators import (
    MISSING,
    NAME,
    NAMES,
    RecordField,
    Validator,
    Vocabulary,
    as_text,
    either,
    keyword,
    one_or_more,
    record,
    table,
)
from qsim.model.fields.values import QUANTITY_VALUE
from qsim.model.logic import FORMULA

Measure = Mapping[str, Any]


_TALLIES, _COUNTS = ("wait", "response", "cycle"), ("waiting", "present")
MEASURED_WORDS = (*_TALLIES, *_COUNTS)
_WORDS = Vocabulary(MEASURED_WORDS)
_FIELDS = {
    "of": ("at", "kind", "over", "percentiles", "within"),
    "level": ("percentiles", "within"),
    "formula": (),
}
"""The three forms of a measure, each with the other fields that it may have."""


def measured_word(measure: Measure) -> str | None:
    """What a measure is `of`, if that is one of the keywords and not an expression."""
    return measure["of"] if _is_word(measure["of"]) else None


def is_level(measure: Measure) -> bool:
    """Whether it is averaged over time."""
    return measure.get("level") is not None or measured_word(measure) in _COUNTS


def is_formula(measure: Measure) -> bool:
    return measure.get("formula") is not None


def _is_word(data: object) -> bool:
    return type(data) is str and _WORDS.find(data) is not None


def _measure_mistakes(measure: Record) -> Iterator[Mistake]:
    form = next((form for form in _FIELDS if measure[form] is not None), None)
    if form is None:
        yield Mistake(f"{MISSING}, unless there is a level or a formula", ("of",))
        return
    for name in measure.written:
        if name not in (form, *_FIELDS[form]):
            yield Mistake(f"cannot be used together with {form!r}", (name,))
    if form == "of" and not measure["at"]:
        yield Mistake(MISSING, ("at",))
    if form == "of" and measured_word(measure) != "wait" and measure["over"] != "started":
        yield Mistake("only a measure of wait can choose whom it is over", ("over",))
    for index, bound in enumerate(measure["within"]):
        if bound < 0 and measured_word(measure):
            yield Mistake(f"must be at least 0, not {bound}", ("within", index))


def _distinct(item: Validator) -> Validator:
    return one_or_more(item, may_be_empty=True).then(lambda items: tuple(dict.fromkeys(items)))


_OF = either(_is_word, keyword(*_WORDS.words), QUANTITY_VALUE.with_role(ValueRole("number")))
_LEVEL = QUANTITY_VALUE.with_role(ValueRole("number", has_job=False, is_watched=True))
_FORMULA = FORMULA.with_role(ValueRole("formula", has_job=False))
MEASURES = table(
    record(
        of=RecordField(_OF, "What is measured: a keyword, or an expression of each job.", None),
        level=RecordField(_LEVEL, "An expression to average over time.", None),
        formula=RecordField(_FORMULA, "An expression of a replication's other figures.", None),
        at=RecordField(NAMES, "The nodes to pool.", ()),
        kind=RecordField(NAME, "Count only jobs of this kind.", None),
        over=RecordField(keyword("started", "finished", "all"), "Whose waits count.", "started"),
        percentiles=RecordField(
            _distinct(number(0, 100)), "The percentiles to report, such as 90.", ()
        ),
        within=RecordField(_distinct(QUANTITY), "Report the share at or below each of these.", ()),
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
