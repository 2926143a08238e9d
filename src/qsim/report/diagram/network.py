"""What a diagram of a model holds: the nodes that are drawn, their links, and where they go."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from qsim.expr import Make
from qsim.model import Model, Node
from qsim.model.jobs import uses
from qsim.model.nodes import needs_of
from qsim.report.content.flows import job_flows
from qsim.report.diagram.layout import Layout, Link, lay_out

MOST_NODES = 40


class Network(NamedTuple):
    """`flows` has the links that jobs take, with their rates or nan. The other `links` lead from a
    resource or carrier to its user, or from a node to the source that it makes jobs with."""

    nodes: list[Node]
    links: list[Link]
    flows: dict[Link, float]
    layout: Layout


def network_of(model: Model, most: int = MOST_NODES, centre: str | None = None) -> Network:
    """The nodes that are not hidden. Of more than `most`, half as many around `centre`."""
    nodes = [node for node in model.nodes if not node.hidden]
    flows = _bridged(job_flows(model), [node.name for node in model.nodes if node.hidden])
    needs = [(need["resource"], node.name) for node in nodes for _, need in needs_of(node)]
    needs += [(via, node.name) for node in nodes if (via := vars(node).get("via"))]
    links = _among(nodes, dict.fromkeys([*flows, *needs, *_orders(model)]))
    if len(nodes) > most:
        start = next((node for node in nodes if node.name == centre), nodes[0])
        nearest = _surroundings(start.name, links, most // 2)
        nodes = [node for node in nodes if node.name in nearest]
        links = _among(nodes, links)
    if not nodes:
        return Network([], [], {}, Layout({}, {}, downward=False))
    fixed = {node.name: (node.x, node.y) for node in nodes if (node.x, node.y) != (None, None)}
    layout = lay_out([node.name for node in nodes], links, fixed)
    return Network(nodes, links, {link: flows[link] for link in links if link in flows}, layout)


def _among(nodes: Iterable[Node], links: Iterable[Link]) -> list[Link]:
    names = {node.name for node in nodes}
    return [link for link in links if names.issuperset(link)]


def _bridged(flows: dict[Link, float], hidden: Iterable[str]) -> dict[Link, float]:
    """The flows, with each way through a hidden node as one link."""
    onward: dict[str, dict[str, float]] = defaultdict(dict)
    senders: dict[str, dict[str, None]] = defaultdict(dict)
    for (start, end), flow in flows.items():
        onward[start][end], senders[end][start] = flow, None
    for name in hidden:
        ends = onward.pop(name, {})
        ends.pop(name, None)
        inflows = {start: onward[start].pop(name) for start in senders[name] if start in onward}
        # Where several ways meet and part again, who goes where is not known.
        total = sum(inflows.values()) if 1 in (len(inflows), len(ends)) else math.nan
        for start, inflow in inflows.items():
            for end, outflow in ends.items():
                flow = outflow * inflow / total if total else 0
                onward[start][end], senders[end][start] = onward[start].get(end, 0) + flow, None
    bridged = {(start, end): flow for start, ends in onward.items() for end, flow in ends.items()}
    return {link: bridged[link] for link in (*flows, *bridged) if link in bridged}


def _orders(model: Model) -> Iterator[Link]:
    """From each node whose actions `make` jobs to the source that makes them."""
    for use in uses(model):
        if use.path[0] == "nodes":
            name = model.nodes[int(use.path[1])].name
            yield from ((name, order.source) for order in use.tree.find(Make))


def _surroundings(centre: str, links: Iterable[Link], count: int) -> set[str]:
    neighbours = defaultdict(list)
    for start, end in links:
        neighbours[start].append(end)
        neighbours[end].append(start)
    nearest = [centre]
    for name in nearest:
        unseen = (each for each in dict.fromkeys(neighbours[name]) if each not in nearest)
        nearest += islice(unseen, count - len(nearest))
    return set(nearest)
