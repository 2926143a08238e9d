"""Whole models with logic: the plain ones' stages, with rules wherever a rule may stand."""

from random import Random

from .expressions import MAKER, Expressions
from .network import STAGES, Network, has_plain_mean
from .nodes import Fields
from .quantities import Text

LINES = ("gate", "buffer", "seize", "agv")
WITHOUT_ON_LEAVE = ("junction", "sink", "split")


def generate_with_logic(pick, random):
    return LogicNetwork(Expressions(pick, random)).model()


def numbered_with_logic(number):
    """Even numbers have only constant times."""
    return generate_with_logic(Random(f"logic {number}").choice, random=number % 2)


class LogicFields(Fields):
    def needs(self, for_job=True):
        v, needs = self.v, super().needs(for_job)
        for need in needs:
            if for_job and v.sometimes(3):
                need["n"] = f"1 + grade % {self.capacities[need['resource']]}"
            if v.sometimes(3):
                need["priority"] = v.below(3, for_job)
        return needs

    def breakdown(self):
        v = self.v

        def time():
            return v.computed_time(False, v.duration)

        return super().breakdown() | v.options(mtbf=time, mttr=time)

    def source(self, ends):
        v, fields = self.v, super().source(ends)
        if fields.get("arrival") and v.sometimes():
            fields["arrival"] = v.computed_time(False, v.duration)
        if "rate" in fields and v.chance(2):
            fields["rate"] = f"(flag + {v.whole()}) % 3"
        return fields | v.options(4, batch=lambda: f"1 + {v.below(2)}")

    def server(self, takes_time):
        v, fields = self.v, super().server(takes_time)
        if fields.get("discipline") == "sharing":
            return fields
        if "preempt" not in fields:
            fields |= v.options(discipline=lambda: v.key(has_unit=True))
        if fields.get("discipline") != "shortest" and v.sometimes(4):
            by_unit = {"by": "unit", "map": {"0": v.duration()}, "default": v.duration()}
            fields["service"] = v.pick((by_unit, Text("{} * (1 + unit)", v.span(1, 2))))
        if "units" in fields and "shifts" not in fields and v.sometimes():
            fields["on_duty"] = v.staff(fields["units"])
            fields["on_close"] = v.pick(("pause", "finish", "restart"))
        return fields | v.options(on_start=v.actions, on_finish=v.actions)

    def gate(self):
        v = self.v
        if v.chance(4):
            return super().gate()
        job = v.chance(2)
        fields = {"open": v.condition(job), **self.places()}
        if job and fields.get("queue") != 0 and v.chance(3):
            fields |= {"open": Text("{} or grade == 1", fields["open"]), "overtake": True}
        return fields


class LogicNetwork(Network):
    stages = (*STAGES, "gate", "gate", "buffer", "buffer")

    def __init__(self, values):
        super().__init__(values)
        self.fields, values.nodes = LogicFields(values, self.capacities), self.nodes
        self.entrances = []

    def model(self):
        v, model = self.v, super().model()
        for name, node in self.nodes.items():
            if "capacity" in node and v.sometimes():
                node["capacity"] = v.staff(self.capacities[name])
        measures = model.get("measures", {}) | v.options(1, seen=self.tally, held=self.level)
        added = [self.controller(f"rule{index}") for index in range(v.pick((1, 0, 2, 3)))]
        if v.makes:
            jobs = self.fields.jobs() | v.options(1, on_full=lambda: "block")
            maker = {"type": "source", "name": MAKER, "max": v.pick((3, 6)), **jobs}
            added.append(maker | {"to": v.pick(self.entrances)})
        for node in added:
            model["nodes"].insert(v.pick(range(len(model["nodes"]) + 1)), node)
        return model | {"variables": v.variables(), "measures": measures}

    def add(self, type, **fields):
        v = self.v
        if type in LINES and fields.get("queue") != 0:
            plain = ("priority", "lifo", *["random"] * v.random)
            fields |= v.options(discipline=lambda: v.key() if v.chance(2) else v.pick(plain))
            fields |= v.options(renege=lambda: {"after": v.time()})
        if "renege" in fields and v.chance(2):
            fields["renege"]["when"] = v.condition(v.chance(2))
            if v.chance(2):
                del fields["renege"]["after"]
        if type not in ("junction", "source", "burst"):
            fields |= v.options(on_enter=v.actions)
        if type not in WITHOUT_ON_LEAVE:
            fields |= v.options(on_leave=v.actions)
        return super().add(type, **fields)

    def feed(self, route, **overrides):
        if route != "next":
            self.entrances.append(route if isinstance(route, str) else self.of_type("sink")[0])
        super().feed(route, **overrides)

    def route(self, targets):
        v = self.v
        if len(targets) == 1 or not v.sometimes():
            return super().route(targets)
        stations = [name for name in targets if self.nodes[name]["type"] == "server"]
        if len(stations) > 1 and v.chance(2):
            score = ("there.waiting - there.idle", "there.completed", "(there.present + grade) % 3")
            return {"least": v.some(stations, 3), "score": v.pick(score)}
        if v.chance(3):
            return v.steps(True, lambda: v.pick(targets))
        return {"if": v.condition(True, True), "then": targets[-1], "else": v.pick(targets)}

    def has_mean(self, name):
        return has_plain_mean(self.nodes[name])

    def buffer(self, targets):
        places = self.v.pick(({}, {"queue": 1}, {"queue": 2}))
        return self.add("buffer", to=self.route(targets), **places)

    def controller(self, name):
        """One that waits for a condition fires only so often, or rules might never settle."""
        v = self.v
        fields = {"do": v.actions(job=False)} | v.options(1, after=lambda: v.span(1, 2, 3, 0))
        form = v.pick(("when", "every", "when", "times"))
        if form == "when":
            v.budgets.append(left := f"{name}_left")
            fields["when"] = Text("{} > 0 and {}", left, v.condition())
            fields["do"] = [*(do if isinstance(do := fields["do"], list) else [do]), f"{left} -= 1"]
            return {"type": "controller", "name": name, **fields}
        if form == "times":
            fields["times"] = sorted(v.span(*range(10)) for _ in range(v.pick((1, 2, 4))))
        else:
            fields |= {"every": v.duration()} | v.options(1, start=lambda: v.span(1, 3))
            if v.chance(2) or (v.makes and self.ending == "empty"):
                fields["stop"] = v.span(6, 9, 12)
        fields |= v.options(1, when=lambda: v.condition(clock=True))
        return {"type": "controller", "name": name, **fields}

    def tally(self):
        v = self.v
        at = v.some(self.of_type("sink", "server", "delay", "buffer"), 2)
        of = v.pick((v.whole(True) + " + tries", Text("1 * ({})", v.condition(True, True))))
        return {"of": of, "at": at, "within": [1]}

    def level(self):
        return {"level": self.v.whole() + " + stock", "within": [1]}
