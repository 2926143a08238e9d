"""One job into several, and several into one."""

from collections import Counter
from dataclasses import dataclass, field

from .clock import PATIENCE
from .jobs import Fault, Job, text
from .moves import Move
from .node import Node, Outlet


@dataclass(eq=False)
class Family:
    original: Job
    size: int
    joined: list = field(default_factory=list)


class Split(Node):
    def present(self):
        return [move.job for move in self.plant.refused if move.sender is self]

    def enter(self, job):
        family = Family(job, len(self.spec["into"]))
        copies = [job.copy() for _ in self.spec["into"]]
        for copy in copies:
            copy.family, copy.members = family, ()
        self.plant.exchange([job], copies)
        for copy, route in zip(copies, self.spec["into"], strict=True):
            Move(self, copy, route).go_or_wait()


class Join(Node):
    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.outlet, self.early = Outlet(self), []

    def present(self):
        return self.early + self.outlet.jobs

    def arrive(self, job, fits):
        family = job.family
        if not family:
            raise Fault(f"{self.name}: the job was never split")
        family.joined.append(job)
        self.early.append(job)
        if len(family.joined) == family.size:
            self.early = [copy for copy in self.early if copy.family is not family]
            family.original.held += [hold for copy in family.joined for hold in copy.held]
            self.plant.exchange(family.joined, [family.original])
            self.stamp(family.original)
            self.outlet.add(family.original)


class Combine(Node):
    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.line, self.outlet, self.timer = [], Outlet(self), None

    def waiting(self):
        packed = [member for pack in self.outlet.jobs for member in pack.members]
        return [visit.job for visit in self.line] + packed

    def has_room(self, job):
        return len(self.waiting() + self.expected) < self.places

    def enter(self, job):
        self.line.append(self.visit(job))
        members = self.selection()
        if len(members) == (self.spec.get("size") or sum(self.spec["parts"].values())):
            self.pack(members)
        elif not self.timer:
            self.watch()

    def selection(self):
        """The first of those waiting that a pack has a place for."""
        if "size" in self.spec:
            return self.line[: int(self.spec["size"])]
        wanted, chosen = Counter(self.spec["parts"]), []
        for visit in self.line:
            if wanted[visit.job.kind]:
                wanted[visit.job.kind] -= 1
                chosen.append(visit)
        return chosen

    def watch(self):
        if self.timer:
            self.timer.cancel()
        self.timer = None
        if self.line and "timeout" in self.spec:
            due = max(self.clock.now, self.line[0].entry + self.value(self.spec["timeout"]))
            self.timer = self.clock.at(due, PATIENCE, lambda: self.pack(self.selection()))

    def pack(self, visits):
        self.plant.moved()
        self.line = [visit for visit in self.line if visit not in visits]
        members = tuple(visit.job for visit in visits)
        pack = min(members, key=lambda job: job.born).copy()
        pack.members, pack.family = members, None
        if "kind" in self.spec:
            pack.put("kind", text(self.value(self.spec["kind"], pack)))
        self.plant.exchange(members, [pack])
        self.watch()
        self.outlet.add(pack)


class Separate(Node):
    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.outlet = Outlet(self)

    def present(self):
        return self.outlet.jobs

    def arrive(self, job, fits):
        members = job.members or [job]
        self.plant.exchange([job], members)
        if job.members:
            members[0].held += job.held
        for member in members:
            self.stamp(member)
            self.outlet.add(member)
