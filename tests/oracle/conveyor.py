"""A belt, whose own clock stands still while it is stopped."""

from .breakdowns import Breakdown
from .clock import WORK, Timer
from .figures import tally
from .node import Node
from .timetables import duty


class Conveyor(Node):
    counters = ("moved", "failures")

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.slots = spec["length"] // spec["pitch"]
        self.travel, self.headway = spec["length"] / spec["speed"], spec["pitch"] / spec["speed"]
        self.hours, self.breakdown = duty(spec, 1), Breakdown(self, self.drive)
        self.on_duty = self.running = self.hours.value(0)
        self.run_time = self.since = self.next_exit = 0
        self.due = {}  # when each item reaches the end, by the belt's clock
        self.entry_gap = self.first_item = None

    def start_edges(self):
        self.hours.follow(self.clock, self.change_duty)
        self.breakdown.arm()

    def change_duty(self, on_duty):
        self.on_duty = on_duty
        self.drive()
        self.edge()

    def belt_time(self):
        return self.run_time + (self.clock.now - self.since) * self.running

    def drive(self):
        self.run_time, self.since = self.belt_time(), self.clock.now
        self.running = self.on_duty and not self.breakdown.failed
        for timer in filter(None, (self.entry_gap, self.first_item)):
            timer.run(self.running)
        self.breakdown.wear(self.running and bool(self.jobs))

    def has_room(self, job):
        spaced = not self.entry_gap or self.entry_gap.over
        return self.running and spaced and len(self.jobs) < self.slots

    def await_first_item(self):
        job = self.jobs[0]
        time = max(self.due[job], self.next_exit) - self.belt_time()
        self.first_item = Timer(self.clock, time, WORK, lambda: self.reach_end(job))

    def enter(self, job):
        self.take_in(job)
        self.due[job] = self.belt_time() + self.travel
        self.entry_gap = Timer(self.clock, self.headway, WORK, self.offer_room)
        if len(self.jobs) == 1:
            self.await_first_item()
        self.drive()

    def reach_end(self, job):
        self.plant.moved()
        self.send_out(job)

    def let_go(self, job):
        super().let_go(job)
        self.count["moved"] += 1
        self.next_exit = self.belt_time() + self.headway
        if self.jobs:
            self.await_first_item()
        self.drive()

    def levels(self):
        return {"on_belt": len(self.jobs)}

    def figures(self, window):
        repairs = tally("repair", self.seen["repair"])
        return {"slots": self.slots, "max_rate": 1 / self.headway, **repairs}
