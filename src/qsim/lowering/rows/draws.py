"""Distributions in the terms of the core's samplers."""

from typing import Any

from qsim.expr import Draw, Expr, Mix, Number
from qsim.model.distributions import Distribution, Sampler

UNIFORM = Sampler("uniform", (0, 1))
EXPONENTIAL = Sampler("exp", (1,))


def sampler_tree(sampler: Any) -> Expr:
    """The tree of a `Law`'s sampler: a constant, a draw from a `Sampler`, or a mix of those."""
    if isinstance(sampler, list):
        parts, weights = zip(*sampler, strict=True)
        return Mix(tuple(map(sampler_tree, parts)), weights)
    return Draw(sampler) if isinstance(sampler, Sampler) else Number(sampler)


def exact_values(draw: Distribution) -> list[float]:
    """The constants among its draws, which must fall on ticks. 1 stands for all whole numbers."""
    return _constants(draw._law().sampler)


def _constants(sampler: Any) -> list[float]:
    if isinstance(sampler, list):
        return [value for part, _ in sampler for value in _constants(part)]
    return [1] * sampler.is_whole if isinstance(sampler, Sampler) else [sampler]
