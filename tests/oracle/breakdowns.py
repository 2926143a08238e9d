"""Failures and repairs of one unit or belt."""

from .clock import EDGE, Timer
from .resources import Claim


class Breakdown:
    def __init__(self, node):
        self.node, self.clock, self.spec = node, node.clock, node.spec.get("breakdown")
        self.failed = False
        self.fuse = self.claim = None

    def arm(self):
        if self.spec:
            self.fuse = Timer(self.clock, self.node.value(self.spec["mtbf"]), EDGE, self.fail)
            self.wear(False)

    def wear(self, working):
        if self.fuse:
            self.fuse.run(working or self.spec.get("clock", "calendar") == "calendar")

    def fail(self):
        self.failed = True
        self.node.count["failures"] += 1
        self.node.edge()
        if "needs" in self.spec:
            self.claim = Claim(self.node, self.spec["needs"], None, self.repair)
            self.node.plant.claims.waiting.append(self.claim)
        else:
            self.repair()

    def repair(self):
        time = self.node.value(self.spec["mttr"])
        self.node.seen["repair"].append(time)
        self.clock.after(time, EDGE, self.mend)

    def mend(self):
        self.failed = False
        if self.claim:
            self.claim.give_back()
        self.arm()
        self.node.edge()
