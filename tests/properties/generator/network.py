"""Whole models, built from the sinks upstream so that every route has somewhere to go."""

from random import Random

from .nodes import Fields
from .quantities import Text
from .values import Values

TIMED = ("server", "server", "server", "server", "delay", "conveyor", "agv")
STAGES = (*TIMED, "lanes", "junction", "gate", "holding", "splitting", "packing")


def generate(pick, random):
    """A valid model as plain data; of constants only unless `random`."""
    return Network(Values(pick, random)).model()


def numbered(number):
    """Even numbers have only constant times."""
    return generate(Random(number).choice, random=number % 2)


def has_plain_mean(node):
    """Otherwise the rules do not say what `least` takes for the node's mean service."""
    fields = [node.get(key) for key in ("service", "pick", "drop")]
    return not any(
        isinstance(f, Text) or (isinstance(f, dict) and "const" not in f) for f in fields
    )


class Network:
    stages = STAGES

    def __init__(self, values):
        self.v, self.nodes = values, {}
        count = values.pick((0, 1, 1, 2))
        self.capacities = {f"resource{i}": values.pick((1, 2, 3)) for i in range(count)}
        self.fields = Fields(values, self.capacities)
        self.ending = values.pick(("time", "time", "empty", "empty", "count"))
        self.kinds = {
            kind: {"attrs": values.attributes(), **values.options(priority=values.priority)}
            for kind in values.kinds
        }
        self.multiplies = False  # a split with no join: in a loop it would breed without end

    def model(self):
        v = self.v
        for name, capacity in self.capacities.items():
            self.nodes[name] = {"type": "resource", "name": name, **self.fields.resource(capacity)}
        sinks = [self.add("sink") for _ in range(v.pick((1, 1, 2)))]
        targets = self.section(sinks, v.pick((1, 2, 2, 3, 4)))
        for kind in v.kinds:  # a model may name only the kinds that it makes
            self.feed(self.route(targets), kind=kind)
        if v.chance(1 + len(v.kinds) - v.random):
            self.feed(self.route(targets))
        if v.sometimes(4):
            self.job_shop(targets)
        nodes = list(self.nodes.values())
        turn = v.pick(range(len(nodes)))
        nodes = (nodes[turn:] + nodes[:turn])[:: v.pick((-1, 1))]
        measures = v.options(1, measures=self.measures) if self.of_type("server") else {}
        return {"kinds": self.kinds, "nodes": nodes, **measures, "run": self.run()}

    def add(self, type, **fields):
        name = f"{type}{len(self.nodes)}"
        if type not in ("source", "burst") and self.v.sometimes(5):
            fields["set"] = self.v.changes()
        self.nodes[name] = {"type": type, "name": name, **fields}
        if type == "server":
            self.v.stations.append(name)
        return name

    def of_type(self, *types):
        return [name for name, node in self.nodes.items() if node["type"] in types]

    def feed(self, route, **overrides):
        if self.v.chance(5):
            self.add("burst", to=route, **self.fields.burst() | overrides)
        else:
            self.add("source", to=route, **self.fields.source(self.ending == "empty") | overrides)

    def route(self, targets):
        """Mostly to the latest target, so that lines grow long enough to block."""
        v = self.v
        if len(targets) == 1 or not v.sometimes(1):
            return targets[-1] if not v.chance(4) else v.pick(targets)
        form = v.pick(("first", "cycle", "least", "kind", "attr", "count", "weights"))
        if form == "least":
            return self.least(v.some(targets, 3))

        def entry():
            return self.route(targets) if v.chance(5) else v.pick(targets)

        if form in ("first", "cycle"):
            return {form: [entry() for _ in range(v.pick((2, 2, 3)))]}
        if form == "weights":
            return [{"to": entry(), "p": 1 + i} for i in range(1 + v.random)]
        return v.table(form, entry)

    def has_mean(self, name):
        return self.v.random or has_plain_mean(self.nodes[name])

    def least(self, targets):
        v = self.v
        route = v.options(1, count=lambda: v.pick(("present", "waiting")), available=lambda: True)
        if not all(map(self.has_mean, targets)):
            route.setdefault("count", "present")
        extra = (lambda: v.pick((1, 0.5))) if "count" in route else v.span
        entries = [{"to": name, "extra": extra()} if v.chance(4) else name for name in targets]
        return {"least": entries, **route}

    def section(self, exits, stages):
        """Add stages upstream of `exits`; return all the nodes that a job may be sent to."""
        v, targets, loops = self.v, list(exits), []
        for _ in range(stages):
            stage = v.pick(self.stages)
            if stage in TIMED:
                looping = v.sometimes(3)
                targets.append(self.timed(stage, targets, looping))
                loops += targets[-1:] * looping
            else:
                targets.append(getattr(self, stage)(targets))
        for name in loops if not self.multiplies else ():
            self.loop(self.nodes[name], v.pick(targets[targets.index(name) :]))
        return targets

    def loop(self, node, back):
        v, onward = self.v, node["to"]
        forms = [{"cycle": [back, onward]}]
        if v.random:
            forms.append([{"to": back, "p": 1}, {"to": onward, "p": 2}])
        if self.ending != "empty":
            forms += [back, {"first": [back, onward]}]
        node["to"] = v.pick(forms)

    def timed(self, type, targets, takes_time=False):
        fields = getattr(self.fields, type)(takes_time)
        if type == "server":
            fields |= self.ways_out(fields, targets)
        return self.add(type, to=self.route(targets), **fields)

    def never_refuses(self, name):
        node = self.nodes[name]
        bounded = "queue" in node or node["type"] in ("conveyor", "junction")
        return not bounded or "overflow" in node

    def ways_out(self, server, targets):
        v, roomy = self.v, [name for name in targets if self.never_refuses(name)]

        def onward():
            return {"to": self.route(roomy)} if roomy and v.chance(2) else {}

        def share():
            return v.pick((0, 1, 0.3) if v.random else (0, 1))

        def balk():
            return {"p": v.table(v.pick(("count", "kind")), share, counts_here=True), **onward()}

        fields = v.options(3, balk=balk)
        if server.get("discipline") != "sharing":
            fields |= v.options(renege=lambda: {"after": v.time(counts_here=True), **onward()})
        if roomy and "queue" in server:
            fields |= v.options(overflow=lambda: self.route(roomy))
        return fields

    def lanes(self, targets):
        v = self.v
        lanes = [self.timed("server", targets) for _ in range(v.pick((2, 2, 3)))]
        route = self.least(lanes)
        if all(self.nodes[lane].get("discipline") != "sharing" for lane in lanes) and v.chance(2):
            route["jockey"] = v.pick((2, 1, 3))
        return self.add(*v.pick((["junction"], ["release"])), to=route)

    def junction(self, targets):
        name = self.add("junction", to=self.route(targets))
        for server in self.of_type("server"):
            if self.v.chance(2):
                self.nodes[server].setdefault("leaves", name)
        return name

    def gate(self, targets):
        return self.add("gate", to=self.route(targets), **self.fields.gate())

    def inside(self, closer, targets, **fields):
        """A short section that ends at a new node of type `closer`, or sometimes just goes on."""
        if self.v.chance(4):
            self.multiplies |= closer == "join"
            return targets
        last = self.add(closer, to=self.route(targets), **fields)
        return self.section([last], self.v.pick((1, 1, 0, 2)))

    def holding(self, targets):
        if not self.capacities:
            return self.timed("server", targets)
        inside = self.inside("release", targets, **self.fields.release())
        return self.add("seize", to=self.route(inside), **self.fields.seize())

    def splitting(self, targets):
        inside = self.inside("join", targets)
        return self.add("split", into=[self.route(inside) for _ in range(self.v.pick((2, 2, 3)))])

    def packing(self, targets):
        inside = self.inside("separate", targets)
        name = self.add("combine", to=self.route(inside), **self.fields.combine())
        if parts := list(self.nodes[name].get("parts", ())):
            as_part = {"by": "kind", "map": {kind: kind for kind in parts}, "default": parts[0]}
            self.nodes[name]["set"] = {"kind": as_part}
        return name

    def job_shop(self, targets):
        """Kinds that follow routes of their own through a few stations, then join the rest."""
        v = self.v
        stations = [self.add("delay", to="next", **self.fields.delay(True))]
        for _ in range(v.pick((1, 2))):
            fields = self.fields.server(True)
            fields.pop("initial", None)
            stations.append(self.add("server", to="next", **fields))
        for name in stations:
            self.nodes[name].get("set", {}).pop("kind", None)

        def step():
            name = v.pick(stations)
            timed = name != stations[0] and v.chance(2)
            return {"at": name, "service": v.duration()} if timed else name

        for kind in ("x", "y"):
            route = [*(step() for _ in range(v.pick((1, 2, 3)))), v.pick(targets)]
            self.kinds[kind] = {"attrs": v.attributes(), "route": route}
        if v.chance(3):
            rework = self.add("delay", to="next", time=v.span())
            self.nodes[rework]["set"] = {"kind": "y"}
            self.kinds["x"]["route"].insert(-1, rework)
        self.feed("next", kind=v.label(("x", "y")))

    def measures(self):
        v = self.v
        of = v.pick(("wait", "response", "cycle", "waiting", "present"))
        at = v.some(self.of_type("sink" if of == "cycle" else "server"), 3)
        measure = {"of": of, "at": at, **v.options(1, kind=lambda: v.pick(v.kinds))}
        if of in ("waiting", "present"):
            return {"measure": measure | {"within": [v.pick((0, 1, 2))]}}
        if of == "wait":
            measure["over"] = v.pick(("started", "finished", "all"))
        return {"measure": measure | {"percentiles": [90], "within": [v.span(0, 1, 2, 4)]}}

    def run(self):
        v = self.v
        until = v.span(12, 16, 24, 20.5) if self.ending == "time" else "empty"
        if self.ending == "count":
            at = v.pick(self.of_type("sink", "server", "delay"))
            until = {"completed": v.pick((1, 2, 4)), "at": at}
        run = {"until": until, "seed": v.pick(range(1, 50)), "max_events": 2000}
        return run | v.options(warmup=lambda: v.span(2, 4, 6, 3.5))
