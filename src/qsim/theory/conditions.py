"""What every closed form asks of a model: steady random flow, and nothing that depends on a job."""

import math
from collections.abc import Iterator

from qsim import expr
from qsim.expr import Expr
from qsim.model import Burst, Delay, Junction, Model, Node, Server, Sink, Source
from qsim.model.distributions.law import UNBOUNDED, Sampler
from qsim.model.fields.part import written_fields
from qsim.model.fields.trees import route_tree, value_tree
from qsim.model.fields.values import Value
from qsim.model.jobs import uses
from qsim.model.nodes.base import routes_of, working_fields
from qsim.model.nodes.controller import Controller
from qsim.theory.classes import JobClass, Unknowable
from qsim.theory.evaluation import mean, options, outcomes
from qsim.theory.quantities import Quantity, quantity
from qsim.theory.stations import NoClosedForm

_MADE = {"kind", "priority", "attrs"}
_COVERED: dict[type[Node], set[str]] = {
    Source: {"arrival", "rate", "per", "start", "on_full", *_MADE},
    Burst: {"count", "at", *_MADE},
    Server: {"service", "units", "queue", "discipline", "initial", "leaves", "renege"},
    Delay: {"time"},
    Junction: set(),
    Sink: set(),
    Controller: {"every", "start", "stop", "times", "when", "after", "do"},
}
_EVERYWHERE = {"to", "place", "set", "on_enter", "on_start", "on_finish", "on_leave"}
_DISTURBING = expr.Make, expr.Stop, expr.PythonCall
_NO_JOB = JobClass()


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
            if field not in _COVERED[type(node)] | _EVERYWHERE and not is_idle:
                raise NoClosedForm("none allows for this field", node.name, field)
        for path, route in routes_of(node):
            if not _is_fixed(route_tree(route), names):
                reason = "a route must be fixed, or drawn with fixed weights"
                raise NoClosedForm(reason, node.name, str(path[0]))
        _check_node(node)
    for use in uses(model):
        assigned = [target for target, _ in expr.assignments(use.tree)]
        if use.sets == "service" or expr.Attribute("service") in assigned:
            raise NoClosedForm("the attribute 'service' replaces the servers' own times")
        if use.role.gives == "action" and any(map(use.tree.find, _DISTURBING)):
            place = model.nodes[int(use.path[1])].name, str(use.path[2])
            raise NoClosedForm("its actions may make jobs or stop the run", *place)


def _is_fixed(route: Expr, names: set[str]) -> bool:
    if isinstance(route, expr.Target):
        return route.name in names
    picked = options(route, _NO_JOB) if _reads_nothing(route) else None
    return picked is not None and all(_is_fixed(option, names) for option, _ in picked)


def _reads_nothing(tree: Expr) -> bool:
    """Whether a tree gives independent draws from one distribution."""
    is_drawn_once = any(part.origins for part in tree.find(Quantity))
    return tree.reads._replace(draws=False) == expr.Reads() and not is_drawn_once


def _check_node(node: Node) -> None:
    for field in ("service", "time"):
        if not _reads_nothing(tree := value_tree(vars(node).get(field) or 0)):
            raise NoClosedForm(
                "it depends on the job, on a queue or on other state", node.name, field
            )
        try:
            mean(tree)
        except Unknowable:
            raise NoClosedForm("its mean is not known, or not finite", node.name, field) from None
    if isinstance(node, Source):
        if not isinstance(node.rate, int | float) and not is_exponential(node.arrival):
            field = "arrival" if node.rate is None else "rate"
            raise NoClosedForm("arrivals must be Poisson, at a steady rate", node.name, field)
    elif isinstance(node, Server):
        if node.discipline == "shortest":
            raise NoClosedForm("the order depends on the service times", node.name, "discipline")
        if node.renege and (node.renege["when"] is not None or node.renege["after"] is None):
            raise NoClosedForm("none allows for a condition", node.name, "renege")
        if node.service is None:
            raise NoClosedForm("it has no service time of its own", node.name)


def shares(route: Expr) -> Iterator[tuple[str, float]]:
    """The share of jobs that a fixed or random route sends to each name, perhaps in parts."""
    if isinstance(route, expr.Target):
        yield route.name, 1.0
    else:
        for branch, weight in options(route, _NO_JOB) or ():
            yield from ((name, weight * share) for name, share in shares(branch))


def is_exponential(value: Value | None) -> bool:
    """Whether a value is a draw without memory, however it is written."""
    tree = value_tree(value or 0)
    match tree.distribution._law().sampler if isinstance(tree, expr.Draw) else None:
        case Sampler(scipy=("expon", 0, _) | ("gamma" | "weibull_min", 1, 0, _)) as sampler:
            return sampler.bounds == UNBOUNDED
        case [(Sampler("exp") as one, _), (other, _)]:
            return bool(one == other and one.bounds == UNBOUNDED)
    return False


def mean_square(value: Value) -> float:
    """nan if it is not known."""
    total = 0.0
    for end, chance in outcomes(value):
        known = quantity(end)
        variance = math.nan if known.variance is None else known.variance
        total += chance * (variance + mean(known) * mean(known))
    return total
