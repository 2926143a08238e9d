"""The examples `inventory` and `due-dates` in SimPy, in their fastest forms: no process for a job.

Each runs one replication of the example that it is given, and returns a few of its figures.
"""

from itertools import accumulate
from random import Random

from simpy import Environment

import qsim as q
from benchmarks.peers import Figures


def inventory(model: q.Model, seed: int) -> Figures:
    env, rng = Environment(), Random(seed)
    timeout, exponential, pick = env.timeout, rng.expovariate, rng.choice
    low, high, until = model.params["s"], model.params["S"], model.run.until
    stock, visits, spent, held, owed, since = 60, 0, 0.0, 0.0, 0.0, 0.0

    def change(amount):
        nonlocal stock, visits, held, owed, since
        now = env.now
        if stock > 0:
            held += stock * (now - since)
        else:
            owed -= stock * (now - since)
        stock, visits, since = stock + amount, visits + 1, now

    def demand():
        sizes = (1, 2, 2, 3, 3, 4)
        while True:
            yield timeout(exponential(10))
            change(-pick(sizes))

    def review():
        nonlocal spent
        while True:
            lead = 0
            if stock < low:
                amount, lead = high - stock, rng.uniform(0.5, 1)
                spent += 32 + 3 * amount
                yield timeout(lead)
                change(amount)
            yield timeout(1 - lead if env.now + 1 - lead < until - 0.5 else until)

    env.process(demand())
    env.process(review())
    env.run(until)
    change(0)
    cost = (spent + held + 5 * owed) / until
    return {"visits": visits - 1, "cost": cost, "held.average": held / until}


def due_dates(model: q.Model, seed: int) -> Figures:
    """A machine is a process that sleeps on an event while its list of jobs is empty."""
    env, rng = Environment(), Random(seed)
    timeout, exponential = env.timeout, rng.expovariate
    lines = {name: [] for name in ("saw", "mill", "drill")}
    sleeping, visits, shipped, late = {}, 0, 0, 0.0

    def steps_of(kind):
        """(machine, mean service, work left), with None at the end."""
        steps = [(step["at"], step["service"].mean) for step in kind["route"][:-1]]
        left = list(accumulate(mean for _, mean in reversed(steps)))[::-1]
        return [(*step, work) for step, work in zip(steps, left, strict=True)] + [None]

    def send(due, steps, position):
        nonlocal shipped, late
        step = steps[position]
        if step is None:
            shipped, late = shipped + 1, late + max(0, env.now - due)
            return
        lines[step[0]].append((due, step[2], step[1], steps, position))
        if step[0] in sleeping:
            sleeping.pop(step[0]).succeed()

    def arrive():
        routes = [steps_of(kind) for kind in model.kinds.values()]
        allowance, uniform = model.params["allowance"], rng.random
        while True:
            yield timeout(exponential(1))
            chance = uniform()
            steps = routes[(chance > 0.5) + (chance > 0.85)]
            send(env.now + allowance * steps[0][2], steps, 0)

    def work(name, line):
        nonlocal visits
        while True:
            if not line:
                sleeping[name] = env.event()
                yield sleeping[name]
            now = env.now
            job = min(line, key=lambda job: (job[0] - now) / job[1]) if len(line) > 1 else line[0]
            line.remove(job)
            yield timeout(exponential(1 / job[2]))
            visits += 1
            send(job[0], job[3], job[4] + 1)

    env.process(arrive())
    for name, line in lines.items():
        env.process(work(name, line))
    env.run(model.run.until)
    return {"visits": visits, "late.mean": late / shipped, "shipped.count": shipped}
