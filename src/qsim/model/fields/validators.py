"""Validators: the shapes that a model's data can take.

A validator reads data as people write it into its one canonical, frozen spelling, or raises a
ModelError with every mistake in it. It also holds its JSON Schema, so the two cannot drift apart.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from qsim.model.errors import NO_COMMAS, Mistake, ModelError, did_you_mean, refuse, shown
from qsim.model.fields.frozen import EMPTY, FrozenDict, Record
from qsim.model.limits import MAX_MAGNITUDE, MAX_MISTAKES

Step = TypeVar("Step", str, int)
Schema = Mapping[str, Any]
"""JSON Schema in which a Validator stands for its own schema."""


Entries = Callable[[Any], Iterable[tuple[str | int, "Validator", Any]]]


@dataclass(eq=False, repr=False)
class Validator:
    read: Callable[[Any], Any]
    schema: Schema
    name: str | None = None
    """Given to those that are large or hold themselves: the schema defines them once."""
    role: object = None
    """What the model does with a value that was read: one of `model.roles`."""
    entries: Entries | None = None
    """For a record, list or table with a role somewhere inside: the key or position, the
    validator and the value of each entry."""
    variant: Callable[[Any], "Validator"] | None = None
    """For a choice between validators: the one that a value belongs to."""

    @property
    def has_roles(self) -> bool:
        return bool(self.role or self.entries or self.variant)

    def around(self, read: Callable[[Any], Any], schema: Schema) -> "Validator":
        """A validator that reads further spellings into the same canonical form as this one."""
        return replace(self, read=read, schema=schema, name=None)

    def then(self, finish: Callable[[Any], Any]) -> "Validator":
        """This validator, with a last step that converts or refuses what was read."""
        return self.around(lambda data: finish(self.read(data)), {"allOf": [self]})

    def with_check(self, rules: Callable[[Any], Iterable[Mistake]]) -> "Validator":
        def checked(value: Any) -> Any:
            refuse(rules(value))
            return value

        return self.then(checked)

    def with_role(self, role: object) -> "Validator":
        return Validator(lambda data: self.read(data), {"allOf": [self]}, None, role, self.entries)

    def named(self, name: str) -> "Validator":
        return replace(self, name=name)

    def __repr__(self) -> str:
        return "..."  # keeps the annotations that help() prints readable


def expected(what: str, data: object) -> ModelError:
    return ModelError(f"expected {what}, not {'nothing' if data is None else shown(data)}")


def read_each(
    entries: Iterable[tuple[Step, Validator, Any]], mistakes: list[Mistake]
) -> dict[Step, Any]:
    """What can be read of the entries, by key or position. The rest is added to `mistakes`."""
    values = {}
    for step, validator, data in entries:
        try:
            values[step] = validator.read(data)
        except ModelError as error:
            mistakes += (mistake.under(step) for mistake in error._mistakes)
            if len(mistakes) >= MAX_MISTAKES:
                break
    return values


def read_all(entries: Iterable[tuple[Step, Validator, Any]]) -> dict[Step, Any]:
    mistakes: list[Mistake] = []
    values = read_each(entries, mistakes)
    refuse(mistakes)
    return values


def fold(word: object) -> str:
    """What is left of a keyword without its style: `onFull` and `On full` are `on_full`."""
    return word.casefold().replace("_", "").replace(" ", "") if isinstance(word, str) else ""


_SYNONYMS = {
    **dict.fromkeys(("servers", "capacity", "agents"), "units"),
    **{"buffer": "queue", "interarrival": "arrival"},
    **{"exponential": "exp", "triangular": "tri", "constant": "const", "deterministic": "const"},
}
"""What people who come from other tools type, where no likeness of spelling leads to our word."""


class Vocabulary:
    """Keywords, found in any letter case."""

    def __init__(self, words: Iterable[str], synonyms: Mapping[str, str] = EMPTY) -> None:
        self.words = tuple(words)
        self._spellings = {key: word for word in self.words for key in (word, fold(word))}
        self._spellings |= synonyms

    def find(self, text: object) -> str | None:
        if not isinstance(text, str):
            return None
        return self._spellings.get(text) or self._spellings.get(fold(text).replace("-", ""))

    def hint(self, text: object) -> str:
        usual = _SYNONYMS.get(fold(text), "")
        word = usual if usual in self.words else text
        near = did_you_mean(word, self.words) if isinstance(word, str) else ""
        return near or f"; expected one of {', '.join(self.words)}"

    def read(self, data: object) -> str:
        if word := self.find(data):
            return word
        raise ModelError(f"{shown(data)} is not known here{self.hint(data)}")

    def fields(self, data: object, mistakes: list[Mistake]) -> dict[str, Any]:
        """The entries of a mapping by keyword. Other keys are added to `mistakes`."""
        if not isinstance(data, Mapping):
            raise expected(f"fields such as {', '.join(self.words[:3])}", data)
        fields = {}
        for key, value in data.items():
            word = self.find(key)
            if word is None:
                mistakes.append(self._unknown(key, value))
                if len(mistakes) >= MAX_MISTAKES:
                    break
            elif word in fields:
                mistakes.append(Mistake(f"{word!r} is given twice", (key,)))
            else:
                fields[word] = value
        return fields

    def _unknown(self, key: object, value: object) -> Mistake:
        hint = self.hint(key)
        name = key if isinstance(key, str) else shown(key)
        if value is None and name[:1].isdigit():  # what YAML makes of {service: 2,5}
            hint = f"; {NO_COMMAS}"
        elif value is None and ":" in name:  # and of {service:2}
            hint = "; put a space after the colon"
        return Mistake(f"unknown field{hint}", (name,))


def keyword(*words: str, **synonyms: str) -> Validator:
    """One of `words`. Each of `synonyms` is read as the word that it is given."""
    vocabulary = Vocabulary(words, synonyms)
    return Validator(vocabulary.read, {"enum": (*words, *synonyms)})


def as_text(data: object) -> str:
    """Names and labels compare as text, so that 1, 1.0 and "1" are one."""
    if isinstance(data, str):
        if not data.isascii() and any("\ud800" <= letter <= "\udfff" for letter in data):
            raise expected("valid Unicode text", data)
        return str.__str__(data)
    if isinstance(data, bool | np.bool_):
        return "true" if data else "false"
    if isinstance(data, int | np.integer) and abs(int(data)) <= MAX_MAGNITUDE:
        return str(int(data))
    if isinstance(data, float | np.floating) and abs(number := float(data)) <= MAX_MAGNITUDE:
        return str(int(number) if number.is_integer() else number)
    raise expected("text", data)


def _read_name(data: object) -> str:
    if name := as_text(data):
        return name
    raise ModelError("a name cannot be empty")


def _read_flag(data: object) -> bool:
    if isinstance(data, str | int | float | np.generic):
        word = as_text(data).strip().casefold()
        if word in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            return word in ("true", "yes", "on", "1")
    raise expected("true or false", data)


TEXT = Validator(as_text, {"type": ["string", "number", "boolean"]})
NAME = Validator(_read_name, {"type": ["string", "number"]})
FLAG = Validator(_read_flag, {"type": "boolean"})


def is_list(data: object) -> bool:
    if isinstance(data, np.ndarray):
        return data.ndim > 0
    return isinstance(data, list | tuple | range) or getattr(data, "ndim", None) == 1  # pandas


def listing(item: Validator, *, may_be_empty: bool = False) -> Validator:
    """A tuple of any length."""

    def read(data: Any) -> tuple[Any, ...]:
        if not is_list(data):
            raise expected("a list", data)
        if not may_be_empty and len(data) == 0:
            raise ModelError("the list cannot be empty")
        return tuple(read_all(entries(data)).values())

    def entries(items: Sequence[Any]) -> Iterable[tuple[int, Validator, Any]]:
        return ((index, item, entry) for index, entry in enumerate(items))

    schema = {"type": ["array", "string"], "items": item, "minItems": int(not may_be_empty)}
    schema["pattern"] = r"^\$"  # a list in `params` can stand for any list
    return Validator(read, schema, entries=entries if item.has_roles else None)


def one_or_more(item: Validator, *, may_be_empty: bool = False) -> Validator:
    """A tuple, which may be written as its only item."""
    many = listing(item, may_be_empty=may_be_empty)
    return many.around(
        lambda data: many.read(data) if is_list(data) else (item.read(data),),
        {"anyOf": [item, many]},
    )


def row(layout: str, *cells: Validator) -> Validator:
    """A tuple of fixed length, such as the `layout` "[from, to]"."""

    def read(data: Any) -> tuple[Any, ...]:
        if not is_list(data) or len(data) != len(cells):
            raise expected(layout, data)
        return tuple(read_all(zip(range(len(cells)), cells, data, strict=True)).values())

    size = {"minItems": len(cells), "maxItems": len(cells)}
    return Validator(read, {"type": "array", "prefixItems": cells, "description": layout, **size})


def optional(validator: Validator) -> Validator:
    schema = {"anyOf": [validator, {"type": "null"}]}
    return validator.around(lambda data: None if data is None else validator.read(data), schema)


def table(
    value: Validator, keys: Validator = NAME, special: Mapping[str, Validator] = EMPTY
) -> Validator:
    """A FrozenDict with the user's keys. Those in `special` have their own validators."""

    def read(data: object) -> FrozenDict:
        if not isinstance(data, Mapping):
            raise expected("entries of the validator name: value", data)
        given = {}
        for key, entry in data.items():
            if (name := keys.read(key)) in given:
                raise ModelError(f"{shown(name)} is given twice")
            given[name] = entry
        return FrozenDict(read_all(entries(given)))

    def entries(given: Mapping[str, Any]) -> Iterable[tuple[str, Validator, Any]]:
        return ((key, special.get(key, value), entry) for key, entry in given.items())

    schema = {"type": "object", "additionalProperties": value}
    return Validator(read, schema, entries=entries if value.has_roles else None)


REQUIRED: Any = object()
MISSING = "this field is required"


class RecordField(NamedTuple):
    validator: Validator
    about: str
    default: Any = REQUIRED


def object_schema(keys: Mapping[str, RecordField]) -> Schema:
    def described(key: RecordField) -> Schema:
        if key.default is REQUIRED:
            return {"description": key.about, "allOf": [key.validator]}
        return {
            "description": key.about,
            "allOf": [optional(key.validator)],
            "default": key.default,
        }

    return {
        "type": "object",
        "properties": {name: described(key) for name, key in keys.items()},
        "required": [name for name, key in keys.items() if key.default is REQUIRED],
        "additionalProperties": False,
    }


def record(**keys: RecordField) -> Validator:
    """A Record. A key whose value is None counts as left out."""
    vocabulary = Vocabulary(keys)
    defaults = {name: key.default for name, key in keys.items()}
    required = [name for name, key in keys.items() if key.default is REQUIRED]

    def read(data: object) -> Record:
        mistakes: list[Mistake] = []
        fields = vocabulary.fields(data, mistakes)
        mistakes += (Mistake(MISSING, (name,)) for name in required if fields.get(name) is None)
        given = (
            (name, keys[name].validator, raw) for name, raw in fields.items() if raw is not None
        )
        values = read_each(given, mistakes)
        refuse(mistakes)
        result = Record(defaults | values)
        result.written = tuple(values)
        return result

    def entries(given: Record) -> Iterable[tuple[str, Validator, Any]]:
        return ((name, key.validator, given[name]) for name, key in keys.items())

    has_roles = any(key.validator.has_roles for key in keys.values())
    return Validator(read, object_schema(keys), entries=entries if has_roles else None)


def one_key_of(**keys: RecordField) -> Validator:
    """A mapping with exactly one of the keys."""
    optional_keys = record(**{name: key._replace(default=None) for name, key in keys.items()})

    def read(data: object) -> FrozenDict:
        given = optional_keys.read(data)
        if len(given.written) != 1:
            raise expected(f"one of {', '.join(keys)}", data)
        return FrozenDict({name: given[name] for name in given.written})

    def entries(given: FrozenDict) -> Iterable[tuple[str, Validator, Any]]:
        return ((name, keys[name].validator, entry) for name, entry in given.items())

    schema = {**optional_keys.schema, "minProperties": 1, "maxProperties": 1}
    return Validator(read, schema, entries=entries)


def either(test: Callable[[Any], object], chosen: Validator, other: Validator) -> Validator:
    """Reads with `chosen` what passes the test, both as written and as held, and else with
    `other`. The role is that of the one that applies."""

    def variant(data: object) -> Validator:
        return chosen if test(data) else other

    return Validator(
        lambda data: variant(data).read(data), {"anyOf": [other, chosen]}, variant=variant
    )


def mapping_or(mapping: Validator, other: Validator) -> Validator:
    return either(lambda data: isinstance(data, Mapping), mapping, other)


def or_name(validator: Validator, key: str) -> Validator:
    """A record that may be written as just the name that its `key` holds."""
    return validator.around(
        lambda data: validator.read(data if isinstance(data, Mapping) else {key: data}),
        {"anyOf": [NAME, validator]},
    )


def repeated(names: Sequence[str]) -> Iterable[Mistake]:
    first: dict[str, int] = {}
    for index, name in enumerate(names):
        if first.setdefault(name, index) != index:
            yield Mistake(f"{shown(name)} is listed twice", (index,))


NAMES = one_or_more(NAME).with_check(repeated)
