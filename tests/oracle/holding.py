"""Resources that a job keeps over several nodes."""

from .node import Node
from .resources import Claim


class Seize(Node):
    tallies = ("wait",)

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.line = []

    def waiting(self):
        return self.jobs

    def has_room(self, job):
        if len(self.jobs) < self.places:
            return True
        return self.jobs == self.line and self.plant.claims.fits(Claim(self.needs, job.rank))

    def enter(self, job):
        def met(claim):
            self.plant.moved()
            self.plant.claims.withdraw(claim)
            self.line.remove(job)
            claim.take()
            job.held += self.needs.items()
            self.plant.observe(self, "wait", job, self.clock.now - job.entry)
            self.send_out(job)

        self.take_in(job)
        self.line.append(job)
        self.plant.claims.add(Claim(self.needs, job.rank, self.clock.ticket(), met))
        self.plant.claims.meet()

    def levels(self):
        return {"queue": len(self.jobs)}


class Release(Node):
    def enter(self, job):
        """A copy also returns what its original holds, and a pack what its members hold."""
        holders, original = job.contents(), job.original
        while original:
            holders.append(original)
            original = original.original
        self.plant.release(holders, self.spec.get("resources"))
        super().enter(job)
