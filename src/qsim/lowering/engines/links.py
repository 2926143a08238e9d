"""Where each node can send a job, by the core's tables, and the order that follows."""

from collections.abc import Iterator, Sequence
from typing import Any

from qsim.lowering.engines.allowed import NeedsEvents, sets_kind
from qsim.lowering.rows.context import Row

_NEXT = -1
_MOST_PLACES_ON_ROUTES = 100_000


def receivers(tables: Row) -> list[list[int]]:
    """For each node, those to which it can send."""
    values = tables["values"]
    found = [
        {target for route in _routes(row) for target in _targets(values, route)}
        for row in tables["nodes"]
    ]
    if any(_NEXT in targets for targets in found):
        found = _with_next_steps(tables, found)
    return [sorted(targets) for targets in found]


def _routes(row: Row) -> list[int]:
    if row["type"] == "sink":
        return []
    return [row["to"], row["renege"]["to"]] if "renege" in row else [row["to"]]


def _targets(values: Sequence[Any], index: int) -> Iterator[int]:
    row = values[index]
    if row[0] in ("target", "next"):
        yield row[1] if row[0] == "target" else _NEXT
        return
    default = [row[4]] if row[0] == "table" and row[4] is not None else []
    for branch in (*row[1], *default):
        yield from _targets(values, branch)


def _with_next_steps(tables: Row, targets: list[set[int]]) -> list[set[int]]:
    """Follow jobs as (node, kind, steps taken), to find where `next` can lead from each node."""
    rows, routes = tables["nodes"], [kind[2] for kind in tables["kinds"]]
    found = [each - {_NEXT} for each in targets]
    open_places = [(node, row["kind"], 0) for node, row in enumerate(rows) if "init" in row]
    seen = set(open_places)
    while open_places:
        node, kind, taken = open_places.pop()
        onward = [(target, kind, taken) for target in targets[node] if target != _NEXT]
        if sets_kind(rows[node]):
            onward += [(node, other, 0) for other in range(len(routes))]
        if _NEXT in targets[node] and taken < len(routes[kind]):
            found[node].add(routes[kind][taken][0])
            onward.append((routes[kind][taken][0], kind, taken + 1))
        open_places += (fresh := set(onward) - seen)
        seen |= fresh
        if len(seen) > _MOST_PLACES_ON_ROUTES:
            raise NeedsEvents("kinds")
    return found


def senders_to(receivers: list[list[int]]) -> list[list[int]]:
    senders: list[list[int]] = [[] for _ in receivers]
    for node, targets in enumerate(receivers):
        for target in targets:
            senders[target].append(node)
    return senders


def components(receivers: list[list[int]], senders: list[list[int]]) -> list[list[int]]:
    """The strongly connected components, each after those that feed it (Kosaraju). Within one,
    the nodes follow the flow as far as they can."""
    flow = [*_finished(receivers, range(len(receivers)), set())][::-1]
    position = {node: place for place, node in enumerate(flow)}
    seen: set[int] = set()
    return [
        sorted(_finished(senders, [node], seen), key=position.__getitem__)
        for node in flow
        if node not in seen
    ]


def _finished(links: list[list[int]], roots: Sequence[int], seen: set[int]) -> Iterator[int]:
    """Nodes in the order in which a depth-first search is done with them."""
    stack = [(-1, iter(roots))]
    while stack:
        for node in stack[-1][1]:
            if node not in seen:
                seen.add(node)
                stack.append((node, iter(links[node])))
                break
        else:
            if (node := stack.pop()[0]) >= 0:
                yield node
