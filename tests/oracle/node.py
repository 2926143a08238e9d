"""What all nodes share."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from math import inf

from .jobs import Job, evaluate
from .moves import Move


@dataclass(eq=False)
class Visit:
    job: Job
    entry: Fraction
    ticket: int
    start: Fraction = None


class Node:
    holds_nothing = False  # a sender waits for the node behind this one
    timed = False  # has a mean service time, for `least`
    counters = tallies = ()

    def __init__(self, plant, spec):
        self.plant, self.clock, self.spec, self.name = plant, plant.clock, spec, spec["name"]
        self.places = spec.get("queue", inf)
        self.expected = []  # jobs that have been promised room and are about to enter
        self.reset()

    def reset(self):
        self.count, self.seen = Counter(), defaultdict(list)

    def start(self):
        """Schedule what the node does by itself."""

    def settle(self):
        """React to the edges of this instant, now that all have taken effect."""

    def waiting(self):
        return []

    def present(self):
        return self.waiting()

    def has_room(self, job):
        return True

    def turns_away(self, job):
        """Whether the node deals with a job for which it has no room."""
        return False

    def is_up(self):
        return True

    def work_per_job(self, job):
        return 0

    def levels(self):
        return {}

    def figures(self, window):
        """Figures other than plain counters, tallies and levels."""
        return {}

    def value(self, value, job=None, **keys):
        return evaluate(value, job, self, **keys)

    def stamp(self, job):
        for key, value in self.spec.get("set", {}).items():
            job.put(key, self.value(value, job))

    def arrive(self, job, fits):
        self.stamp(job)
        self.enter(job)

    def visit(self, job, kind=Visit):
        return kind(job, self.clock.now, self.clock.ticket())

    def wake(self):
        """Let the senders that wait for this node try again, oldest refusal first."""
        for move in list(self.plant.refused):
            if move in self.plant.refused and any(self in path for path in move.paths):
                move.go()

    def edge(self):
        if self not in self.plant.unsettled:
            self.plant.unsettled.append(self)


class Outlet:
    """Finished jobs that leave a node in order: a refused one holds up those behind it."""

    def __init__(self, node, leave=None):
        self.node, self.leave = node, leave
        self.jobs, self.move = [], None

    def add(self, job, route=None):
        self.jobs.append(job)
        self.flush()

    def flush(self):
        if self.jobs and not self.move:
            self.move = Move(self.node, self.jobs[0], self.node.spec["to"], self.pop, self.gone)
            self.move.go_or_wait()

    def pop(self):
        job = self.jobs.pop(0)
        if self.leave:
            self.leave(job)

    def gone(self):
        self.move = None
        self.flush()
        self.node.wake()
