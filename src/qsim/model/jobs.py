"""The values in a model, and what they let its jobs carry."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from qsim.expr import Attribute, Expr, Label, Number, WeightedMix
from qsim.model.errors import Path
from qsim.model.fields.roles import Found, RouteRole, ValueRole, with_roles
from qsim.model.fields.trees import route_tree
from qsim.model.fields.validators import as_text
from qsim.model.measures import MEASURES
from qsim.model.nodes.base import Node, roles_in
from qsim.model.nodes.server import Server
from qsim.model.nodes.sources import BaseSource, Source
from qsim.model.settings import KINDS
from qsim.model.trace import Column, Trace


class HasJobs(Protocol):
    @property
    def nodes(self) -> Sequence[Node]: ...
    @property
    def kinds(self) -> Mapping[str, Mapping[str, Any]]: ...
    @property
    def measures(self) -> Mapping[str, Mapping[str, Any]]: ...


class Use(NamedTuple):
    """A value somewhere in a model."""

    path: Path
    role: ValueRole
    value: Any
    """As it is written. A weight of a route has only its tree."""
    tree: Expr

    @property
    def sets(self) -> str | None:
        """The attribute, or "kind" or "priority", that it gives to a job."""
        return str(self.path[-1]) if self.role.is_assigned else None

    @property
    def sets_attribute(self) -> bool:
        """Whether it gives an attribute, and not the job's own kind or priority."""
        return self.role.is_assigned and self.role.gives in (None, "time")


def roles(model: HasJobs) -> Iterator[Found]:
    """All that has a role in a model's nodes, kinds and measures."""
    for index, node in enumerate(model.nodes):
        yield from roles_in(node, ("nodes", index))
    yield from with_roles(KINDS, model.kinds, ("kinds",))
    yield from with_roles(MEASURES, model.measures, ("measures",))


def uses(model: HasJobs, found: Iterable[Found] | None = None) -> Iterator[Use]:
    """Every value in a model. Of a route, only the weights are values."""
    for path, role, value in roles(model) if found is None else found:
        if isinstance(role, ValueRole):
            yield Use(path, role, value, role.tree(value))
        elif isinstance(role, RouteRole) and not isinstance(value, str):
            for mix in route_tree(value).find(WeightedMix):
                yield from (Use(path, ValueRole("number"), each, each) for each in mix.weights)


def traces(model: HasJobs) -> Iterator[tuple[int, Trace]]:
    """Each trace, with the position of its source."""
    for index, node in enumerate(model.nodes):
        if isinstance(node, Source) and isinstance(node.trace, Trace):
            yield index, node.trace


class Carried:
    """What the jobs of a model can carry: the values given to each attribute, and the logs."""

    def __init__(self, model: HasJobs, values: Iterable[Use]) -> None:
        logs = dict(traces(model))
        self._traces = list(logs.values())
        self.headers = {header for trace in self._traces for header in trace.columns}
        self.given: defaultdict[str, list[Use]] = defaultdict(list)
        unused = {("nodes", index, "kind") for index in logs if _names_every_kind(logs[index])}
        for use in values:
            if use.sets and use.path not in unused:
                self.given[self.name(use.sets)].append(use)
        self._has_initial = any(isinstance(node, Server) and node.initial for node in model.nodes)

    def name(self, attribute: str) -> str:
        """An attribute's one spelling. A trace's column serves in any letter case."""
        return attribute.casefold() if attribute.casefold() in self.headers else attribute

    def has(self, attribute: str) -> bool:
        name = self.name(attribute)
        return name in ("kind", "priority") or name in self.headers or bool(self.given.get(name))

    def behind(
        self, attributes: Iterable[str], counts: Callable[[Use], bool] | None = None
    ) -> Iterator[Expr | Column]:
        """The trees and the columns that the attributes get their values from, also by way of
        other attributes, in the order in which the model mentions them."""
        names = list(dict.fromkeys(map(self.name, attributes)))
        seen = set(names)
        for name in names:  # grows with the attributes that are copied from
            for use in filter(counts, self.given.get(name, ())):
                for end in use.tree.outcomes():
                    if not isinstance(end, Attribute):
                        yield end
                    elif (other := self.name(end.name)) not in seen:
                        seen.add(other)
                        names.append(other)
            if name == "kind" and self._has_initial:
                yield Label(str(BaseSource.kind))
            yield from (column for trace in self._traces if (column := trace.column(name)))

    def kinds(self) -> tuple[str, ...]:
        """The kinds that jobs can have. An entry `kind` in `attrs` is only an attribute."""
        ends = self.behind(["kind"], lambda use: use.sets != "kind" or not use.sets_attribute)
        return tuple(dict.fromkeys(text for end in ends for text in texts(end)))


def texts(end: Expr | Column) -> Sequence[str]:
    """The labels in a column, or a constant as text."""
    match end:
        case Column():
            return end.labels
        case Label(text):
            return [text]
        case Number(value) if not math.isnan(value):
            return [as_text(value)]
    return ()


def _names_every_kind(trace: Trace) -> bool:
    column = trace.column("kind")
    return column is not None and bool((column.codes >= 0).all())
