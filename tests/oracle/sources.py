"""Where jobs come from."""

from math import inf

from .clock import ARRIVAL
from .node import Node


class Source(Node):
    in_order = True
    counters = ("made", "lost")

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.left, self.blocks = spec.get("max", inf), spec.get("on_full") == "block"

    def start(self):
        start = self.spec.get("start", 0)
        for time in self.spec.get("times", []):
            if start <= time <= self.spec.get("stop", inf):
                self.clock.at(time, ARRIVAL, self.emit)
        self.await_gap(start)

    def await_gap(self, since):
        if "arrival" in self.spec and self.left:
            time = since + self.value(self.spec["arrival"])
            if time <= self.spec.get("stop", inf):
                self.clock.at(time, ARRIVAL, self.emit)

    def emit(self):
        self.make_jobs(self.value(self.spec.get("batch", 1)))
        if not self.blocks:
            self.await_gap(self.clock.now)

    def make_jobs(self, count):
        size = int(min(count, self.left))
        self.left -= size
        self.count["made"] += size
        for _ in range(size):
            self.plant.moved()
            self.enter(self.plant.make(self))

    def send(self, job):
        if self.blocks:
            super().send(job)
        elif not self.move(job).go():
            self.jobs.remove(job)
            self.count["lost"] += 1

    def let_go(self, job):
        super().let_go(job)
        job.born = self.clock.now
        self.plant.jobs.append(job)
        if self.blocks and not self.jobs:
            self.await_gap(self.clock.now)

    def figures(self, window):
        return {"blocked": len(self.jobs)}


class Burst(Node):
    counters = ("made",)

    def start(self):
        for _ in range(int(self.spec["count"])):
            job = self.plant.make(self)
            time = self.value(self.spec.get("at", 0), job)
            self.clock.at(time, ARRIVAL, lambda job=job: self.set_out(job))

    def set_out(self, job):
        self.plant.moved()
        self.count["made"] += 1
        self.enter(job)

    def let_go(self, job):
        super().let_go(job)
        self.plant.jobs.append(job)

    def figures(self, window):
        return {"waiting": len(self.jobs)}
