"""Distributions in the terms of the core's samplers."""

from typing import Any

from qsim.model.distributions import Distribution, Sampler

UNIFORM = Sampler("uniform", (0, 1))
EXPONENTIAL = Sampler("exp", (1,))


def simplified(draw: Distribution) -> Any:
    """A constant, a sampler, or a mix of those."""
    return _as_mix(draw._law().sampler)


def _as_mix(sampler: Any) -> Any:
    if not isinstance(sampler, list):
        return sampler
    return {"mix": [(_as_mix(part), weight) for part, weight in sampler]}


def exact_values(draw: Distribution) -> list[float]:
    """The constants among its draws, which must fall on ticks. 1 stands for all whole numbers."""
    return _constants(draw._law().sampler)


def _constants(sampler: Any) -> list[float]:
    if isinstance(sampler, list):
        return [value for part, _ in sampler for value in _constants(part)]
    return [1] * sampler.is_whole if isinstance(sampler, Sampler) else [sampler]
