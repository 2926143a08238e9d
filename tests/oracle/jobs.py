"""Jobs, and the values that are worked out for them."""

from dataclasses import dataclass, field
from fractions import Fraction


class Fault(Exception):
    """A fault of the model that shows only as it runs."""


@dataclass(eq=False)
class Job:
    born: Fraction
    kind: str = None
    priority: Fraction = 0
    attrs: dict = field(default_factory=dict)
    step: dict = None  # the latest on the route of its kind
    steps_taken: int = 0
    trail: tuple = ()  # the nodes of its steps since it was made, or became this kind
    rank: Fraction = 0  # of its claim on resources
    node: object = None
    entry: Fraction = None
    held: list = field(default_factory=list)  # seized (resource, n)
    rooms: dict = field(default_factory=dict)  # junctions that count it as inside, and as what kind
    members: tuple = ()  # of a pack
    original: "Job" = None  # of a copy
    missing: int = 0  # copies that a join still waits for
    trails: list = None  # of the copies that have reached it

    def copy(self):
        twin = Job(self.born, node=self.node)
        twin.relabel(self)
        return twin

    def relabel(self, other):
        self.kind, self.priority, self.attrs = other.kind, other.priority, dict(other.attrs)
        self.step, self.steps_taken, self.rank = other.step, other.steps_taken, other.rank
        self.trail = other.trail

    def get(self, key):
        return {"kind": self.kind, "priority": self.priority, **self.attrs}.get(key)

    def put(self, key, value):
        """Say whether the job has become another kind."""
        if key == "priority":
            self.priority = value
        elif key != "kind":
            self.attrs[key] = value
        elif text(value) != self.kind:
            self.kind, self.step, self.steps_taken, self.trail = text(value), None, 0, ()
            return True
        return False

    def contents(self):
        """The job and all that is packed in it."""
        return [self, *(job for member in self.members for job in member.contents())]

    def stands_for(self):
        """The job, its contents, and all that any of them is a copy of."""
        related = [*self.members, *filter(None, [self.original])]
        return [self, *(job for other in related for job in other.stands_for())]


def text(value):
    return value if value is None or isinstance(value, str) else f"{float(value):g}"


def look_up(table, job, node, **keys):
    """The entry of a `by` table that applies to the job."""
    if "at" in table:
        counted = node.plant.nodes[table.get("of", node.name)]
        count = len(counted.waiting())
        if table["by"] == "present":
            count = len(counted.present()) - (job is not None and job.node is counted)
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


def expected(value):
    """The mean of a value, as `least` takes it."""
    return value["const"] if isinstance(value, dict) else value
