"""Nodes at which every waiting job claims, because needs differ or have alternatives."""

from math import inf

from .holding import Seize
from .needs import options
from .resources import Claim, request
from .server import Server


def could_start(node, job):
    ways = options(node, node.spec["needs"], job)
    return any(node.plant.claims.fits(Claim(way.needs, way.rank)) for way in ways)


def take(job, claim):
    claim.take()
    job.needs, job.rank = claim.needs, claim.rank
    job.attrs |= claim.option.labels


class SkillServer(Server):
    is_held = is_reserved = False

    def has_room(self, job):
        if len(self.waiting()) < self.places or self.pushable(job):
            return True
        return self.openings() > 0 and could_start(self, job)

    def line_up(self, visit, *place):
        visit.place = place
        self.line = sorted([*self.line, visit], key=lambda visit: visit.place)
        self.claim(visit)

    def claim(self, visit, age=None):
        if visit.start is None:
            visit.age = age or self.clock.ticket()
        visit.claim = request(self, visit.job.options, self.met, self, visit.age, visit)

    def drop_claim(self, visit):
        self.plant.claims.withdraw(*visit.claim or ())
        visit.claim = None

    def may_start(self):
        return self.openings() > 0

    def hold(self):
        if self.is_held == self.may_start():
            self.is_held = not self.is_held
            for visit in self.claiming():
                self.plant.claims.changed.update(*(claim.needs for claim in visit.claim))

    def dispatch(self):
        self.resume_paused()
        self.hold()

    def met(self, claim):
        self.leave_line(claim.visit)
        take(claim.visit.job, claim)
        self.begin(claim.visit)
        self.offer_room()
        self.hold()

    def keep_for_next_job(self, unit):
        usable = not unit.breakdown.failed and not self.paused()
        if self.is_held and usable and self.occupied() <= self.level:
            ranks = (claim.rank for visit in self.claiming() for claim in visit.claim)
            self.set_floor(max(ranks, default=-inf))

    def set_floor(self, rank):
        if self.is_reserved or rank > -inf:
            super().set_floor(rank)
        self.is_reserved = rank > -inf


class SkillSeize(Seize):
    is_held = False

    def has_room(self, job):
        if len(self.jobs) < self.places:
            return True
        return len(self.jobs) == len(self.line) and could_start(self, job)

    def enter(self, job):
        visit = self.join(job)
        visit.claim = request(self, job.options, self.met, self, visit.ticket, visit)
        self.plant.claims.meet()

    def met(self, claim):
        job = claim.visit.job
        self.plant.moved()
        self.leave_line(claim.visit)
        take(job, claim)
        job.held += claim.needs.items()
        self.note_wait(job)
        self.send_out(job)

    def drop_claim(self, visit):
        self.plant.claims.withdraw(*visit.claim)
