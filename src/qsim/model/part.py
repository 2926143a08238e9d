"""The base of the classes that a model is made of."""

import dataclasses
import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar, dataclass_transform, get_args

from pydantic import ConfigDict, ValidationError
from pydantic.dataclasses import dataclass

from qsim.model.errors import Mistake, ModelError, refuse
from qsim.model.size import check_size
from qsim.model.validators import MISSING, REQUIRED, Validator, Vocabulary, read_each

T = TypeVar("T")


class Layout(NamedTuple):
    """The fields of a dataclass that is annotated with forms."""

    vocabulary: Vocabulary
    validators: Mapping[str, Validator]
    defaults: Mapping[str, Any]


def _layout(cls: Any) -> Layout:
    forms, defaults = {}, {}
    for field in dataclasses.fields(cls):
        if not field.name.startswith("_"):
            forms[field.name] = field.type.__metadata__[0]  # type: ignore[union-attr]
            is_required = field.default is dataclasses.MISSING
            defaults[field.name] = REQUIRED if is_required else field.default
    return Layout(Vocabulary(forms), forms, defaults)


layout: Callable[[Any], Layout] = cache(_layout)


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


def _mistakes_of(error: ValidationError) -> Iterator[Mistake]:
    for detail in error.errors(include_url=False):
        cause = detail.get("ctx", {}).get("error")
        if isinstance(cause, ModelError):
            steps = ("name",) if detail["loc"] == (0,) else detail["loc"]
            yield from (mistake.under(*steps) for mistake in cause._mistakes)
        elif detail["type"] == "unexpected_positional_argument":
            yield Mistake("give each field by its name, as in Exp(mean=2) or Delay('walk', time=5)")
        else:
            yield Mistake(MISSING if detail["type"] == "missing" else detail["msg"], detail["loc"])


class _Checked(type):
    """Folds the keywords of a constructor's call, and gathers its mistakes in one ModelError."""

    def __call__(cls, /, *args: Any, **data: Any) -> Any:
        check_size(data)
        mistakes: list[Mistake] = []
        given = _given(cls, data, mistakes)
        try:
            instance = super().__call__(*args, **given)
        except ValidationError as error:
            mistakes += _mistakes_of(error)
        else:
            mistakes += instance._mistakes()
        name = args[0] if args and "name" in layout(cls).validators else given.get("name")
        refuse(
            mistake._replace(node=name) if isinstance(name, str) else mistake
            for mistake in mistakes
        )
        return instance

    @property
    def __signature__(cls) -> inspect.Signature | None:
        """What help() and notebooks show, which would otherwise be that of `__call__`."""
        if not dataclasses.is_dataclass(cls):
            return None
        argument, defaults = inspect.Parameter, layout(cls).defaults
        return inspect.Signature(
            [
                argument(
                    field.name,
                    argument.KEYWORD_ONLY if field.kw_only else argument.POSITIONAL_OR_KEYWORD,
                    default=argument.empty if defaults[field.name] is REQUIRED else field.default,
                    annotation=get_args(field.type)[0],
                )
                for field in dataclasses.fields(cls)
            ]
        )

    @__signature__.setter
    def __signature__(cls, signature: object) -> None:
        """Ignores pydantic's, which comes only with the first call."""


def _given(cls: type, data: object, mistakes: list[Mistake]) -> dict[str, Any]:
    """The fields by their keywords. One that is None counts as left out."""
    fields = layout(cls).vocabulary.fields(data, mistakes)
    return {name: value for name, value in fields.items() if value is not None}


class Part(metaclass=_Checked):
    """Comparing and printing are defined once here: generating them per class slows the import."""

    def _mistakes(self) -> Iterator[Mistake]:
        """What is wrong between fields that are each right by themselves."""
        return iter(())

    def _written(self) -> dict[str, Any]:
        """The part as a file spells it."""
        return written_fields(self)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(frozenset(vars(self).items()))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in written_fields(self).items())
        return f"{type(self).__name__}({fields})"


P = TypeVar("P", bound=Part)


def salvage(cls: type[P], data: object, mistakes: list[Mistake]) -> P:
    """What can be read of a part. Fields that are faulty have their defaults, or are None.

    Files are read here and not by the constructor, whose first call has pydantic search the
    installed packages for plugins: that takes longer than a short run.
    """
    _, forms, defaults = layout(cls)
    given = _given(cls, data, mistakes)
    values = read_each(((name, forms[name], raw) for name, raw in given.items()), mistakes)
    absent = [name for name in defaults if defaults[name] is REQUIRED and name not in values]
    mistakes += (Mistake(MISSING, (name,)) for name in absent if name not in given)
    instance = object.__new__(cls)
    vars(instance).update(defaults, **values, **dict.fromkeys(absent))
    if not absent and len(values) == len(given):
        mistakes += instance._mistakes()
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
    config = ConfigDict(defer_build=True, extra="forbid")
    dataclass(cls, frozen=True, kw_only=True, eq=False, repr=False, config=config)
    return cls
