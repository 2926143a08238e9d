"""Prints digests of exact figures, by which CI compares builds, systems and processors."""

import hashlib
import warnings

import qsim as q
from qsim import examples
from tests.engine.showroom import SHOWROOM

DRAWS = (
    {"pert": [1, 2, 6]},
    {"beta": [0.5, 2.5]},
    {"gauss": [1, 2], "min": 0},
    {"exp": 5, "max": 4},
    {"lognormal": {"mu": 0.3, "sigma": 0.8}},
    {"pareto": [2.5, 1]},
    {"loglogistic": [3, 2]},
    {"integer": [1, 9]},
    {"binomial": [70, 0.3]},
    {"geometric": 0.2},
    "gamma(shape=1 + random(), scale=2) + weibull(1 + random(), 1)",
    "2 + sin(now) * cos(3 * now) + log(1 + now) ^ 0.3 + sqrt(now)",
)


def digest(numbers):
    # As text, since one nan need not have the bits of another.
    return hashlib.sha256(repr(numbers).encode()).hexdigest()[:16]


def studies():
    yield "showroom", q.replicate(SHOWROOM, replications=50)
    for name in examples.names():
        yield name, q.replicate(examples.load(name), replications=3)
    door = q.Source("door", arrival=q.Exp(mean=1), to="fork")
    delays = [q.Delay(f"d{index}", time=draw, to="out") for index, draw in enumerate(DRAWS)]
    fork = q.Split("fork", into=[delay.name for delay in delays])
    yield (
        "draws",
        q.replicate(q.Model(door, fork, *delays, q.Sink("out")), until=9, replications=99),
    )


def powers():
    formulas = [f"{base / 4} ** {power / 20}" for base in range(1, 20) for power in range(1, 40)]
    return [q.Exp(mean=formula).expected for formula in formulas]


def t_factors():
    samples = [range(n) for n in (*range(2, 120), 1000, 10_000)]
    return [q.estimate(each, level).half_width for each in samples for level in (0.9, 0.95, 0.99)]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for title, study in studies():
        print(title, "samples", digest([study.samples(name).tolist() for name in study]))
        print(title, "estimates", digest([(each.mean, each.half_width) for each in study.values()]))
    print("powers", digest(powers()))
    print("t factors", digest(t_factors()))
