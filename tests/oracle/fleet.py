"""Vehicles on a floor."""

from math import inf

from .breakdowns import Breakdown
from .clock import WORK
from .figures import tally
from .floor import lanes_of, listed_ways, path, shortest_ways
from .jobs import expected
from .line import Line
from .moves import Move
from .timetables import duty
from .trips import place_of


class Vehicle:
    def __init__(self, fleet, place):
        self.place, self.job, self.lane, self.trip = place, None, None, None
        self.breakdown = Breakdown(fleet, lambda: None, lambda: bool(self.job), always_defers=True)


class Fleet(Line):
    timed = has_units = True
    counters = ("trips", "reneged", "failures", "empty_distance", "loaded_distance")
    tallies = ("wait", "trip")

    def __init__(self, plant, spec):
        super().__init__(plant, {"load": 0, "unload": 0, "empty_speed": spec["speed"]} | spec)
        self.lanes = list(lanes_of(spec["graph"])) if "graph" in spec else []
        self.way = shortest_ways(self.lanes) if self.lanes else listed_ways(spec["distances"])
        self.known_places, self.hours = {a for a, _ in self.way}, duty(spec, 1)
        self.on_duty = self.hours.value(0)
        self.vehicles = [Vehicle(self, None) for _ in range(int(spec.get("vehicles", 1)))]

    def start_edges(self):
        senders = (n for n in self.plant.nodes.values() if n.spec.get("via") == self.name)
        home = self.spec.get("home") or self.spec.get("pick") or place_of(next(senders))
        self.hours.follow(self.clock, self.change_duty)
        for vehicle in self.vehicles:
            vehicle.place = home
            vehicle.breakdown.arm()

    def change_duty(self, on_duty):
        self.on_duty = on_duty
        self.edge()

    def up(self):
        return [each for each in self.vehicles if self.on_duty and not each.breakdown.failed]

    def is_up(self):
        return bool(self.up())

    def idle(self):
        return [vehicle for vehicle in self.up() if not vehicle.job]

    def busy(self):
        return sum(bool(vehicle.job) for vehicle in self.vehicles)

    def amounts(self):
        counts = {"busy": self.busy(), "idle": len(self.idle()), "up": len(self.up())}
        return counts | {"units": len(self.vehicles)}

    def has_room(self, job):
        return len(self.line) < self.places or bool(self.idle())

    def work_per_job(self):
        way = self.way[self.spec["pick"], self.spec["drop"]]
        driving = sum(way / expected(self.spec[key]) for key in ("speed", "empty_speed"))
        handling = expected(self.spec["load"]) + expected(self.spec["unload"])
        return (driving + handling) / len(self.vehicles)

    def enter(self, job):
        self.join(job)
        self.dispatch()

    def walk_out(self, visit):
        visit.job.trip = None
        super().walk_out(visit)

    def dispatch(self):
        while self.line and self.idle():
            self.leave_line(visit := self.in_turn()[0])
            job = visit.job
            pick = job.trip.pick if job.trip else self.value(self.spec["pick"], job)
            vehicle = min(self.idle(), key=lambda each: self.way[each.place, pick])
            vehicle.job, vehicle.trip = job, self.trip(vehicle, job, pick)
            self.follow(vehicle)

    def follow(self, vehicle):
        if (time := next(vehicle.trip, None)) is not None:
            self.go_on_after(time, vehicle)

    def go_on_after(self, time, vehicle):
        self.clock.after(time, WORK, lambda: self.follow(vehicle))

    def trip(self, vehicle, job, pick):
        """Yields the time until it goes on, or None if something else will say when."""
        start = self.clock.now
        self.note_wait(job)
        vehicle.breakdown.wear(True)
        yield from self.drive(vehicle, pick, "empty_distance", "empty_speed")
        yield self.value(self.spec["load"], job)
        drop = place_of(job.trip.destination) if job.trip else self.value(self.spec["drop"], job)
        yield from self.drive(vehicle, drop, "loaded_distance", "speed")
        yield self.value(self.spec["unload"], job)

        def hand_over(destination, enter):
            self.count["trips"] += 1
            self.seen["trip"].append(self.clock.now - start)
            self.let_go(job)
            vehicle.job = None
            vehicle.breakdown.end_job()
            self.offer_room()
            self.dispatch()
            enter()

        vehicle.breakdown.wear(False)
        self.plant.moved()
        Move(self, job, self.route_of(job), hand_over).go_or_wait()

    def drive(self, vehicle, place, counter, field):
        speed, start = self.value(self.spec[field], vehicle.job), vehicle.place
        self.count[counter] += self.way[start, place]
        vehicle.place = place
        if start == place or all(lane.capacity == inf for lane in self.lanes):
            yield self.way[start, place] / speed
            return
        for lane in path(self.lanes, self.way, start, place):
            lane.waiting.append((vehicle, lane.length / speed))
            self.let_in(lane)
            yield None
        self.move_to(vehicle, None)

    def let_in(self, lane):
        if lane.waiting and len(lane.inside) < lane.capacity:
            vehicle, time = lane.waiting.pop(0)
            lane.inside.append(vehicle)
            self.go_on_after(time, vehicle)
            self.move_to(vehicle, lane)

    def move_to(self, vehicle, lane):
        left, vehicle.lane = vehicle.lane, lane
        if left:
            left.inside.remove(vehicle)
            self.let_in(left)

    def levels(self):
        stopped = [each.breakdown for each in self.vehicles if each.breakdown.failed]
        down = len(self.vehicles) - self.busy() - len(self.idle())
        return {
            "queue": len(self.line),
            "_utilization": self.busy(),
            "_held_up": sum(len(lane.waiting) for lane in self.lanes),
            "_down": down,
            "_off_duty": 0 if self.on_duty else down,
            **self.downtime.levels(len(stopped) * bool(self.on_duty)),
        }

    def figures(self, window):
        shares = ("_utilization", "_held_up", "_down", "_off_duty")
        figures = {key[1:]: window.average(self, key, len(self.vehicles)) for key in shares}
        figures |= self.downtime.split(window, len(self.vehicles))
        return figures | tally("repair", self.seen["repair"])
