"""Stations whose offered load rules out a steady state."""

from collections import defaultdict
from collections.abc import Mapping

from qsim.model import Model, Node
from qsim.model.walks import reachable
from qsim.theory import Load, loads

_ROUNDING = 1e-9


def overloaded_station(model: Model, is_random: bool) -> Load | None:
    """One that is offered all it can do or more, with nothing on the way that turns jobs away.

    Without randomness, a load of exactly 100% builds no queue.
    """
    offered = loads(model)
    nodes = {node.name: node for node in model.nodes}
    senders: defaultdict[str, set[str]] = defaultdict(set)
    for sender, target in offered.flows:
        senders[target].add(sender)
    full = 1 - _ROUNDING if is_random else 1 + _ROUNDING
    for station in offered.stations:
        if station.exact and station.load >= full:
            upstream = reachable([station.node], senders) if senders[station.node] else nodes
            if not any(_sheds_load(nodes[name], nodes, senders) for name in upstream):
                return station
    return None


def _sheds_load(node: Node, nodes: Mapping[str, Node], senders: Mapping[str, set[str]]) -> bool:
    """Whether jobs give up here, or are refused on their way from a source when it is full."""
    fields = vars(node)
    if any(fields.get(name) is not None for name in ("renege", "balk", "overflow")):
        return True
    if node.type != "conveyor" and all(fields.get(name) is None for name in _LIMITS):
        return False
    return not all(_has_endless_room(nodes[name], nodes, senders) for name in senders[node.name])
