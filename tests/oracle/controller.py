"""A node that runs actions, by the clock or when a condition turns true."""

from math import inf

from .actions import act
from .clock import EDGE
from .node import Node


class Controller(Node):
    counters = ("fired",)

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.is_timed = "every" in spec or "times" in spec
        self.makes = "make(" in str(spec["do"])
        self.held = self.is_pending = self.has_turns = False

    def start_edges(self):
        if "every" in self.spec:
            self.await_turn(self.spec.get("start", 0))
        elif "times" in self.spec:
            self.times = iter(self.spec["times"])
            self.await_turn(next(self.times))

    def await_turn(self, time):
        self.has_turns = time is not None and time <= self.spec.get("stop", inf)
        if self.has_turns:
            self.clock.at(time, EDGE, self.take_turn)

    def take_turn(self):
        if not self.is_pending and self.holds():
            self.set_off()
        if "every" in self.spec:
            self.await_turn(self.clock.now + self.value(self.spec["every"]))
        else:
            self.await_turn(next(self.times, None))

    def will_make(self):
        return (self.has_turns or self.is_pending) and self.makes

    def holds(self):
        return bool(self.value(self.spec.get("when", True)))

    def review(self):
        if self.is_timed or self.is_pending or self.held == self.holds():
            return False
        self.held = not self.held
        if self.held:
            self.set_off()
        return True

    def set_off(self):
        if "after" in self.spec:
            self.is_pending = True
            self.clock.after(self.value(self.spec["after"]), EDGE, self.fire)
        else:
            self.fire()

    def fire(self):
        self.count["fired"] += 1
        act(self.spec["do"], self)
        self.held = not self.is_timed and not self.is_pending and self.holds()
        self.is_pending = False
