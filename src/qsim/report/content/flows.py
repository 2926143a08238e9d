"""The links that jobs take from node to node."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from qsim.expr import targets
from qsim.model import Model
from qsim.model.fields.trees import route_tree
from qsim.theory import Loads, loads

Link = tuple[str, str]


def job_flows(model: Model) -> dict[Link, float]:
    """The jobs offered to each link in a unit of time, or nan where theory cannot tell."""
    flows = _routed(loads(model))
    return flows | dict.fromkeys(_other_routes(model, flows), math.nan)


def _routed(offered: Loads) -> dict[Link, float]:
    """The flows, with each trip as one link: a carrier stands aside, as a resource does."""
    flows, carried = dict(offered.flows), defaultdict[Link, float](float)
    for (sender, carrier, destination), flow in offered.trips.items():
        carried[sender, carrier] += flow
        carried[carrier, destination] += flow
        flows[sender, destination] = flows.get((sender, destination), 0) + flow
    for link, flow in carried.items():
        if (rest := flows.pop(link, 0) - flow) > 1e-9 * flow:
            flows[link] = rest
    return flows


def _other_routes(model: Model, flows: Iterable[Link]) -> Iterator[Link]:
    """The links out of the nodes for which theory gives no flow, as behind a source for `make`."""
    names, followed = {node.name for node in model.nodes}, {start for start, _ in flows}
    for node in model.nodes:
        if node.name not in followed and (route := vars(node).get("to")) is not None:
            yield from ((node.name, end) for end in targets(route_tree(route)) if end in names)
