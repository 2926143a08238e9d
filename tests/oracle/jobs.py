"""Jobs, and the values that are worked out for them."""

from dataclasses import dataclass, field
from fractions import Fraction

from .expressions import Scope, parsed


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
    needs: dict = field(default_factory=dict)  # at its node
    waited: Fraction = 0
    waiting_since: Fraction = None
    assigned: frozenset = frozenset()  # what the `set` of nodes ahead has changed in a double

    def __post_init__(self):
        self.itself = self

    def copy(self):
        twin = Job(self.born, node=self.node, entry=self.entry, waited=self.waited)
        twin.relabel(self)
        return twin

    def double(self):
        """A stand-in, on which a route is tried."""
        twin = self.copy()
        twin.itself, twin.assigned = self.itself, self.assigned
        return twin

    def end_wait(self, now):
        if self.waiting_since is not None:
            self.waited, self.waiting_since = self.waited + now - self.waiting_since, None

    def relabel(self, other):
        self.kind, self.priority, self.attrs = other.kind, other.priority, dict(other.attrs)
        self.step, self.steps_taken, self.rank = other.step, other.steps_taken, other.rank
        self.trail, self.needs = other.trail, other.needs

    def get(self, key):
        return {"kind": self.kind, "priority": self.priority, **self.attrs}.get(key)

    def put(self, key, value):
        """Say whether the job has become another kind."""
        if self.itself is not self:
            self.assigned |= {key}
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
        if table["by"] in ("waiting", "present"):
            count = node.plant.nodes[table.get("of", node.name)].state(table["by"], job)
        else:
            count = evaluate(table["by"], job, node, **keys)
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


def is_label(word, job, plant):
    is_known = word in (*plant.variables.values, "now", "wip") or (
        job and job.get(word) is not None
    )
    return word.isidentifier() and not is_known


def evaluate(value, job, node, **keys):
    match value:
        case {"const": constant}:
            return constant
        case {"mix": weighted} | {"empirical": weighted}:
            return evaluate(only(weighted), job, node, **keys)
        case {"choice": weights}:
            return only(weights.items())
        case {"label": label}:
            return label
        case {"if": condition, "then": then, "else": otherwise}:
            chosen = then if evaluate(condition, job, node, **keys) else otherwise
            return evaluate(chosen, job, node, **keys)
        case str() if not is_label(value, job, node.plant):
            return Scope(node, job, keys).value(parsed(value))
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
