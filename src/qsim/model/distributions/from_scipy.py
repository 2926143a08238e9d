"""The distributions of `scipy.stats`, by name in a file and frozen in Python."""

import math
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Annotated, Any

import numpy as np

from qsim.model.distributions.base import BOUNDS, Distribution
from qsim.model.distributions.law import UNBOUNDED, Law, Sampler
from qsim.model.distributions.tabulation import (
    Window,
    frozen,
    is_discrete,
    scipy_errors,
    tabulated,
    with_heavy_tails,
)
from qsim.model.errors import Mistake, ModelError, did_you_mean, shown
from qsim.model.fields.frozen import EMPTY
from qsim.model.fields.numbers import QUANTITY
from qsim.model.fields.part import part
from qsim.model.fields.validators import NAME, expected, fold, table


def _families() -> dict[str, Any]:
    """All that a name in a file can pick."""
    from scipy import stats

    kinds = stats.rv_continuous, stats.rv_discrete
    return {name: found for name, found in vars(stats).items() if isinstance(found, kinds)}


def _defaults(family: Any) -> dict[str, float | None]:
    """Its parameters in order, with None for those that are required."""
    shapes = dict.fromkeys((family.shapes or "").replace(",", " ").split())
    return shapes | ({"loc": 0} if hasattr(family, "pmf") else {"loc": 0, "scale": 1})


@part
class Scipy(Distribution):
    """A distribution of scipy.stats, drawn from a table of its inverse.

    Args:
        family: Its name there. A file calls this `name`.
        arguments: Its shapes, `loc` and `scale`. A file gives them beside the name.
    """

    _key, _listed = "scipy", ()
    _family = None
    family: Annotated[str, NAME]
    arguments: Annotated[Mapping[str, float], table(QUANTITY)] = EMPTY

    @classmethod
    def _named(cls, data: Any) -> Mapping[Any, Any]:
        if not isinstance(data, Mapping) or "name" not in map(fold, data):
            raise expected("a name and parameters, as in {name: burr12, c: 2, d: 3}", data)
        own = {fold(key): value for key, value in data.items() if fold(key) in ("name", *BOUNDS)}
        arguments = {key: value for key, value in data.items() if fold(key) not in own}
        return {"family": own.pop("name"), "arguments": arguments, **own}

    @classmethod
    def _short_schemas(cls) -> list[Any]:
        name = {"description": "Its name in scipy.stats.", "allOf": [NAME]}
        named = {"properties": {"name": name}, "required": ["name"]}
        return [{"type": "object", **named, "additionalProperties": QUANTITY}]

    def _parameters(self) -> dict[str, Any]:
        bounds = {name: bound for name, bound in super()._parameters().items() if name in BOUNDS}
        return {"name": self.family, **self.arguments, **bounds}

    def _conflicts(self) -> Iterator[Mistake]:
        if (family := _families().get(self.family)) is None:
            hint = did_you_mean(self.family, _families())
            yield Mistake(f"scipy.stats has no distribution {shown(self.family)}{hint}", ("name",))
            return
        defaults = _defaults(family)
        takes = f"{self.family} takes {', '.join(defaults)}"
        unknown = [name for name in self.arguments if name not in defaults]
        missing = [name for name, value in (defaults | {**self.arguments}).items() if value is None]
        yield from (Mistake(f"unknown field; {takes}", (name,)) for name in unknown)
        yield from (Mistake(f"this field is required; {takes}", (name,)) for name in missing)
        if not (unknown or missing):
            try:
                self._law()
            except ModelError as error:
                yield from error._mistakes

    def _untruncated(self) -> Law:
        if self._is_pending:
            return Law(math.nan, math.nan, (math.nan, math.nan), 0)
        given = _defaults(_families()[self.family]) | {**self.arguments}
        scipy = self.family, *given.values()
        with scipy_errors():
            reference = frozen(*scipy)  # type: ignore[arg-type]
            if np.isnan(reference.support()).any():
                raise ModelError(f"these parameters are out of range for {self.family}")
            if is_discrete(reference) and self.arguments.get("loc", 0) % 1:
                raise ModelError("the loc of a discrete distribution must be a whole number")
            if (self.min, self.max) != (None, None):  # only the part between them is tabulated
                return Law(math.nan, math.nan, UNBOUNDED, Sampler("piecewise", b"", scipy))
            law = tabulated(Window(reference, UNBOUNDED))
            law = with_heavy_tails(law, reference)
        return law._replace(sampler=law.sampler._replace(scipy=scipy))  # type: ignore[union-attr]


def from_frozen(given: Any) -> Any:
    """A frozen distribution as the data of a file. Anything else is returned as it is."""
    if not any(cls.__module__.startswith("scipy.stats.") for cls in type(given).__mro__):
        return given
    reference = given() if getattr(given, "numargs", None) == 0 else given
    if not hasattr(reference, "dist"):
        raise ModelError("expected a frozen distribution, such as scipy.stats.gamma(2, scale=3)")
    family: Any = reference.dist
    arguments = dict(zip(_defaults(family), reference.args, strict=False)) | reference.kwds
    if type(family) in {type(known) for name, known in _families().items() if name == family.name}:
        return {"scipy": {"name": family.name, **arguments}}
    if hasattr(family, "xk"):
        return {"empirical": np.column_stack([family.xk + arguments.get("loc", 0), family.pk])}
    # One of the user's own has no name to be saved under, so the model holds its table.
    with scipy_errors():
        sampler: Any = tabulated(Window(reference, UNBOUNDED)).sampler
    shares, values = np.frombuffer(sampler.parameters).reshape(-1, 2).T.tolist()
    pieces = zip(pairwise(values), np.diff(shares).tolist(), strict=True)
    return {"mix": [[{"uniform": list(ends)}, weight] for ends, weight in pieces if weight > 0]}
