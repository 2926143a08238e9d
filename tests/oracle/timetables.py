"""Timetables, read by asking for their value at a time."""

from math import inf

from .clock import EDGE


class Timetable:
    def __init__(self, spec, on=1):
        self.period = spec.get("period")
        if "windows" in spec:
            self.steps = []
            for start, end in spec["windows"]:
                wraps = end is not None and end < start
                spans = [(start, self.period), (0, end)] if wraps else [(start, end)]
                self.steps += [(*span, on) for span in spans]
        elif "values" in spec:
            step, values = spec["step"], spec["values"]
            self.steps = [(i * step, (i + 1) * step, value) for i, value in enumerate(values)]
            if spec.get("repeat", True):
                self.period = step * len(values)
            else:
                self.steps.append((step * len(values), None, values[-1]))
        else:
            self.steps = spec["steps"]
        self.steps = [(start, inf if end is None else end, v) for start, end, v in self.steps]
        self.marks = sorted({0, *(t for step in self.steps for t in step[:2])} - {inf})
        self.highest = max(map(self.value, self.marks))

    def value(self, time):
        if self.period:
            time %= self.period
        return next((value for start, end, value in self.steps if start <= time < end), 0)

    def next_change(self, time):
        marks = self.marks
        if self.period:
            cycle = time // self.period
            marks = (k * self.period + mark for k in (cycle, cycle + 1) for mark in self.marks)
        value = self.value(time)
        return next((mark for mark in marks if mark > time and self.value(mark) != value), None)

    def follow(self, clock, change):
        """Call `change` with the new value at every edge from now on."""

        def edge():
            self.follow(clock, change)
            change(self.value(clock.now))

        if (time := self.next_change(clock.now)) is not None:
            clock.at(time, EDGE, edge)


def duty(spec, full):
    """How much of a node is on duty: its schedule, or `full` during its shifts, or always."""
    if "schedule" in spec:
        return Timetable(spec["schedule"])
    return Timetable(spec.get("shifts", {"windows": [(0, None)]}), on=full)
