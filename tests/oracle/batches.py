"""A server whose units take loads of jobs."""

from collections import defaultdict
from functools import partial
from math import inf

from .clock import LOADING, WORK
from .figures import tally
from .moves import Move
from .resources import give_back
from .skills import SkillServer


class BatchServer(SkillServer):
    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.batch, self.timeouts, self.unloading = spec["batch"], {}, []
        self.kept = self.last_call = None
        self.is_loading = False

    def has_room(self, job):
        return len(self.line) < self.places or bool(self.pushable(job))

    def groups(self):
        groups = defaultdict(list)
        for visit in self.line:
            groups[visit.group].append(visit)
        return groups

    def deadline(self, group):
        return min(group, key=lambda visit: visit.ticket).due

    def is_ready(self, group):
        return len(group) >= self.batch.get("min", 1) or self.deadline(group) <= self.clock.now

    def ready(self):
        return [group for group in self.groups().values() if group[0].is_ready]

    def line_up(self, visit, *place):
        job, visit.place = visit.job, place
        visit.group = self.value(self.batch.get("same", 0), job)
        visit.due = self.clock.now + self.value(self.batch.get("timeout", inf), job)
        self.line = sorted([*self.line, visit], key=lambda visit: visit.place)
        self.review_group(visit.group)

    def first_key(self, visit):
        return self.sort_key(visit)

    def review_group(self, key):
        group, timer = self.groups()[key], self.timeouts.get(key)
        is_ready = bool(group) and self.is_ready(group)
        due = self.deadline(group) if group and not is_ready else inf
        if timer and (timer.due != due or timer.over):
            self.timeouts.pop(key).cancel()
        if due < inf and key not in self.timeouts:
            self.timeouts[key] = self.clock.at(due, WORK, partial(self.time_out, key))
        for visit in group:
            visit.is_ready = is_ready
            self.drop_claim(visit)
        if is_ready and self.needs:
            if "batch_size" in repr(self.spec["needs"]):
                group[0].job.attrs["batch_size"] = min(len(group), self.batch["max"])
                self.state_needs(group[0].job)
            self.claim(group[0], group[0].ticket)

    def time_out(self, key):
        self.review_group(key)
        self.dispatch()
        if self.needs:
            self.plant.claims.meet()

    def walk_out(self, visit):
        self.leave_line(visit)
        self.review_group(visit.group)
        self.let_go(visit.job)
        self.offer_room()
        self.dispatch()
        if self.needs:
            self.plant.claims.meet()

    def may_start(self):
        return self.openings() > 0 and self.kept is None

    def dispatch(self):
        super().dispatch()
        if not self.needs and self.ready() and self.openings():
            self.await_end_of_instant()

    def await_end_of_instant(self):
        if not self.last_call or self.last_call.over:
            self.last_call = self.clock.after(0, LOADING, self.start_loads)

    def start_loads(self):
        while not self.needs and self.ready() and self.openings():
            self.start_load(self.ready()[0][0].group, None)
        if self.needs:
            give_back(self.kept or {})
            self.kept, self.is_loading = None, True
            self.hold()
            self.plant.claims.meet()
            self.is_loading = False

    def met(self, claim):
        claim.take()
        if self.is_loading:
            self.start_load(claim.visit.group, claim)
        else:
            self.kept = claim.needs
            self.await_end_of_instant()
        self.hold()

    def start_load(self, key, claim):
        load, unit = self.groups()[key][: int(self.batch["max"])], self.free_unit()
        for visit in load:
            self.leave_line(visit)
            visit.job.attrs |= {"batch_size": len(load)} | (claim.option.labels if claim else {})
        load[0].job.needs = claim.needs if claim else {}
        self.seen["batch_size"].append(len(load))
        for visit in load:
            self.note_start(visit, **unit.names())
        unit.rest = load[1:]
        self.begin(load[0])
        self.review_group(key)
        self.offer_room()

    def note_ends(self, unit):
        self.count["batches"] += 1
        for visit in (unit.visit, *unit.rest):
            self.note_end(visit)

    def vacate(self, unit, destination, enter):
        if not unit.rest:
            super().vacate(unit, destination, enter)
            return
        self.let_go(unit.visit.job)
        unit.visit = unit.rest.pop(0)
        self.unloading.append(unit)
        self.plant.agenda.append(self)
        enter()

    def send_one(self):
        if super().send_one():
            return True
        if not self.unloading:
            return False
        unit = self.unloading.pop()
        if not Move(self, unit.visit.job, self.spec["to"], partial(self.vacate, unit)).go_or_wait():
            self.open_claims()
        return True

    def figures(self, window):
        own = {"batches": self.count["batches"], **tally("batch_size", self.seen["batch_size"])}
        return super().figures(window) | own
