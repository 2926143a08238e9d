"""Resources, and the one list of claims on all of them."""

from math import inf

from .node import Node
from .timetables import duty


class Resource(Node):
    counters = ("preemptions",)

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.is_watched = isinstance(spec.get("capacity"), str)
        self.hours = duty(spec, 0 if self.is_watched else spec.get("capacity", 1))
        self.capacity, self.in_use = self.hours.value(0), 0
        self.floor = -inf  # none of lower rank goes before a finishing unit's next job

    def start_edges(self):
        self.hours.follow(self.clock, self.change)
        self.capacity = self.capacity_now()

    def capacity_now(self):
        return self.value(self.spec["capacity"]) if self.is_watched else self.capacity

    def follow_level(self):
        if has_changed := self.capacity_now() != self.capacity:
            self.change(self.capacity_now())
        return has_changed

    def amounts(self):
        free = max(self.capacity - self.in_use, 0)
        return {"in_use": self.in_use, "free": free, "capacity": self.capacity}

    def change(self, capacity):
        self.capacity = capacity
        self.use(0)
        self.edge()

    def use(self, amount):
        self.in_use += amount
        self.plant.claims.changed.add(self)

    def prey(self, rank):
        """The units whose service a claim of this rank may interrupt, the first victim first."""
        units = [
            unit
            for server in self.plant.servers
            if self in server.needs and "preempt" in self.spec
            for unit in server.interruptible()
            if unit.visit.job.rank < rank and self in unit.visit.job.needs
        ]
        return sorted(units, key=lambda unit: (unit.visit.job.rank, -unit.started))

    def can_give(self, amount, rank):
        freeable = sum(unit.visit.job.needs[self] for unit in self.prey(rank))
        return rank >= self.floor and self.in_use - freeable + amount <= self.capacity

    def give(self, amount, rank):
        while self.in_use + amount > self.capacity:
            unit = self.prey(rank)[0]
            self.count["preemptions"] += 1
            unit.server.evict(unit, self.spec["preempt"])
            unit.server.edge()
        self.use(amount)

    def levels(self):
        paid = max(self.capacity, self.in_use)
        return {"_capacity": self.capacity, "_in_use": self.in_use, "_paid": paid}

    def figures(self, window):
        capacity, in_use = window.average(self, "_capacity"), window.average(self, "_in_use")
        return {
            "capacity": self.capacity,
            "in_use": self.in_use,
            "average_capacity": capacity,
            "average_in_use": in_use,
            "hours": (window.average(self, "_paid") or 0) * window.length,
            "peak_in_use": window.highest(self, "_in_use"),
            "utilization": in_use / capacity if capacity else None,
        }


def give_back(needs):
    for resource, amount in needs.items():
        resource.use(-amount)


class Claim:
    """A wish for several resources at once. `met` is called when it is its turn to `take` them."""

    demand = option = visit = None  # of one of several alternatives: see `request`

    def __init__(self, needs, rank, age=inf, met=None):
        self.needs, self.rank, self.age, self.met = needs, rank, age, met

    def order(self):
        return -self.rank, self.age

    def take(self):
        for resource, amount in self.needs.items():
            resource.give(amount, self.rank)


def request(node, ways, met, demand, age, visit=None):
    """A claim for each way. `demand` is the node, or stands for one of its causes of downtime."""
    claims = [node.plant.claims.add(Claim(way.needs, way.rank, age, met)) for way in ways]
    for claim, way in zip(claims, ways, strict=True):
        claim.demand, claim.option, claim.visit = demand, way, visit
    return claims


def place_of(claim):
    return claim.visit.place if claim.visit else claim.age


class Claims:
    def __init__(self, plant):
        self.plant = plant
        self.waiting, self.changed = [], set()

    def add(self, claim):
        self.waiting.append(claim)
        self.changed.update(claim.needs)
        return claim

    def withdraw(self, *claims):
        for claim in claims:
            self.waiting.remove(claim)
            self.changed.update(claim.needs)

    def standing(self):
        """Of a node's claims for the same, only the highest and foremost in line counts."""
        heads = {}
        for claim in self.waiting:
            if not getattr(claim.demand, "is_held", False):
                key = (claim.demand, claim.option.key) if claim.demand else claim
                rivals = heads.get(key, claim), claim
                heads[key] = min(rivals, key=lambda each: (-each.rank, place_of(each)))
        return list(heads.values())

    def choose(self, best):
        """The foremost job that may have anything takes its first way that pre-empts nobody."""
        fitting = list(filter(self.fits, self.standing()))

        def is_outranked(claim):
            return any(
                other.order() < claim.order()
                if other.demand != claim.demand
                else other.rank > claim.rank and place_of(other) != place_of(claim)
                for other in fitting
                if other.needs.keys() & claim.needs.keys()
            )

        def preempts(claim):
            return any(each.in_use + n > each.capacity for each, n in claim.needs.items())

        own = [c for c in fitting if c.demand == best.demand and not is_outranked(c)]
        return min(own, key=lambda claim: (place_of(claim), preempts(claim), claim.option.key[-1]))

    def fits(self, claim):
        return all(
            resource.can_give(amount, claim.rank)
            and (resource.spec.get("overtake", True) or self.has_turn(claim, resource))
            for resource, amount in claim.needs.items()
        )

    def has_turn(self, claim, resource):
        """The alternatives of one claim have one age, and do not hold up each other."""
        rivals = [other for other in self.standing() if resource in other.needs]
        return min(*rivals, claim, claim, key=Claim.order).age == claim.age

    def next_to_meet(self):
        return next(filter(self.fits, sorted(self.standing(), key=Claim.order)), None)

    def meet(self):
        while claim := self.next_to_meet():
            claim = self.choose(claim) if claim.demand else claim
            claim.met(claim)
            self.plant.dispatch_unsettled()
        if self.changed:
            self.offer_what_is_left()

    def offer_what_is_left(self):
        """A job may now start at once where it was refused. The oldest refusal goes first."""
        left = {r for r in self.changed if r.in_use < r.capacity or "preempt" in r.spec}
        self.changed = set()
        users = [node for node in self.plant.users if left & set(node.needs) and node.refused()]
        users.sort(key=lambda node: self.plant.refused.index(node.refused()[0]))
        self.plant.agenda += reversed(users)
