"""Stations whose offered load rules out a steady state."""

from collections import defaultdict
from collections.abc import Mapping

from qsim.model import Conveyor, Junction, Model, Node, Source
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
    """Whether jobs give up here, or a source finds it full. Other senders wait with their jobs."""
    fields = vars(node)
    if any(fields.get(name) is not None for name in ("renege", "balk", "overflow")):
        return True
    is_limited = fields.get("queue") is not None or isinstance(node, Conveyor)
    return is_limited and any(
        isinstance(nodes[name], Source | Junction) for name in senders.get(node.name, ())
    )
