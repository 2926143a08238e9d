"""Jobs that cannot wait need somewhere to go, and an endless supply needs something to stop it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from qsim.expr import CalledRoute, Expr, First, targets
from qsim.model.checks.network import ModelUnderCheck
from qsim.model.errors import Mistake, Path, shown
from qsim.model.fields.roles import Trait
from qsim.model.fields.routes import NEXT
from qsim.model.fields.trees import route_tree, value_tree
from qsim.model.nodes import Node
from qsim.model.nodes.sources import Source
from qsim.model.nodes.transport import Carrier
from qsim.model.trips import Floor
from qsim.model.walks import reachable

_NAMES_SHOWN = 8

NodeRoute = tuple[Path, Node, list[str]]
"""The field that holds a route, its node, and the names that it can end in."""


def room_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    aside: list[NodeRoute] = []
    through: list[NodeRoute] = []
    floor = Floor(model)
    for path, role, tree in model.routes:
        node = model.node_at(path)
        if node and path[1] not in model.broken:
            if not role.can_wait:
                aside.append((path, node, _known_targets(model, tree)))
            elif Trait.PASSES_THROUGH in node._traits:
                through.append(
                    (path, node, _entered(model, floor, node, _known_targets(model, tree)))
                )
    overflows = [each for each in aside if each[0][-1] == "overflow"]
    yield from _circle_mistakes(sorted([*through, *overflows], key=lambda each: each[0]))
    refusing = _may_refuse(model, through)
    for path, _, names in aside:
        for name in filter(refusing.__contains__, names):
            problem = "may refuse the job: it needs unlimited room, or its own overflow"
            yield Mistake(f"{shown(name)} {problem}", path)
    for path, node in model.sound:
        if isinstance(node, Source) and _never_runs_dry(node):
            is_judged = model.is_whole and not model.broken
            entered = _entered(model, floor, node, _targets(model, route_tree(node.to)))
            is_unchecked = is_judged and refusing.isdisjoint(entered)
            if node.on_full == "lose" or is_unchecked:
                yield Mistake(
                    "a gap of 0 makes jobs for ever in one instant; give the source a max, "
                    "or 'on_full: block' and a target with limited room",
                    (*path, "arrival"),
                )


def _never_runs_dry(source: Source) -> bool:
    is_endless = source.arrival is not None and source.max is None
    return is_endless and value_tree(source.arrival).range == (0, 0)


def _targets(model: ModelUnderCheck, route: Expr) -> list[str]:
    return [NEXT if model.is_next(name) else name for name in dict.fromkeys(targets(route))]


def _entered(model: ModelUnderCheck, floor: Floor, node: Node, names: list[str]) -> list[str]:
    """The nodes that a job asks for room as it leaves. A carrier stands in for its destinations,
    unless `first` chooses among them."""
    carrier = model.sound_node(vars(node)["via"])
    if not isinstance(carrier, Carrier):
        return names
    trips, kept = floor.trips(carrier), [carrier.name] * (carrier.queue is not None)
    chooses = route_tree(vars(node)["to"]).find(First)
    for name in names:
        end = model.sound_node(name)
        if not end or chooses or trips.is_on_the_way(end) or not trips.is_needed(node, end):
            kept.append(name)
    return kept or [""]  # which is no node, so the route has a way out


def _known_targets(model: ModelUnderCheck, route: Expr) -> list[str]:
    """A function that does not list its nodes is trusted to pick one that will do."""
    is_known = all(called.is_listed for called in route.find(CalledRoute))
    return _targets(model, route) if is_known else [""]


def _may_refuse(model: ModelUnderCheck, through: list[NodeRoute]) -> set[str]:
    """The nodes with limited room, and the junctions and `next` that may lead to one."""
    before = defaultdict(list)
    for _, junction, names in through:
        for name in names:
            before[name].append(junction.name)
    if NEXT not in model.named:
        for kind in model.kinds.values():
            for step in kind["route"] or ():
                before[step["at"]].append(NEXT)
    return reachable((node.name for _, node in model.sound if node._may_refuse), before)


def _circle_mistakes(routes: list[NodeRoute]) -> Iterator[Mistake]:
    """Junctions and overflows pass a job on without holding it. Only a circle of junctions with
    a way out can have an end."""
    fields = {node.name: path for path, node, _ in routes}
    onward = {node.name: names for _, node, names in routes}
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
