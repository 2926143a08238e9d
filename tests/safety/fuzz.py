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

FLOOR = model(
    source("cut", arrival=2, on_full="block", attrs={"size": {"uniform": [1, 2]}}, via="carts"),
    server(3, {"first": ["weld", "paint"]}, "cut", queue=0, via="ring"),
    server(5, "out", "weld", queue=0, via="line"),
    server(4, "out", "paint", queue=0),
    node(
        "agv",
        "carts",
        None,
        graph={"edges": [["door", "hall", 1, {"capacity": 1}], ["hall", "cut", 2]]},
        vehicles=2,
        speed={"uniform": [1, 3]},
        shifts=shifts(9, [0, 6]),
        breakdown={"mtbf": 5, "mttr": 1},
    ),
    node("conveyor", "line", None, length=3, speed=1, pitch=1, queue=0, accumulate=False),
    node("conveyor", "ring", None, length=6, speed=2, pitch="size", loop=True)
    | {"stations": {"cut": 0, "weld": 2, "paint": 5}},
    until=40,
)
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
RULES = model(
    source(
        "lock",
        arrival={"exp": 1},
        attrs={"n": {"integer": [1, 3]}, "film": {"choice": {"a": 1, "b": 1}}},
    ),
    source("shelf", "order", attrs={"n": "uniform(1, stock + 9)", "film": {"label": "a"}}),
    source("desk", "rush", rate="1 / (1 + desk.present)", attrs={"n": 1, "film": {"label": "b"}}),
    resource("crew", "1 + busy"),
    node("gate", "lock", open="stock >= n", overtake=True, on_leave="stock -= n", to="line"),
    node(
        "buffer",
        "line",
        {"least": ["desk", "shelf"], "score": "there.present"},
        queue=2,
        discipline={"highest": "n * (now - job.entered)"},
        renege={"when": "seats[film] < 0"},
    ),
    server(
        "n ^ 0.5 + unit % 2",
        units=2,
        on_duty="1 + busy",
        needs=needs("crew", n="min(n, 1)"),
        on_start="seats[film] -= 1\nfor i in range(3): slots[i] += job.waited",
    ),
    node("delay", "shelf", time="floor(n) // 2 + 1", on_enter="stock += n"),
    {"type": "controller", "name": "low", "when": "stock < 2", "after": 2, "do": "make(order, 2)"},
    {"type": "controller", "name": "day", "every": 7, "do": "if wip > 50: stop()"},
    variables={
        "stock": 5,
        "slots": [0, 0, 0],
        "seats": {"table": {"a": 9, "b": 9}},
        "busy": {"timetable": {"step": 5, "values": [0, 1]}},
    },
    measures={
        "held": {"level": "max(stock, 0)", "percentiles": [50], "within": [2]},
        "late": {"of": "now - job.born - 3", "at": "out"},
    },
)
TABLES = [
    lowered.tables
    for each in (SHOWROOM, WORKSHOP, FLOOR, QUEUE, RULES)
    for lowered in (lower(each), lower(each, None, ["*"], np.arange(9.0), log=True))
]
PROGRAMS = [row[1] for row in TABLES[-1]["values"] if row[0] == "code"]
SPARE_OPERATIONS = [
    "jump",
    "next",
    "previous",
    "there",
    "set_kind",
    "set_attribute",
    "set_priority",
    "sin",
    "log",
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
    names += ["observers", "kind_tallies", "sections", "kinds", "cells", "variables", "gauges"] * 3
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
        lambda: engine.cell(mostly(rng.randrange(40))),
        lambda: engine.store(mostly(rng.randrange(4)), mostly(0), mostly(3.0)),
        replace_time,
        engine.record,
        engine.reset_statistics,
        engine.take_rows,
        lambda: engine.pooled_counts(1, 2**32 - 1),
        engine.take_log,
    ]
    with contextlib.suppress(Exception):
        rng.choice(calls)()


def damaged_program(rng, rows):
    """Instructions swapped, dropped, given another operation, or pointed anywhere."""
    rows, operations = list(rows), [each[0] for program in PROGRAMS for each in program]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(rows))
        operation, *operands = rng.choice([rows[at], rng.choice(rng.choice(PROGRAMS))])
        if rng.random() < 0.3:
            operation = rng.choice([*operations, *SPARE_OPERATIONS])
        if rng.random() < 0.5:
            operands[rng.randrange(3)] = rng.choice(
                [rng.randrange(12), rng.randrange(90), odd(rng)]
            )
        rows[at : at + rng.randrange(2)] = [(operation, *operands)]
    return rows


def misuse_bytecode(rng):
    tables = dict(TABLES[-rng.randint(1, 2)], max_jobs=MOST_JOBS, max_steps=100)
    values = tables["values"] = list(tables["values"])
    at = rng.choice([index for index, row in enumerate(values) if row[0] == "code"])
    values[at] = "code", damaged_program(rng, values[at][1])
    if rng.random() < 0.3:
        cells = tables["cells"] = list(tables["cells"])
        cells[rng.randrange(len(cells))] = rng.choice(NUMBERS)
    return misuse_engine(rng, tables)


def misuse_engine(rng, tables=None):
    """Returns whether the tables were accepted."""
    tables = tables or damaged_tables(rng)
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
    misuse = globals()[f"misuse_{sys.argv[1]}"]
    warnings.simplefilter("ignore")
    accepted = 0
    for seed in range(int(sys.argv[2]), int(sys.argv[3])):
        print("seed", seed, flush=True)
        accepted += misuse(random.Random(seed))
    print("accepted", accepted)
