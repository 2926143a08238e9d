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
    powers = [f"{1 + i / 7:.3f} ** {0.05 * i:.2f}" for i in range(1, 40)] + ["1.5 ** 0.25"]
    door = q.Source("door", arrival=q.Exp(mean=2), to="walk")
    walk = q.Delay("walk", time={"mix": [[{"exp": power}, 1] for power in powers]}, to="out")
    yield "powers", q.replicate(q.Model(door, walk, q.Sink("out")), until=1000, replications=7)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for title, study in studies():
        print(title, "samples", digest([study.samples(name).tolist() for name in study]))
        print(title, "estimates", digest([(each.mean, each.half_width) for each in study.values()]))
