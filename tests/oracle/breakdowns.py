"""Failures and repairs of one unit or belt. `changed` is called after each."""

from .clock import EDGE, Timer
from .resources import Claim, give_back


class Breakdown:
    def __init__(self, node, changed):
        self.node, self.clock, self.spec = node, node.clock, node.spec.get("breakdown")
        self.changed = changed
        self.failed, self.is_new, self.fuse = False, False, None

    def arm(self, at_first_use=False):
        """A unit that wears only as it works gets its first life when it is first taken."""
        self.is_new = at_first_use and self.spec and self.spec.get("clock") == "busy"
        if self.spec and not self.is_new:
            self.crew = self.node.needs_of(self.spec)
            self.fuse = Timer(self.clock, self.node.value(self.spec["mtbf"]), EDGE, self.fail)
            self.wear(False)

    def wear(self, working):
        if self.fuse:
            self.fuse.run(working or self.spec.get("clock", "calendar") == "calendar")

    def fail(self):
        self.failed = True
        self.node.count["failures"] += 1
        self.changed()
        if self.crew:
            rank = self.node.rank_of(self.spec["needs"])
            self.node.plant.claims.add(Claim(self.crew, rank, self.clock.ticket(), self.staff))
        else:
            self.repair()
        self.node.edge()

    def staff(self, claim):
        self.node.plant.claims.withdraw(claim)
        claim.take()
        self.repair()

    def repair(self):
        time = self.node.value(self.spec["mttr"])
        self.node.seen["repair"].append(time)
        self.clock.after(time, EDGE, self.mend)

    def mend(self):
        self.failed = False
        give_back(self.crew)
        self.arm()
        self.changed()
        self.node.edge()
