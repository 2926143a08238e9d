"""Probability distributions.

A distribution keeps its parameters as they were given: `Exp(rate=4).mean` is None. Use
`expected` for the mean. A new one is a class that states its `Law`, and a family in the core.
"""

from qsim.model.distributions.base import CLASSES, Distribution
from qsim.model.distributions.bounded import Beta, Const, Pert, Tri, Uniform
from qsim.model.distributions.continuous import (
    Erlang,
    Exp,
    Gamma,
    Hyperexp,
    Loglogistic,
    Pareto,
    Weibull,
)
from qsim.model.distributions.discrete import Binomial, Geometric, Integer, Poisson
from qsim.model.distributions.empirical import Empirical, some_weight, weighted
from qsim.model.distributions.law import Sampler
from qsim.model.distributions.normal import Gauss, Lognormal, Normal
from qsim.model.distributions.reading import BESIDE, DISTRIBUTIONS, with_one_key

__all__ = [
    "BESIDE",
    "CLASSES",
    "DISTRIBUTIONS",
    "Beta",
    "Binomial",
    "Const",
    "Distribution",
    "Empirical",
    "Erlang",
    "Exp",
    "Gamma",
    "Gauss",
    "Geometric",
    "Hyperexp",
    "Integer",
    "Loglogistic",
    "Lognormal",
    "Normal",
    "Pareto",
    "Pert",
    "Poisson",
    "Sampler",
    "Tri",
    "Uniform",
    "Weibull",
    "some_weight",
    "weighted",
    "with_one_key",
]
