"""Vehicles on a graph."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import dist, inf

from .clock import WORK
from .jobs import Job, expected
from .line import Line
from .moves import Move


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
    job: Job = None


class Fleet(Line):
    timed = has_units = True
    counters = ("trips", "reneged", "empty_distance", "loaded_distance")
    tallies = ("wait", "trip")

    def __init__(self, plant, spec):
        super().__init__(plant, {"load": 0, "unload": 0} | spec)
        self.way, self.speed = distances(spec["graph"]), spec["speed"]
        home = spec.get("home", spec["pick"])
        self.vehicles = [Vehicle(home) for _ in range(int(spec.get("vehicles", 1)))]

    def idle(self):
        return [vehicle for vehicle in self.vehicles if not vehicle.job]

    def amounts(self):
        size, idle = len(self.vehicles), len(self.idle())
        return {"busy": size - idle, "idle": idle, "up": size, "units": size}

    def has_room(self, job):
        return len(self.line) < self.places or bool(self.idle())

    def work_per_job(self):
        driving = 2 * self.way[self.spec["pick"], self.spec["drop"]] / self.speed
        handling = expected(self.spec["load"]) + expected(self.spec["unload"])
        return (driving + handling) / len(self.vehicles)

    def enter(self, job):
        self.join(job)
        self.dispatch()

    def dispatch(self):
        while self.line and self.idle():
            self.leave_line(visit := self.in_turn()[0])
            self.follow(self.trip(visit.job))

    def follow(self, trip):
        if (time := next(trip, None)) is not None:
            self.clock.after(time, WORK, lambda: self.follow(trip))

    def trip(self, job):
        """Yields the time that each leg takes."""
        pick, start = self.value(self.spec["pick"], job), self.clock.now
        vehicle = min(self.idle(), key=lambda vehicle: self.way[vehicle.place, pick])
        vehicle.job = job
        self.note_wait(job)
        yield self.drive(vehicle, pick, "empty_distance")
        yield self.value(self.spec["load"], job)
        yield self.drive(vehicle, self.value(self.spec["drop"], job), "loaded_distance")
        yield self.value(self.spec["unload"], job)

        def hand_over(destination, enter):
            self.count["trips"] += 1
            self.seen["trip"].append(self.clock.now - start)
            self.let_go(job)
            vehicle.job = None
            self.offer_room()
            self.dispatch()
            enter()

        self.plant.moved()
        move = Move(self, job, self.spec["to"], hand_over)
        move.go_or_wait()

    def drive(self, vehicle, place, counter):
        distance, vehicle.place = self.way[vehicle.place, place], place
        self.count[counter] += distance
        return distance / self.speed

    def levels(self):
        return {"queue": len(self.line), "_busy": len(self.vehicles) - len(self.idle())}

    def figures(self, window):
        return {"utilization": window.average(self, "_busy", len(self.vehicles))}
