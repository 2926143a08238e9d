"""Resources, and the one list of claims on all of them."""

from .node import Node
from .timetables import duty


class Resource(Node):
    counters = ("preemptions",)

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.hours = duty(spec, spec.get("capacity", 1))
        self.capacity, self.in_use = self.hours.value(0), 0

    def start(self):
        self.hours.follow(self.clock, self.change)

    def change(self, capacity):
        self.capacity = capacity
        self.edge()

    def settle(self):
        self.plant.claims.grant()

    def levels(self):
        return {"_capacity": self.capacity, "_in_use": self.in_use}

    def figures(self, window):
        capacity, in_use = window.average(self, "_capacity"), window.average(self, "_in_use")
        return {
            "capacity": self.capacity,
            "in_use": self.in_use,
            "average_capacity": capacity,
            "average_in_use": in_use,
            "peak_in_use": window.highest(self, "_in_use"),
            "utilization": in_use / capacity if capacity else None,
        }


class Claim:
    """A wish for several resources at once. `granted` is called when they have been taken."""

    def __init__(self, node, needs, job, granted):
        self.node, self.granted = node, granted
        self.amounts = {node.plant.nodes[need["resource"]]: need.get("n", 1) for need in needs}
        self.priority = max(node.value(need.get("priority", 0), job) for need in needs)
        self.age = node.clock.ticket()

    def rank(self):
        return -self.priority, self.age

    def shortfall(self, freed=()):
        """The resources of which there is too little, even if the `freed` claims gave theirs up."""
        return [
            resource
            for resource, n in self.amounts.items()
            if resource.in_use - sum(claim.amounts.get(resource, 0) for claim in freed) + n
            > resource.capacity
        ]

    def take(self):
        for resource, n in self.amounts.items():
            resource.in_use += n

    def give_back(self):
        for resource, n in self.amounts.items():
            resource.in_use -= n


class Claims:
    def __init__(self, plant):
        self.plant = plant
        self.waiting = []
        self.deferred = []  # claims of finishing units, which let their job's destination go first

    def grantable(self, extra=()):
        """The claims that could be met now, best first, each with the services it interrupts."""
        closed = set()
        for claim in sorted([*self.waiting, *extra], key=Claim.rank):
            if claim in self.deferred:
                closed.update(claim.amounts)
            elif not closed & set(claim.amounts) and (victims := self.victims(claim)) is not None:
                yield claim, victims
            closed.update(r for r in claim.amounts if not r.spec.get("overtake", True))

    def victims(self, claim):
        """As few services as must yield to the claim; None if it cannot be met."""
        chosen = []
        while short := claim.shortfall([unit.visit.claim for unit in chosen]):
            candidates = [
                unit
                for server in self.plant.servers
                for unit in server.interruptible()
                if unit not in chosen
                and unit.visit.claim
                and unit.visit.claim.priority < claim.priority
                and short[0] in unit.visit.claim.amounts
            ]
            if not candidates or "preempt" not in short[0].spec:
                return None
            victim = min(candidates, key=lambda u: (u.visit.claim.priority, -u.started))
            victim.yields_to = short[0]
            chosen.append(victim)
        return chosen

    def grant(self):
        while found := next(self.grantable(), None):
            claim, victims = found
            self.waiting.remove(claim)
            for unit in victims:
                unit.yields_to.count["preemptions"] += 1
                unit.server.interrupt(unit, unit.yields_to.spec["preempt"])
            claim.take()
            claim.granted()
            for unit in victims:
                unit.server.dispatch()
                unit.server.wake()
