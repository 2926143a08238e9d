"""One job into several, and several into one."""

from collections import Counter

from .clock import PATIENCE
from .jobs import Fault
from .node import Node
from .routes import catch_up


class Split(Node):
    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.routes = {}

    def route_of(self, job):
        return self.routes[job]

    def enter(self, job):
        self.plant.jobs.remove(job)
        job.missing = len(self.spec["into"])
        job.trails = []
        for route in self.spec["into"]:
            copy = job.copy()
            copy.original, copy.trail, self.routes[copy] = job, (), route
            self.plant.jobs.append(copy)
            super().enter(copy)


class Join(Node):
    def arrive(self, job, prepared=False):
        """From its first copy's arrival the original is in the model again, but goes nowhere."""
        original = job.original
        if original:
            original.held += job.held
            original.missing -= 1
            original.trails.append(job.trail)
            self.plant.jobs.remove(job)
            self.plant.jobs += [original] * (original not in self.plant.jobs)
            self.plant.claims.meet()
        if original and not original.missing:
            catch_up(original, original.trails, self)
        if not original or not original.missing:
            super().arrive(original or job)


class Combine(Node):
    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.wanted = Counter(spec.get("parts") or {None: spec["size"]})
        self.loose, self.deadlines, self.timer = [], {}, None

    def waiting(self):
        return self.jobs

    def part(self, job):
        if "parts" in self.spec and job.kind not in self.wanted:
            raise Fault(f"{self.name}: {job.kind} is no part")
        return job.kind if "parts" in self.spec else None

    def lacking(self):
        return self.wanted - Counter(map(self.part, self.loose))

    def has_room(self, job):
        """The job that completes a pack needs no place, unless an earlier pack is still here."""
        if len(self.jobs) < self.places:
            return True
        return self.jobs == self.loose and self.lacking() == {self.part(job): 1}

    def enter(self, job):
        self.take_in(job)
        self.loose.append(job)
        if "timeout" in self.spec:
            self.deadlines[job] = self.clock.now + self.value(self.spec["timeout"], job)
        if not self.lacking():
            self.pack()
            return
        if len(self.loose) == 1:
            self.await_timeout()
        if self.lacking().total() == 1:
            self.offer_room()

    def await_timeout(self):
        if self.timer:
            self.timer.cancel()
        if self.loose and "timeout" in self.spec:
            due = max(self.clock.now, self.deadlines[self.loose[0]])
            self.timer = self.clock.at(due, PATIENCE, self.pack)

    def pack(self):
        self.plant.moved()
        wanted, members = self.wanted.copy(), []
        for job in list(self.loose):
            if wanted[self.part(job)]:
                wanted[self.part(job)] -= 1
                members.append(job)
                self.loose.remove(job)
                self.plant.jobs.remove(job)
        pack = min(members, key=lambda job: job.born).copy()
        pack.members, pack.node, pack.trail = tuple(members), None, ()
        self.label(pack, {"kind": self.spec.get("kind", pack.kind)})
        self.plant.jobs.append(pack)
        self.await_timeout()
        self.send_out(pack)

    def let_go(self, pack):
        for member in pack.members:
            super().let_go(member)

    def levels(self):
        return {"queue": len(self.jobs)}


class Separate(Node):
    def arrive(self, job, prepared=False):
        for member in job.members or [job]:
            if job.members:
                catch_up(member, [job.trail], self)
            super().arrive(member)
        if job.members:
            self.plant.jobs += job.members
            job.members = ()
            self.plant.remove(job)
