"""Random process flows in qsim and in SimPy, fed the same times and compared job by job.

Each stage is written twice: as qsim nodes, and as the SimPy process that a job goes through.
"""

from random import Random

import pytest
import simpy

from .replay import arrival_times, assert_same_visits, replay

JOBS = 150
DEPTH = 2


class Flow:
    def __init__(self, seed):
        self.rng, self.env = Random(seed), simpy.Environment()
        self.nodes, self.means = [], {}

    def add(self, type, **fields):
        self.nodes.append({"type": type, "name": f"{type}{len(self.nodes)}", **fields})
        return self.nodes[-1]["name"]

    def column(self, mean):
        """A new column of the trace, with a time for each job."""
        name = f"time{len(self.means)}"
        self.means[name] = mean
        return name

    def line(self, to, depth):
        """A few stages in a row: the node to enter by, and the process."""
        processes = []
        simple = [self.station, self.machine, self.walk]
        for _ in range(self.rng.randint(2, 3)):
            stage = self.rng.choice(simple + [self.ward, self.fork] * depth)
            to, process = stage(to, depth - 1)
            processes.insert(0, process)

        def run(job):
            for process in processes:
                yield from process(job)

        return to, run

    def walk(self, to, depth):
        column = self.column(2)

        def run(job):
            yield self.env.timeout(job[column])

        return self.add("delay", time={"attr": column}, to=to), run

    def station(self, to, depth):
        """The shortest job goes first, and one that waits too long skips the station."""
        units = self.rng.randint(1, 3)
        work, patience = self.column(0.9 * units), self.column(5)
        desks = simpy.PriorityResource(self.env, units)

        def run(job):
            with desks.request(priority=job[work]) as turn:
                if turn in (yield turn | self.env.timeout(job[patience])):
                    yield self.env.timeout(job[work])

        renege = {"after": {"attr": patience}, "to": to}
        fields = {"units": units, "discipline": "shortest", "renege": renege}
        return self.add("server", service={"attr": work}, to=to, **fields), run

    def machine(self, to, depth):
        """Fails after every 3 units of work, for 1 unit of time."""
        work, machine = self.column(0.6), simpy.Resource(self.env)
        worked = 0

        def run(job):
            nonlocal worked
            with machine.request() as turn:
                yield turn
                failures = (worked + job[work]) // 3 - worked // 3
                worked += job[work]
                yield self.env.timeout(job[work] + failures)

        breakdown = {"mtbf": 3, "mttr": 1, "clock": "busy"}
        return self.add("server", service={"attr": work}, breakdown=breakdown, to=to), run

    def ward(self, to, depth):
        """A bed is kept through a line of stages."""
        count = self.rng.randint(4, 12)
        beds, name = simpy.Resource(self.env, count), self.add("resource", capacity=count)
        first, inside = self.line(self.add("release", resources=[name], to=to), depth)

        def run(job):
            with beds.request() as turn:
                yield turn
                yield from inside(job)

        return self.add("seize", needs=[{"resource": name}], to=first), run

    def fork(self, to, depth):
        join = self.add("join", to=to)
        firsts, branches = zip(self.line(join, depth), self.line(join, depth), strict=True)

        def run(job):
            yield self.env.all_of([self.env.process(branch(job)) for branch in branches])

        return self.add("split", into=list(firsts)), run


@pytest.mark.parametrize("seed", range(20))
def test_every_job_leaves_when_it_does_in_simpy(seed, tmp_path):
    flow = Flow(seed)
    first, process = flow.line("out", DEPTH)
    jobs = [
        {"time": time} | {name: flow.rng.expovariate(1 / mean) for name, mean in flow.means.items()}
        for time in arrival_times(flow.rng, JOBS)
    ]
    left = []

    def life(job):
        yield flow.env.timeout(job["time"])
        yield from process(job)
        left.append((job["time"], flow.env.now))

    for job in jobs:
        flow.env.process(life(job))
    flow.env.run()
    log = replay({"nodes": flow.nodes}, jobs, first, tmp_path)
    assert_same_visits(log, ["born", "exit"], {"out": left})
