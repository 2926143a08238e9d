"""Values: the times, numbers and labels that are worked out for each job.

The canonical forms, which nest freely:

    a number, a label (str), or a Distribution other than Const
    {"mix": ((value, weight), ...)}
    {"choice": {label: weight}}          only where a label is allowed; otherwise read as a mix
    {"attr": name}
    {"scaled": (factor, value)}
    a FittedValue, for {"fit": {...}}
    {"by": "attr", "key": name, "map": {text: value}, "default": value | None}
    {"by": "waiting" | "present", "of": node | None, "at": (count, ...), "values": (value, ...)}
    an Expression or a Call, which may also stand for `key` and `by` above
    {"expr": Expression}, {"label": text}
    {"if": condition, "then": value, "else": value}

Weights are not normalised. `at` rises, for a count from 0. A number is looked up in a map by
`as_text`. An attribute that the model uses as a number never holds a label.
"""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from qsim.expr import Type
from qsim.expr.arithmetic import has_names
from qsim.expr.tokens import parameters_in
from qsim.expr.tree import UNBOUNDED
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
from qsim.model.fields.expressions import (
    Call,
    Parameter,
    Reading,
    Wanted,
    as_logic,
    is_function,
    or_expression,
)
from qsim.model.fields.frozen import FrozenDict
from qsim.model.fields.lookups import ATTRIBUTE, CONDITION, is_lookup, key_of, lookup
from qsim.model.fields.numbers import (
    AMOUNT,
    JOBS,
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
    object_schema,
    read_all,
    record,
    row,
    table,
)
from qsim.model.fitting.value import FIT, FittedValue
from qsim.model.limits import MAX_JOBS, MAX_MAGNITUDE

Value = float | str | Distribution | Mapping[str, Any] | Call | Callable[[Any], Any]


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


def _check_range(draw: object, support: tuple[float, float], least: float, most: float) -> None:
    low, high = support
    if low < least != -MAX_MAGNITUDE:
        hint = f"; add min: {least} to draw again" * (low == -math.inf)
        if isinstance(draw, FittedValue):
            raise ModelError(f"must be at least {least}, but {draw} can give {low}")
        raise ModelError(f"must be at least {least}, but {shown(draw)} can give {low}{hint}")
    if most == 1 and high > most:
        raise ModelError(f"must be at most 1, but {shown(draw)} can give more")


def value_of(
    name: str,
    constant: Validator,
    draws: tuple[float, float] | None,
    *,
    labels: bool = False,
    scalar: Validator | None = None,
) -> Validator:
    """The values that end in a `constant`, an expression or, if `draws` is given, a draw within
    that range. `scalar` reads all that is no mapping, where text is not simply an expression."""
    wanted = Wanted(Type.ANY if labels else Type.NUMBER, draws or UNBOUNDED)
    alone = scalar or or_expression(constant, wanted)

    def read(data: Any) -> Any:
        if isinstance(data, Distribution) and SCOPE.get() and depends_on_scope(data):
            data = to_data(data)
        data = {"fit": data} if isinstance(data, FittedValue) else with_one_key(data)
        if isinstance(data, Mapping):
            refuse(typing_slips(data))
            if is_lookup(data):
                return tables.read(data)
            if len(data) != 1:
                raise expected("one key, as in {exp: 2} or {uniform: [1, 3]}", data)
            [(key, inner)] = data.items()
            word = vocabulary.read(key)
            data = read_all([(word, keyed[word], inner)])[word]
            if isinstance(data, FittedValue) and draws:
                _check_range(data, data.tree.range, *draws)
            if not isinstance(data, Distribution):
                return data
        if isinstance(data, Distribution) and draws:
            if not isinstance(data, Const):
                _check_range(data, data._support, *draws)
                return data
            return or_expression(constant, wanted).read(
                data.value.text if isinstance(data.value, Parameter) else data.value
            )
        return alone.read(data)

    form = Validator(read, {}, name)
    tables = lookup(form)
    keyed = {
        **({**DISTRIBUTIONS, "fit": FIT} if draws else {}),
        "mix": weighted(form).then(lambda pairs: FrozenDict(mix=pairs)),
        "choice": _choice(NAME if labels else constant, as_mix=not labels),
        "attr": ATTRIBUTE.then(lambda attribute: FrozenDict(attr=attribute)),
        "expr": Validator(lambda data: FrozenDict(expr=as_logic(data, wanted)), TEXT.schema),
        **({"label": TEXT.then(lambda text: FrozenDict(label=text))} if labels else {}),
    }
    if draws and draws[1] >= MAX_MAGNITUDE and not labels:
        keyed["scaled"] = row("[factor, value]", AMOUNT, form).then(
            lambda it: FrozenDict(scaled=it)
        )
    vocabulary = Vocabulary(keyed)
    one_key = record(
        **{key: RecordField(keyed[key], _ABOUT.get(key, _DRAW), None) for key in keyed}
    )
    single = {**one_key.schema, "minProperties": 1, "maxProperties": 1}
    if draws:
        properties = {**one_key.schema["properties"], **object_schema(BESIDE)["properties"]}
        one_of = [{"required": [key]} for key in keyed]
        single = {**one_key.schema, "properties": properties, "oneOf": one_of}
    form.schema = {"anyOf": [alone, single, tables]}
    return form


_DRAW = "A draw from this distribution, with its parameters in a list or by name."
_ABOUT = {
    "mix": "One of several values, at random: [[value, weight], ...].",
    "choice": "A label, at random: {label: weight}.",
    "fit": "A draw from the distribution that fits a column of a table: {file, column}.",
    "scaled": "Any value times a factor: [factor, value].",
    "attr": "An attribute of the job, or its kind or priority.",
    "expr": "An expression, where text alone could be a label.",
    "label": "A label, where text alone could be an expression.",
}


def _read_attribute(data: object) -> Any:
    """Text may be a label, unless it names a parameter. "1-2" and "007" stay as they are."""
    if is_function(data) or (isinstance(data, str) and parameters_in(data) and has_names(data)):
        return as_logic(data, Wanted(Type.ANY))
    if isinstance(data, bool | np.bool_) or (isinstance(data, str) and not parameters_in(data)):
        return as_logic(data, Wanted(Type.ANY, reading=Reading.LABEL_OR_EXPRESSION))
    return QUANTITY.read(data)


def _read_label(data: object) -> Any:
    if is_function(data):
        return as_logic(data, Wanted(Type.LABEL))
    label = NAME.read(data)
    is_word = label.isidentifier()
    return label if is_word else as_logic(label, Wanted(Type.LABEL, reading=Reading.LABEL))


def _read_key(data: object) -> Any:
    return (_RANK if isinstance(data, str | int) or is_function(data) else QUANTITY).read(data)


FORM_KEYS = {*DISTRIBUTIONS, *_ABOUT, "by", "map", "if", "then", "else"}
"""The keys that make a mapping a value."""
LOOKUP_KEY = key_of(Type.ANY)
_RANK = key_of(Type.NUMBER)
_ANY = (-MAX_MAGNITUDE, MAX_MAGNITUDE)
TIME_VALUE = value_of("time", TIME, (0, MAX_MAGNITUDE))
PATIENCE_VALUE = value_of("patience", TIME_OR_NEVER, (0, math.inf))
NUMBER_VALUE = value_of("number", NUMBER, _ANY)
QUANTITY_VALUE = value_of("quantity", QUANTITY, _ANY)
AMOUNT_VALUE = value_of("amount", AMOUNT, (0, MAX_MAGNITUDE))
PROBABILITY_VALUE = value_of("probability", PROBABILITY, (0, 1))
BATCH_VALUE = value_of("batch", SOME_JOBS, (0, MAX_JOBS))
COUNT_VALUE = value_of("count", JOBS, (0, MAX_JOBS))
CONDITION_VALUE = value_of("condition", NUMBER, None, scalar=CONDITION)
KEY_VALUE = value_of("key", QUANTITY, _ANY, scalar=Validator(_read_key, NAME.schema))
LABEL_VALUE = value_of("label", NAME, None, labels=True, scalar=Validator(_read_label, NAME.schema))
ANY_VALUE = value_of(
    "value", QUANTITY, _ANY, labels=True, scalar=Validator(_read_attribute, TEXT.schema)
)
