"""What servers share, however they serve: who is let in, who is turned away, what is counted."""

from .figures import tally
from .moves import Move
from .node import Node
from .timetables import duty

COUNTERS = "arrived completed reneged balked overflowed failures preemptions setups"


class Station(Node):
    timed = True
    counters, tallies = tuple(COUNTERS.split()), ("wait", "service", "response")

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.hours = duty(spec, spec.get("units", 1))
        self.level, self.size = self.hours.value(0), int(self.hours.highest)
        leaves = spec.get("leaves", [])
        self.leaves = [leaves] if isinstance(leaves, str) else leaves

    def start(self):
        self.hours.follow(self.clock, self.change_level)
        for _ in range(int(self.spec.get("initial", 0))):
            job = self.plant.make(self)
            self.plant.admit(job)
            self.arrive(job, True, initial=True)

    def change_level(self, level):
        self.level = level
        self.edge()

    def balks(self, job):
        return "balk" in self.spec and self.value(self.spec["balk"]["p"], job) >= 1

    def turns_away(self, job):
        return "overflow" in self.spec or self.balks(job)

    def arrive(self, job, fits, initial=False):
        self.count["arrived"] += 1
        if not initial and self.balks(job):
            self.divert(job, "balked", self.spec["balk"].get("to"))
        elif not fits:
            self.divert(job, "overflowed", self.spec["overflow"])
        else:
            super().arrive(job, fits)

    def divert(self, job, counter, route):
        self.count[counter] += 1
        if route is None:
            self.plant.remove(job)
        else:
            assert Move(self, job, route).go(), "such a target always has room"

    def service_time(self, job):
        at, service = job.step_service or (None, None)
        if at != self.name or service is None:
            service = job.attrs.get("service", self.spec.get("service"))
        return self.value(service, job)

    def work_per_job(self, job):
        return self.value(self.spec["service"], job) / self.size

    def note_start(self, visit):
        visit.start = self.clock.now
        self.plant.observe(self, "wait", visit.job, visit.start - visit.entry)
        visit.job.passed = [name for name in visit.job.passed if name not in self.leaves]

    def note_end(self, visit):
        self.plant.moved()
        self.count["completed"] += 1
        self.seen["service"].append(visit.service)
        self.plant.observe(self, "response", visit.job, self.clock.now - visit.entry)
        self.plant.observe(self, "finished wait", visit.job, visit.start - visit.entry)

    def levels(self):
        working, blocked, idle, overtime = self.unit_states()
        return {
            "queue": len(self.waiting()),
            "present": len(self.present()),
            "_working": working,
            "_blocked": blocked,
            "_idle": idle,
            "_down": self.size - working - blocked - idle,
            "_scheduled": self.level + overtime,
        }

    def figures(self, window):
        shares = {
            "utilization": "_working",
            "blocked": "_blocked",
            "idle": "_idle",
            "down": "_down",
        }
        figures = {name: window.average(self, key, self.size) for name, key in shares.items()}
        scheduled = window.average(self, "_scheduled")
        figures |= {
            "throughput": window.rate(self.count["completed"]),
            "remaining": len(self.present()),
            "scheduled_utilization": window.average(self, "_working", scheduled),
        }
        if "breakdown" in self.spec:
            figures |= tally("repair", self.seen["repair"])
        for kind in self.plant.kinds_reported:
            figures[f"kinds.{kind}.completed"] = len(self.seen["response", kind])
            for name in ("wait", "response"):
                figures |= tally(f"kinds.{kind}.{name}", self.seen[name, kind])
        return figures
