"""The optimiser beside random search and Optuna's default sampler, at the same budget.

The two peers try `POINTS` allowed points each, on common random numbers, and take the one that
looks best. Each answer is then scored by its exact objective.
"""

import math
import time
import warnings
from collections.abc import Callable, Iterator
from unittest.mock import patch

import numpy as np

import qsim as q
from benchmarks.known_optima import Known
from qsim.lowering import Runner

CLOSE = 0.005
POINTS = 250
Values = tuple[int, ...]


def ours(known: Known, seed: int) -> Values | None:
    best = q.optimize(known.model, known.vary, seed=seed, workers=1, **known.options).best
    return best and tuple(best.values.values())


def look(known: Known, values: Values, seed: int) -> tuple[float, float]:
    """How far a point seems to miss the requirement, and its objective, lower being better."""
    model = known.model.with_values(dict(zip(known.vary, values, strict=True)))
    metric, _, bound = known.options.get("require", "").partition(" >= ")
    aim = known.options.get("maximize") or known.options["minimize"]
    count = known.options["budget"] // POINTS
    study = q.replicate(model, seed=seed, replications=count, metrics=metric or aim, workers=1)
    if metric:
        return sum(max(float(bound) - each.mean, 0) for each in study.values()), sum(values)
    return 0, study[aim].mean * (-1 if "maximize" in known.options else 1)


def at_random(known: Known, seed: int) -> Values:
    random, seen = np.random.default_rng(seed), {}
    while len(seen) < POINTS:
        values = tuple(each[random.integers(len(each))] for each in known.vary.values())
        if known.allows(*values):
            seen[values] = look(known, values, seed)
    return min(seen, key=seen.get)


def by_optuna(known: Known, seed: int) -> Values:
    """It has no conditions, so each value is offered only the range that those before it leave."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    seen = {}

    def objective(trial: optuna.Trial) -> float:
        values = ()
        for path in known.vary:
            options = known.choices(values) or known.vary[path]
            values += (trial.suggest_int(path, options[0], options[-1]),)
        seen[values] = shortfall, cost = seen.get(values) or look(known, values, seed)
        trial.set_user_attr("shortfall", shortfall)
        return cost

    bounded = (
        (lambda trial: [trial.user_attrs["shortfall"]]) if "require" in known.options else None
    )
    with warnings.catch_warnings(action="ignore"):
        sampler = optuna.samplers.TPESampler(seed=seed, constraints_func=bounded)
        optuna.create_study(sampler=sampler).optimize(objective, POINTS)
    return min(seen, key=seen.get)


METHODS: dict[str, Callable[[Known, int], Values | None]] = {
    "qsim": ours,
    "random": at_random,
    "optuna": by_optuna,
}


def gaps(known: Known, method: str, seeds: int) -> Iterator[tuple[float, float, float]]:
    """For each seed: the share by which the answer misses the optimum, inf if it is not feasible;
    the seconds that it took, and those of them inside the core's runs."""
    optimum, run, simulating = known.optimum(), Runner.run, 0.0

    def timed(*arguments, **keywords):
        nonlocal simulating
        start = time.perf_counter()
        block = run(*arguments, **keywords)
        simulating += time.perf_counter() - start
        return block

    for number in range(seeds):
        start, simulating = time.perf_counter(), 0.0
        with patch.object(Runner, "run", timed), warnings.catch_warnings(action="ignore"):
            values = METHODS[method](known, 1 + number * 10**6)
        seconds = time.perf_counter() - start
        gap = abs(known.exact(*values) / optimum - 1) if values else math.nan
        yield math.inf if math.isnan(gap) else gap, seconds, simulating
