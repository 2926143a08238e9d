"""Distributions in the terms of the core's samplers."""

from typing import Any

from qsim.model.distributions import Distribution, Sampler

UNIFORM = Sampler("uniform", (0, 1))
EXPONENTIAL = Sampler("exp", (1,))


def simplified(draw: Distribution) -> Any:
    """A constant, a sampler, or a mix of those."""
    sampler = draw._law().sampler
    return {"mix": sampler} if isinstance(sampler, list) else sampler


def exact_values(draw: Distribution) -> list[float]:
    """The constants among its draws, which must fall on ticks. 1 stands for all whole numbers."""
    sampler = draw._law().sampler
    parts = [part for part, _ in sampler] if isinstance(sampler, list) else [sampler]
    whole = [1] if any(isinstance(part, Sampler) and part.is_whole for part in parts) else []
    return [*whole, *(part for part in parts if not isinstance(part, Sampler))]
