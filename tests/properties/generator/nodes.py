"""The fields of each type of node, apart from its name and where it sends jobs."""

from .quantities import Rate, Time


class Fields:
    def __init__(self, values, capacities):
        self.v, self.capacities = values, capacities

    def places(self):
        return self.v.pick(({}, {"queue": 0}, {"queue": 1}, {"queue": 2}))

    def needs(self, for_job=True):
        v = self.v

        def priority():
            return v.pick((0, 1, 2, {"attr": "priority"}) if for_job else (0, 1, 2))

        return [
            {
                "resource": name,
                "n": v.pick((1, *range(1, self.capacities[name] + 1))),
                **v.options(1, priority=priority),
            }
            for name in v.some(self.capacities, 2)
        ]

    def breakdown(self):
        v = self.v
        fields = {"mtbf": v.duration(2, 1, 3, 4, 6, 8), "mttr": v.duration(1, 2, 3)}
        if self.capacities and v.chance(3):
            fields["needs"] = self.needs(for_job=False)
        return fields | v.options(1, clock=lambda: v.pick(("busy", "calendar")))

    def resource(self, capacity):
        v = self.v
        size = {"schedule": v.timetable(capacity)} if v.sometimes() else {"capacity": capacity}
        preempt = lambda: v.pick(("resume", "restart", "resample"))  # noqa: E731
        return size | v.options(overtake=lambda: False, preempt=preempt)

    def jobs(self):
        v = self.v
        fields = {"kind": v.label(v.kinds)} | v.options(1, priority=v.priority, attrs=v.attributes)
        if "attrs" in fields and v.chance(6):
            fields["attrs"]["service"] = v.duration()
        return fields

    def source(self, ends):
        v = self.v
        fields = self.jobs() | v.options(1, on_full=lambda: "block")
        fields |= v.options(
            start=lambda: v.span(0, 1, 3),
            stop=lambda: v.span(6, 9, 12),
            max=lambda: v.pick((3, 1, 5, 8)),
            batch=lambda: {"poisson": 1.5} if v.random and v.chance(2) else v.pick((2, 3)),
        )
        form = v.pick(("times", "arrival", "arrival", "rate" if v.random else "times", "flood"))
        if form == "times":
            count = v.pick(range(1, 8))
            return fields | {"times": sorted(v.span(0, 0, *range(10)) for _ in range(count))}
        if form == "flood":
            return fields | {"arrival": Time(0), "on_full": "block", "max": v.pick((2, 4, 9))}
        if ends and "stop" not in fields:
            fields.setdefault("max", 6)
        if form == "arrival":
            return fields | {"arrival": v.duration()}
        # A rate that falls to zero for good would never reach `max`.
        fields |= {"stop": v.span(9, 12)} if ends else {}
        rate = v.timetable(2, float) if v.chance(2) else 1
        factor = v.options(rate_factor=lambda: {"uniform": [0.5, 1.5]})
        return fields | {"rate": rate, "per": v.span(2, 3)} | factor

    def burst(self):
        v = self.v
        return self.jobs() | {"count": v.pick(range(1, 6))} | v.options(1, at=v.duration)

    def server(self, takes_time):
        v = self.v
        units = v.pick((1, 1, 2, 2, 3))
        fields = {"service": v.time(not takes_time, counts_here=True), **self.places()}
        if v.sometimes():
            fields["schedule"] = v.timetable(units)
        else:
            fields |= {"units": units} | v.options(shifts=v.shifts)
        fields |= v.options(3, initial=lambda: v.pick(range(1, units + fields.get("queue", 2) + 1)))
        disciplines = ["priority", "lifo", "shortest", {"lowest": "grade"}, "priority", "sharing"]
        fields |= v.options(1, discipline=lambda: v.pick(disciplines + ["random"] * v.random))
        if fields.get("discipline") == "sharing":
            return fields
        if fields.get("discipline") == "priority" and v.chance(2):
            fields["preempt"] = v.pick(("resume", "restart", "resample"))
        if "schedule" in fields or "shifts" in fields:
            fields["on_close"] = v.pick(("pause", "finish", "restart"))
        if self.capacities and v.chance(2):
            fields["needs"] = self.needs()
        return fields | v.options(breakdown=self.breakdown, setup=self.setup)

    def setup(self):
        v = self.v
        if v.chance(2):
            return {
                "by": "previous",
                "map": {v.pick(v.kinds): v.span(0, 1, 2)},
                "default": v.span(),
            }
        return v.time()

    def delay(self, takes_time):
        return {"time": self.v.time(not takes_time)}

    def conveyor(self, takes_time):
        v = self.v
        pitch = v.pick((1, 2, 0.5))
        return {
            "length": v.grains(pitch * v.pick((1, 2, 3, 2.5))).real,
            "pitch": v.grains(pitch).real,
            "speed": Rate(v.pick((1, 2, 0.5))),
            **v.options(1, shifts=v.shifts),
            **v.options(breakdown=self.breakdown),
        }

    def agv(self, takes_time):
        v = self.v
        three, four = v.grains(3).real, v.grains(4).real
        edges = [["p", "q"], ["q", "r", v.pick((None, v.grains(1).real))]]
        if v.chance(2):
            edges.append(["r", "p", v.pick((None, v.grains(2).real)), {"oneway": True}])

        def place():
            return v.table("kind", lambda: v.pick("pqr")) if v.sometimes() else v.pick("pqr")

        fields = {
            "graph": {"nodes": {"p": [0, 0], "q": [three, 0], "r": [three, four]}, "edges": edges},
            "vehicles": v.pick((1, 2, 3)),
            "speed": Rate(v.pick((1, 2, 4))),
            "pick": place(),
            "drop": place(),
            **self.places(),
            **v.options(1, load=v.duration, unload=v.duration),
        }
        if v.chance(2) or dict in (type(fields["pick"]), type(fields["drop"])):
            fields["home"] = v.pick("pqr")
        return fields | ({"load": v.duration()} if takes_time else {})

    def gate(self):
        v = self.v
        hours = {"open": not v.chance(3)} if v.chance(4) else {"shifts": v.shifts()}
        return hours | self.places()

    def seize(self):
        return {"needs": self.needs(), **self.places()}

    def release(self):
        return self.v.options(1, resources=lambda: self.v.some(self.capacities, 2))

    def combine(self):
        v = self.v
        if v.chance(3):
            parts = {kind: v.pick((1, 2)) for kind in v.some(v.kinds, 2)}
            fields, size = {"parts": parts}, sum(parts.values())
        else:
            size = v.pick((2, 3, 1))
            fields = {"size": size}
        return fields | v.options(
            1,
            timeout=lambda: v.span(2, 1, 4, 0),
            kind=lambda: v.pick(v.kinds),
            queue=lambda: size + v.pick((0, 1)),
        )
