"""The forms that pick one of their entries: tables `by` something, and `if`."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any

from qsim.expr import Type
from qsim.model.errors import Mistake, ModelError
from qsim.model.fields.expressions import (
    Expression,
    Reading,
    Wanted,
    as_logic,
    is_function,
    or_expression,
)
from qsim.model.fields.frozen import EMPTY
from qsim.model.fields.numbers import (
    COUNT,
    QUANTITY,
)
from qsim.model.fields.validators import (
    FLAG,
    NAME,
    TEXT,
    RecordField,
    Validator,
    fold,
    keyword,
    listing,
    record,
    table,
)

BUILT_IN = ("kind", "priority")
"""What every job has, beside its attributes."""

ATTRIBUTE = NAME.then(lambda name: name.casefold() if name.casefold() in BUILT_IN else name)


def key_of(type_: Type) -> Validator:
    """What a table is looked up by, or a line is ranked by."""
    wanted = Wanted(type_, reading=Reading.KEY)

    def read(data: object) -> Any:
        is_ready = is_function(data) or isinstance(data, Expression)
        return as_logic(data if is_ready else ATTRIBUTE.read(data), wanted)

    return Validator(read, NAME.schema)


def _read_condition(data: object) -> Any:
    if isinstance(data, str) or is_function(data):
        with suppress(ModelError):
            return FLAG.read(data)
        return as_logic(data, Wanted())
    return FLAG.read(data)


CONDITION = Validator(_read_condition, {"type": ["boolean", "string"]})
EXPRESSION = or_expression(QUANTITY)
"""A number for a job, without the forms."""


def _step_mistakes(steps: Mapping[str, Any]) -> Iterator[Mistake]:
    bounds, is_count = steps["at"], type(steps["by"]) is str
    if (is_count and bounds[0] > 0) or any(b <= a for a, b in pairwise(bounds)):
        what = "counts must start at 0 and" if is_count else "numbers must"
        yield Mistake(f"the {what} rise", ("at",))
    if len(bounds) != len(steps["values"]):
        what = f"{len(bounds)} {'counts' if is_count else 'numbers'}"
        yield Mistake(f"there must be one for each of the {what} in 'at'", ("values",))


def by_attribute(entry: Validator) -> Validator:
    full = record(
        by=RecordField(keyword("attr"), "Look up an attribute of the job."),
        key=RecordField(key_of(Type.ANY), "The attribute, kind or priority, or an expression."),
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
    ).with_check(_step_mistakes)


def by_number(entry: Validator) -> Validator:
    return record(
        by=RecordField(EXPRESSION, "An expression."),
        at=RecordField(listing(QUANTITY), "The rising numbers from which each value applies."),
        values=RecordField(listing(entry), "One entry for each number."),
    ).with_check(_step_mistakes)


def conditional(entry: Validator) -> Validator:
    return record(
        **{
            "if": RecordField(CONDITION, "A condition."),
            "then": RecordField(entry, "What applies if it holds."),
            "else": RecordField(entry, "What applies otherwise."),
        }
    )


def lookup(entry: Validator) -> Validator:
    """The three kinds of `by` table, and `if`."""
    attribute, count, number = by_attribute(entry), by_count(entry), by_number(entry)
    either_way = conditional(entry)

    def read(data: Mapping[Any, Any]) -> Any:
        given = {fold(key): value for key, value in data.items()}
        if given.keys() & {"if", "then", "else"}:
            return either_way.read(data)
        if not given.keys() & {"at", "values"}:
            return attribute.read(data)
        by = given.get("by")
        is_count = "of" in given or by is None or fold(by) in ("waiting", "present")
        return (count if is_count else number).read(data)

    return Validator(read, {"anyOf": [attribute, count, number, either_way]})


def is_lookup(data: Mapping[Any, Any]) -> bool:
    return any(fold(key) in ("by", "map", "if", "then", "else") for key in data)
