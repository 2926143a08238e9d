"""Prints digests of exact figures, by which CI compares builds, systems and processors."""

import hashlib
import warnings

import qsim as q
from qsim import examples
from tests.engine.showroom import SHOWROOM


def digest(numbers):
    # As text, since one nan need not have the bits of another.
    return hashlib.sha256(repr(numbers).encode()).hexdigest()[:16]


def studies():
    yield "showroom", q.replicate(SHOWROOM, replications=50)
    for name in examples.names():
        yield name, q.replicate(examples.load(name), replications=3)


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
