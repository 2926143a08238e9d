"""What the jobs of a model can carry, and where the model reads it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from qsim.model.errors import Path
from qsim.model.nodes import BaseSource, Node, Server, Source, needs_of, routes_of
from qsim.model.routes import Route, has_fixed_weights, subroutes
from qsim.model.trace import Trace
from qsim.model.validators import as_text
from qsim.model.values import Value, leaves


class HasJobs(Protocol):
    @property
    def nodes(self) -> Sequence[Node]: ...
    @property
    def kinds(self) -> Mapping[str, Mapping[str, Any]]: ...


class Use(NamedTuple):
    """A value somewhere in a model."""

    path: Path
    value: Any
    need: Literal["time", "number", "label"] | None
    """What it must give. None for an attribute, where that depends on how it is read."""
    sets: str | None = None
    """The attribute, or "kind" or "priority", that it gives to a job."""


_TIMES = ("arrival", "at", "service", "setup", "time", "load", "unload", "timeout")
_NEEDS: dict[str, Literal["time", "number", "label"]] = {
    **dict.fromkeys(_TIMES, "time"),
    **dict.fromkeys(("after", "mtbf", "mttr"), "time"),
    **dict.fromkeys(("batch", "rate_factor", "priority", "p"), "number"),
    **dict.fromkeys(("kind", "pick", "drop"), "label"),
}


def _uses(fields: Mapping[str, Any], path: Path) -> Iterator[Use]:
    for name, value in fields.items():
        if value is None:
            continue
        if name in _NEEDS:
            yield Use((*path, name), value, _NEEDS[name], name if name == "kind" else None)
        elif name in ("attrs", "set"):
            for key, given in value.items():
                is_typed = key == "service" or (name == "set" and key in ("kind", "priority"))
                yield Use((*path, name, key), given, _NEEDS[key] if is_typed else None, key)
        elif name in ("renege", "balk", "breakdown"):
            yield from _uses(value, (*path, name))


def _weights(route: Route) -> list[Value]:
    at_random = (each for each in subroutes(route) if isinstance(each, tuple))
    return [branch["p"] for each in at_random if not has_fixed_weights(each) for branch in each]


def uses(model: HasJobs) -> Iterator[Use]:
    """Every value in a model, apart from routes."""
    for index, node in enumerate(model.nodes):
        yield from _uses(vars(node), ("nodes", index))
        for path, need in needs_of(node):
            yield from _uses(need, ("nodes", index, *path))
        for path, route in routes_of(node):
            for weight in _weights(route):
                yield Use(("nodes", index, *path), weight, "number")
        if isinstance(node, Server) and isinstance(node.discipline, Mapping):
            yield Use(("nodes", index, "discipline"), {"attr": node.discipline["lowest"]}, "number")
    for name, kind in model.kinds.items():
        yield from _uses(kind, ("kinds", name))
        for index, step in enumerate(kind["route"] or ()):
            yield from _uses({"service": step["service"]}, ("kinds", name, "route", index))


def traces(model: HasJobs) -> Iterator[tuple[int, Trace]]:
    """Each trace, with the position of its source."""
    for index, node in enumerate(model.nodes):
        if isinstance(node, Source) and isinstance(node.trace, Trace):
            yield index, node.trace


def kinds_made(model: HasJobs) -> tuple[str, ...]:
    """The kinds that jobs can have, in the order in which the model first mentions them."""
    given: defaultdict[str, list[Value]] = defaultdict(list)
    logs = dict(traces(model))
    unused = {("nodes", index, "kind") for index in logs if _names_every_kind(logs[index])}
    for use in uses(model):
        if use.sets and use.path not in unused and use.path[-2:] != ("attrs", "kind"):
            given[use.sets].append(use.value)
    if any(isinstance(node, Server) and node.initial for node in model.nodes):
        given["kind"].append(BaseSource.kind)
    kinds: dict[str, None] = {}
    attributes, seen = ["kind"], {"kind"}
    for attribute in attributes:  # grows with the attributes that kinds are copied from
        for leaf in (leaf for value in given[attribute] for leaf in leaves(value)):
            if isinstance(leaf, str | int | float):
                kinds[as_text(leaf)] = None
            elif isinstance(leaf, dict) and leaf["attr"] not in seen:
                seen.add(leaf["attr"])
                attributes.append(leaf["attr"])
        for trace in logs.values():
            if column := trace.column(attribute):
                kinds.update(dict.fromkeys(column.labels))
    return tuple(kinds)


def _names_every_kind(trace: Trace) -> bool:
    column = trace.column("kind")
    return column is not None and bool((column.codes >= 0).all())
