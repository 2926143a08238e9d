"""Nodes that do no work on a job: delays, junctions and sinks."""

from .clock import WORK
from .figures import tally
from .node import Node


class Delay(Node):
    in_order = True
    counters, tallies = ("completed",), ("time",)

    def enter(self, job):
        self.take_in(job)
        time = self.value(self.spec["time"], job)
        self.seen["time"].append(time)
        self.clock.after(time, WORK, lambda: self.finish(job))

    def finish(self, job):
        self.plant.moved()
        self.count["completed"] += 1
        self.send_out(job)

    def levels(self):
        return {"inside": len(self.jobs)}

    def figures(self, window):
        return {"throughput": window.rate(self.count["completed"])}


class Junction(Node):
    holds_nothing = True
    counters = ("entered",)

    def note_passing(self, job, what):
        self.count["entered"] += 1
        if any(self.name in server.leaves for server in self.plant.servers):
            job.rooms.setdefault(self.name, job.kind)

    def present(self):
        return [job for job in self.plant.everyone() if self.name in job.rooms]

    def levels(self):
        return {"inside": len(self.present())}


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
        for kind in self.plant.kinds:
            cycles = self.seen["cycle", kind]
            figures |= {f"kinds.{kind}.count": len(cycles), **tally(f"kinds.{kind}.cycle", cycles)}
        return figures
