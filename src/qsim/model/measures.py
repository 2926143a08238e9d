"""Measures: figures of the user's own, pooled over nodes, and the names that they get.

A measure is held as a record with all the keys below. It has exactly one of `of`, `level`,
`formula` and `ratio`; the others are None.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from qsim.expr import Attribute
from qsim.model.errors import Mistake
from qsim.model.fields.frozen import Record
from qsim.model.fields.lookups import ATTRIBUTE
from qsim.model.fields.numbers import PERIOD, QUANTITY, Formula, number
from qsim.model.fields.roles import ValueRole
from qsim.model.fields.validators import (
    MISSING,
    NAME,
    NAMES,
    TEXT,
    RecordField,
    Validator,
    Vocabulary,
    as_text,
    either,
    keyword,
    listing,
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
    "of": ("at", "kind", "over", "percentiles", "within", "every", "period", "by"),
    "level": ("percentiles", "within"),
    "formula": (),
    "ratio": (),
}
"""The forms of a measure, each with the other fields that it may have, beside a label."""


def measured_word(measure: Measure) -> str | None:
    """What a measure is `of`, if that is one of the keywords and not an expression."""
    return measure["of"] if _is_word(measure["of"]) else None


def is_level(measure: Measure) -> bool:
    """Whether it is averaged over time."""
    return measure.get("level") is not None or measured_word(measure) in _COUNTS


def is_formula(measure: Measure) -> bool:
    """Whether it is worked out from other figures."""
    return measure.get("formula") is not None or measure.get("ratio") is not None


def _is_word(data: object) -> bool:
    return type(data) is str and _WORDS.find(data) is not None


def _measure_mistakes(measure: Record) -> Iterator[Mistake]:
    form = next((form for form in _FIELDS if measure[form] is not None), None)
    if form is None:
        yield Mistake(f"{MISSING}, unless there is a level, a formula or a ratio", ("of",))
        return
    for name in measure.written:
        if name not in (form, "label", *_FIELDS[form]):
            yield Mistake(f"cannot be used together with {form!r}", (name,))
    if form == "of" and not measure["at"]:
        yield Mistake(MISSING, ("at",))
    if form == "of" and measured_word(measure) != "wait" and measure["over"] != "started":
        yield Mistake("only a measure of wait can choose whom it is over", ("over",))
    if measure["period"] is not None and measure["every"] is None:
        yield Mistake("needs `every`, the length of each part of it", ("period",))
    elif measure["period"] is not None and measure["every"] > measure["period"]:
        yield Mistake(f"cannot be longer than the period, {measure['period']:g}", ("every",))
    if measured_word(measure) in _COUNTS and measure["every"] is not None:
        yield Mistake("is for figures of jobs; for a level over time, sample a series", ("every",))
    if measured_word(measure) in _COUNTS and measure["by"] not in (None, "kind"):
        yield Mistake("a number of jobs can only go by kind", ("by",))
    for index, bound in enumerate(measure["within"]):
        if bound < 0 and measured_word(measure):
            yield Mistake(f"must be at least 0, not {bound}", ("within", index))


def _distinct(item: Validator) -> Validator:
    return one_or_more(item, may_be_empty=True).then(lambda items: tuple(dict.fromkeys(items)))


_OF = either(_is_word, keyword(*_WORDS.words), QUANTITY_VALUE.with_role(ValueRole("number")))
_LEVEL = QUANTITY_VALUE.with_role(ValueRole("number", has_job=False, is_watched=True))
_FORMULA = FORMULA.with_role(ValueRole("formula", has_job=False))
_BY = ATTRIBUTE.with_role(ValueRole(None, tree=Attribute))
_OVER = keyword("started", "finished", "all", "reneged")
_RATIO = listing(_FORMULA).with_check(
    lambda sides: [Mistake("expected two formulas, [above, below]")] * (len(sides) != 2)
)
MEASURES = table(
    record(
        of=RecordField(_OF, "What is measured: a keyword, or an expression of each job.", None),
        level=RecordField(_LEVEL, "An expression to average over time.", None),
        formula=RecordField(_FORMULA, "An expression of a replication's other figures.", None),
        ratio=RecordField(_RATIO, "The sum of one formula over that of another.", None),
        label=RecordField(TEXT, "What reports call it.", None),
        at=RecordField(NAMES, "The nodes to pool.", ()),
        kind=RecordField(NAME, "Count only jobs of this kind.", None),
        over=RecordField(_OVER, "Whose waits count.", "started"),
        percentiles=RecordField(
            _distinct(number(0, 100)), "The percentiles to report, such as 90.", ()
        ),
        within=RecordField(_distinct(QUANTITY), "Report the share at or below each of these.", ()),
        every=RecordField(PERIOD, "Also report it for each period of this length.", None),
        period=RecordField(PERIOD, "The time after which those periods fold together.", None),
        by=RecordField(_BY, "Also report it for each kind, or each label of an attribute.", None),
    ).with_check(_measure_mistakes)
)


def number_names(numbers: Sequence[float]) -> list[str]:
    """How the bounds or percents of a measure appear in the names of its metrics. One whose
    digits do not end, such as 1/3, keeps six of them, unless two would then look alike."""
    tidy = [as_text(n if float(f"{n:.12g}") == n else float(f"{n:.6g}")) for n in numbers]
    count = Counter(tidy)
    return [name if count[name] == 1 else as_text(n) for name, n in zip(tidy, numbers, strict=True)]


class Synonyms:
    """The metrics that have several names, such as `sl.within.20` and `sl.within.20s`."""

    def __init__(self, measures: Mapping[str, Measure]) -> None:
        self._spellings: list[tuple[str, tuple[str, ...]]] = []
        for owner, measure in measures.items():
            for figure, field in _NUMBERED.items():
                for value, name in zip(measure[field], number_names(measure[field]), strict=True):
                    typed = [value.text.replace(" ", "")] if isinstance(value, Formula) else []
                    if len(ends := dict.fromkeys((name, as_text(value), *typed))) > 1:
                        self._spellings.append((owner, tuple(f".{figure}{end}" for end in ends)))

    def __iter__(self) -> Iterator[str]:
        return (owner + end for owner, ends in self._spellings for end in ends)

    def of(self, name: str) -> tuple[str, ...]:
        """All of them, also for a period, a label or a pooled figure: first the one that is
        reported, then the one with every digit, then the one as typed."""
        for owner, ends in self._spellings if isinstance(name, str) else ():
            for end, tail in product(ends, ("", ".pooled")):
                head = name.removesuffix(end + tail)
                if head != name and (
                    head == owner or head.startswith((f"{owner}.period.", f"{owner}.by."))
                ):
                    return tuple(head + each + tail for each in ends)
        return (name,)

    def reported(self, name: str) -> str:
        return self.of(name)[0]


_NUMBERED = {"within.": "within", "count_within.": "within", "p": "percentiles"}
