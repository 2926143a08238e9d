"""Misuse of the core: damaged tables, odd arguments, and calls in any order.

Any exception is a fair answer; the interpreter only has to live. Each seed is printed before it
is tried, so the last line names a crash. For a long run:

    python -m tests.safety.fuzz engine 0 100000
"""

import contextlib
import math
import random
import sys
import warnings

import numpy as np

from qsim.lowering import lower
from qsim_core.calendar import Calendar
from qsim_core.engine import Engine
from qsim_core.level import TimeAverage
from qsim_core.streams import Stream
from qsim_core.tally import Tally, _binned_percentile
from tests.engine.plant import levels, model, needs, node, resource, server, shifts, source, trace
from tests.engine.showroom import SHOWROOM

WORKSHOP = model(
    source("next", trace=trace([1, 1, 2.5, 4, 9], kind=list("ababa"), due=[5, 4, 3, 2, 0.3])),
    source("fan", "side", arrival=1.5, on_full="block", kind="a", attrs={"due": {"exp": 2}}),
    resource("crew", 2, overtake=False),
    node("junction", "fan", {"cycle": ["cut", {"first": ["weld", "paint"]}]}, set={"priority": 2}),
    server(None, "next", "cut", discipline={"lowest": "due"}, queue=2, set={"service": 0.7}),
    server(
        {"by": "waiting", "at": [0, 2], "values": [2, {"attr": "due"}]},
        {"by": "kind", "map": {"a": "box"}, "default": "paint"},
        "weld",
        schedule=levels(7, 2, 0, 3),
        on_close="restart",
        discipline="shortest",
        queue=1,
        needs=needs("crew"),
    ),
    server(1, "belt", "paint", discipline="random", queue=0, initial=1),
    node(
        "conveyor",
        "belt",
        "lock",
        length=2,
        speed=1,
        pitch=1,
        shifts=shifts(9, [0, 6]),
        breakdown={"mtbf": 5, "mttr": 1, "clock": "busy"},
    ),
    node("gate", "lock", queue=0),
    node("combine", "box", parts={"a": 2}, kind="b", queue=3),
    kinds={kind: {"route": ["cut", {"at": "weld", "service": 1}]} for kind in "ab"},
    until={"completed": 20, "at": "out"},
)
QUEUE = model(
    source(arrival={"exp": 1}, max=50),
    server({"exp": 0.9}, "walk", queue=3),
    server(1, "desk", "spare", initial=2),
    node("delay", "walk", [{"to": "spare", "p": 1}, {"to": "out", "p": 3}], time=2),
    until="empty",
    warmup=5,
)
TABLES = [
    lowered.tables
    for each in (SHOWROOM, WORKSHOP, QUEUE)
    for lowered in (lower(each), lower(each, None, ["*"], np.arange(9.0), log=True))
]
NUMBERS = [0, 1, 2, -1, -0.0, 0.5, 1e-320, 1e-9, 1e18, 1e308, 2**31, 2**63 - 1, 2**64, -(2.0**1001)]
NUMBERS += [math.nan, math.inf, -math.inf]
ODDITIES = [None, True, "", "text", b"\0", (), [[]], {}, [math.nan], np.eye(2), np.arange(9)[::-2]]
MOST_JOBS = 300


class Meddler:
    """Passes for a number or a sequence, lies about its length, and acts whenever it is read."""

    def __init__(self, value, act):
        self.value, self.act = value, act

    def read(self):
        self.act()
        return self.value

    __index__ = read

    def __float__(self):
        return float(self.read())

    def __len__(self):
        return 1

    def __getitem__(self, index):
        return self.read()[index]


def odd(rng, act=lambda: None):
    value = rng.choice(rng.choice([NUMBERS, NUMBERS, range(6), range(30), ODDITIES]))
    return Meddler(value, act) if rng.random() < 0.1 else value


def keys_of(data):
    if isinstance(data, dict):
        return list(data)
    return range(len(data)) if isinstance(data, list | tuple | range | np.ndarray) else ()


def damaged(rng, data, relatives):
    """A copy with one change. What the `relatives` have in the same place is plausible there."""
    relatives = [each for each in relatives if keys_of(each)] if keys_of(data) else relatives
    if not keys_of(data) or rng.random() < 0.05:
        if isinstance(data, int) and rng.random() < 0.5:
            return rng.choice([data - 1, data + 1, rng.randrange(abs(data) + 3)])
        return rng.choice([odd(rng), rng.choice([data, *relatives]), Meddler(data, lambda: None)])
    copy = dict(data) if isinstance(data, dict) else list(data)
    key, action, other = rng.choice(keys_of(data)), rng.random(), rng.choice([data, *relatives])
    if action < 0.1:
        del copy[key]
    elif action < 0.3 and isinstance(data, dict) and isinstance(other, dict):
        copy |= rng.sample(list(other.items()), rng.randint(1, len(other)))
    else:
        cousins = [each[key] for each in relatives if key in keys_of(each)]
        copy[key] = damaged(rng, copy[key], list(data) if isinstance(data, list) else cousins)
    return tuple(copy) if isinstance(data, tuple) else copy


def damaged_tables(rng):
    tables = dict(rng.choice(TABLES), max_jobs=MOST_JOBS)
    names = [name for name in tables if name != "max_jobs"] + ["nodes"] * 40 + ["values"] * 20
    names += ["observers", "kind_tallies", "sections", "kinds"] * 3
    for name in rng.sample(names, rng.choice([0, 1, 1, 2, 3])):
        tables[name] = damaged(rng, tables[name], [each.get(name) for each in TABLES])
    return tables


def call_engine(rng, engine, depth=0):
    def meddle():
        if depth < 2:
            call_engine(rng, engine, depth + 1)

    def mostly(value):
        return rng.choices([value, odd(rng, meddle), Meddler(value, meddle)], [8, 1, 1])[0]

    def replace_time():
        rows = [damaged(rng, rng.choice(rng.choice(TABLES)["values"]), []), ("constant", odd(rng))]
        weights = mostly([1] * 30)
        engine.replace_time(rng.randrange(9), mostly(rows), rng.randrange(70), weights)

    calls = [
        lambda: engine.open_rows(mostly(2)),
        lambda: engine.replicate(mostly(1), rng.choice([-1, 1, 50, 3000])),
        lambda: engine.start(mostly(1)),
        lambda: engine.step(mostly(engine.now + 20), rng.choice([0, 7, 500])),
        lambda: engine.adjust(mostly(rng.randrange(12)), mostly(rng.randrange(4))),
        lambda: engine.progress,
        replace_time,
        engine.record,
        engine.reset_statistics,
        engine.take_rows,
        engine.take_log,
    ]
    with contextlib.suppress(Exception):
        rng.choice(calls)()


def misuse_engine(rng):
    """Returns whether the tables were accepted."""
    tables = damaged_tables(rng)
    try:
        engine = Engine(tables)
    except Exception:
        return False
    if rng.random() < 0.7:
        with contextlib.suppress(Exception):
            engine.open_rows(2)
            engine.replicate(1, 5000)
    for _ in range(25):
        call_engine(rng, engine)
    return True


SAMPLERS = {
    "uniform": ("low", "high"),
    "exp": ("mean",),
    "tri": ("low", "mode", "high"),
    "erlang": ("k", "mean"),
    "poisson": ("mean",),
    "empirical": ("values", "weights"),
    **dict.fromkeys(("normal", "lognormal", "hyperexp"), ("mean", "sd")),
    **dict.fromkeys(("gamma", "weibull"), ("shape", "scale")),
}


class Parting:
    """An item that acts when it is dropped."""

    def __init__(self, act):
        self.act = act

    def __del__(self):
        self.act()


def misuse_classes(rng):
    calendar, stream, tally, level = Calendar(), Stream(), Tally(), TimeAverage()
    tickets, allowance = [0], iter(range(200))

    def some():
        return odd(rng, call)

    def size():
        return rng.choice([0, 1, 300, -1, 2**62, None, Meddler(5, call)])

    def sample():
        name = rng.choice(list(SAMPLERS))
        getattr(stream, name)(size(), **{parameter: some() for parameter in SAMPLERS[name]})

    calls = [
        lambda: tickets.append(calendar.push(some(), Parting(call), rng.choice([0, some()]))),
        lambda: calendar.cancel(rng.choice([some(), *tickets])),
        lambda: (calendar.peek(), calendar.pop()),
        lambda: stream.integers(size()),
        lambda: Stream.xoshiro128(some(), some(), 0, 1).exp(size(), mean=1),
        lambda: Stream.xorshift32(some()).normal(size(), mean=0, sd=1),
        lambda: Stream(some(), rng.choice(["\ud800", some()])),
        sample,
        lambda: tally.add(rng.choice([some(), [some()] * 300, [some(), some()]])),
        lambda: (tally.n, tally.mean, tally.sd, tally.min, tally.max, tally.percentile(some())),
        lambda: _binned_percentile(some(), some(), some()),
        lambda: (level.set(some(), some()), level.max, level.average(some())),
        lambda: TimeAverage(some(), some()),
    ]

    def call():
        if next(allowance, None) is not None:
            with contextlib.suppress(Exception):
                rng.choice(calls)()

    for _ in range(200):
        call()
    return len(tickets) > 1


if __name__ == "__main__":
    misuse = {"engine": misuse_engine, "classes": misuse_classes}[sys.argv[1]]
    warnings.simplefilter("ignore")
    accepted = 0
    for seed in range(int(sys.argv[2]), int(sys.argv[3])):
        print("seed", seed, flush=True)
        accepted += misuse(random.Random(seed))
    print("accepted", accepted)
