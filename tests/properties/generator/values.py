"""Times, labels and timetables, drawn from so few constants that they keep coinciding."""

from .quantities import Time

GRAINS = (1, 0.1, 0.3, 0.25, 0.7)  # every time in a model is a small multiple of one of these
KINDS = ("item", "a", "b")


class Values:
    """`pick` takes one of several options. The simplest comes first, so failures shrink well."""

    def __init__(self, pick, random):
        self.pick, self.random = pick, random
        self.grain = pick(GRAINS)
        self.rarity = pick((3, 2, 1))  # plain models reach states that crowded ones never do
        self.kinds = KINDS[: pick((1, 2, 3, 3))]
        self.stations = []  # that a table may count the jobs at

    def chance(self, one_in):
        return self.pick(range(one_in)) == one_in - 1

    def sometimes(self, one_in=2):
        return self.chance(one_in * self.rarity)

    def some(self, options, most):
        """From one to `most` different options."""
        left = list(options)
        count = self.pick(range(1, min(most, len(left)) + 1))
        return [left.pop(self.pick(range(len(left)))) for _ in range(count)]

    def options(self, one_in=2, **makers):
        return {name: make() for name, make in makers.items() if self.sometimes(one_in)}

    def grains(self, count):
        return Time(round(count * self.grain, 10))

    def span(self, *counts):
        return self.grains(self.pick(counts or (1, 2, 3, 4, 6)))

    def duration(self, *counts):
        """A time that does not depend on a job."""
        time = self.span(*counts)
        if not time or not self.random or self.chance(2):
            return {"const": time} if self.chance(16) else time
        half, double = Time(time / 2), Time(time * 2)
        return self.pick(
            (
                {"empirical": [[time, 2], [double, 1]]},
                {"empirical": [[self.grains(1), 1], [time, 1]]},
                {"exp": time},
                {"uniform": [half, double]},
                {"tri": [half, time, double]},
                {"normal": [time, half]},
                {"lognormal": [time, half]},
                {"erlang": [3, time]},
                {"gamma": {"mean": time, "sd": half}},
                {"weibull": [1.5, time]},
                {"hyperexp": {"mean": time, "sd": double}},
            )
        )

    def nested(self, leaf, counts_here=False):
        """A `leaf()`, or a table or mixture of them."""
        if not self.sometimes(3):
            return leaf()
        form = self.pick(("kind", "attr", "count", "mix"))
        if form == "mix":
            return {"mix": [[self.nested(leaf), 1], [leaf(), 2]]} if self.random else leaf()
        return self.table(form, leaf, counts_here)

    def table(self, form, leaf, counts_here=False):
        if form == "count" and (counts_here or self.stations):
            here = counts_here and (not self.stations or self.chance(2))
            return {
                "by": self.pick(("waiting", "present")),
                **({} if here else {"of": self.pick(self.stations)}),
                "at": [0, self.pick((1, 2, 3))],
                "values": [leaf(), leaf()],
            }
        if form == "attr":
            key = self.pick(("grade", "priority"))
            return {"by": "attr", "key": key, "map": {"1": leaf()}, "default": leaf()}
        return {"by": "kind", "map": {self.pick(self.kinds): leaf()}, "default": leaf()}

    def time(self, may_be_zero=True, counts_here=False):
        """A time that is worked out for a job."""

        def leaf():
            if may_be_zero and self.chance(10):
                return Time(0)
            return {"attr": "work"} if self.chance(10) else self.duration()

        return self.nested(leaf, counts_here)

    def label(self, labels):
        if self.random and len(labels) > 1 and self.chance(2):
            return {"choice": dict.fromkeys(self.some(labels, 3), 1)}
        return self.pick(labels)

    def priority(self):
        if self.random and self.chance(3):
            return {"empirical": [[0, 1], [1, 1], [2, 1]]}
        return self.pick((0, 1, 2, -1))

    def attributes(self):
        return {"work": self.duration(), "grade": self.pick((1, 2, 3))}

    def changes(self):
        """What a node may `set`."""
        makers = {
            "priority": lambda: self.nested(self.priority),
            "grade": lambda: self.nested(lambda: self.pick((1, 2, {"attr": "priority"}))),
            "work": self.duration,
            "kind": lambda: self.label(self.kinds),
            "service": self.duration,
        }
        return {name: makers[name]() for name in self.some(makers, 2)}

    def shifts(self):
        period = self.pick((4, 6, 8, 12))
        windows = []
        for _ in range(self.pick((1, 1, 2))):
            start, length = self.pick(range(period)), self.pick(range(1, period))
            end = (start + length - 1) % period + 1
            windows.append([self.grains(start), self.grains(end)])
        return {"period": self.grains(period), "windows": windows}

    def timetable(self, highest, scale=int):
        """Levels from 0 to `highest`, which is reached."""
        levels = [self.pick(range(highest + 1)) for _ in range(self.pick((1, 2, 3)))]
        levels.insert(self.pick(range(len(levels) + 1)), highest)
        width, form = self.pick((2, 1, 3, 4)), self.pick(("values", "once", "steps", "open"))
        if form in ("values", "once"):
            repeat = {"repeat": False} if form == "once" else {}
            return {"step": self.grains(width), "values": list(map(scale, levels)), **repeat}
        steps = [
            [self.grains(i * width), self.grains((i + 1) * width), scale(level)]
            for i, level in enumerate(levels)
        ]
        if form == "open":
            return {"steps": [*steps, [self.grains(1), None, scale(self.pick((1, 0)))]]}
        return {"period": self.grains(len(levels) * width + self.pick((0, 2))), "steps": steps}
