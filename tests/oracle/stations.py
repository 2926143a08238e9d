"""A belt with stations. Each item has a position, and all are moved on whenever it is looked at."""

from dataclasses import dataclass
from fractions import Fraction
from math import inf

from .clock import PATIENCE
from .conveyor import Belt
from .jobs import Job
from .moves import Move
from .trips import place_of


@dataclass(eq=False)
class Item:
    job: Job
    pitch: Fraction
    front: Fraction
    to_go: Fraction
    state: str = "riding"  # or "there", or "refused"


class StationBelt(Belt):
    has_units = True
    counters, tallies = (*Belt.counters, "recirculated"), ("wait",)

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.is_picky, self.is_loop, self.length = True, spec.get("loop"), spec["length"]
        self.known_places = spec.get("stations", {})
        self.items, self.line, self.alarm, self.moved_until = [], [], None, 0

    def waiting(self):
        return self.line

    def is_halted(self):
        refused = any(item.state == "refused" for item in self.items)
        return refused and not self.spec.get("accumulate", True)

    def position(self, place, otherwise):
        found = self.known_places.get(place, otherwise)
        return found % self.length if self.is_loop else found

    def station_of(self, job):
        """In the order in which stations load."""
        if not job.trip:
            return 0, -1
        place = job.trip.pick
        return self.position(place, 0), [*self.known_places, place].index(place)

    def front_first(self):
        return sorted(self.items, key=lambda item: -item.front)

    def advance(self):
        step, self.moved_until = self.belt_time() - self.moved_until, self.belt_time()
        limit = inf
        for item in self.front_first():
            moved = min(step * self.spec["speed"], item.to_go, limit - item.front)
            item.front, item.to_go = item.front + moved, item.to_go - moved
            limit = inf if self.is_loop else item.front - item.pitch

    def free_way(self, item):
        """How far it can go before it stands behind a refused item."""
        ahead = [each for each in self.front_first() if each.front >= item.front]
        ways = [
            each.front - sum(between.pitch for between in ahead[index:-1]) - item.front
            for index, each in enumerate(ahead)
            if each.state == "refused"
        ]
        return min(ways, default=inf)

    def way_to_gap(self, job):
        """How far the belt must move for the items that are in a job's way to clear it."""
        front, ways = self.station_of(job)[0], [0]
        if sum(item.pitch for item in self.items) + job.pitch > self.length:
            return inf
        for item in self.items:
            laps = (item.front - front + job.pitch) // self.length if self.is_loop else 0
            at = item.front - laps * self.length
            if at > front - job.pitch and (way := front - (at - item.pitch)) > 0:
                ways.append(way if way <= self.free_way(item) else inf)
        return max(ways)

    def first_in_lines(self):
        firsts = {self.station_of(job): job for job in reversed(self.line)}
        return [firsts[station] for station in sorted(firsts)]

    def has_room(self, job):
        if job is None or (job.trip and len(self.line) < self.places):
            return True
        if not self.running or self.station_of(job) in map(self.station_of, self.line):
            return False
        self.advance()
        if way := self.way_to_gap(job):
            self.wake_within(way)
        return not way

    def enter(self, job):
        self.take_in(job)
        job.waiting_since = self.clock.now
        self.line.append(job)
        if job in self.first_in_lines():
            self.load(job)
        self.plant.agenda.append(self)

    def load(self, job):
        self.advance()
        if not self.running or self.way_to_gap(job):
            return
        self.line.remove(job)
        job.end_wait(self.clock.now)
        self.plant.observe(self, "wait", job, self.clock.now - job.entry)
        start = self.station_of(job)[0]
        end = (
            self.position(place_of(job.trip.destination), self.length) if job.trip else self.length
        )
        way = (end - start) % self.length if self.is_loop else end - start
        self.items.append(Item(job, job.pitch, start, way))
        self.drive()

    def on_belt(self):
        return self.items

    def dispatch(self):
        self.plant.agenda.append(self)

    def send_one(self):
        self.advance()
        there = [item for item in self.items if item.state == "there"]
        if any(map(self.unload, there if self.is_loop else sorted(there, key=lambda i: -i.front))):
            return True
        for job in self.first_in_lines():
            self.load(job)
        if self.alarm:
            self.alarm.cancel()
        ways = [i.to_go for i in self.items if i.state == "riding" and i.to_go <= self.free_way(i)]
        ways += map(self.way_to_gap, self.first_in_lines() if self.running else ())
        if self.running or 0 in ways:
            self.wake_within(min(ways, default=inf) if self.running else 0)
        return False

    def wake_within(self, way):
        time = way / self.spec["speed"]
        if self.alarm and self.alarm.running:
            if self.alarm.due <= self.clock.now + time:
                return
            self.alarm.cancel()
        if way < inf:
            self.alarm = self.clock.after(time, PATIENCE, self.ring)
            self.alarm.is_work = True

    def ring(self):
        self.advance()
        self.plant.moved()
        for item in self.items:
            if item.state == "riding" and not item.to_go:
                item.state = "there"
        self.plant.agenda.append(self)

    def unload(self, item):
        job, trip = item.job, item.job.trip

        def leave(destination, enter):
            self.advance()
            self.items.remove(item)
            if item.state == "refused":
                self.plant.agenda.append(self)
            self.let_go(job)
            self.count["moved"] += 1
            self.drive()
            self.breakdown.end_job()
            enter()

        move = Move(self, job, self.route_of(job), leave)
        if move.go():
            return True
        if self.is_loop:
            item.state, item.to_go, job.trip = "riding", self.length, trip
            self.count["recirculated"] += 1
            return False
        item.state = "refused"
        self.plant.refused.append(move)
        self.drive()
        return True

    def levels(self):
        return {"on_belt": len(self.items), "queue": len(self.line), **self.causes()}
