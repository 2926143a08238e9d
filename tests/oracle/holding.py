"""Resources that a job keeps over several nodes."""

from .node import Node, Outlet
from .resources import Claim


class Seize(Node):
    tallies = ("wait",)

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.line, self.outlet = [], Outlet(self)

    def waiting(self):
        return self.line + self.outlet.jobs

    def has_room(self, job):
        if len(self.waiting() + self.expected) < self.places:
            return True
        wish = Claim(self, self.spec["needs"], job, None)
        met = any(claim is wish for claim, _ in self.plant.claims.grantable([wish]))
        return met and not self.outlet.jobs

    def enter(self, job):
        visit = self.visit(job)

        def granted():
            self.line.remove(job)
            job.held += claim.amounts.items()
            self.plant.observe(self, "wait", job, self.clock.now - visit.entry)
            self.outlet.add(job)

        claim = Claim(self, self.spec["needs"], job, granted)
        self.line.append(job)
        self.plant.claims.waiting.append(claim)
        self.plant.claims.grant()

    def levels(self):
        return {"queue": len(self.waiting())}


class Release(Node):
    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.outlet = Outlet(self)

    def present(self):
        return self.outlet.jobs

    def enter(self, job):
        self.plant.release(job, self.spec.get("resources"))
        self.outlet.add(job)
