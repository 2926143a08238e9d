"""A server whose units are shared equally by all who are present."""

from fractions import Fraction

from .clock import WORK
from .station import Station


class Inexact(Exception):
    """A speed such as a third is rounded in binary, and then the rules promise no exact ties."""


class SharingServer(Station):
    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.served = []
        self.since, self.speed, self.timer = 0, 0, None

    def is_up(self):
        return self.level > 0

    def amounts(self):
        spare = max(self.level - len(self.jobs), 0)
        return super().amounts() | {"idle": spare, "up": self.level}

    def has_room(self, job):
        return len(self.jobs) < self.level + self.places

    def unit_states(self):
        return (
            min(int(self.level), len(self.served)),
            0,
            len(self.jobs) - len(self.served),
            self.size,
        )

    def catch_up(self):
        """Give every job the service that it has had since the last change."""
        is_binary = all(part.bit_count() < 2 for part in self.speed.as_integer_ratio())
        if self.clock.now > self.since and not is_binary:
            raise Inexact
        for visit in self.served:
            visit.left -= self.speed * (self.clock.now - self.since)
        self.since = self.clock.now

    def replan(self):
        self.speed = min(1, Fraction(self.level, len(self.served) or 1))
        if self.timer and self.timer.due_now:
            return
        if self.timer:
            self.timer.cancel()
        left = min((visit.left for visit in self.served), default=None)
        if left == 0 or (left and self.speed):
            self.timer = self.clock.after(left and left / self.speed, WORK, self.finish)

    def change_level(self, level):
        self.catch_up()
        self.level = level
        self.replan()
        self.edge()

    def enter(self, job):
        self.catch_up()
        visit = self.note_arrival(job)
        self.note_start(visit)
        visit.left = visit.service = self.service_time(job)
        self.served.append(visit)
        self.replan()

    def finish(self):
        self.catch_up()
        visit = min(self.served, key=lambda visit: visit.left)
        self.served.remove(visit)
        self.note_end(visit)
        self.replan()
        self.act("on_finish", visit.job)
        self.send_out(visit.job)
