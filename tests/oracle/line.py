"""A waiting line: whose turn it is, and who gives up."""

from dataclasses import dataclass
from fractions import Fraction

from .clock import PATIENCE
from .jobs import Job
from .moves import Move
from .node import Node


@dataclass(eq=False)
class Visit:
    job: Job
    ticket: int
    start: Fraction = None
    service: Fraction = None
    left: Fraction = None  # of the service
    place: tuple = None  # the lowest in the line goes first
    patience: object = None
    claim: object = None
    age: int = None  # of its claim
    move: Move = None  # out of a buffer, once it has been tried


class Line(Node):
    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.line, self.discipline = [], spec.get("discipline")

    def waiting(self):
        return [visit.job for visit in self.line if visit.start is None]

    def sort_key(self, visit, **local):
        match self.discipline:
            case "lifo":
                return -visit.ticket
            case "priority":
                return -visit.job.priority
            case "shortest":
                return visit.service
            case {"lowest": key}:
                return self.value(key, visit.job, **local)
            case {"highest": key}:
                return -self.value(key, visit.job, **local)
        return 0

    def in_turn(self, **local):
        """The line in the order of this moment. No key of the job alone changes as it waits."""
        if isinstance(self.discipline, dict):
            return sorted(
                self.line, key=lambda visit: (self.sort_key(visit, **local), visit.ticket)
            )
        return sorted(self.line, key=lambda visit: visit.place)

    def join(self, job):
        self.take_in(job)
        visit = Visit(job, self.clock.ticket())
        self.begin_wait(visit)
        visit.place = self.sort_key(visit), visit.ticket
        self.line.append(visit)
        return visit

    def begin_wait(self, visit, deadline=None):
        visit.job.waiting_since, renege = self.clock.now, self.spec.get("renege", {})
        if "after" in renege:
            if deadline is None:
                deadline = self.clock.now + self.value(renege["after"], visit.job)
            visit.patience = self.clock.at(deadline, PATIENCE, lambda: self.renege(visit))

    def leave_line(self, visit):
        self.line.remove(visit)
        visit.job.end_wait(self.clock.now)
        if visit.patience:
            visit.patience.cancel()

    def note_wait(self, job):
        for name in ("wait", "finished wait"):
            self.plant.observe(self, name, job, self.clock.now - job.entry)

    def walk_out(self, visit):
        self.leave_line(visit)
        self.let_go(visit.job)
        self.offer_room()

    def renege(self, visit):
        job = visit.job
        self.count["reneged"] += 1
        self.plant.observe(self, "reneged wait", job, self.clock.now - job.entry)
        self.walk_out(visit)
        route = self.spec["renege"].get("to")
        gone = Move(self, job, route, lambda _, enter: enter(), is_onward=False).go()
        assert gone, "such a target always has room"

    def review(self):
        condition = self.spec.get("renege", {}).get("when", False)
        for visit in sorted(self.line, key=lambda visit: visit.place):
            if visit.start is None and self.value(condition, visit.job):
                self.renege(visit)
                return True
        return False
