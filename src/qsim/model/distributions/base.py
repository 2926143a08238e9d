"""What all distributions share: truncation, and the ways to write their parameters."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Annotated, Any, ClassVar

from qsim.model.distributions.law import UNBOUNDED, Bounds, Law
from qsim.model.distributions.truncation import truncated
from qsim.model.errors import Mistake, ModelError
from qsim.model.fields.data import is_pending
from qsim.model.fields.expressions import or_parameter
from qsim.model.fields.numbers import QUANTITY
from qsim.model.fields.part import Part, layout, part, written_fields
from qsim.model.fields.validators import Validator, expected, is_list, row

CLASSES: dict[str, type["Distribution"]] = {}
"""Each class of distribution that states a `_key`, by that word."""

BOUNDS = "min", "max"


@part
class Distribution(Part):
    """A probability distribution.

    Args:
        min: A draw below this is drawn again.
        max: A draw above this is drawn again.
    """

    _key: ClassVar[str]
    _listed: ClassVar[tuple[str, ...]]
    """The parameters that a file may give as a list, in their order."""
    _spellings: ClassVar[tuple[tuple[str, ...], ...]] = ()
    """The sets of parameters that it takes, if not just the listed. The core's family of the first
    has the name of the key, and those of the others add the parameters: `exp(rate)`."""
    _is_whole: ClassVar[bool] = False

    min: Annotated[float | None, QUANTITY] = None
    max: Annotated[float | None, QUANTITY] = None

    def __init_subclass__(cls) -> None:
        if "_key" in vars(cls):
            CLASSES.setdefault(cls._key, cls)

    @classmethod
    def _widened(cls, validator: Validator) -> Validator:
        """A parameter may be an expression, if the core has a family to draw from with it."""
        return or_parameter(validator) if isinstance(cls._family, property) else validator

    def _untruncated(self) -> Law:
        raise NotImplementedError

    def _conflicts(self) -> Iterator[Mistake]:
        """What is wrong between its own parameters."""
        return iter(())

    @property
    def expected(self) -> float:
        """The mean of what is drawn; inf if there is none."""
        return float(self._law().mean)

    @property
    def _support(self) -> Bounds:
        return self._law().support

    @property
    def _family(self) -> tuple[str, tuple[str, ...]] | None:
        """The core's family that takes its parameters as written, and their names in order."""
        for index, names in enumerate(self._spellings or [self._listed]):
            if all(vars(self)[name] is not None for name in names):
                return self._key + f"({', '.join(names)})" * (index > 0), names
        return None

    @property
    def _is_pending(self) -> bool:
        """Whether a parameter is nan: it waits for a model's parameters, or varies in the run."""
        return is_pending(self) or any(value != value for value in vars(self).values())

    def _law(self) -> Law:
        return _cached_law(self)

    def _mistakes(self) -> Iterator[Mistake]:
        if conflicts := list(self._conflicts()):
            yield from conflicts
        elif self.min is not None and self.max is not None and self.min > self.max:
            yield Mistake(f"min ({self.min}) is above max ({self.max})")
        elif (self.min, self.max) != (None, None):
            try:
                self._law()
            except ModelError as error:
                yield from error._mistakes

    def _is_misspelt(self) -> bool:
        return written_fields(self).keys() - BOUNDS not in map(set, self._spellings)

    @classmethod
    def _named(cls, data: Any) -> Mapping[Any, Any]:
        """What follows the key in a file, by name: it may also be a list, or the only parameter."""
        if isinstance(data, Mapping):
            return data
        if not cls._listed:
            ways = " or ".join(f"{{{', '.join(names)}}}" for names in cls._spellings)
            raise ModelError(f"give the parameters by name: {ways}")
        listed = data if is_list(data) else [data]
        for names in (cls._listed, *cls._spellings):
            if len(listed) == len(names):
                return dict(zip(names, listed, strict=True))
        raise expected(f"[{', '.join(cls._listed)}]", data)

    @classmethod
    def _short_schemas(cls) -> list[Any]:
        """The JSON Schemas of the other spellings that `_named` takes."""
        longer = [names for names in cls._spellings if len(names) > len(cls._listed) > 0]
        schemas = []
        for names in [cls._listed, *longer] if cls._listed else []:
            validators = [layout(cls).validators[name] for name in names]
            schemas += [row(f"[{', '.join(names)}]", *validators), *validators * (len(names) == 1)]
        return schemas

    def _parameters(self) -> dict[str, Any]:
        """Those that a file gives, by name, with the bounds last."""
        return dict(sorted(written_fields(self).items(), key=lambda field: field[0] in BOUNDS))

    def _written(self) -> dict[str, Any]:
        fields = self._parameters()
        bounds = {name: fields.pop(name) for name in BOUNDS if name in fields}
        is_single = len(fields) == 1 and tuple(fields) == self._listed
        return {self._key: fields[self._listed[0]] if is_single else fields, **bounds}


def _law(draw: Distribution) -> Law:
    law = draw._untruncated()
    low, high = (
        -math.inf if draw.min is None else draw.min,
        math.inf if draw.max is None else draw.max,
    )
    if (low, high) == UNBOUNDED:
        return law
    if draw._is_pending:  # `max` and `min` keep their first argument if either is nan
        return Law(math.nan, math.nan, (max(low, law.support[0]), min(high, law.support[1])), 0)
    return truncated(law, (low, high))


_cached_law: Callable[[Distribution], Law] = lru_cache(256)(_law)
