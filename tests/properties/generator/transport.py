"""Whole models, with or without logic, to which places and carriers are added."""

from random import Random

from .expressions import Expressions
from .logic import LogicNetwork
from .machines import MachineNetwork
from .network import Network
from .quantities import Rate
from .values import Values

PLACES = "pqrs"
PICKY_FIELDS = {"needs", "preempt", "parts", "push_out"}
FIRST_WITH_MACHINES = 400  # earlier numbers keep the models that they had
NOT_SENDERS = ("resource", "controller", "sink", "split")


def numbered_with_transport(number):
    """Even numbers have only constant times, and pairs have logic, machines or neither."""
    pick, random = Random(f"transport {number}").choice, number % 2
    if number >= FIRST_WITH_MACHINES and number // 4 % 2 and not number // 2 % 2:
        return Floor(MachineNetwork(Values(pick, random))).model()
    if number // 2 % 2:
        return Floor(LogicNetwork(Expressions(pick, random))).model()
    return Floor(Network(Values(pick, random))).model()


class Floor:
    def __init__(self, network):
        self.network, self.v, self.fields = network, network.v, network.fields

    def model(self):
        v, model = self.v, self.network.model()
        self.nodes = {node["name"]: node for node in model["nodes"]}
        self.text = repr(model)
        for node in self.nodes.values():
            if node["type"] == "conveyor":
                node |= self.belt_options(node["pitch"], node["length"])
            elif node["type"] == "agv":
                node |= self.fleet_options(has_mean=True)
            is_free = node["type"] in ("sink", "junction") and v.chance(2)
            if node["type"] not in ("resource", "controller") and not is_free:
                node["place"] = v.pick(PLACES)
        for index in range(v.pick((1, 1, 2))):
            carrier = v.pick((self.fleet, self.fleet, self.belt, self.belt))()
            carrier |= {"name": f"carrier{index}", **self.fields.places()}
            senders = [node for node in self.nodes.values() if self.may_use(node, carrier)]
            for node in v.some(senders, 4) if senders else ():
                node["via"] = carrier["name"]
            if senders:
                model["nodes"].insert(v.pick(range(len(model["nodes"]) + 1)), carrier)
        return model

    def may_use(self, node, carrier):
        if node["type"] in NOT_SENDERS or "via" in node or "place" not in node:
            return False
        may_be_endless = node.get("arrival") == 0 or node["type"] == "junction"
        if may_be_endless and "'arrival': 0.0" in self.text and "queue" not in carrier:
            return False
        # The rules do not say whether a node whose room depends on the job has room.
        is_open = "first" in self.text and any(map(is_picky, self.nodes.values()))
        if is_open and (not self.has_one_target(node) or node["type"] == "junction"):
            return False
        if carrier["type"] == "conveyor" and "stations" in carrier and not carrier.get("loop"):
            at, target = carrier["stations"], self.has_one_target(node)
            return bool(target) and at[node["place"]] <= at[target.get("place", node["place"])]
        return True

    def has_one_target(self, node):
        target = self.nodes.get(node["to"]) if isinstance(node["to"], str) else None
        return target if target and target["type"] != "junction" else None

    def length(self, *counts):
        return self.v.grains(self.v.pick(counts)).real

    def belt_options(self, pitch, length):
        v = self.v

        def by_kind():
            return v.table("kind", lambda: v.pick((pitch, length, round(pitch / 2, 10))))

        return v.options(1, pitch=by_kind, accumulate=lambda: False)

    def belt(self):
        v, pitch, count = self.v, self.length(1, 2, 0.5), self.v.pick((4, 6, 2))
        belt = {"type": "conveyor", "length": v.grains(count).real, "pitch": pitch}
        belt |= {"speed": Rate(v.pick((1, 2))), **self.belt_options(pitch, v.grains(2).real)}
        if not v.chance(6):
            belt["stations"] = {place: self.length(*range(count + 1)) for place in PLACES}
            # When a loop that only goes round counts as being at rest is the engine's own affair.
            if (v.random or self.network.ending != "empty") and v.chance(2):
                belt["loop"] = True
        return belt | v.options(shifts=v.shifts, breakdown=self.fields.breakdown)

    def speed(self, has_mean=False):
        v = self.v
        slow, fast = Rate(v.pick((1, 2))), Rate(4)
        if v.random and v.chance(2):
            return {"uniform": [slow, fast]}
        return (
            slow if has_mean or not v.chance(3) else v.table("kind", lambda: v.pick((slow, fast)))
        )

    def fleet_options(self, has_mean=False):
        return self.v.options(
            empty_speed=lambda: self.speed(has_mean),
            shifts=self.v.shifts,
            breakdown=self.fields.breakdown,
        )

    def fleet(self):
        v = self.v
        fleet = {"type": "agv", "vehicles": v.pick((1, 2, 3)), "speed": self.speed()}
        fleet |= self.fleet_options() | v.options(1, load=v.duration, home=lambda: v.pick(PLACES))
        fleet |= v.options(3, renege=lambda: {"after": v.time()}, discipline=lambda: "priority")
        if v.chance(3):
            pairs = [(a, b) for a in PLACES for b in PLACES if a < b or (a > b and v.chance(3))]
            table = {a: {b: self.length(1, 2, 4, 0) for c, b in pairs if c == a} for a in PLACES}
            return fleet | {"distances": table}
        lanes = [["p", "q", {}], ["q", "r", {}], ["r", "s", {}]]
        lanes += [["s", v.pick("pq"), v.options(1, oneway=lambda: True)]] * v.pick((0, 1))
        edges = [
            [a, b, self.length(1, 2, 3), options | v.pick(({"capacity": 1}, {}, {"capacity": 2}))]
            for a, b, options in lanes
        ]
        return fleet | {"graph": {"edges": edges}}


def is_picky(node):
    if node["type"] == "conveyor":
        return isinstance(node["pitch"], dict)
    return "queue" in node and (node["type"] == "gate" or PICKY_FIELDS & set(node))
