"""Three problems whose optimum is known from a Markov chain, with no simulation."""

import itertools
import math
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, stats

import qsim as q


class Known(NamedTuple):
    """`exact` gives a point's true objective, or nan if it breaks a condition or requirement."""

    model: q.Model
    vary: Mapping[str, range]
    options: Mapping[str, Any]
    allows: Callable[..., bool]
    exact: Callable[..., float]
    optimum: Callable[[], float]
    choices: Callable[[tuple[int, ...]], range | None] = lambda before: None
    """What the conditions leave of the next path's range, given the values before it."""


@cache
def inventory_cost(low: int, high: int) -> float:
    """Koenig and Law's (s, S) system: a cycle's cost over its length, by renewal theory."""
    demand, sizes = stats.poisson(25).pmf(np.arange(150)), np.arange(150)
    visits = np.zeros(high - low + 1)  # to each total of demand since the order
    for total in range(len(visits)):
        earlier = visits[:total] @ demand[total:0:-1]
        visits[total] = ((total == 0) + earlier) / (1 - demand[0])
    left = high - np.arange(len(visits))[:, np.newaxis] - sizes
    holding = (np.maximum(left, 0) + 5 * np.maximum(-left, 0)) @ demand
    return 3 * 25 + (32 + visits @ holding) / visits.sum()


ORDERING = """\
if stock < $s:
  spent += 32 + 3 * ($S - stock)
  stock = $S
stock -= poisson(25)
spent += max(stock, 0) + 5 * max(-stock, 0)"""
INVENTORY = Known(
    q.Model(
        q.Controller("review", every=1, do=ORDERING),
        params={"s": 50, "S": 90},
        variables={"stock": "$S", "spent": 0},
        measures={"cost": {"formula": "spent.change / run.window"}},
        run={"until": 1100, "warmup": 100},
    ),
    {"s": range(5, 81), "S": range(10, 101)},
    {"minimize": "cost", "subject_to": "$s < $S", "budget": 50_000},
    lambda low, high: low < high,
    inventory_cost,
    lambda: min(inventory_cost(s, S) for s in range(5, 81) for S in range(max(s + 1, 10), 101)),
    lambda before: range(max(before[0] + 1, 10), 101) if before else None,
)


@cache
def line_throughput(r1: int, r2: int, r3: int, b2: int, b3: int) -> float:
    """Buzacott and Shanthikumar's line. A state counts the jobs that are past one machine and not
    past the next, and a job that is blocked keeps its place."""
    states = [(m, n) for m in range(b2 + 2) for n in range(b3 + 2) if m + (n > b3) <= b2 + 1]
    index, rates = {state: at for at, state in enumerate(states)}, np.zeros((len(states),) * 2)
    for (m, n), at in index.items():
        if m + (n > b3) <= b2:
            rates[at, index[m + 1, n]] = r1
        if m and n <= b3:
            rates[at, index[m - 1, n + 1]] = r2
        if n:
            rates[at, index[m, n - 1]] = r3
    balance = (rates - np.diag(rates.sum(axis=1))).T
    balance[0] = 1
    shares = np.linalg.solve(balance, np.eye(len(states))[0])
    return r3 * sum(share for share, (_, n) in zip(shares, states, strict=True) if n)


def _best_line() -> float:
    """More speed never lowers the throughput, so the rates use up their total."""
    rates = [each for each in itertools.product(range(1, 19), repeat=3) if sum(each) == 20]
    return max(line_throughput(*each, b2, 20 - b2) for each in rates for b2 in range(1, 20))


def _line_choices(before: tuple[int, ...]) -> range:
    if len(before) < 3:
        return range(1, 19 + len(before) - sum(before))
    return range(20 - before[3], 21 - before[3]) if before[3:] else range(1, 20)


LINE = Known(
    q.Model(
        q.Source("raw", arrival=0, on_full="block", to="first"),
        q.Server("first", service=q.Exp(rate="$r1"), queue=0, to="second"),
        q.Server("second", service=q.Exp(rate="$r2"), queue="$b2 - 1", to="third"),
        q.Server("third", service=q.Exp(rate="$r3"), queue="$b3 - 1", to="out"),
        q.Sink("out"),
        params={"r1": 2, "r2": 2, "r3": 2, "b2": 10, "b3": 10},
        run={"until": 1050, "warmup": 50},
    ),
    dict.fromkeys(("r1", "r2", "r3", "b2", "b3"), range(1, 21)),
    {
        "maximize": "out.throughput",
        "subject_to": ["$r1 + $r2 + $r3 <= 20", "$b2 + $b3 == 20"],
        "budget": 10_000,
    },
    lambda r1, r2, r3, b2, b3: r1 + r2 + r3 <= 20 and b2 + b3 == 20,
    line_throughput,
    _best_line,
    _line_choices,
)

CALLS = (70, 88, 104, 104, 86, 68, 84, 102, 86, 68)  # in each hour, of 3 min each
AT_ONCE = 0.78
_STAFF, _MOST_CALLS = range(5, 10), 60


@cache
def _hour(calls: int, agents: int) -> tuple[np.ndarray, np.ndarray]:
    """From the number of calls at its start: that at its end, and the chance of no wait in it."""
    counts = np.arange(_MOST_CALLS)
    rates = np.diag([float(calls)] * (_MOST_CALLS - 1), 1)
    rates += np.diag(20.0 * np.minimum(counts[1:], agents), -1)
    whole = np.zeros((_MOST_CALLS + 1,) * 2)
    whole[:-1, :-1], whole[:-1, -1] = rates - np.diag(rates.sum(axis=1)), counts < agents
    after = linalg.expm(whole)
    return after[:-1, :-1], after[:-1, -1]


def shares_at_once(rota: tuple[int, ...]) -> list[float]:
    state, shares = np.eye(_MOST_CALLS)[0], []
    for calls, agents in zip(CALLS, rota, strict=True):
        onward, free = _hour(calls, agents)
        shares.append(state @ free)
        state = state @ onward
    return shares


def cheapest_rota() -> float:
    """Every rota, hour by hour, less those that have already missed."""
    states, hours = np.eye(_MOST_CALLS)[:1], np.zeros(1)
    for calls in CALLS:
        kept = {agents: states @ _hour(calls, agents)[1] >= AT_ONCE for agents in _STAFF}
        states = np.concatenate([states[kept[n]] @ _hour(calls, n)[0] for n in _STAFF])
        hours = np.concatenate([hours[kept[n]] + n for n in _STAFF])
    return hours.min()


ROTA = Known(
    q.Model.from_dict(
        {
            "params": {"rota": [9] * 10},
            "nodes": [
                q.Source("calls", rate={"step": 1, "values": CALLS}, stop=10, to="agents"),
                {
                    "type": "server",
                    "name": "agents",
                    "service": {"exp": 0.05},
                    "schedule": {"step": 1, "values": "$rota", "repeat": False},
                    "to": "out",
                },
                q.Sink("out"),
            ],
            "measures": {
                "sl": {"of": "wait", "at": "agents", "within": 0, "every": 1, "period": 10}
            },
            "run": {"until": "empty"},
        }
    ),
    {f"rota.{hour}": _STAFF for hour in range(10)},
    {
        "minimize": "sum($rota)",
        "require": f"sl.period.*.within.0.pooled >= {AT_ONCE}",
        "budget": 50_000,
    },
    lambda *_: True,
    lambda *rota: sum(rota) if min(shares_at_once(rota)) >= AT_ONCE else math.nan,
    cheapest_rota,
)

PROBLEMS = {"inventory": INVENTORY, "line": LINE, "rota": ROTA}
