"""What every closed form asks of a model: steady random flow, and nothing that depends on a job."""

from collections.abc import Iterator

from qsim import expr
from qsim.expr import Expr
from qsim.model import Burst, Delay, Distribution, Junction, Model, Node, Server, Sink, Source
from qsim.model.distributions.law import UNBOUNDED, Sampler
from qsim.model.fields.part import written_fields
from qsim.model.fields.trees import route_tree, value_tree
from qsim.model.fields.values import Value
from qsim.model.jobs import uses
from qsim.model.nodes.base import routes_of, working_fields
from qsim.theory.classes import JobClass, options, outcomes
from qsim.theory.stations import NoClosedForm

_MADE = {"kind", "priority", "attrs"}
_COVERED: dict[type[Node], set[str]] = {
    Source: {"arrival", "rate", "per", "start", "on_full", *_MADE},
    Burst: {"count", "at", *_MADE},
    Server: {"service", "units", "queue", "discipline", "initial", "leaves", "renege"},
    Delay: {"time"},
    Junction: set(),
    Sink: set(),
}


def check_conditions(model: Model) -> None:
    """Raise NoClosedForm at the first feature that no formula allows for."""
    names = {node.name for node in model.nodes}
    for node in model.nodes:
        if type(node) not in _COVERED:
            raise NoClosedForm(f"none covers a node of type {node.type}", node.name)
        written = written_fields(node)
        for field, _ in working_fields(type(node)):
            is_idle = field not in written or (field, written[field]) in (
                ("batch", 1),
                ("needs", ()),
            )
            if field not in _COVERED[type(node)] | {"to", "set"} and not is_idle:
                raise NoClosedForm("none allows for this field", node.name, field)
        for path, route in routes_of(node):
            for part in route_tree(route).walk():
                is_node = isinstance(part, expr.Target) and part.name in names
                if not (is_node or isinstance(part, expr.Mix)):
                    reason = "a route must be fixed, or drawn with fixed weights"
                    raise NoClosedForm(reason, node.name, str(path[0]))
        _check_node(node)
    if any(use.sets == "service" for use in uses(model)):
        raise NoClosedForm("the attribute 'service' replaces the servers' own times")


def _check_node(node: Node) -> None:
    for field in ("service", "time"):
        parts = value_tree(vars(node).get(field) or 0).walk()
        if not all(isinstance(part, expr.Mix | expr.Number | expr.Draw) for part in parts):
            raise NoClosedForm("it depends on the job or on a queue", node.name, field)
    if isinstance(node, Source):
        if not isinstance(node.rate, int | float) and not is_exponential(node.arrival):
            field = "arrival" if node.rate is None else "rate"
            raise NoClosedForm("arrivals must be Poisson, at a steady rate", node.name, field)
    elif isinstance(node, Server):
        if node.discipline == "shortest":
            raise NoClosedForm("the order depends on the service times", node.name, "discipline")
        if node.service is None:
            raise NoClosedForm("it has no service time of its own", node.name)


def shares(route: Expr) -> Iterator[tuple[str, float]]:
    """The share of jobs that a fixed or random route sends to each name, perhaps in parts."""
    if isinstance(route, expr.Target):
        yield route.name, 1.0
    else:
        for branch, weight in options(route, JobClass()):
            yield from ((name, weight * share) for name, share in shares(branch))


def is_exponential(value: Value | None) -> bool:
    """Whether a value is a draw without memory, however it is written."""
    match value._law().sampler if isinstance(value, Distribution) else None:
        case Sampler(scipy=("expon", 0, _) | ("gamma" | "weibull_min", 1, 0, _)) as sampler:
            return sampler.bounds == UNBOUNDED
        case [(Sampler("exp") as one, _), (other, _)]:
            return bool(one == other and one.bounds == UNBOUNDED)
    return False


def mean_square(value: Value) -> float:
    total = 0.0
    for end, chance in outcomes(value, JobClass()):
        variance = end.distribution._law().variance if isinstance(end, expr.Draw) else 0
        total += chance * (variance + (end.mean or 0) * (end.mean or 0))
    return total
