"""A model's variables, and their figures."""

from .timetables import Timetable


class Variables:
    def __init__(self, plant, declared):
        self.plant, self.declared, self.values = plant, declared, {}
        self.timetables = {}

    def start(self):
        for name, spec in self.declared.items():
            self.values[name] = self.initial(name, spec)
        self.reset()

    def initial(self, name, spec):
        match spec:
            case list():
                return [self.initial(name, entry) for entry in spec]
            case {"table": entries}:
                return {key: self.initial(name, entry) for key, entry in entries.items()}
            case {"timetable": timetable}:
                hours = self.timetables[name] = Timetable(timetable)
                hours.follow(self.plant.clock, lambda _: None)  # an event, to wake what watches it
                return hours.value(0)
        return self.plant.outside.value(spec)

    def follow_clock(self):
        for name, hours in self.timetables.items():
            self.values[name] = hours.value(self.plant.clock.now)

    def reset(self):
        self.at_first = self.levels()

    def levels(self):
        return dict(numbers_in(self.values))

    def figures(self, window):
        figures = {}
        for name, first in self.at_first.items():
            series = [state[None][name] for state in window.states]
            figures |= window.level(name, series) | {f"{name}.change": series[-1] - first}
        return figures


def numbers_in(collection, prefix=""):
    for key, value in collection.items() if isinstance(collection, dict) else enumerate(collection):
        if isinstance(value, dict | list):
            yield from numbers_in(value, f"{prefix}{key}.")
        elif not isinstance(value, str):
            yield f"{prefix}{key}", value
