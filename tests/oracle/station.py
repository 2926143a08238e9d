"""What servers share, however they serve: who is turned away, and what is counted."""

from .figures import tally
from .jobs import Job, expected
from .line import Line, Visit
from .timetables import duty

TURNED_AWAY = ("reneged", "balked", "overflowed")


class Station(Line):
    timed = True
    counters = ("arrived", "completed", *TURNED_AWAY, "failures", "preemptions", "setups")
    tallies = ("wait", "service", "response")

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.hours = duty(spec, spec.get("units", 1))
        self.level, self.size = self.hours.value(0), int(spec.get("units", self.hours.highest))
        leaves = spec.get("leaves", [])
        self.leaves = [leaves] if isinstance(leaves, str) else leaves

    def start_edges(self):
        self.hours.follow(self.clock, self.change_level)

    def start(self):
        for _ in range(int(self.spec.get("initial", 0))):
            job = Job(self.clock.now)
            self.label(job, {"kind": "item"})
            self.plant.jobs.append(job)
            self.arrive(job)

    def balks(self, job):
        return "balk" in self.spec and self.value(self.spec["balk"]["p"], job) >= 1

    def note_passing(self, job, what):
        self.count.update(["arrived", what])

    def note_arrival(self, job):
        self.count["arrived"] += 1
        self.take_in(job)
        return Visit(job, self.clock.ticket())

    def service_time(self, job, **local):
        on_route = job.step if job.step and job.step["at"] == self.name else {}
        return self.value((self.spec | job.attrs | on_route)["service"], job, **local)

    def work_per_job(self):
        return expected(self.spec["service"]) / self.size

    def note_start(self, visit, **local):
        job, visit.start = visit.job, self.clock.now
        self.plant.observe(self, "wait", job, visit.start - job.entry)
        job.rooms = {name: kind for name, kind in job.rooms.items() if name not in self.leaves}
        self.act("on_start", job, **local)

    def note_end(self, visit):
        self.plant.moved()
        self.count["completed"] += 1
        self.seen["service"].append(visit.service)
        self.plant.observe(self, "response", visit.job, self.clock.now - visit.job.entry)
        self.plant.observe(self, "finished wait", visit.job, visit.start - visit.job.entry)

    def amounts(self):
        return {"busy": self.unit_states()[0], "units": self.size}

    def levels(self):
        """Units are off duty by number: idle ones go first, then blocked ones."""
        working, stalled, blocked, free = self.unit_states()
        spare = max(int(self.level) - working - stalled, 0)
        blocked = min(blocked, spare)
        idle = min(free, spare - blocked)
        return {
            "queue": len(self.waiting()),
            "present": len(self.jobs),
            "_utilization": working,
            "_blocked": blocked,
            "_idle": idle,
            "_down": self.size - working - blocked - idle,
            "_scheduled": max(self.level, working),
        }

    def figures(self, window):
        shares = ("utilization", "blocked", "idle", "down")
        figures = {name: window.average(self, f"_{name}", self.size) for name in shares}
        scheduled = window.average(self, "_scheduled")
        figures |= {
            "throughput": window.rate(self.count["completed"]),
            "remaining": len(self.jobs),
            "scheduled_utilization": window.average(self, "_utilization", scheduled),
        }
        if "breakdown" in self.spec:
            figures |= tally("repair", self.seen["repair"])
        for kind in self.plant.kinds:
            figures[f"kinds.{kind}.completed"] = len(self.seen["response", kind])
            for name in ("wait", "response"):
                figures |= tally(f"kinds.{kind}.{name}", self.seen[name, kind])
        return figures
