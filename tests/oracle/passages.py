"""Nodes that do no work on a job: delays, junctions, gates and sinks."""

from .clock import WORK
from .figures import tally
from .moves import Move
from .node import Node, Outlet
from .timetables import duty


class Delay(Node):
    counters, tallies = ("completed",), ("time",)

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.travelling, self.outlet = [], Outlet(self)

    def present(self):
        return self.travelling + self.outlet.jobs

    def enter(self, job):
        time = self.value(self.spec["time"], job)
        self.seen["time"].append(time)
        self.travelling.append(job)
        self.clock.after(time, WORK, lambda: self.finish(job))

    def finish(self, job):
        self.plant.moved()
        self.count["completed"] += 1
        self.travelling.remove(job)
        self.outlet.add(job)

    def levels(self):
        return {"inside": len(self.present())}

    def figures(self, window):
        return {"throughput": window.rate(self.count["completed"])}


class Junction(Node):
    holds_nothing = True
    counters = ("entered",)

    def pass_through(self, job):
        self.stamp(job)
        self.count["entered"] += 1
        if any(self.name in node.leaves for node in self.plant.servers):
            job.passed.append(self.name)

    def present(self):
        return [job for job in self.plant.jobs for name in job.passed if name == self.name]

    def levels(self):
        return {"inside": len(self.present())}


class Gate(Node):
    counters = ("toggles", "passed")

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.holds_nothing = self.places == 0
        self.hours = duty(spec, int(spec.get("open", True)))
        self.open = self.hours.value(0)
        self.line, self.move = [], None

    def start(self):
        self.hours.follow(self.clock, self.toggle)

    def toggle(self, state):
        self.open = state
        self.count["toggles"] += 1
        if self.move and not state:
            self.move.cancel()
        self.edge()

    def settle(self):
        if self.move and self.open:
            self.move.go_or_wait()
        self.flush()
        self.wake()

    def waiting(self):
        return self.line

    def has_room(self, job):
        return self.open if self.holds_nothing else len(self.line + self.expected) < self.places

    def pass_through(self, job):
        self.stamp(job)
        self.count["passed"] += 1

    def enter(self, job):
        self.line.append(job)
        self.flush()

    def flush(self):
        if self.open and self.line and not self.move:
            self.move = Move(self, self.line[0], self.spec["to"], self.leave, self.gone)
            self.move.go_or_wait()

    def leave(self):
        self.line.pop(0)
        self.count["passed"] += 1

    def gone(self):
        self.move = None
        self.flush()
        self.wake()

    def levels(self):
        return {"queue": len(self.line), "_open": self.open}

    def figures(self, window):
        return {"open": self.open, "open_fraction": window.average(self, "_open")}


class Sink(Node):
    counters, tallies = ("count",), ("cycle",)

    def enter(self, job):
        self.count["count"] += 1
        self.seen["clock"].append(self.clock.now)
        self.plant.observe(self, "cycle", job, self.clock.now - job.born)
        self.plant.remove(job)

    def figures(self, window):
        figures = {
            "throughput": window.rate(self.count["count"]),
            "first": min(self.seen["clock"], default=None),
            "last": max(self.seen["clock"], default=None),
        }
        for kind in self.plant.kinds_reported:
            cycles = self.seen["cycle", kind]
            figures |= {f"kinds.{kind}.count": len(cycles), **tally(f"kinds.{kind}.cycle", cycles)}
        return figures
