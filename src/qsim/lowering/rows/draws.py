"""Distributions in the terms of the core's samplers."""

from typing import Any

from qsim.model import (
    Distribution,
    Empirical,
    Erlang,
    Exp,
    Gamma,
    Hyperexp,
    Lognormal,
    Normal,
    Tri,
    Uniform,
)
from qsim.model.distributions import shape_and_scale
from qsim_core.streams import _hyperexp_phases

Sampler = tuple[str, tuple[float, ...]]
"""A name that `read_distribution` knows, and its parameters."""

UNIFORM: Sampler = ("uniform", (0, 1))
EXPONENTIAL: Sampler = ("exp", (1,))

_NARROWEST_GAMMA = 1e15  # its spread is then below what 32-bit uniforms resolve


def simplified(draw: Distribution) -> Any:
    """A constant, a sampler, or a mix of those."""
    match draw:
        case Exp():
            return "exp", (draw.expected,)
        case Empirical():
            return {"mix": draw.values}
        case Hyperexp():
            phases = _hyperexp_phases(draw.mean, draw.sd)
            return {"mix": [(("exp", (mean,)), weight) for mean, weight in phases]}
        case Uniform() | Tri() if draw.low == draw.high:
            return draw.low
        case Normal() | Lognormal() if draw.sd == 0:
            return draw.mean
        case Erlang():
            return "gamma", (draw.k, draw.mean / draw.k)
        case Gamma():
            shape, scale = shape_and_scale(draw)
            return draw.expected if shape > _NARROWEST_GAMMA else ("gamma", (shape, scale))
    return draw._key, tuple(vars(draw)[name] for name in draw._listed)
