"""A belt: every time on it is a timer that stands still while the belt does."""

from .breakdowns import Breakdown
from .clock import WORK, Timer
from .moves import Move
from .node import Node
from .timetables import duty


class Conveyor(Node):
    counters = ("moved",)

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.slots = spec["length"] // spec["pitch"]
        self.travel, self.headway = spec["length"] / spec["speed"], spec["pitch"] / spec["speed"]
        self.hours, self.breakdown = duty(spec, 1), Breakdown(self)
        self.on_duty = self.hours.value(0)
        self.items = []  # (job, the timer of its travel)
        self.entry_gap = self.exit_gap = self.move = None

    def start(self):
        self.breakdown.arm()
        self.hours.follow(self.clock, self.change_duty)

    def change_duty(self, on_duty):
        self.on_duty = on_duty
        self.edge()

    def is_running(self):
        return bool(self.on_duty) and not self.breakdown.failed

    def present(self):
        return [job for job, _ in self.items]

    def has_room(self, job):
        spaced = not self.expected and (not self.entry_gap or self.entry_gap.over)
        return self.is_running() and spaced and len(self.items) < self.slots

    def drive(self):
        for timer in (*(timer for _, timer in self.items), self.entry_gap, self.exit_gap):
            if timer:
                timer.run(self.is_running())
        self.breakdown.wear(self.is_running() and bool(self.items))

    def settle(self):
        self.drive()
        self.plant.claims.grant()
        self.wake()

    def enter(self, job):
        self.items.append((job, Timer(self.clock, self.travel, WORK, self.offer)))
        self.entry_gap = Timer(self.clock, self.headway, WORK, self.wake)
        self.drive()

    def offer(self):
        spaced = not self.exit_gap or self.exit_gap.over
        if self.items and self.items[0][1].over and spaced and not self.move:
            self.plant.moved()
            self.move = Move(self, self.items[0][0], self.spec["to"], self.leave, self.wake)
            self.move.go_or_wait()

    def leave(self):
        self.items.pop(0)
        self.count["moved"] += 1
        self.move, self.exit_gap = None, Timer(self.clock, self.headway, WORK, self.offer)
        self.drive()

    def levels(self):
        return {"on_belt": len(self.items)}

    def figures(self, window):
        return {"slots": self.slots, "max_rate": 1 / self.headway}
