"""A server that gives each job a unit of its own."""

from math import inf

from .clock import EDGE
from .jockeying import Jockeying
from .moves import Move
from .resources import Claim, give_back
from .sharing import Inexact
from .station import Station
from .unit import Unit


class Server(Jockeying, Station):
    has_units = True

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.units = [Unit(self) for _ in range(self.size)]
        self.driven_out = []

    def start_edges(self):
        super().start_edges()
        self.level = self.duty_now()
        for unit in self.units:
            unit.breakdown.arm(at_first_use=True)

    def duty_now(self):
        return self.value(self.spec["on_duty"]) if "on_duty" in self.spec else self.level

    def follow_level(self):
        if has_changed := self.duty_now() != self.level:
            self.change_level(self.duty_now())
        return has_changed

    def amounts(self):
        up = min(self.level, sum(not unit.breakdown.failed for unit in self.units))
        return super().amounts() | {"idle": self.openings(), "up": up}

    def claiming(self):
        return [visit for visit in self.line if visit.claim]

    def occupied(self):
        return sum(unit.occupied for unit in self.units)

    def paused(self):
        return sorted((unit for unit in self.units if unit.paused), key=lambda unit: unit.started)

    def interruptible(self):
        return [unit for unit in self.units if unit.interruptible]

    def is_up(self):
        return self.level > 0 and not all(unit.breakdown.failed for unit in self.units)

    def openings(self):
        """How many jobs could start now, resources aside."""
        free = sum(unit.free for unit in self.units)
        return 0 if self.paused() else max(0, min(free, int(self.level) - self.occupied()))

    def unit_states(self):
        working = sum(unit.working for unit in self.units)
        stalled = sum(unit.occupied and unit.breakdown.failed for unit in self.units)
        free = sum(unit.free for unit in self.units)
        return working, stalled, self.occupied() - working - stalled, free

    def has_room(self, job):
        if len(self.waiting()) < self.places or self.pushable(job):
            return True
        if self.openings() > len(self.claiming()):
            return not self.needs or self.plant.claims.fits(Claim(job.needs, job.rank))
        return not self.claiming() and bool(self.prey(job)) and self.inherits_needs(job.rank)

    def pass_time(self, span):
        self.seen["setting up"] += [unit.setup_within(span) for unit in self.units]

    def pushable(self, job):
        lower = [v for v in self.line if v.start is None and v.job.priority < job.priority]
        return lower[-1] if lower and "push_out" in self.spec else None

    def drive_out(self, job, way, count):
        self.count[count] += 1
        self.driven_out.append((way, job))
        self.plant.agenda.append(self)

    def send_one(self):
        if not self.driven_out:
            return False
        way, job = min(self.driven_out, key=lambda each: each[0])
        self.driven_out.remove((way, job))
        gone = Move(self, job, self.spec[way], lambda _, enter: enter(), is_onward=False).go()
        assert gone, "such a target always has room"
        return True

    def prey(self, job):
        if "preempt" not in self.spec or self.paused() or self.occupied() > self.level:
            return None
        units = [
            u for u in self.interruptible() if u.working and u.visit.job.priority < job.priority
        ]
        return min(units, key=lambda unit: (unit.visit.job.priority, -unit.started), default=None)

    def inherits_needs(self, rank):
        """Whether a claim of this rank would get what a victim returns."""
        rivals = [claim for claim in self.plant.claims.waiting if claim.rank >= rank]
        return all(
            resource.in_use <= resource.capacity
            and rank >= resource.floor
            and all(resource not in claim.needs for claim in rivals)
            for resource in self.needs
        )

    def change_level(self, level):
        self.level, rule = level, self.spec.get("on_close", "pause")
        units = [unit for unit in self.interruptible() if not unit.paused and rule != "finish"]
        for unit in sorted(units, key=lambda unit: unit.started)[int(level) :]:
            unit.pause(restart=rule == "restart")
        self.edge()

    def enter(self, job, entry=None, deadline=None):
        visit = self.note_arrival(job)
        job.entry = job.entry if entry is None else entry
        self.begin_wait(visit, deadline)
        if self.spec.get("discipline") == "shortest":
            visit.service = self.service_time(job)
        self.line_up(visit, self.first_key(visit), visit.ticket)
        self.dispatch()
        if visit in self.line and not visit.claim and (unit := self.prey(job)):
            self.count["preemptions"] += 1
            self.evict(unit, self.spec["preempt"])
            self.dispatch()
        if self.needs:
            self.plant.claims.meet()
        if (
            len(self.waiting()) > self.places
            and visit in self.line
            and (last := self.pushable(job))
        ):
            self.walk_out(last)
            self.drive_out(last.job, "push_out", "pushed_out")

    def free_unit(self):
        return next(unit for unit in self.units if unit.free)

    def first_key(self, visit):
        """Without needs, a key that is an expression is left until the pick."""
        if not isinstance(self.discipline, dict):
            return self.sort_key(visit)
        if self.needs and not self.plant.reads_only_job(*self.discipline.values()):
            raise Inexact  # the rules do not say when the pick is made
        return self.sort_key(visit) if self.needs else 0

    def line_up(self, visit, *place):
        """A job that goes before one with a claim claims too, at its age if it takes its turn."""
        claiming, visit.place = self.claiming(), place
        self.line = sorted([*self.line, visit], key=lambda visit: visit.place)
        if claiming and place < claiming[-1].place:
            self.claim(visit, claiming[-1].age if len(claiming) >= self.openings() else None)

    def leave_line(self, visit):
        super().leave_line(visit)
        self.drop_claim(visit)

    def walk_out(self, visit):
        super().walk_out(visit)
        if self.needs:
            self.dispatch()
            self.plant.claims.meet()

    def renege(self, visit):
        super().renege(visit)
        self.invite_jockey()

    def claim(self, visit, age=None):
        if visit.start is None:
            visit.age = age or self.clock.ticket()
        visit.claim = self.plant.claims.add(
            Claim(visit.job.needs, visit.job.rank, visit.age, self.met)
        )

    def drop_claim(self, visit):
        if visit.claim:
            self.plant.claims.withdraw(visit.claim)
        visit.claim = None

    def resume_paused(self):
        for unit in self.paused()[: max(0, int(self.level) - self.occupied())]:
            unit.resume()

    def dispatch(self):
        """Resume and start what can go on; with needs, claim for it."""
        self.resume_paused()
        openings = self.openings()
        for visit in self.line[openings:]:
            self.drop_claim(visit)
        for visit in self.line[:openings]:
            if not self.needs:
                self.leave_line(first := self.in_turn(**self.free_unit().names())[0])
                self.begin(first)
            elif not visit.claim:
                self.claim(visit)

    def met(self, claim):
        """Among claims of one rank the discipline says who starts."""
        visit, first = next(visit for visit in self.line if visit.claim is claim), self.line[0]
        if (first.job.rank, first.job.needs) == (claim.rank, claim.needs):
            first.claim, visit.claim, first.age, visit.age = (
                claim,
                first.claim,
                visit.age,
                first.age,
            )
            visit = first
        self.leave_line(visit)
        claim.take()
        self.begin(visit)
        self.offer_room()

    def begin(self, visit):
        self.plant.moved()
        unit = self.free_unit()
        if unit.breakdown.is_new:
            unit.breakdown.arm()
        if visit.start is None:
            self.note_start(visit, **unit.names())
        if visit.service is None:
            visit.service = self.service_time(visit.job, **unit.names())
        if visit.left is None:
            visit.left = visit.service
        unit.load(visit)

    def evict(self, unit, rule):
        visit = unit.visit
        unit.interrupt()
        give_back(visit.job.needs if self.needs else {})
        if unit.breakdown.due:
            self.clock.after(0, EDGE, unit.breakdown.catch_up)
        if "eject" in self.spec:
            self.let_go(visit.job)
            self.drive_out(visit.job, "eject", "ejected")
            return
        if rule != "resume":
            visit.left, visit.service = None, visit.service if rule == "restart" else None
        key = -visit.job.priority if self.spec.get("discipline") == "priority" else -inf
        self.line_up(visit, key, -self.clock.ticket())

    def keep_for_next_job(self, unit):
        claims = len(self.claiming())
        usable = not unit.breakdown.failed and not self.paused()
        if self.line[claims:] and usable and self.occupied() + claims <= self.level:
            self.set_floor(self.line[claims].job.rank)

    def set_floor(self, rank):
        for resource in self.needs:
            resource.floor = rank
            resource.use(0)

    def note_ends(self, unit):
        self.note_end(unit.visit)

    def finish(self, unit):
        self.note_ends(unit)
        unit.drive()
        if unit.breakdown.end_job():
            (self.dispatch if self.needs else self.plant.claims.meet)()
        for visit in (unit.visit, *unit.rest):
            self.act("on_finish", visit.job)
        if self.needs:
            give_back(unit.visit.job.needs)
            self.keep_for_next_job(unit)
            self.plant.claims.meet()
        move = Move(self, unit.visit.job, self.spec["to"], lambda *way: self.vacate(unit, *way))
        if not move.go_or_wait():
            self.open_claims()

    def open_claims(self):
        if self.needs:
            self.set_floor(-inf)
            self.plant.claims.meet()

    def vacate(self, unit, destination, enter):
        job_claims_first = self.needs and destination.needs and destination is not self
        self.let_go(unit.visit.job)
        self.offer_room()
        if job_claims_first and len(destination.waiting()) < destination.places:
            self.keep_for_next_job(unit)
        unit.unload()
        if job_claims_first:
            enter()
        self.dispatch()
        self.open_claims()
        if not job_claims_first:
            enter()
        self.invite_jockey()
