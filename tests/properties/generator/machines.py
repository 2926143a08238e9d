"""Whole models with skills, batch machines and several causes of downtime."""

from random import Random

from .expressions import Expressions
from .logic import LogicFields, LogicNetwork
from .network import Network
from .nodes import Fields
from .values import Values


def numbered_with_machines(number):
    """Even numbers have only constant times. Every other pair has logic too."""
    pick, random = Random(f"machines {number}").choice, number % 2
    while number // 2 % 2:
        model = LogicMachineNetwork(Expressions(pick, random)).model()
        if "stop()" not in repr(model):  # which leaves open how much of its instant takes place
            return model
    return MachineNetwork(Values(pick, random)).model()


class MachineFields(Fields):
    def choice(self, for_job):
        v = self.v
        ways = [way for _ in range(2) for way in Fields.needs(self, for_job)]
        ways = list({way["resource"]: way for way in ways}.values())
        choice = {"any" if v.random and v.chance(2) else "first": ways}
        return choice | ({"as": "agent"} if for_job and v.chance(3) else {})

    def skills(self, for_job):
        v = self.v

        def entry():
            return v.pick((self.choice, self.choice, super(MachineFields, self).needs))(for_job)

        if for_job and v.chance(2):
            return [v.table("kind", lambda: [] if v.chance(8) else entry())]
        if v.chance(4):
            names = list(self.capacities)
            return [{"first": v.some(names, 3)}, {"first": v.some(names, 2)[::-1]}][: len(names)]
        return [self.choice(for_job)]

    def cause(self, name, is_belt):
        v, cause = self.v, super().breakdown()
        form = v.pick(("mtbf", "every", "jobs"))
        if form == "every":
            cause = {"every": v.span(4, 6, 8), "mttr": v.span(1, 2, 3)}
            cause |= v.options(1, start=lambda: v.span(0, 1, 3))
        elif form == "jobs":
            cause |= {"clock": "jobs", "mtbf": v.pick((1, 2, 3))}
        if self.capacities and v.chance(5):
            cause["needs"] = self.skills(for_job=False)
        flags = {flag: True for flag in ("planned", "all", "defer")[: 3 - is_belt] if v.chance(3)}
        return cause | flags | ({"name": name} if v.chance(2) else {})

    def causes(self, is_belt=False):
        return [self.cause(f"cause{i}", is_belt) for i in range(self.v.pick((1, 2, 2, 3)))]

    def resource(self, capacity):
        return super().resource(capacity) | self.v.options(1, discipline=lambda: "priority")

    def conveyor(self, takes_time):
        return super().conveyor(takes_time) | self.v.options(1, breakdown=lambda: self.causes(True))

    def agv(self, takes_time):
        return super().agv(takes_time) | self.v.options(1, breakdown=self.causes)

    def seize(self):
        needs = self.skills(True) if self.v.chance(2) else []
        return super().seize() | ({"needs": needs} if "resource" in repr(needs) else {})

    def server(self, takes_time):
        v, fields = self.v, super().server(takes_time)
        discipline = fields.get("discipline", "fifo")
        if discipline == "sharing":
            return fields
        if v.chance(3):
            fields["breakdown"] = self.causes()
        if "preempt" in fields or not is_settled_on_entry(discipline):
            return fields
        if self.capacities and v.chance(2):
            fields["needs"] = self.skills(True)
        if v.chance(3):
            fields["batch"] = batch = self.batch()
            fields |= {"queue": batch["min"] + v.pick((0, 1, 3))} if "queue" in fields else {}
            fields.pop("initial", None)
        return fields

    def batch(self):
        v = self.v
        least = v.pick((1, 2, 2, 3))
        return {"min": least, "max": least + v.pick((0, 1, 2))} | v.options(
            1, same=lambda: v.pick(("kind", "grade")), timeout=lambda: v.span(2, 1, 4, 0)
        )


def is_settled_on_entry(discipline):
    return discipline in ("fifo", "lifo", "priority", {"lowest": "grade"})


class LogicMachineFields(MachineFields, LogicFields):
    pass


class MachineNetwork(Network):
    field_maker = MachineFields

    def __init__(self, values):
        super().__init__(values)
        for index in range(len(self.capacities), values.pick((0, 2, 2, 3))):
            self.capacities[f"resource{index}"] = values.pick((1, 1, 2))
        self.fields = self.field_maker(values, self.capacities)

    def model(self):
        model = super().model()
        for node in model["nodes"]:
            if node["type"] == "server" and "batch" in node:
                for name in self.capacities:
                    if name in repr(node.get("needs")):
                        self.nodes[name].pop("preempt", None)
            chooses = node["type"] == "seize" and any("resource" not in n for n in node["needs"])
            if chooses and not is_settled_on_entry(node.get("discipline", "fifo")):
                del node["discipline"]
        return model

    def ways_out(self, server, targets):
        v, fields = self.v, super().ways_out(server, targets)
        roomy = [name for name in targets if self.never_refuses(name)]
        if roomy and server.get("discipline") == "priority":
            if "preempt" in server and v.chance(2):
                fields["eject"] = self.route(roomy)
            if server.get("queue") and v.chance(2):
                fields["push_out"] = self.route(roomy)
        return fields


class LogicMachineNetwork(MachineNetwork, LogicNetwork):
    field_maker = LogicMachineFields
