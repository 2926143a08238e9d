"""Parts: the frozen dataclasses that a model is made of, whose fields each have a validator."""

import dataclasses
import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar, dataclass_transform, get_args

from qsim.model.errors import Mistake, refuse
from qsim.model.fields.size import check_size
from qsim.model.fields.validators import MISSING, REQUIRED, Validator, Vocabulary, read_each

T = TypeVar("T")


class Layout(NamedTuple):
    """The fields of a dataclass that is annotated with validators."""

    vocabulary: Vocabulary
    validators: Mapping[str, Validator]
    defaults: Mapping[str, Any]


def _layout(cls: Any) -> Layout:
    validators, defaults = {}, {}
    for field in dataclasses.fields(cls):
        if not field.name.startswith("_"):
            validator = get_args(field.type)[1]
            validators[field.name] = cls._widened(validator) if issubclass(cls, Part) else validator
            is_required = field.default is dataclasses.MISSING
            defaults[field.name] = REQUIRED if is_required else field.default
    return Layout(Vocabulary(validators), validators, defaults)


layout: Callable[[Any], Layout] = cache(_layout)


def _required_fields(cls: Any) -> list[str]:
    return [name for name, default in layout(cls).defaults.items() if default is REQUIRED]


_required: Callable[[Any], list[str]] = cache(_required_fields)


def written_fields(instance: Any) -> dict[str, Any]:
    """The fields that a file must spell out: those that are not simply the default."""
    held = vars(instance)
    return {
        name: value
        for name, default in layout(type(instance)).defaults.items()
        if (value := held[name]) is not default
        and (type(value) is not type(default) or _as_written(value) != _as_written(default))
    }


def _as_written(value: object) -> object:
    """Tells a part that holds a formula from one that holds the equal default."""
    return value._written() if isinstance(value, Part) else value


class Part:
    """Building, comparing and printing are defined once here, since generating them for each
    class slows the import."""

    def __init__(self, /, *args: Any, **data: Any) -> None:
        check_size(data)
        mistakes: list[Mistake] = []
        if args and "name" in layout(type(self)).validators and "name" not in data:
            data, args = {"name": args[0], **data}, args[1:]
        if args:
            advice = "give each field by its name, as in Exp(mean=2) or Delay('walk', time=5)"
            mistakes.append(Mistake(advice))
        self._fill(data, mistakes)
        refuse(mistake._replace(node=vars(self).get("name")) for mistake in mistakes)

    def _fill(self, data: object, mistakes: list[Mistake]) -> None:
        """Read the fields. One that is None counts as left out. One that is wrong is added to
        `mistakes`, and has its default or is None."""
        vocabulary, validators, defaults = layout(type(self))
        given = {k: raw for k, raw in vocabulary.fields(data, mistakes).items() if raw is not None}
        values = read_each(((name, validators[name], raw) for name, raw in given.items()), mistakes)
        absent = [name for name in _required(type(self)) if name not in values]
        mistakes += (Mistake(MISSING, (name,)) for name in absent if name not in given)
        vars(self).update(defaults, **values, **dict.fromkeys(absent))
        if not absent and len(values) == len(given):
            mistakes += self._mistakes()

    @classmethod
    def _widened(cls, validator: Validator) -> Validator:
        """A field's validator, with what all the fields of this class take besides."""
        return validator

    def _mistakes(self) -> Iterator[Mistake]:
        """What is wrong between fields that are each right by themselves."""
        return iter(())

    def _written(self) -> dict[str, Any]:
        """The part as a file spells it."""
        return written_fields(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle from an earlier release lacks the fields that have been added since."""
        vars(self).update(layout(type(self)).defaults, **state)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(frozenset(vars(self).items()))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in written_fields(self).items())
        return f"{type(self).__name__}({fields})"


P = TypeVar("P", bound=Part)


def salvage(cls: type[P], data: object, mistakes: list[Mistake]) -> P:
    """As much of a part as can be read. What is wrong is added to `mistakes`."""
    instance = object.__new__(cls)
    instance._fill(data, mistakes)
    return instance


def read_part(cls: type[P], data: object) -> P:
    mistakes: list[Mistake] = []
    instance = salvage(cls, data, mistakes)
    refuse(mistakes)
    return instance


@dataclass_transform(
    kw_only_default=True, frozen_default=True, field_specifiers=(dataclasses.field,)
)
def part(cls: type[T]) -> type[T]:
    """Make a subclass of Part a dataclass, with the signature that help() and notebooks show."""
    made: Any = dataclasses.dataclass(frozen=True, kw_only=True, init=False, eq=False, repr=False)(
        cls
    )
    argument = inspect.Parameter
    made.__signature__ = inspect.Signature(
        [
            argument(
                field.name,
                argument.KEYWORD_ONLY if field.kw_only else argument.POSITIONAL_OR_KEYWORD,
                default=argument.empty if field.default is dataclasses.MISSING else field.default,
                annotation=get_args(field.type)[0],
            )
            for field in dataclasses.fields(made)
        ]
    )
    return cls
