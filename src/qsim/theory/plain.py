"""What every closed form asks of a model: steady random flow, and nothing that depends on a job."""

import math
from collections.abc import Iterator
from typing import Any

from qsim.model import (
    Burst,
    Delay,
    Distribution,
    Erlang,
    Exp,
    Gamma,
    Hyperexp,
    Junction,
    Lognormal,
    Model,
    Node,
    Normal,
    Server,
    Sink,
    Source,
    Tri,
    Uniform,
    Weibull,
)
from qsim.model.distributions import shape_and_scale
from qsim.model.fields.part import written_fields
from qsim.model.fields.routes import has_fixed_weights, subroutes
from qsim.model.fields.values import Value, pieces
from qsim.model.jobs import uses
from qsim.model.nodes import routes_of
from qsim.theory.jobs import Job, normalised, outcomes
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


def check_plain(model: Model) -> None:
    """Raise NoClosedForm at the first feature that no formula allows for."""
    names = {node.name for node in model.nodes}
    for node in model.nodes:
        if type(node) not in _COVERED:
            raise NoClosedForm(f"none covers a node of type {node.type}", node.name)
        for field, value in written_fields(node).items():
            is_idle = (field, value) in (("batch", 1), ("needs", ()))
            if field not in _COVERED[type(node)] | {"name", "to", "set"} and not is_idle:
                raise NoClosedForm("none allows for this field", node.name, field)
        for path, route in routes_of(node):
            for branch in subroutes(route):
                if not (
                    has_fixed_weights(branch) if isinstance(branch, tuple) else branch in names
                ):
                    reason = "a route must be fixed, or drawn with fixed weights"
                    raise NoClosedForm(reason, node.name, str(path[0]))
        _check_node(node)
    if any(use.sets == "service" for use in uses(model)):
        raise NoClosedForm("the attribute 'service' replaces the servers' own times")


def _check_node(node: Node) -> None:
    for field in ("service", "time"):
        value = vars(node).get(field)
        if any(isinstance(piece, dict) and "mix" not in piece for piece in pieces(value)):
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


def shares(route: Any) -> Iterator[tuple[str, float]]:
    """The share of jobs that a plain route sends to each name, perhaps in several parts."""
    if isinstance(route, str):
        yield route, 1.0
    else:
        for branch, weight in normalised((entry["to"], entry["p"]) for entry in route):
            yield from ((name, weight * share) for name, share in shares(branch))


def is_exponential(value: Value | None) -> bool:
    match value:
        case Exp() | Erlang(k=1) | Weibull(shape=1):
            return True
        case Gamma():
            return shape_and_scale(value)[0] == 1
        case Hyperexp():
            return value.sd == value.mean
    return False


def mean_square(value: Value) -> float:
    return sum(
        chance
        * (
            _variance(leaf) + leaf.expected * leaf.expected
            if isinstance(leaf, Distribution)
            else leaf**2
        )
        for leaf, chance in outcomes(value, Job())
    )


def _variance(draw: Distribution) -> float:
    mean = draw.expected
    match draw:
        case Exp():
            return mean**2
        case Uniform(low=low, high=high):
            return (high - low) ** 2 / 12
        case Tri(low=low, mode=mode, high=high):
            return ((high - low) ** 2 + (mode - low) ** 2 + (high - mode) ** 2) / 36
        case Normal():  # cut at zero
            return draw.sd**2 - mean * (mean - draw.mean)
        case Lognormal() | Hyperexp():
            return draw.sd**2
        case Erlang():
            return mean**2 / draw.k
        case Gamma():
            return mean * shape_and_scale(draw)[1]
        case Weibull(shape=shape, scale=scale):
            return scale**2 * math.gamma(1 + 2 / shape) - mean * mean
    return mean  # Poisson; `outcomes` has taken an empirical draw apart
