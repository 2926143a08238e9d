"""Values: the times, numbers and labels that are worked out for each job.

The canonical forms, which nest freely:

    a number, a label (str), or a Distribution other than Const
    {"mix": ((value, weight), ...)}
    {"choice": {label: weight}}          only where a label is allowed; otherwise read as a mix
    {"attr": name}
    {"by": "attr", "key": name, "map": {text: value}, "default": value | None}
    {"by": "waiting" | "present", "of": node | None, "at": (count, ...), "values": (value, ...)}

Weights are not normalised. `at` starts at 0 and rises. A number is looked up in a map by
`forms.as_text`. An attribute that the model uses as a number never holds a label.
"""

import math
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from qsim.expr.arithmetic import parameters_in
from qsim.model.distributions import (
    BESIDE,
    DISTRIBUTIONS,
    Const,
    Distribution,
    some_weight,
    weighted,
    with_one_key,
)
from qsim.model.errors import NO_COMMAS, Mistake, ModelError, refuse, shown
from qsim.model.fields.data import depends_on_scope, to_data
from qsim.model.fields.frozen import EMPTY, FrozenDict
from qsim.model.fields.numbers import (
    AMOUNT,
    COUNT,
    NUMBER,
    PROBABILITY,
    QUANTITY,
    SCOPE,
    SOME_JOBS,
    TIME,
    TIME_OR_NEVER,
)
from qsim.model.fields.validators import (
    NAME,
    TEXT,
    RecordField,
    Validator,
    Vocabulary,
    expected,
    fold,
    keyword,
    listing,
    object_schema,
    read_all,
    record,
    table,
)
from qsim.model.limits import MAX_JOBS, MAX_MAGNITUDE

Value = float | str | Distribution | Mapping[str, Any]

BUILT_IN = ("kind", "priority")
"""What every job has, beside its attributes."""

ATTRIBUTE = NAME.then(lambda name: name.casefold() if name.casefold() in BUILT_IN else name)


def _count_mistakes(lookup: Mapping[str, Any]) -> Iterator[Mistake]:
    counts = lookup["at"]
    if counts[0] > 0 or any(later <= earlier for earlier, later in pairwise(counts)):
        yield Mistake("the counts must start at 0 and rise", ("at",))
    if len(counts) != len(lookup["values"]):
        yield Mistake(
            f"there must be one for each of the {len(counts)} counts in 'at'", ("values",)
        )


def by_attribute(entry: Validator) -> Validator:
    full = record(
        by=RecordField(keyword("attr"), "Look up an attribute of the job."),
        key=RecordField(ATTRIBUTE, "The attribute, or kind or priority."),
        map=RecordField(
            table(entry, TEXT), "The entry for each value of the attribute, as text.", EMPTY
        ),
        default=RecordField(
            entry, "The entry for any other value. Without it, that is an error.", None
        ),
    )
    filled = full.with_check(
        lambda it: (
            []
            if it["map"] or it["default"] is not None
            else [Mistake("at least one entry is required", ("map",))]
        )
    )

    def read(data: Mapping[Any, Any]) -> Any:
        by = next((key for key in data if fold(key) == "by"), None)
        if by is not None and not any(fold(key) == "key" for key in data):
            data = {**data, by: "attr", "key": None if fold(data[by]) == "attr" else data[by]}
        return filled.read(data)

    by = {"description": "attr, or the attribute itself in place of key.", "allOf": [NAME]}
    properties = {**full.schema["properties"], "by": by}
    return Validator(read, {**full.schema, "properties": properties, "required": ["by"]})


def by_count(entry: Validator) -> Validator:
    return record(
        by=RecordField(keyword("waiting", "present"), "Which jobs to count, this one aside."),
        of=RecordField(NAME, "The node whose jobs are counted; by default this one.", None),
        at=RecordField(listing(COUNT), "The counts from which each value applies, rising from 0."),
        values=RecordField(listing(entry), "One entry for each count."),
    ).with_check(_count_mistakes)


def lookup(entry: Validator) -> Validator:
    """Both kinds of `by` table."""
    attribute, count = by_attribute(entry), by_count(entry)

    def read(data: Mapping[Any, Any]) -> Any:
        return (count if {"at", "values"} & set(map(fold, data)) else attribute).read(data)

    return Validator(read, {"anyOf": [attribute, count]})


def is_lookup(data: Mapping[Any, Any]) -> bool:
    return any(fold(key) in ("by", "map") for key in data)


def typing_slips(data: Mapping[Any, Any]) -> Iterator[Mistake]:
    """YAML reads {exp:5} as the key "exp:5", and {exp: 2,5} as two keys, the last with no value."""
    for key in (key for key, value in data.items() if value is None):
        if isinstance(key, str) and re.match(r"\w+:", key):
            yield Mistake(f"put a space after the colon: {shown(key.replace(':', ': ', 1))}")
        elif len(data) > 1 and shown(key).strip("'")[:1].isdigit():
            yield Mistake(f"a comma stands before {shown(key)}; {NO_COMMAS}")


def _choice(label: Validator, as_mix: bool) -> Validator:
    weights = table(AMOUNT, TEXT).with_check(lambda choice: some_weight(list(choice.values())))

    def finish(choice: FrozenDict) -> FrozenDict:
        labels = read_all((text, label, text) for text in choice)
        if as_mix:
            return FrozenDict(mix=tuple(zip(labels.values(), choice.values(), strict=True)))
        return FrozenDict(choice=choice)

    return weights.then(finish)


def _value(
    name: str, constant: Validator, draws: tuple[float, float] | None, *, labels: bool = False
) -> Validator:
    """The values that end in a `constant` or, if it is given, a draw within the range `draws`."""

    def read(data: Any) -> Any:
        if isinstance(data, Distribution) and SCOPE.get() and depends_on_scope(data):
            data = to_data(data)
        data = with_one_key(data)
        if isinstance(data, Mapping):
            refuse(typing_slips(data))
            if is_lookup(data):
                return tables.read(data)
            if len(data) != 1:
                raise expected("one key, as in {exp: 2} or {uniform: [1, 3]}", data)
            [(key, inner)] = data.items()
            word = vocabulary.read(key)
            data = read_all([(word, keyed[word], inner)])[word]
            if not isinstance(data, Distribution):
                return data
        if isinstance(data, Distribution) and draws:
            return constant.read(data.value) if isinstance(data, Const) else within(data, *draws)
        return constant.read(data)

    def within(draw: Distribution, least: float, most: float) -> Distribution:
        low, high = draw._support
        if low < least != -MAX_MAGNITUDE:
            hint = f"; add min: {least} to draw again" * (low == -math.inf)
            raise ModelError(f"must be at least {least}, but {shown(draw)} can give {low}{hint}")
        if most == 1 and high > most:
            raise ModelError(f"must be at most 1, but {shown(draw)} can give more")
        return draw

    form = Validator(read, {}, name)
    tables = lookup(form)
    keyed = {
        **(DISTRIBUTIONS if draws else {}),
        "mix": weighted(form).then(lambda pairs: FrozenDict(mix=pairs)),
        "choice": _choice(NAME if labels else constant, as_mix=not labels),
        "attr": ATTRIBUTE.then(lambda attribute: FrozenDict(attr=attribute)),
    }
    vocabulary = Vocabulary(keyed)
    one_key = record(
        **{key: RecordField(keyed[key], _ABOUT.get(key, _DRAW), None) for key in keyed}
    )
    single = {**one_key.schema, "minProperties": 1, "maxProperties": 1}
    if draws:
        properties = {**one_key.schema["properties"], **object_schema(BESIDE)["properties"]}
        one_of = [{"required": [key]} for key in keyed]
        single = {**one_key.schema, "properties": properties, "oneOf": one_of}
    form.schema = {"anyOf": [constant, single, tables]}
    return form


_DRAW = "A draw from this distribution, with its parameters in a list or by name."
_ABOUT = {
    "mix": "One of several values, at random: [[value, weight], ...].",
    "choice": "A label, at random: {label: weight}.",
    "attr": "An attribute of the job, or its kind or priority.",
}


def _number_or_label(data: object) -> Any:
    """Text is a label unless it names a parameter, so that "1-2" and "007" stay as they are."""
    is_text = isinstance(data, str) and not parameters_in(data)
    is_label = is_text or isinstance(data, bool | np.bool_)
    return (TEXT if is_label else QUANTITY).read(data)


_ANY = (-MAX_MAGNITUDE, MAX_MAGNITUDE)
TIME_VALUE = _value("time", TIME, (0, MAX_MAGNITUDE))
PATIENCE_VALUE = _value("patience", TIME_OR_NEVER, (0, MAX_MAGNITUDE))
NUMBER_VALUE = _value("number", NUMBER, _ANY)
QUANTITY_VALUE = _value("quantity", QUANTITY, _ANY)
AMOUNT_VALUE = _value("amount", AMOUNT, (0, MAX_MAGNITUDE))
PROBABILITY_VALUE = _value("probability", PROBABILITY, (0, 1))
LABEL_VALUE = _value("label", NAME, None, labels=True)
ANY_VALUE = _value("value", Validator(_number_or_label, TEXT.schema), _ANY, labels=True)
BATCH_VALUE = _value("batch", SOME_JOBS, (0, MAX_JOBS))
