"""Resources that a job keeps over several nodes."""

from .line import Line
from .node import Node
from .resources import Claim


class Seize(Line):
    counters, tallies = ("reneged",), ("wait",)

    def waiting(self):
        return self.jobs

    def has_room(self, job):
        if len(self.jobs) < self.places:
            return True
        is_next = len(self.jobs) == len(self.line)
        return is_next and self.plant.claims.fits(Claim(job.needs, job.rank))

    def enter(self, job):
        visit = self.join(job)
        visit.claim = self.plant.claims.add(Claim(job.needs, job.rank, visit.ticket, self.met))
        self.plant.claims.meet()

    def met(self, claim):
        """Among equal claims the discipline says who goes on."""
        visit, first = next(each for each in self.line if each.claim is claim), self.in_turn()[0]
        if (first.claim.rank, first.claim.needs) == (claim.rank, claim.needs):
            first.claim, visit.claim, visit = claim, first.claim, first
        self.plant.moved()
        self.leave_line(visit)
        claim.take()
        visit.job.held += claim.needs.items()
        self.note_wait(visit.job)
        self.send_out(visit.job)

    def leave_line(self, visit):
        super().leave_line(visit)
        self.plant.claims.withdraw(visit.claim)

    def walk_out(self, visit):
        super().walk_out(visit)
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
