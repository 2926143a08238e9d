"""Jobs, and the values that are worked out for them."""

from dataclasses import dataclass, field, replace
from fractions import Fraction


class Fault(Exception):
    """A fault of the model that shows only as it runs."""


@dataclass(eq=False)
class Job:
    born: Fraction
    kind: str = "item"
    priority: Fraction = 0
    attrs: dict = field(default_factory=dict)
    step: int = 0  # how far along the route of its kind
    step_service: object = None
    held: list = field(default_factory=list)  # seized (resource, n)
    members: tuple = ()  # of a pack
    family: object = None  # of a copy: its latest split
    passed: list = field(default_factory=list)  # junctions that count it as inside

    def copy(self):
        return replace(self, attrs=dict(self.attrs), held=[], passed=[])

    def get(self, key):
        return {"kind": self.kind, "priority": self.priority, **self.attrs}.get(key)

    def put(self, key, value):
        if key == "kind":
            if text(value) != self.kind:
                self.kind, self.step = text(value), 0
        elif key == "priority":
            self.priority = value
        else:
            self.attrs[key] = value

    def originals(self):
        """The jobs, as their sources made them, that this one stands for."""
        if self.family:
            return self.family.original.originals()
        return {job for member in self.members for job in member.originals()} or {self}


def text(value):
    return value if value is None or isinstance(value, str) else f"{float(value):g}"


def look_up(table, job, node, **keys):
    """The entry of a `by` table that applies to the job."""
    if "at" in table:
        counted = node.plant.nodes[table.get("of", node.name)]
        jobs = counted.waiting() if table["by"] == "waiting" else counted.present()
        count = sum(other is not job for other in jobs)
        entries = [v for at, v in zip(table["at"], table["values"], strict=True) if at <= count]
        return entries[-1]
    key = table["key"] if table["by"] == "attr" else table["by"]
    entries = {text(label): entry for label, entry in table["map"].items()}
    entry = entries.get(text(keys.get(key, job.get(key))), table.get("default"))
    if entry is None:
        raise Fault(f"{node.name}: no entry for {key}")
    return entry


def only(weighted):
    """The one outcome that has any weight; anything else would be random."""
    (outcome,) = (outcome for outcome, weight in weighted if weight)
    return outcome


def evaluate(value, job, node, **keys):
    match value:
        case {"const": constant}:
            return constant
        case {"mix": weighted} | {"empirical": weighted}:
            return evaluate(only(weighted), job, node, **keys)
        case {"choice": weights}:
            return only(weights.items())
        case {"by": _}:
            return evaluate(look_up(value, job, node, **keys), job, node, **keys)
        case {"attr": key}:
            if job.get(key) is None:
                raise Fault(f"{node.name}: no attribute {key}")
            return job.get(key)
        case dict():
            raise ValueError(f"{value} is not constant")
    return value
