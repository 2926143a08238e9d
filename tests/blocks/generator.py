"""Models within the block engine's allow-list. A number always gives the same model.

A third of them have only constant and whole times, so that events tie all the time.
"""

from random import Random

KINDS = ("a", "b", "c")


def numbered(number):
    return Generator(Random(number)).model()


class Generator:
    def __init__(self, random):
        self.random, self.pick = random, random.choice
        self.whole_share = self.pick([0, 0.25, 1])
        self.has_kinds = self.chance(0.4)
        self.has_routes = self.has_kinds and self.chance(0.3)
        self.empties = self.chance(0.3)
        self.length = self.pick([6, 30, 30, 120, 120, 1500])
        self.sinks = ["out", "away"][: self.pick([1, 1, 2])]
        self.nodes = [{"type": "sink", "name": name} for name in self.sinks]
        self.entries = []  # the nodes to which earlier ones may send

    def chance(self, share):
        return self.random.random() < share

    def model(self):
        """It is built from the sinks backwards, so that no route leads back by chance."""
        for _ in range(self.pick([1, 1, 2, 3, 4])):
            parts = [self.server] * 5 + [self.delay, self.delay, self.junction, self.line]
            self.entries.append(self.pick([*parts, self.cycle])())
        steps = self.entries[::-1]
        for _ in range(self.pick([1, 1, 1, 2, 3])):
            self.pick([self.source] * 6 + [self.burst, self.blocked_source])()
        self.random.shuffle(self.nodes)
        data = {"nodes": self.nodes, "measures": self.measures(), "run": self.run()}
        if self.has_kinds:
            data["kinds"] = {kind: self.kind(steps) for kind in KINDS}
        return data

    def run(self):
        run = {"until": "empty" if self.empties else self.length, "seed": self.random.randrange(99)}
        if self.chance(0.4):
            run["warmup"] = self.pick([1, self.length // 3, self.length * (1 + self.empties) - 1])
        if self.chance(0.03):
            run[self.pick(["max_jobs", "max_events"])] = self.pick([5, 40, 300])
        return run

    def kind(self, steps):
        kind = {"attrs": {"size": self.pick([1, 2, 0.5])}}
        if self.has_routes:
            route = [{"at": name} for name in steps if self.chance(0.7)]
            for step in route:
                if step["at"].startswith("server") and self.chance(0.5):
                    step["service"] = self.time(1)
            kind["route"] = [*route, "out"]
        return kind

    def add(self, type, prefix=None, **fields):
        name = f"{prefix or type}{len(self.nodes)}"
        self.nodes.append({"type": type, "name": name, **fields})
        return name

    def time(self, mean):
        if self.chance(self.whole_share):
            whole = max(round(mean * 2), 1) / 2
            mixed = {"mix": [[0, 1], [whole, 2], [2 * whole, 1]]}
            return self.pick([whole, whole, mixed, {"integer": [0, max(round(2 * mean), 1)]}])
        return self.pick(
            [
                {"exp": mean},
                {"exp": mean},
                {"uniform": [0, 2 * mean]},
                {"lognormal": [mean, mean / 2]},
                {"gamma": {"shape": 0.3, "scale": 3 * mean}},
                {"mix": [[0, 1], [{"exp": mean}, 4]]},
            ]
        )

    def job_time(self, mean):
        if not self.has_kinds or self.chance(0.6):
            return self.time(mean)
        by_kind = {"by": "kind", "map": {"a": self.time(mean)}, "default": self.time(mean / 2)}
        return self.pick([by_kind, {"attr": "size"}, "size * exp(1)", "(now - born) % 2 + size"])

    def target(self):
        return self.pick(self.entries[-2:] * 2 + self.entries + self.sinks)

    def route(self):
        if self.has_routes:
            return "next"
        targets = [self.target() for _ in range(self.pick([2, 2, 3, 6]))]
        routes = [targets[0]] * 3 + [{"cycle": targets}]
        routes += [[{"to": each, "p": self.pick([1, 3])} for each in targets]] * 2
        if self.has_kinds:
            routes.append({"by": "kind", "map": {"b": targets[0]}, "default": targets[1]})
            routes.append({"if": "size > 1", "then": targets[0], "else": targets[1]})
        return self.pick(routes)

    def changes(self):
        if not self.has_kinds or self.chance(0.85):
            return {}
        changes = [{"size": self.time(1)}, {"kind": self.pick(KINDS)}]
        return {"set": changes[0] if self.has_routes else self.pick(changes)}

    def timetable(self, values):
        values = [self.pick(values) for _ in range(self.pick([2, 3, 5]))]
        return {"step": self.pick([1, 2.5, 7]), "values": [*values, 1], "repeat": self.chance(0.7)}

    def server(self):
        units = self.pick([1, 1, 1, 2, 3, 5, 20])
        fields = {"service": self.job_time(units * self.pick([0.3, 0.8, 1.1])), **self.changes()}
        if self.chance(0.2):
            fields |= {"schedule": self.timetable([0, 1, units, units + 1]), "on_close": "finish"}
        elif self.chance(0.1):
            shifts = {"period": 10, "windows": [[self.pick([0, 1]), 4], [5, self.pick([8, 10])]]}
            fields |= {"units": units, "shifts": shifts, "on_close": "finish"}
        else:
            fields["units"] = units
        if self.chance(0.3):
            fields["renege"] = {"after": self.job_time(self.pick([0.5, 3]))}
            if self.chance(0.5):
                fields["renege"]["to"] = self.pick(self.sinks) if self.has_routes else self.target()
        return self.add("server", to=self.route(), **fields)

    def delay(self):
        time = self.job_time(self.pick([0.5, 4, 40]))
        return self.add("delay", time=time, to=self.route(), **self.changes())

    def junction(self):
        return self.add("junction", to=self.route(), **self.changes())

    def line(self, **first):
        to = self.route()
        for left in reversed(range(self.pick([1, 2, 3, 5]))):
            fields = {"queue": self.pick([0, 0, 1, 3])} if left else first
            if self.chance(0.5):
                life = self.pick([self.time(8), 7.25, {"exp": 1}])
                repair = self.pick([{"exp": 1}, 2])
                fields = fields | {"breakdown": {"mtbf": life, "mttr": repair, "clock": "busy"}}
            to = self.add("server", "machine", service=self.time(0.6), to=to, **fields)
        return to

    def cycle(self):
        size, first = self.pick([3, 4, 7]), len(self.nodes)
        for index in range(size):
            onward = f"loop{first + (index + 1) % size}"
            leaves = [{"to": onward, "p": self.pick([1, 4])}, {"to": self.route(), "p": 1}]
            if not isinstance(leaves[1]["to"], str):
                leaves[1]["to"] = self.target()
            to = leaves if index == 0 or self.chance(0.5) else onward
            if index == 3 and self.chance(0.5):
                self.add("junction", "loop", to=to)
            else:
                self.add("server", "loop", service=self.time(0.5), to=to)
        return f"loop{first + self.random.randrange(size)}"

    def new_jobs(self):
        if not self.has_kinds:
            return {}
        fields = {"kind": self.pick([*KINDS, {"choice": dict.fromkeys(KINDS, 1)}])}
        return fields | ({"attrs": {"size": self.time(1)}} if self.chance(0.3) else {})

    def ending(self):
        ends = [{"stop": self.length}, {"max": self.length}, {"stop": self.length // 2, "max": 9}]
        fields = self.pick(ends) if self.empties or self.chance(0.2) else {}
        return fields | ({"start": 2} if self.chance(0.15) else {})

    def source(self):
        times = [self.random.randrange(2 * self.length) / 2 for _ in range(min(self.length, 150))]
        rate = {"rate": self.timetable([0, 0.5, 2]), "rate_factor": {"uniform": [0.5, 1.5]}}
        fields = self.pick(
            [{"arrival": self.time(1.2)}] * 4 + [rate, {"rate": 1}, {"times": times}]
        )
        if self.chance(0.15):
            fields = fields | {"batch": self.pick([2, {"poisson": 1}])}
        to = self.entries[-1] if self.chance(0.6) and not self.has_routes else self.route()
        self.add("source", to=to, **fields, **self.ending(), **self.new_jobs())

    def burst(self):
        count, at = self.pick([1, 10, 200]), self.pick([0, self.time(self.length / 4)])
        self.add("burst", count=count, at=at, to=self.route(), **self.new_jobs())

    def blocked_source(self):
        fields = {"arrival": self.pick([0, self.time(0.7)]), "on_full": "block"}
        to = self.line(queue=self.pick([0, 2]))
        self.add("source", to=to, **fields, **self.ending(), **self.new_jobs())

    def measures(self):
        servers = [node["name"] for node in self.nodes if node["type"] == "server"]
        delays = [node["name"] for node in self.nodes if node["type"] == "delay"]
        places = {"wait": servers, "response": servers, "cycle": self.sinks}
        places |= {"waiting": servers, "present": servers + delays}
        measures = {}
        for index in range(self.pick([0, 0, 1, 3])):
            of = self.pick([name for name in places if places[name]])
            at = self.random.sample(places[of], min(len(places[of]), self.pick([1, 2, 6])))
            measure = {"of": of, "at": at, "percentiles": [77.7], "within": [0, 2]}
            if of == "wait":
                measure["over"] = self.pick(["started", "finished", "all"])
            if self.has_kinds and self.chance(0.4):
                measure["kind"] = self.pick(KINDS)
            measures[f"measure{index}"] = measure
        return measures
