"""Names must lead to nodes and kinds that exist and can play the part."""

from collections.abc import Iterator, Mapping
from typing import Any

from qsim.model.checks.network import ModelUnderCheck
from qsim.model.errors import Mistake, Path, did_you_mean, shown
from qsim.model.jobs import kinds_made, traces
from qsim.model.limits import MAX_KINDS_AT_NODES, MAX_UNITS_IN_ALL
from qsim.model.nodes import (
    NODE_TYPES,
    Agv,
    Combine,
    Release,
    Resource,
    Server,
    Sink,
    most_units,
    needs_of,
)
from qsim.model.values import pieces

_RESERVED = ("wip", "run")
_TAKERS = NODE_TYPES.keys() - {"source", "burst", "resource"}
_TAKES = "a job cannot be sent to a source, a burst or a resource"
_HOLDERS = _TAKERS - {"sink"}
_WAITERS = ("server", "agv", "gate", "seize", "combine")
_MEASURED_AT = {
    "wait": ("server", "agv", "seize"),
    "response": ("server",),
    "cycle": ("sink",),
    "waiting": _WAITERS,
    "present": (*_WAITERS, "delay", "conveyor"),
}


def reference_mistakes(network: ModelUnderCheck) -> Iterator[Mistake]:
    yield from _name_mistakes(network)
    yield from _route_mistakes(network)
    yield from _node_mistakes(network)
    yield from _step_mistakes(network)
    yield from _measure_mistakes(network)
    for use in network.uses:
        if isinstance(use.value, dict):
            for piece in pieces(use.value):
                yield from _count_mistakes(network, use.path, piece)
    if network.is_whole:
        yield from _service_mistakes(network)
        yield from _kind_mistakes(network)


def _name_mistakes(network: ModelUnderCheck) -> Iterator[Mistake]:
    problem = "this name is reserved for the figures of the whole model"
    yield from (
        Mistake(problem, ("measures", name)) for name in _RESERVED if name in network.measures
    )
    first: dict[str, int] = {}
    for index, node in enumerate(network.nodes):
        if node.name in _RESERVED:
            yield Mistake(problem, ("nodes", index, "name"))
        elif node.name is not None and first.setdefault(node.name, index) != index:
            taken = f"node number {first[node.name] + 1} has this name already"
            yield Mistake(taken, ("nodes", index, "name"))


def _route_mistakes(network: ModelUnderCheck) -> Iterator[Mistake]:
    can_follow = not network.is_whole or any(kind["route"] for kind in network.kinds.values())
    for path, route in network.routes:
        if isinstance(route, str):
            if not network.is_next(route):
                yield from network.name_mistakes(path, route, _TAKERS, _TAKES)
            elif not can_follow:
                yield Mistake("'next' follows the route of a job's kind, but no kind has one", path)
        elif "least" in route:
            yield from _least_mistakes(network, path, route)
        else:
            yield from _count_mistakes(network, path, route)


def _least_mistakes(
    network: ModelUnderCheck, path: Path, route: Mapping[str, Any]
) -> Iterator[Mistake]:
    for name in (candidate["to"] for candidate in route["least"]):
        node = network.sound_node(name)
        if network.is_next(name):
            yield Mistake("least compares nodes, so it cannot list 'next'", path)
        elif route["jockey"] is None or node is None:
            continue
        elif not isinstance(node, Server) or node.discipline == "sharing":
            problem = (
                f"jockey moves jobs between servers' waiting lines, and {shown(name)} has none"
            )
            yield Mistake(problem, path)


def _count_mistakes(network: ModelUnderCheck, path: Path, piece: Any) -> Iterator[Mistake]:
    if isinstance(piece, dict) and "of" in piece:
        here = network.node_at(path)
        if piece["of"] is not None:
            yield from network.name_mistakes(path, piece["of"], _HOLDERS, "that holds no jobs")
        elif (here.type not in _HOLDERS) if here else path[2] != "route":
            yield Mistake(
                "no jobs are held here, so 'of' must name the node to count them at", path
            )


def _node_mistakes(network: ModelUnderCheck) -> Iterator[Mistake]:
    highest: dict[str, int] = {}
    for _, node in network.sound:
        if isinstance(node, Resource):
            highest[node.name] = most_units(node)
    for index, node in enumerate(network.nodes):
        for field, need in needs_of(node):
            path, name = ("nodes", index, *field), need["resource"]
            yield from network.name_mistakes(path, name, ["resource"], "a need names a resource")
            if need["n"] > highest.get(name, need["n"]):
                problem = f"needs {need['n']} of {shown(name)}, which never has more than"
                yield Mistake(f"{problem} {highest[name]}", path)
        if isinstance(node, Server):
            for name in node.leaves:
                path = ("nodes", index, "leaves")
                yield from network.name_mistakes(
                    path, name, ["junction"], "leaves names a junction"
                )
        elif isinstance(node, Release):
            for name in node.resources or ():
                path = ("nodes", index, "resources")
                yield from network.name_mistakes(path, name, ["resource"], "a resource is needed")
    units = 0
    for _, node in network.sound:
        if isinstance(node, Server | Agv):
            units += node.vehicles if isinstance(node, Agv) else most_units(node)
    if units > MAX_UNITS_IN_ALL:
        problem = f"a model may have {MAX_UNITS_IN_ALL:,} units and vehicles in all, not {units:,}"
        yield Mistake(problem, ("nodes",))


def _step_mistakes(network: ModelUnderCheck) -> Iterator[Mistake]:
    for name, kind in network.kinds.items():
        for index, step in enumerate(kind["route"] or ()):
            path = ("kinds", name, "route", index)
            if step["service"] is None:
                yield from network.name_mistakes(path, step["at"], _TAKERS, _TAKES)
            else:
                role = "only a step at a server can give a service time"
                yield from network.name_mistakes(path, step["at"], ["server"], role)


def _service_mistakes(network: ModelUnderCheck) -> Iterator[Mistake]:
    """A server may leave out its service time only if routes or attributes give one."""
    lacking = [(p, n) for p, n in network.sound if isinstance(n, Server) and n.service is None]
    if not lacking:
        return
    by_attribute = any(use.sets == "service" for use in network.uses) or any(
        trace.column("service") for _, trace in traces(network)
    )
    steps = [step for kind in network.kinds.values() for step in kind["route"] or ()]
    untimed = {step["at"] for step in steps if step["service"] is None}
    timed = {step["at"] for step in steps} - untimed
    for path, server in lacking:
        if server.initial or not (by_attribute or server.name in timed):
            problem = "this field is required, unless every job's route or attributes give the time"
            yield Mistake(problem, (*path, "service"))


def _measure_mistakes(network: ModelUnderCheck) -> Iterator[Mistake]:
    for name, measure in network.measures.items():
        types = _MEASURED_AT[measure["of"]]
        role = f"{measure['of']} is measured at: {', '.join(types)}"
        for node in measure["at"]:
            yield from network.name_mistakes(("measures", name, "at"), node, types, role)


def _kind_mistakes(network: ModelUnderCheck) -> Iterator[Mistake]:
    wanted: list[tuple[Path, str]] = [
        (("measures", name, "kind"), measure["kind"])
        for name, measure in network.measures.items()
        if measure["kind"] is not None
    ]
    for path, node in network.sound:
        if isinstance(node, Combine):
            wanted += (((*path, "parts", kind), kind) for kind in node.parts or ())
    made = set(kinds_made(network))
    counting = sum(type(node) in (Server, Sink) for node in network.nodes)
    if len(made) * counting > MAX_KINDS_AT_NODES:
        yield Mistake(
            f"{len(made):,} kinds at {counting:,} servers and sinks each have their own figures, "
            f"and the limit is {MAX_KINDS_AT_NODES:,} sets of them; use an attribute, not the kind",
            ("nodes",),
        )
    for field, kind in wanted:
        if kind not in made:
            yield Mistake(f"no job is of kind {shown(kind)}{did_you_mean(kind, made)}", field)
