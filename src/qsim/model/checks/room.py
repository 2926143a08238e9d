"""Jobs that cannot wait need somewhere to go, and an endless supply needs something to stop it."""

from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from qsim.model.checks.network import Network
from qsim.model.errors import Fault, shown
from qsim.model.nodes import Conveyor, Junction, Node, Server, Source, routes_of
from qsim.model.routes import NEXT, Route, targets
from qsim.model.values import is_always_zero
from qsim.model.walks import reachable

_NAMES_SHOWN = 8


def room_faults(network: Network) -> Iterator[Fault]:
    yield from _circle_faults(network)
    refusing: set[str] | None = None
    for path, node in network.sound:
        if isinstance(node, Server) and (node.renege or node.balk or node.overflow):
            refusing = _may_refuse(network) if refusing is None else refusing
            for field, route in routes_of(node):
                for name in _targets(network, route) if field != ("to",) else ():
                    if name in refusing:
                        problem = "may refuse the job: it needs unlimited room, or its own overflow"
                        yield Fault(f"{shown(name)} {problem}", (*path, *field))
        elif isinstance(node, Source) and _never_runs_dry(node):
            refusing = _may_refuse(network) if refusing is None else refusing
            is_judged = network.is_whole and not network.broken
            is_unchecked = is_judged and refusing.isdisjoint(_targets(network, node.to))
            if node.on_full == "lose" or is_unchecked:
                yield Fault(
                    "a gap of 0 makes jobs for ever in one instant; give the source a max, "
                    "or 'on_full: block' and a target with limited room",
                    (*path, "arrival"),
                )


def _never_runs_dry(source: Source) -> bool:
    return source.arrival is not None and source.max is None and is_always_zero(source.arrival)


def _targets(network: Network, route: Route) -> list[str]:
    return [NEXT if network.is_next(name) else name for name in dict.fromkeys(targets(route))]


def _is_limited(node: Node) -> bool:
    fields = vars(node)
    is_bounded = isinstance(node, Conveyor) or fields.get("queue") is not None
    return is_bounded and fields.get("overflow") is None


def _may_refuse(network: Network) -> set[str]:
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


def _circle_faults(network: Network) -> Iterator[Fault]:
    """Junctions and overflows pass a job on without holding it, so a circle of them has no end."""
    fields, onward = {}, {}
    for path, node in network.sound:
        if isinstance(node, Junction):
            fields[node.name], onward[node.name] = (*path, "to"), targets(node.to)
        elif isinstance(node, Server) and node.overflow is not None:
            fields[node.name], onward[node.name] = (*path, "overflow"), targets(node.overflow)
    if not onward:
        return
    try:
        TopologicalSorter(onward).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        names = [*map(shown, circle[:_NAMES_SHOWN]), *["..."] * (len(circle) > _NAMES_SHOWN)]
        overflowing = [name for name in circle if fields[name][-1] == "overflow"]
        problem = f"a circle of {'overflows' if overflowing else 'junctions'}: {' -> '.join(names)}"
        yield Fault(
            f"a job could go round for ever in {problem}", fields[(overflowing or circle)[0]]
        )
