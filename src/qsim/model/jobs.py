"""The values in a model, and what they let its jobs carry."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from qsim.expr import Attribute, Expr, Label, Mix, Number, Variable, WeightedMix, assignments
from qsim.expr.flow import Flow
from qsim.model.errors import Path
from qsim.model.fields.roles import CHOICE_ROLE, Found, RouteRole, ValueRole, with_roles
from qsim.model.fields.timetables import edges
from qsim.model.fields.trees import route_tree
from qsim.model.fields.validators import as_text
from qsim.model.logic.variables import Declared
from qsim.model.measures import MEASURES
from qsim.model.nodes.base import Node, roles_in
from qsim.model.nodes.batch import BATCH_SIZE, SOME_SIZE
from qsim.model.nodes.needs import alternatives
from qsim.model.nodes.server import Server
from qsim.model.nodes.sources import BaseSource, Source
from qsim.model.settings import KINDS
from qsim.model.trace import Column, Trace, service_at


class HasJobs(Protocol):
    @property
    def nodes(self) -> Sequence[Node]: ...
    @property
    def kinds(self) -> Mapping[str, Mapping[str, Any]]: ...
    @property
    def measures(self) -> Mapping[str, Mapping[str, Any]]: ...
    @property
    def variables(self) -> Mapping[str, Any]: ...
    @property
    def _declared(self) -> Mapping[str, Declared]: ...


class Use(NamedTuple):
    """A value somewhere in a model."""

    path: Path
    role: ValueRole
    value: Any
    """As it is written. A weight of a route, or what an action assigns, has only its tree."""
    tree: Expr

    @property
    def sets(self) -> str | None:
        """The attribute, or "kind" or "priority", that it gives to a job."""
        return str(self.path[-1]) if self.role.is_assigned else None

    @property
    def sets_attribute(self) -> bool:
        """Whether it gives an attribute, and not the job's own kind or priority."""
        return self.role.is_assigned and self.role.gives in (None, "time")


_BUILT_IN: dict[str, Literal["label", "number"]] = {"kind": "label", "priority": "number"}
_GIVEN = ValueRole(None, is_assigned=True)
_NUMBERS_OF_A_COLUMN = 32


def roles(model: HasJobs) -> Iterator[Found]:
    """All that has a role in a model's nodes, kinds and measures."""
    for index, node in enumerate(model.nodes):
        yield from roles_in(node, ("nodes", index))
    yield from with_roles(KINDS, model.kinds, ("kinds",))
    yield from with_roles(MEASURES, model.measures, ("measures",))


def uses(model: HasJobs, found: Iterable[Found] | None = None) -> Iterator[Use]:
    """Every value in a model. Of a route, only the weights are values."""
    for path, role, value in roles(model) if found is None else found:
        if role == CHOICE_ROLE and value["as"]:
            names = tuple(Label(need["resource"]) for need in alternatives(value))
            taken = Mix(names, (1,) * len(names))
            yield Use((*path, "as", value["as"]), _GIVEN, taken, taken)
        if isinstance(role, ValueRole):
            yield Use(path, role, value, tree := role.tree(value))
            for target, given in assignments(tree) if role.gives == "action" else ():
                if isinstance(target, Attribute):
                    assigned = ValueRole(_BUILT_IN.get(target.name), is_assigned=True)
                    yield Use((*path, target.name), assigned, given, given)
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
        self._model, self._actions = model, list[Expr]()
        for use in values:
            if use.role.gives == "action":
                self._actions.append(use.tree)
            elif use.sets and use.path not in unused:
                self.given[self.name(use.sets)].append(use)
        is_taken = self.has(BATCH_SIZE) or BATCH_SIZE in model.variables
        self.tells_batch_size = False
        """Whether batch machines give that attribute: a name of the model's own hides it."""
        for index, node in enumerate(() if is_taken else model.nodes):
            if isinstance(node, Server) and node.batch:
                self.tells_batch_size, path = True, ("nodes", index, "batch", BATCH_SIZE)
                self.given[BATCH_SIZE].append(Use(path, _GIVEN, SOME_SIZE, SOME_SIZE))
        self._has_initial = any(isinstance(node, Server) and node.initial for node in model.nodes)

        self.is_open = any(tree.reads.calls for tree in self._actions)
        """Whether Python functions act, and so may give a job anything."""

    @cached_property
    def flow(self) -> Flow:
        """All that attributes and variables are given, for the analysis of expressions."""
        flow = Flow(self.headers)
        flow.is_open = self.is_open
        flow.give((Attribute, "priority"), Number(0))
        if self._has_initial:
            flow.give((Attribute, "kind"), Label(str(BaseSource.kind)))
        for name, given in self.given.items():
            for use in given:
                flow.give((Attribute, name), use.tree)
        for trace in self._traces:
            for header, column in trace.columns.items():
                for tree in _sample(column):
                    flow.give((Attribute, header), tree)
        for name, declared in self._model._declared.items():
            later = edges(declared.timetable).values if declared.timetable else ()
            for tree in dict.fromkeys((*declared.initial, *map(Number, later))):
                flow.give((Variable, name), tree)
        for target, tree in (each for one in self._actions for each in assignments(one)):
            if isinstance(target, Variable):
                flow.give((Variable, target.name), tree)
        return flow

    def name(self, attribute: str) -> str:
        """An attribute's one spelling. A trace's column serves in any letter case."""
        return attribute.casefold() if attribute.casefold() in self.headers else attribute

    def has(self, attribute: str) -> bool:
        name = self.name(attribute)
        return name in ("kind", "priority") or name in self.headers or bool(self.given.get(name))

    def service_of(self, server: str) -> str:
        """The attribute that replaces a server's own service time."""
        return service_at(server) if service_at(server) in self.headers else "service"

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
        found = [text for end in ends for text in self._kinds_from(end)]
        return tuple(dict.fromkeys([*found, *(self._model.kinds if self.is_open else ())]))

    def _kinds_from(self, end: Expr | Column) -> Sequence[str]:
        """A Python function may give any kind that `kinds` lists."""
        if isinstance(end, Column | Label | Number) or not (end.span or end.reads.calls):
            return texts(end)
        contents = self.flow.contents(end)
        listed = () if contents.is_known else self._model.kinds
        return [*sorted(contents.labels | contents.numbers), *listed]


def _sample(column: Column) -> Iterator[Expr]:
    """Trees that stand for a column: its labels, a few of its numbers, and one for any other."""
    yield from map(Label, column.labels)
    numbers = np.unique(column.numbers[~np.isnan(column.numbers)])
    yield from map(Number, numbers[:_NUMBERS_OF_A_COLUMN].tolist())
    if len(numbers) > _NUMBERS_OF_A_COLUMN:
        yield Expr()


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
