"""The workloads in SimPy: a Store for each queue and a process for each unit.

A Resource with a process for each job reads better, but is slower.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from random import Random

from simpy import Environment, Event, Store

from benchmarks.peers import Figures, average, onward_share, seeds, stations
from benchmarks.workloads import Workload

Process = Iterator[Event]


def replicated(run: Callable[[Workload, Random], Figures]) -> Callable[[Workload, int], Figures]:
    def replicate(workload: Workload, seed: int) -> Figures:
        return average([run(workload, Random(each)) for each in seeds(workload, seed)])

    return replicate


class Station:
    __slots__ = ("busy", "completed", "name", "started", "units", "waited")

    def __init__(self, node: dict, units: int) -> None:
        self.name, self.units = node["name"], units
        self.started = self.completed = 0
        self.waited = self.busy = 0.0

    def figures(self, until: float) -> Figures:
        return {
            f"{self.name}.completed": self.completed,
            f"{self.name}.wait.mean": self.waited / self.started,
            f"{self.name}.utilization": self.busy / (self.units * until),
        }


@replicated
def network(workload: Workload, rng: Random) -> Figures:
    """A lone queue, or a ring of them."""
    env = Environment()
    timeout, exponential, uniform = env.timeout, rng.expovariate, rng.random
    until = workload["run"]["until"]

    def arrive(rate: float, queue: Store) -> Process:
        while True:
            yield timeout(exponential(rate))
            queue.put(env.now)

    def serve(station: Station, rate: float, queue: Store, onward: float, to: Store) -> Process:
        while True:
            entry = yield queue.get()
            station.waited += env.now - entry
            station.started += 1
            service = exponential(rate)
            yield timeout(service)
            station.busy += service
            station.completed += 1
            if onward and uniform() < onward:
                to.put(env.now)

    nodes = stations(workload)
    queues = [Store(env) for _ in nodes]
    counters = [Station(node, node["units"]) for node in nodes]
    env.process(arrive(1 / workload["nodes"][0]["arrival"]["exp"], queues[0]))
    for node, station, queue, to in zip(
        nodes, counters, queues, queues[1:] + queues[:1], strict=True
    ):
        for _ in range(node["units"]):
            env.process(serve(station, 1 / node["service"]["exp"], queue, onward_share(node), to))
    env.run(until)
    return {name: value for each in counters for name, value in each.figures(until).items()}


@replicated
def line(workload: Workload, rng: Random) -> Figures:
    """Repairs are added to the job's timeout, which spares SimPy its interrupts."""
    env = Environment()
    timeout, exponential, lognormal = env.timeout, rng.expovariate, rng.lognormvariate
    figures: Figures = {}

    def work(node: dict, before: Store | None, after: Store | None) -> Process:
        service = node["service"]["lognormal"]
        variance = math.log1p((service["sd"] / service["mean"]) ** 2)
        mu, sigma = math.log(service["mean"]) - variance / 2, math.sqrt(variance)
        failing, mending = (1 / node["breakdown"][key]["exp"] for key in ("mtbf", "mttr"))
        completed, failures = (f"{node['name']}.{name}" for name in ("completed", "failures"))
        figures[completed] = figures[failures] = 0
        life = exponential(failing)
        while True:
            if before is not None:
                yield before.get()
            duration = lognormal(mu, sigma)
            life -= duration
            while life < 0:
                duration += exponential(mending)
                life += exponential(failing)
                figures[failures] += 1
            yield timeout(duration)
            figures[completed] += 1
            if after is not None:
                yield after.put(None)

    nodes = stations(workload)
    buffers = [Store(env, node["queue"]) for node in nodes[1:]]
    for node, before, after in zip(nodes, [None, *buffers], [*buffers, None], strict=True):
        env.process(work(node, before, after))
    env.run(workload["run"]["until"])
    return figures


@replicated
def crowd(workload: Workload, rng: Random) -> Figures:
    env = Environment()
    people, hall = workload["nodes"]
    timeout, exponential, rate = env.timeout, rng.expovariate, 1 / hall["time"]["exp"]
    completed = 0

    def linger() -> Process:
        nonlocal completed
        while True:
            yield timeout(exponential(rate))
            completed += 1

    for _ in range(people["count"]):
        env.process(linger())
    env.run(workload["run"]["until"])
    return {"hall.completed": completed}


@replicated
def call_centre(workload: Workload, rng: Random) -> Figures:
    """Agents skip the callers who have hung up, which spares SimPy a timer for each."""
    env = Environment()
    timeout, exponential, uniform = env.timeout, rng.expovariate, rng.random
    source, agents, _ = workload["nodes"]
    hour, service_rate = source["per"], 1 / agents["service"]["exp"]
    (_, hasty_share), (patience, _) = agents["renege"]["after"]["mix"]
    hang_up_rate = 1 / patience["exp"]
    (promise,) = workload["measures"]["answer"]["within"]
    calls = Store(env)
    on_duty = wanted = completed = reneged = prompt = 0
    waited = 0.0

    def ring() -> Process:
        factor = rng.gammavariate(*source["rate_factor"]["gamma"].values())
        for index, expected in enumerate(source["rate"]["values"]):
            rate, end = factor * expected / hour, (index + 1) * hour
            while env.now + (gap := exponential(rate)) < end:
                yield timeout(gap)
                calls.put((env.now, 0 if uniform() < hasty_share else exponential(hang_up_rate)))
            yield timeout(end - env.now)

    def answer() -> Process:
        nonlocal on_duty, completed, reneged, prompt, waited
        while on_duty <= wanted:
            entry, limit = yield calls.get()
            wait = env.now - entry
            if wait > limit:
                wait = limit
                reneged += 1
            else:
                yield timeout(exponential(service_rate))
                completed += 1
            waited += wait
            prompt += wait <= promise
        on_duty -= 1

    def staff() -> Process:
        nonlocal on_duty, wanted
        for level in agents["schedule"]["values"]:
            wanted = level
            while on_duty > wanted and calls.get_queue:
                calls.get_queue[-1].cancel()
                on_duty -= 1
            while on_duty < wanted:
                env.process(answer())
                on_duty += 1
            yield timeout(hour)

    env.process(staff())
    env.process(ring())
    env.run()
    return {
        "agents.completed": completed,
        "agents.reneged": reneged,
        "answer.sum": waited,
        f"answer.count_within.{promise}": prompt,
    }


@replicated
def skills_centre(workload: Workload, rng: Random) -> Figures:
    """Agents are only counted, and calls are timeouts with callbacks, so there is one process."""
    env = Environment()
    timeout, exponential, uniform = env.timeout, rng.expovariate, rng.random
    source, calls, again, *groups, _ = workload["nodes"]
    free, both = [group["capacity"] for group in groups], 2
    talk = [entry["uniform"] for entry in calls["service"]["map"].values()]
    hang_up_rate = 1 / calls["renege"]["after"]["exp"]
    back, gone = (way["p"] for way in calls["renege"]["to"])
    lines: list[deque[Event]] = [deque(), deque()]
    waiting: dict[Event, float] = {}
    completed = reneged = rang_back = 0
    waited = 0.0

    def talk_to(kind: int, group: int) -> None:
        low, high = talk[kind]
        timeout(low + (high - low) * uniform(), group).callbacks.append(finish)

    def call(kind: int) -> None:
        if idle := free[kind] + free[both]:
            group = kind if uniform() * idle < free[kind] else both
            free[group] -= 1
            talk_to(kind, group)
        else:
            patience = timeout(exponential(hang_up_rate), kind)
            patience.callbacks.append(hang_up)
            waiting[patience] = env.now
            lines[kind].append(patience)

    def finish(event: Event) -> None:
        nonlocal completed, waited
        completed += 1
        group = event.value
        known = waiting and [line for line in (lines if group == both else [lines[group]]) if line]
        if known:
            caller = min(known, key=lambda line: waiting[line[0]]).popleft()
            waited += env.now - waiting.pop(caller)
            talk_to(caller.value, group)
        else:
            free[group] += 1

    def hang_up(caller: Event) -> None:
        nonlocal reneged
        if waiting.pop(caller, None) is not None:
            reneged += 1
            lines[caller.value].remove(caller)
            if uniform() * (back + gone) < back:
                timeout(again["time"], caller.value).callbacks.append(ring_back)

    def ring_back(event: Event) -> None:
        nonlocal rang_back
        rang_back += 1
        call(event.value)

    def ring() -> Process:
        for _, end, expected in source["rate"]["steps"]:
            rate = expected / source["per"]
            while env.now + (gap := exponential(rate)) < end:
                yield timeout(gap)
                call(uniform() < 0.5)
            yield timeout(end - env.now)

    env.process(ring())
    env.run()
    return {
        "calls.completed": completed,
        "calls.reneged": reneged,
        "calls.wait.mean": waited / completed,
        "again.completed": rang_back,
    }


MODELS = {
    "single": network,
    "wide": network,
    "ring": network,
    "line": line,
    "short": network,
    "crowd": crowd,
    "calls": call_centre,
    "skills": skills_centre,
}
