"""Where jobs come from."""

from math import inf

from .clock import ARRIVAL
from .moves import Move
from .node import Node


class Source(Node):
    counters = ("made", "lost")

    def start(self):
        self.total, self.held, self.move = 0, [], None
        if "times" in self.spec:
            self.times = sorted(t for t in self.spec["times"] if t >= self.spec.get("start", 0))
        self.plan(self.spec.get("start", 0))

    def plan(self, since):
        if "times" in self.spec:
            time = self.times.pop(0) if self.times else None
        else:
            time = since + self.value(self.spec["arrival"])
        more = self.total < self.spec.get("max", inf)
        if more and time is not None and time <= self.spec.get("stop", inf):
            self.clock.at(time, ARRIVAL, self.emit)

    def emit(self):
        self.plant.moved()
        size = min(self.value(self.spec.get("batch", 1)), self.spec.get("max", inf) - self.total)
        self.total += size
        self.count["made"] += size
        blocks = self.spec.get("on_full") == "block"
        if not blocks or "times" in self.spec:
            self.plan(self.clock.now)
        if blocks:
            self.held += [None] * int(size)
            self.offer()
            return
        for _ in range(int(size)):
            job = self.plant.make(self)
            if not Move(self, job, self.spec["to"], lambda job=job: self.plant.admit(job)).go():
                self.count["lost"] += 1

    def offer(self):
        if self.held and not self.move:
            self.move = Move(self, self.plant.make(self), self.spec["to"], self.let_go, self.gone)
            self.move.go_or_wait()

    def let_go(self):
        self.held.pop()
        self.move.job.born = self.clock.now
        self.plant.admit(self.move.job)

    def gone(self):
        self.move = None
        if not self.held and "arrival" in self.spec:
            self.plan(self.clock.now)
        self.offer()

    def figures(self, window):
        return {"blocked": len(self.held)}


class Burst(Node):
    counters = ("made",)

    def start(self):
        for _ in range(int(self.spec["count"])):
            self.clock.at(self.value(self.spec.get("at", 0)), ARRIVAL, self.set_out)

    def set_out(self):
        self.plant.moved()
        self.count["made"] += 1
        job = self.plant.make(self)
        job.born = 0
        Move(self, job, self.spec["to"], lambda: self.plant.admit(job)).go_or_wait()

    def figures(self, window):
        return {"waiting": sum(move.sender is self for move in self.plant.refused)}
