"""A belt, whose own clock stands still while it is stopped."""

from .breakdowns import Breakdown
from .clock import WORK, Timer
from .figures import tally
from .node import Node
from .timetables import duty


class Belt(Node):
    counters = ("moved", "failures")

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.is_picky = isinstance(spec["pitch"], dict | str)
        self.checks_each = True
        self.hours, self.breakdown = duty(spec, 1), Breakdown(self, self.drive)
        self.on_duty = self.running = self.hours.value(0)
        self.run_time = self.since = 0

    def start_edges(self):
        self.hours.follow(self.clock, self.change_duty)
        self.breakdown.arm()

    def change_duty(self, on_duty):
        self.on_duty = on_duty
        self.drive()
        self.edge()

    def state_needs(self, job):
        job.pitch = self.value(self.spec["pitch"], job)

    def belt_time(self):
        return self.run_time + (self.clock.now - self.since) * self.running

    def timers(self):
        return ()

    def drive(self):
        self.run_time, self.since = self.belt_time(), self.clock.now
        self.running = self.on_duty and not self.breakdown.failed and not self.is_halted()
        for timer in filter(None, self.timers()):
            timer.run(self.running)
        self.breakdown.wear(self.running and bool(self.on_belt()))

    def causes(self):
        return self.downtime.levels(self.breakdown.failed * self.on_duty)

    def figures(self, window):
        pitch, repairs = self.spec["pitch"], tally("repair", self.seen["repair"])
        repairs |= self.downtime.figures(window, 1)
        if isinstance(pitch, dict | str):
            return {"slots": None, "max_rate": None, **repairs}
        return {
            "slots": self.spec["length"] // pitch,
            "max_rate": self.spec["speed"] / pitch,
            **repairs,
        }


class Conveyor(Belt):
    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.next_exit, self.is_refused = 0, False
        self.due = {}  # when each item reaches the end, by the belt's clock
        self.pitches = {}
        self.entry_gap = self.first_item = None

    def timers(self):
        return self.entry_gap, self.first_item

    def on_belt(self):
        return self.jobs

    def is_halted(self):
        return self.is_refused and not self.spec.get("accumulate", True)

    def has_room(self, job):
        spaced = not self.entry_gap or self.entry_gap.over
        pitch = (job.pitch if job else 0) if self.is_picky else self.spec["pitch"]
        return self.running and spaced and sum(self.pitches.values()) + pitch <= self.spec["length"]

    def await_first_item(self):
        job = self.jobs[0]
        time = max(self.due[job], self.next_exit) - self.belt_time()
        self.first_item = Timer(self.clock, time, WORK, lambda: self.reach_end(job))

    def enter(self, job):
        self.take_in(job)
        speed, self.pitches[job] = self.spec["speed"], job.pitch
        self.due[job] = self.belt_time() + self.spec["length"] / speed
        self.entry_gap = Timer(self.clock, job.pitch / speed, WORK, self.offer_room)
        if len(self.jobs) == 1:
            self.await_first_item()
        self.drive()

    def reach_end(self, job):
        self.plant.moved()
        self.send_out(job)

    def send(self, job):
        if not self.move(job).go_or_wait():
            self.is_refused = True
            self.drive()

    def let_go(self, job):
        super().let_go(job)
        self.count["moved"] += 1
        self.next_exit = self.belt_time() + self.pitches.pop(job) / self.spec["speed"]
        self.is_refused = False
        if self.jobs:
            self.await_first_item()
        self.drive()
        self.breakdown.end_job()

    def levels(self):
        return {"on_belt": len(self.jobs), **self.causes()}
