"""The timings of logic: expressions, watched conditions, keys and Python functions."""

from collections.abc import Callable
from functools import partial

import qsim as q
from benchmarks.parts import Work
from benchmarks.peers import logic_in_simpy
from benchmarks.workloads import SINK, backlog, poisson_source, server, workload
from qsim import examples

FIVE_OPERATORS = "(a * size + b) * (size - c) + d"
TURNS = 1000


def counting(model: q.Model, *counts: str) -> Work:
    """The work of a study on one thread, whose units are the sum of some of its figures."""
    units = sum(q.replicate(model, metrics=counts).samples(name).sum() for name in counts)

    def work() -> float:
        q.replicate(model, workers=1)
        return units

    return work


def inventory(in_python: bool = False) -> Work:
    def sell(sim):
        sim.variables.stock -= sim.job.n

    changes = {"run.replications": 100, "sold.on_enter": sell} if in_python else {}
    model = examples.load("inventory").with_values({"run.replications": 1000} | changes)
    return counting(model, "sold.count", "shelf.count")


def due_dates(in_python: bool = False) -> Work:
    """With Python, a function routes each visit; the dispatching rule stays an expression."""
    machines = ("saw", "mill", "drill")
    model = examples.load("due-dates").with_values({"run.warmup": 0, "run.replications": 20})
    if in_python:

        def onward(sim):
            return "next" if sim.job.due > 0 else "shipped"

        route = q.Call(onward, to=["next", "shipped"])
        model = model.with_values({"run.replications": 4} | {f"{m}.to": route for m in machines})
    return counting(model, *(f"{machine}.completed" for machine in machines))


def in_simpy(name: str, example: str, replications: int) -> Work:
    run, model = getattr(logic_in_simpy, name), examples.load(example)
    return lambda: sum(run(model, seed)["visits"] for seed in range(replications))


def expressions(count: int) -> Work:
    """A loop whose every turn works out `count` expressions. The units are its turns."""
    body = "".join(f"\n    job.x = {FIVE_OPERATORS}" for _ in range(count))
    action = f"for i in range({TURNS}):{body}"
    variables = {"a": 1.5, "b": 2.5, "c": 0.5, "d": 3.5}
    door = poisson_source(1, "out", attrs={"size": {"exp": 1}}, max=1000)
    data = workload(door, SINK | {"on_enter": action}, until="empty", variables=variables)
    work = counting(q.Model.from_dict(data), "out.count")
    return lambda: TURNS * work()


def gates(count: int) -> Work:
    """Each job changes a variable that one gate watches. The other gates watch another."""
    shut = [
        {
            "type": "gate",
            "name": f"g{index}",
            "open": "other > 0" if index else "n < 0",
            "to": "out",
        }
        for index in range(count)
    ]
    stray = poisson_source(1, {"cycle": [gate["name"] for gate in shut]}, name="stray", max=count)
    nodes = poisson_source(1, "out"), stray, *shut, SINK | {"on_enter": "n += 1"}
    data = workload(*nodes, until=5_000_000, variables={"n": 0, "other": 0})
    return counting(q.Model.from_dict(data), "out.count")


def keyed_backlog() -> Work:
    """The backlog of `priorities`, with the same order given as a key that reads only the job."""
    data = backlog("priorities", 100_000, visits=1_000_000)
    desk, *others = data["nodes"]
    keyed = server("desk", 1, desk["to"]) | desk | {"discipline": {"lowest": "1 - 2 * priority"}}
    return counting(q.Model.from_dict(data | {"nodes": [keyed, *others]}), "desk.completed")


TIMINGS: dict[str, Callable[[], Work]] = {
    "qsim/inventory": inventory,
    "qsim/inventory/python": partial(inventory, in_python=True),
    "simpy/inventory": partial(in_simpy, "inventory", "inventory", 50),
    "qsim/due-dates": due_dates,
    "qsim/due-dates/python": partial(due_dates, in_python=True),
    "simpy/due-dates": partial(in_simpy, "due_dates", "due-dates", 2),
    **{f"qsim/expressions-{count}": partial(expressions, count) for count in (1, 11)},
    **{f"qsim/gates-{count}": partial(gates, count) for count in (10, 1000)},
    "qsim/keyed/100000": keyed_backlog,
}
