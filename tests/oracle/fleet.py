"""Vehicles on a graph."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import dist, inf

from .clock import WORK
from .moves import Move
from .node import Node, Visit


def distances(graph):
    """The shortest way between every two places, by Floyd and Warshall."""
    places = graph["nodes"]
    way = {(a, b): 0 if a == b else inf for a in places for b in places}
    for a, b, *rest in graph["edges"]:
        length, options = (*rest, None, None)[:2]
        if length is None:
            length = Fraction(str(round(dist(places[a], places[b]), 15)))
        for lane in [(a, b)] if options and options.get("oneway") else [(a, b), (b, a)]:
            way[lane] = min(way[lane], length)
    for via, a, b in product(places, repeat=3):
        way[a, b] = min(way[a, b], way[a, via] + way[via, b])
    return way


@dataclass(eq=False)
class Vehicle:
    place: str
    visit: Visit = None
    blocked: bool = False


class Fleet(Node):
    timed = True
    counters, tallies = ("trips", "empty_distance", "loaded_distance"), ("wait", "trip")

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.way = distances(spec["graph"])
        home = spec.get("home", spec["pick"])
        self.vehicles = [Vehicle(home) for _ in range(int(spec.get("vehicles", 1)))]
        self.line = []

    def idle(self):
        return [vehicle for vehicle in self.vehicles if not vehicle.visit]

    def waiting(self):
        return [visit.job for visit in self.line]

    def present(self):
        return self.waiting() + [vehicle.visit.job for vehicle in self.vehicles if vehicle.visit]

    def has_room(self, job):
        return len(self.line + self.expected) < self.places + len(self.idle())

    def field(self, name, job):
        return self.value(self.spec.get(name, 0), job)

    def work_per_job(self, job):
        driving = (
            2 * self.way[self.field("pick", job), self.field("drop", job)] / self.spec["speed"]
        )
        return (driving + self.field("load", job) + self.field("unload", job)) / len(self.vehicles)

    def enter(self, job):
        self.line.append(self.visit(job))
        self.dispatch()

    def dispatch(self):
        while self.line and self.idle():
            self.assign(self.line.pop(0))

    def assign(self, visit):
        job, speed = visit.job, self.spec["speed"]
        pick, drop = self.field("pick", job), self.field("drop", job)
        vehicle = min(self.idle(), key=lambda vehicle: self.way[vehicle.place, pick])
        empty, loaded = self.way[vehicle.place, pick], self.way[pick, drop]
        vehicle.visit, vehicle.place, visit.start = visit, drop, self.clock.now
        self.plant.observe(self, "wait", job, visit.start - visit.entry)
        self.count["empty_distance"] += empty

        def carry():
            self.count["loaded_distance"] += loaded
            self.clock.after(loaded / speed + self.field("unload", job), WORK, hand_over)

        def hand_over():
            self.plant.moved()
            vehicle.blocked = True
            Move(self, job, self.spec["to"], leave, self.wake).go_or_wait()

        def leave():
            vehicle.visit, vehicle.blocked = None, False
            self.count["trips"] += 1
            self.seen["trip"].append(self.clock.now - visit.start)
            self.dispatch()

        self.clock.after(empty / speed + self.field("load", job), WORK, carry)

    def levels(self):
        return {"queue": len(self.line), "_busy": len(self.vehicles) - len(self.idle())}

    def figures(self, window):
        return {"utilization": window.average(self, "_busy", len(self.vehicles))}
