"""Reading a distribution as a file writes it: a key, its parameters, and what stands beside it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from qsim.model.distributions.base import CLASSES, Distribution
from qsim.model.distributions.empirical import weighted
from qsim.model.distributions.from_scipy import Scipy, from_frozen
from qsim.model.distributions.law import Law, constant, mixture
from qsim.model.errors import Mistake, ModelError, shown
from qsim.model.fields.expressions import logic_in
from qsim.model.fields.numbers import QUANTITY
from qsim.model.fields.part import part, read_part
from qsim.model.fields.validators import (
    FLAG,
    RecordField,
    Validator,
    Vocabulary,
    expected,
    read_all,
)

BESIDE = {
    "min": RecordField(QUANTITY, "A draw below this is drawn again.", None),
    "max": RecordField(QUANTITY, "A draw above this is drawn again.", None),
    "low": RecordField(QUANTITY, "The smallest value of a beta.", None),
    "high": RecordField(QUANTITY, "The largest value of a beta.", None),
    "interpolate": RecordField(FLAG, "Whether an empirical draws between its values.", None),
}
"""The parameters that may stand beside a distribution's key, as in {exp: 5, max: 20}."""


def _validator(cls: type[Distribution]) -> Validator:
    """Reads what follows a distribution's key."""
    schemas = [*([] if cls is Scipy else [cls]), *cls._short_schemas()]
    return Validator(lambda data: read_part(cls, cls._named(data)), {"anyOf": schemas}, cls._key)


DISTRIBUTIONS = {key: _validator(cls) for key, cls in CLASSES.items()}


def _read_component(data: Any) -> Any:
    data = with_one_key(data)
    if not isinstance(data, Mapping):
        return data if isinstance(data, Distribution) else QUANTITY.read(data)
    if len(data) != 1 or (key := _KEYS.find(*data)) is None:
        raise expected("a number or a distribution, since the mix has a min or a max", data)
    [inner] = data.values()
    return read_all([(key, DISTRIBUTIONS.get(key) or _validator(Mixed), inner)])[key]


@part
class Mixed(Distribution):
    """A `mix` of numbers and distributions, as one distribution so that it can be truncated."""

    _key, _listed = "mix", ("values",)
    _family = None
    values: Annotated[Sequence[Any], weighted(Validator(_read_component, {}))]

    @classmethod
    def _named(cls, data: Any) -> Mapping[Any, Any]:
        return data if isinstance(data, Mapping) else {"values": data}

    def _conflicts(self) -> Iterator[Mistake]:
        if any(logic_in(self)):
            yield Mistake("a mix with a min or a max takes no expressions; bound each of its parts")

    def _untruncated(self) -> Law:
        return mixture(
            [(v._law() if isinstance(v, Distribution) else constant(v), w) for v, w in self.values]
        )


_KEYS, _BESIDE = Vocabulary(CLASSES), Vocabulary(BESIDE)


def with_one_key(data: Any) -> Any:
    """Write a frozen distribution as data, and move the parameters beside a key under it."""
    if not isinstance(data, Mapping):
        return from_frozen(data)
    beside = {name: value for key, value in data.items() if (name := _BESIDE.find(key))}
    rest = {key: value for key, value in data.items() if not _BESIDE.find(key)}
    if len(rest) != 1:
        return data
    [(key, inner)] = rest.items()
    if _KEYS.find(key) == "scipy" and (converted := from_frozen(inner)) is not inner:
        [(key, inner)] = converted.items()
    if not beside and not (key == "mix" and isinstance(inner, Mapping) and "values" in inner):
        return {key: inner}
    if (word := _KEYS.find(key)) is None:
        raise ModelError(f"{' and '.join(beside)} can stand beside a distribution{_KEYS.hint(key)}")
    cls = CLASSES[word]
    named = inner if cls is Scipy and isinstance(inner, Mapping) else cls._named(inner)
    if twice := [name for name in named if _BESIDE.find(name) in beside]:
        raise ModelError(f"{shown(twice[0])} is given twice")
    return read_part(Mixed, {**named, **beside}) if cls is Mixed else {key: {**named, **beside}}
