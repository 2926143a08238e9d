"""Jobs that cannot wait need somewhere to go, and an endless supply needs something to stop it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from qsim.model.checks.network import ModelUnderCheck
from qsim.model.errors import Mistake, shown
from qsim.model.nodes import Conveyor, Junction, Node, Server, Source, routes_of
from qsim.model.routes import NEXT, Route, targets
from qsim.model.values import is_always_zero
from qsim.model.walks import reachable

_NAMES_SHOWN = 8


def room_mistakes(network: ModelUnderCheck) -> Iterator[Mistake]:
    yield from _circle_mistakes(network)
    refusing: set[str] | None = None
    for path, node in network.sound:
        if isinstance(node, Server) and (node.renege or node.balk or node.overflow):
            refusing = _may_refuse(network) if refusing is None else refusing
            for field, route in routes_of(node):
                for name in _targets(network, route) if field != ("to",) else ():
                    if name in refusing:
                        problem = "may refuse the job: it needs unlimited room, or its own overflow"
                        yield Mistake(f"{shown(name)} {problem}", (*path, *field))
        elif isinstance(node, Source) and _never_runs_dry(node):
            refusing = _may_refuse(network) if refusing is None else refusing
            is_judged = network.is_whole and not network.broken
            is_unchecked = is_judged and refusing.isdisjoint(_targets(network, node.to))
            if node.on_full == "lose" or is_unchecked:
                yield Mistake(
                    "a gap of 0 makes jobs for ever in one instant; give the source a max, "
                    "or 'on_full: block' and a target with limited room",
                    (*path, "arrival"),
                )


def _never_runs_dry(source: Source) -> bool:
    return source.arrival is not None and source.max is None and is_always_zero(source.arrival)


def _targets(network: ModelUnderCheck, route: Route) -> list[str]:
    return [NEXT if network.is_next(name) else name for name in dict.fromkeys(targets(route))]


def _is_limited(node: Node) -> bool:
    fields = vars(node)
    is_bounded = isinstance(node, Conveyor) or fields.get("queue") is not None
    return is_bounded and fields.get("overflow") is None


def _may_refuse(network: ModelUnderCheck) -> set[str]:
    """The nodes with limited room, and the junctions and `next` that may lead to one."""
    before = defaultdict(list)
    for _, node in network.sound:
        if isinstance(node, Junction):
            for name in _targets(network, node.to):
                before[name].append(node.name)
    if NEXT not in network.named:
        for kind in network.kinds.values():
            for step in kind["route"] or ():
                before[step["at"]].append(NEXT)
    return reachable((node.name for _, node in network.sound if _is_limited(node)), before)


def _circle_mistakes(network: ModelUnderCheck) -> Iterator[Mistake]:
    """Junctions and overflows pass a job on without holding it. Only a circle of junctions with
    a way out can have an end."""
    fields, onward = {}, {}
    for path, node in network.sound:
        if isinstance(node, Junction):
            fields[node.name], onward[node.name] = (*path, "to"), targets(node.to)
        elif isinstance(node, Server) and node.overflow is not None:
            fields[node.name], onward[node.name] = (*path, "overflow"), targets(node.overflow)
    overflowing = {name for name, field in fields.items() if field[-1] == "overflow"}
    for word, names in (
        ("overflows", _on_circles_with(overflowing, onward)),
        ("junctions", _without_a_way_out(onward.keys() - overflowing, onward)),
    ):
        if circle := [name for name in onward if name in names]:
            listed = [*map(shown, circle[:_NAMES_SHOWN]), *["..."] * (len(circle) > _NAMES_SHOWN)]
            first = next(name for name in circle if word == "junctions" or name in overflowing)
            problem = f"a job could go round for ever in a circle of {word}: {', '.join(listed)}"
            yield Mistake(problem, fields[first])


def _without_a_way_out(junctions: set[str], onward: Mapping[str, list[str]]) -> set[str]:
    before = defaultdict(list)
    for junction in junctions:
        for name in onward[junction]:
            before[name].append(junction)
    return junctions - reachable(before.keys() - junctions, before)


def _on_circles_with(servers: set[str], onward: Mapping[str, list[str]]) -> set[str]:
    """The nodes of the circles that pass one of the servers."""
    try:
        TopologicalSorter(onward if servers else {}).prepare()
    except CycleError:
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        index = {name: place for place, name in enumerate(onward)}
        links = [(index[a], index[b]) for a in onward for b in onward[a] if b in index]
        graph = coo_array(([1] * len(links), tuple(zip(*links, strict=True))), (len(index),) * 2)
        part = connected_components(graph, connection="strong")[1]
        starts = {index[name] for name in servers}
        circles = {part[a] for a, b in links if a in starts and part[a] == part[b]}
        return {name for name in onward if part[index[name]] in circles}
    return set()
