"""The models that are measured, as plain data that qsim and its peers both read."""

from typing import Any

Workload = dict[str, Any]

SINK = {"type": "sink", "name": "out"}
HOUR = 3600


def workload(*nodes: dict, until: float | str, replications: int = 1, **rest: Any) -> Workload:
    return {"nodes": list(nodes), "run": {"until": until, "replications": replications}, **rest}


def resized(original: Workload, **run: float) -> Workload:
    return {**original, "run": {**original["run"], **run}}


def poisson_source(rate: float, to: Any, **fields: Any) -> dict:
    return {"type": "source", "name": "door", "arrival": {"exp": 1 / rate}, "to": to, **fields}


def server(name: str, mean: float, to: Any, units: int = 1, **fields: Any) -> dict:
    common = {"type": "server", "name": name, "units": units, "service": {"exp": mean}, "to": to}
    return common | fields


def queue(units: int, load: float, **run: Any) -> Workload:
    """An M/M/c queue with a mean service time of 1."""
    return workload(
        poisson_source(units * load, "desk"), server("desk", 1, "out", units), SINK, **run
    )


def ring(size: int, until: float) -> Workload:
    """Stations in a circle, each at load 0.8. A job makes `size` visits on average."""
    onward = 1 - 1 / size
    first_flow = 1 / (1 - onward**size)
    stations = [
        server(
            f"s{index}",
            0.8 / (first_flow * onward**index),
            [{"to": f"s{(index + 1) % size}", "p": onward}, {"to": "out", "p": 1 - onward}],
        )
        for index in range(size)
    ]
    return workload(poisson_source(1, "s0"), *stations, SINK, until=until)


def side_by_side(size: int, replications: int) -> Workload:
    """M/M/1 queues at load 0.8 behind one door, each of which sees about 100 jobs."""
    desks = [server(f"s{index}", 0.8, "out") for index in range(size)]
    door = poisson_source(size, [{"to": desk["name"], "p": 1} for desk in desks])
    return workload(door, *desks, SINK, until=100, replications=replications)


def line(size: int, until: float) -> Workload:
    """Machines that break down, with two places between them and endless raw material."""
    machines = [
        {
            "type": "server",
            "name": f"m{index}",
            "queue": 2 if index else 0,
            "service": {"lognormal": {"mean": 1, "sd": 0.3}},
            "breakdown": {"clock": "busy", "mtbf": {"exp": 100}, "mttr": {"exp": 5}},
            "to": f"m{index + 1}" if index + 1 < size else "out",
        }
        for index in range(size)
    ]
    stock = {"type": "source", "name": "stock", "arrival": 0, "on_full": "block", "to": "m0"}
    return workload(stock, *machines, SINK, until=until)


def crowd(size: int, until: float) -> Workload:
    return workload(
        {"type": "burst", "name": "people", "count": size, "to": "hall"},
        {"type": "delay", "name": "hall", "time": {"exp": 1}, "to": "hall"},
        until=until,
    )


def call_centre(days: int) -> Workload:
    """The call centre of the SSJ tutorial (github.com/umontreal-simul/ssj), in seconds."""
    calls_an_hour = [100, 150, 150, 180, 200, 150, 150, 150, 120, 100, 80, 70, 60]
    staff = [4, 6, 8, 8, 8, 7, 8, 8, 6, 6, 4, 4, 4]
    calls = {
        "type": "source",
        "name": "calls",
        "rate": {"step": HOUR, "values": calls_an_hour},
        "per": HOUR,
        "rate_factor": {"gamma": {"shape": 400, "scale": 1 / 400}},
        "stop": len(calls_an_hour) * HOUR,
        "to": "agents",
    }
    agents = {
        "type": "server",
        "name": "agents",
        "schedule": {"step": HOUR, "values": staff, "repeat": False},
        "on_close": "finish",
        "service": {"exp": 100},
        "renege": {"after": {"mix": [[0, 0.1], [{"exp": 1000}, 0.9]]}},
        "to": "out",
    }
    measures = {"answer": {"of": "wait", "at": "agents", "over": "all", "within": [20]}}
    return workload(calls, agents, SINK, until="empty", replications=days, measures=measures)


def skills_centre(days: int) -> Workload:
    """The bilingual centre of github.com/umontreal-simul/contactcenters, in minutes."""
    sizes = {"english": 7, "spanish": 7, "bilingual": 4}
    callers = {
        "type": "source",
        "name": "callers",
        "rate": {"steps": [[0, 60, 200], [60, 540, 100]]},
        "per": 60,
        "stop": 540,
        "kind": {"choice": {"english": 1, "spanish": 1}},
        "to": "calls",
    }
    calls = {
        "type": "server",
        "name": "calls",
        "units": "unlimited",
        "needs": by_kind({kind: {"any": [kind, "bilingual"]} for kind in ("english", "spanish")}),
        "service": by_kind({"english": {"uniform": [3, 7]}, "spanish": {"uniform": [4, 6]}}),
        "renege": {"after": {"exp": 2}, "to": [{"to": "again", "p": 3}, {"to": "out", "p": 1}]},
        "to": "out",
    }
    again = {"type": "delay", "name": "again", "time": 20, "to": "calls"}
    return workload(callers, calls, again, *groups(sizes), SINK, until="empty", replications=days)


def by_kind(entries: dict[str, Any]) -> dict:
    return {"by": "kind", "map": entries}


def groups(sizes: dict[str, int]) -> list[dict]:
    return [{"type": "resource", "name": name, "capacity": size} for name, size in sizes.items()]


def many_skills(kinds: int, visits: int, waiting: int = 0) -> Workload:
    """Each kind has five agents of its own, the next kind's, and the first group, which knows all.
    The load is 0.9; or else `waiting` callers wait all the time, as each rings again."""
    names, agents = [f"g{index}" for index in range(kinds)], 5 * kinds
    needs = {
        name: {"first": list(dict.fromkeys([name, names[(index + 1) % kinds], names[0]]))}
        for index, name in enumerate(names)
    }
    kind = {"choice": dict.fromkeys(names, 1)}
    door = poisson_source(0.9 * agents, "calls", kind=kind)
    if waiting:
        door = {"type": "burst", "name": "door", "count": waiting, "kind": kind, "to": "calls"}
    calls = server("calls", 1, "calls" if waiting else "out", needs=by_kind(needs))
    nodes = door, calls | {"units": "unlimited"}, *groups(dict.fromkeys(names, 5)), SINK
    return workload(*nodes, until=visits / agents)


def backlog(feature: str, waiting: int, visits: int) -> Workload:
    """A closed loop that keeps `waiting` jobs at one server while it exercises a feature."""
    ranked = {"discipline": "priority"}
    fields = {
        "reneging": {"renege": {"after": {"exp": waiting}, "to": "desk"}},
        "priorities": ranked | {"set": {"priority": {"poisson": 5}}},
        "pre-emption": ranked | {"preempt": "resume", "units": waiting // 10},
        "sharing": {"discipline": "sharing"},
    }[feature]
    units = fields.get("units", 1)
    route = {"by": "priority", "map": {"100": "out"}, "default": "desk"}
    nodes = [server("desk", 1, route, initial=waiting + units, **fields), SINK]
    if "preempt" in fields:
        nodes.append(poisson_source(units / 2, "desk", priority=100))
    return workload(*nodes, until=visits / units)


def patient_jobs(count: int) -> Workload:
    """A queue whose jobs all set a timer that never rings."""
    desk = server("desk", 0.9, "out", renege={"after": 10 * count})
    return workload(poisson_source(1, "desk"), desk, SINK, until=count)


WORKLOADS = {
    "single": queue(1, 0.9, until=2_000_000),
    "wide": queue(100, 0.9, until=20_000),
    "ring": ring(10, until=200_000),
    "line": line(8, until=300_000),
    "short": queue(3, 0.8, until=85, replications=10_000),
    "crowd": crowd(100_000, until=20),
    "calls": call_centre(days=1000),
    "skills": skills_centre(days=1000),
}
