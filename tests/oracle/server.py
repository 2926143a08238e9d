"""A server that gives each job a unit of its own."""

from .breakdowns import Breakdown
from .clock import PATIENCE, WORK, Timer
from .moves import Move, least_entries
from .node import Visit
from .resources import Claim
from .station import Station


class Stay(Visit):
    service = left = patience = claim = None
    victim = 0  # once interrupted, when that was


class Unit:
    def __init__(self, server):
        self.server, self.breakdown = server, Breakdown(server)
        self.visit = self.timer = self.started = self.previous = None
        self.setting_up = self.blocked = self.off_duty = False

    @property
    def free(self):
        return not self.visit and not self.breakdown.failed

    @property
    def working(self):
        return bool(self.visit) and self.timer.running


class Server(Station):
    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.units = [Unit(self) for _ in range(self.size)]
        self.line = []

    def start(self):
        for unit in self.units:
            unit.breakdown.arm()
        super().start()

    def occupied(self):
        return [unit for unit in self.units if unit.visit]

    def waiting(self):
        return [visit.job for visit in self.line if visit.start is None]

    def present(self):
        return [visit.job for visit in self.line + [unit.visit for unit in self.occupied()]]

    def is_up(self):
        return self.level > 0 and not all(unit.breakdown.failed for unit in self.units)

    def openings(self):
        """How many jobs could start now, resources aside."""
        free = sum(unit.free for unit in self.units)
        return int(max(0, min(free, self.level - len(self.occupied()))))

    def unit_states(self):
        working = [unit for unit in self.units if unit.working]
        blocked = sum(u.blocked and not u.off_duty and not u.breakdown.failed for u in self.units)
        return len(working), blocked, self.openings(), sum(unit.off_duty for unit in working)

    def interruptible(self):
        return [u for u in self.occupied() if not u.blocked and not u.timer.due_now]

    def has_room(self, job):
        if len(self.waiting()) + len(self.expected) < self.places:
            return True
        if self.openings() > len(self.line) + len(self.expected):
            if "needs" not in self.spec:
                return True
            wish = Claim(self, self.spec["needs"], job, None)
            return any(claim is wish for claim, _ in self.plant.claims.grantable([wish]))
        return self.prey(job) is not None

    def prey(self, job):
        if "preempt" not in self.spec or self.openings():
            return None
        units = [
            unit
            for unit in self.interruptible()
            if unit.working and not unit.off_duty and unit.visit.job.priority < job.priority
        ]
        return min(units, key=lambda u: (u.visit.job.priority, -u.started), default=None)

    def enter(self, job, entry=None):
        visit = self.visit(job, Stay)
        visit.entry = visit.entry if entry is None else entry
        if self.spec.get("discipline") == "shortest":
            visit.service = self.service_time(job)
        self.line.append(visit)
        if unit := self.prey(job):
            self.count["preemptions"] += 1
            self.interrupt(unit, self.spec["preempt"])
        self.dispatch()
        if "renege" in self.spec and visit.start is None:
            patience = self.value(self.spec["renege"]["after"], job)
            visit.patience = self.clock.after(patience, PATIENCE, lambda: self.renege(visit))

    def rank(self, visit):
        match self.spec.get("discipline", "fifo"):
            case "lifo":
                key = -visit.ticket
            case "priority":
                return -visit.job.priority, not visit.victim, visit.ticket
            case "shortest":
                key = visit.service
            case {"lowest": attribute}:
                key = self.value({"attr": attribute}, visit.job)
            case _:
                key = 0
        return not visit.victim, key, visit.ticket

    def dispatch(self, defer=False):
        """Start what can start, or claim what it needs."""
        claims = self.plant.claims
        self.line.sort(key=self.rank)
        if "needs" not in self.spec:
            while self.line and self.openings():
                self.begin(self.line[0])
            return
        for position, visit in enumerate(self.line):
            wanted = position < self.openings()
            if wanted and not visit.claim:
                visit.claim = Claim(
                    self, self.spec["needs"], visit.job, lambda v=visit: self.met(v)
                )
                if defer:
                    claims.deferred.append(visit.claim)
            if wanted and visit.claim not in claims.waiting:
                claims.waiting.append(visit.claim)
            if not wanted and visit.claim in claims.waiting:
                claims.waiting.remove(visit.claim)
                visit.claim = visit.claim if visit.victim else None
        claims.grant()

    def met(self, visit):
        self.begin(visit)
        self.wake()

    def begin(self, visit):
        self.plant.moved()
        self.line.remove(visit)
        unit = next(unit for unit in self.units if unit.free)
        unit.visit, unit.started, unit.off_duty = visit, self.clock.ticket(), False
        if visit.start is None:
            self.note_start(visit)
        if visit.patience:
            visit.patience.cancel()
        if visit.service is None:
            visit.service = self.service_time(visit.job)
        if visit.left is None:
            visit.left = visit.service
        previous, unit.previous = unit.previous, visit.job.kind
        unit.setting_up = "setup" in self.spec and previous not in (None, visit.job.kind)
        if unit.setting_up:
            self.count["setups"] += 1
            time = self.value(self.spec["setup"], visit.job, previous=previous)
            unit.timer = Timer(self.clock, time, WORK, lambda: self.end_setup(unit))
        else:
            self.load(unit)
        self.drive()

    def load(self, unit):
        unit.timer = Timer(self.clock, unit.visit.left, WORK, lambda: self.finish(unit))

    def end_setup(self, unit):
        unit.setting_up = False
        self.load(unit)
        self.drive()

    def drive(self):
        """Decide which occupied units are on duty, and run the timers of those that can work."""
        on_close = self.spec.get("on_close", "pause")
        units = sorted(self.occupied(), key=lambda u: (u.blocked or u.timer.due_now, u.started))
        for position, unit in enumerate(units):
            unit.off_duty = position >= self.level
            closed = unit.off_duty and on_close != "finish"
            unit.timer.run(not closed and not unit.breakdown.failed)
            if closed and on_close == "restart" and not unit.timer.running and not unit.setting_up:
                unit.timer.left = unit.visit.service
        for unit in self.units:
            unit.breakdown.wear(unit.working)

    def settle(self):
        self.drive()
        self.dispatch()
        self.wake()

    def interrupt(self, unit, rule):
        visit, unit.visit = unit.visit, None
        unit.timer.run(False)
        if rule == "resume" and not unit.setting_up:
            visit.left = unit.timer.left
        elif rule != "resume":
            visit.left, visit.service = None, visit.service if rule == "restart" else None
        if visit.claim:
            visit.claim.give_back()
        visit.victim = self.clock.ticket()
        self.line.append(visit)
        self.drive()

    def finish(self, unit):
        visit, unit.blocked = unit.visit, True
        self.note_end(visit)
        if visit.claim:
            visit.claim.give_back()
        move = Move(self, visit.job, self.spec["to"], lambda: self.vacate(unit), self.refill)
        if not move.go_or_wait():
            self.settle()

    def vacate(self, unit):
        unit.visit, unit.blocked = None, False
        self.drive()
        self.dispatch(defer=True)

    def refill(self):
        claims = self.plant.claims
        for claim in [claim for claim in claims.deferred if claim.node is self]:
            claims.deferred.remove(claim)
            claim.age = self.clock.ticket()
        claims.grant()
        self.wake()
        self.attract()

    def withdraw(self, visit):
        self.line.remove(visit)
        if visit.patience:
            visit.patience.cancel()
        if visit.claim in self.plant.claims.waiting:
            self.plant.claims.waiting.remove(visit.claim)

    def renege(self, visit):
        self.plant.moved()
        self.withdraw(visit)
        self.plant.observe(self, "reneged wait", visit.job, self.clock.now - visit.entry)
        self.dispatch()
        self.divert(visit.job, "reneged", self.spec["renege"].get("to"))
        self.refill()

    def attract(self):
        """A job has left: let one jockey over from a much longer line."""
        for route in self.plant.jockey_routes:
            lanes = [node for node, _ in least_entries(route, self.plant)]
            if self not in lanes:
                continue
            longer = [
                lane
                for lane in lanes
                if lane.waiting() and len(lane.present()) >= len(self.present()) + route["jockey"]
            ]
            if longer:
                lane = min(longer, key=lambda lane: abs(lanes.index(lane) - lanes.index(self)))
                visit = [visit for visit in lane.line if visit.start is None][-1]
                if self.has_room(visit.job):
                    lane.withdraw(visit)
                    self.enter(visit.job, visit.entry)
                    lane.settle()
