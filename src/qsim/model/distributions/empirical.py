"""The distribution of listed or observed values."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Annotated, Any

from qsim.model.distributions.base import Distribution
from qsim.model.distributions.law import Law, constant, mixture, piecewise
from qsim.model.errors import Mistake
from qsim.model.fields.numbers import AMOUNT, QUANTITY
from qsim.model.fields.part import part
from qsim.model.fields.validators import FLAG, Validator, is_list, listing, row


def some_weight(weights: Sequence[float]) -> Iterator[Mistake]:
    if sum(weights) <= 0:
        yield Mistake("at least one weight must be positive")


def weighted(value: Validator) -> Validator:
    pairs = listing(row("[value, weight]", value, AMOUNT))
    return pairs.with_check(lambda rows: some_weight([weight for _, weight in rows]))


def _read_values(data: Any) -> Any:
    if is_list(data) and not any(map(is_list, data)):
        return tuple((value, 1) for value in _OBSERVED.read(data))
    return _WEIGHTED.read(data)


_OBSERVED, _WEIGHTED = listing(QUANTITY), weighted(QUANTITY)
_VALUES = Validator(_read_values, {"anyOf": [_OBSERVED, _WEIGHTED]})


@part
class Empirical(Distribution):
    """One of the listed values, or a value between them.

    Args:
        values: Values that are equally likely, or pairs of a value and its weight. The weights
            need not add up to 1.
        interpolate: Whether to draw evenly between neighbouring values. Each gap has the mean
            weight of its two ends.
    """

    _key, _listed = "empirical", ("values",)
    _family = None
    values: Annotated[Sequence[Any], _VALUES]
    interpolate: Annotated[bool, FLAG] = False

    @classmethod
    def _named(cls, data: Any) -> Mapping[Any, Any]:
        return data if isinstance(data, Mapping) else {"values": data}

    @classmethod
    def _short_schemas(cls) -> list[Any]:
        return [_VALUES]

    def _untruncated(self) -> Law:
        values, weights = zip(*sorted(self.values), strict=True)
        if not self.interpolate or values[0] == values[-1] or math.isnan(sum(values + weights)):
            return mixture([(constant(value), weight) for value, weight in self.values])
        return piecewise(list(accumulate(map(sum, pairwise(weights)), initial=0)), values)
