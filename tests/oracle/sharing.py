"""A server whose units are shared equally by all who are present."""

from fractions import Fraction

from .clock import WORK
from .moves import Move
from .node import Visit
from .station import Station


class Share(Visit):
    service = left = None


class SharingServer(Station):
    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.served, self.done = [], []
        self.since, self.speed, self.timer = 0, 0, None

    def present(self):
        return [visit.job for visit in self.served + self.done]

    def is_up(self):
        return self.level > 0

    def interruptible(self):
        return []

    def has_room(self, job):
        return len(self.present() + self.expected) < self.size + self.places

    def unit_states(self):
        working = min(self.level, len(self.served))
        blocked = min(self.level - working, len(self.done))
        return working, blocked, self.level - working - blocked, 0

    def catch_up(self):
        for visit in self.served:
            visit.left -= self.speed * (self.clock.now - self.since)
        self.since = self.clock.now

    def replan(self):
        if self.timer:
            self.timer.cancel()
        self.speed = min(1, Fraction(self.level, len(self.served) or 1))
        visit = min(self.served, key=lambda visit: visit.left, default=None)
        if visit and (self.speed or not visit.left):
            time = visit.left and visit.left / self.speed
            self.timer = self.clock.after(time, WORK, lambda: self.finish(visit))

    def settle(self):
        self.catch_up()
        self.replan()
        self.wake()

    def enter(self, job):
        self.catch_up()
        visit = self.visit(job, Share)
        self.note_start(visit)
        visit.left = visit.service = self.service_time(job)
        self.served.append(visit)
        self.replan()

    def finish(self, visit):
        self.catch_up()
        self.served.remove(visit)
        self.done.append(visit)
        self.note_end(visit)
        self.replan()
        leave = lambda: self.done.remove(visit)  # noqa: E731
        Move(self, visit.job, self.spec["to"], leave, self.wake).go_or_wait()
