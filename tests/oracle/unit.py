"""One unit of a server, and the work on it."""

from .breakdowns import Breakdown
from .clock import WORK, Timer


class Unit:
    def __init__(self, server):
        self.server, self.breakdown = server, Breakdown(server, self.drive)
        self.visit = self.timer = self.started = self.last_kind = None
        self.paused = False  # by a drop in the schedule
        self.setup_left = 0  # of one that a pre-emption cut short

    @property
    def free(self):
        return not self.visit and not self.breakdown.failed

    @property
    def occupied(self):
        return bool(self.visit) and not self.paused

    @property
    def working(self):
        return bool(self.visit) and self.timer.running

    @property
    def interruptible(self):
        return bool(self.visit) and not self.timer.over and not self.timer.due_now

    def names(self):
        """What `unit` and `previous` stand for."""
        return {"unit": self.server.units.index(self), "previous": self.last_kind or ""}

    def load(self, visit):
        server, kind = self.server, visit.job.kind
        setup, self.setup_left = self.setup_left, 0
        if "setup" in server.spec and self.last_kind not in (None, kind):
            server.count["setups"] += 1
            setup = server.value(server.spec["setup"], visit.job, **self.names())
        self.visit, self.last_kind, self.started = visit, kind, server.clock.ticket()
        self.timer = Timer(server.clock, setup + visit.left, WORK, lambda: server.finish(self))
        self.drive()

    def drive(self):
        if self.visit:
            self.timer.run(not self.paused and not self.breakdown.failed)
        self.breakdown.wear(self.working)

    def setup_to_do(self):
        return max(self.timer.left - self.visit.left, 0)

    def pause(self, restart):
        self.paused = True
        self.drive()
        if restart:
            self.timer.left = self.setup_to_do() + self.visit.service
            self.visit.left = self.visit.service

    def resume(self):
        self.paused = False
        self.drive()

    def interrupt(self):
        self.pause(restart=False)
        self.setup_left = self.setup_to_do()
        self.visit.left = self.timer.left - self.setup_left
        self.unload()

    def unload(self):
        self.visit, self.paused = None, False
