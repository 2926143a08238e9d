"""Names must lead to nodes and kinds that exist and suit the field."""

import math
import re
from collections.abc import Iterator, Mapping

from qsim.expr import Least, Lowest, NodeState, Target
from qsim.model.checks.network import ModelUnderCheck
from qsim.model.errors import Mistake, Path, did_you_mean, shown
from qsim.model.fields.roles import NEED_ROLE, NEEDS_ROLE, NodeRole, Trait
from qsim.model.limits import MAX_KINDS_AT_NODES, MAX_UNITS_IN_ALL
from qsim.model.measures import measured_word
from qsim.model.nodes import NODE_TYPES
from qsim.model.nodes.base import Fields
from qsim.model.nodes.flow import Combine
from qsim.model.nodes.needs import alternatives, is_table
from qsim.model.nodes.server import Server

_RESERVED = ("wip", "run")
_TARGET = NodeRole(
    Trait.TAKES_JOBS, "a job cannot be sent to a source, a burst or a resource, nor to a controller"
)
_COUNTED = NodeRole(Trait.HOLDS_JOBS, "that holds no jobs")
_ENTERED = NodeRole(Trait.TAKES_JOBS, "an expression is measured at a node that jobs are sent to")
_NEEDED = NodeRole(Trait.LENDS, "a need names a resource")
_TIMED_STEP = NodeRole(Trait.SERVES, "only a step at a server can give a service time")


def reference_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    yield from _name_mistakes(model)
    yield from _tree_mistakes(model)
    yield from _field_mistakes(model)
    yield from _step_mistakes(model)
    yield from _measure_mistakes(model)
    counts = (node._most_units for _, node in model.sound if Trait.LENDS not in node._traits)
    units = sum(filter(math.isfinite, counts))
    if units > MAX_UNITS_IN_ALL:
        problem = f"a model may have {MAX_UNITS_IN_ALL:,} units and vehicles in all, not {units:,}"
        yield Mistake(problem, ("nodes",))
    if model.is_whole:
        yield from _service_mistakes(model)
        yield from _kind_mistakes(model)


def _name_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    problem = "this name is reserved for the figures of the whole model"
    for field, names in (("measures", model.measures), ("variables", model.variables)):
        yield from (Mistake(problem, (field, name)) for name in _RESERVED if name in names)
    first: dict[str, int] = {}
    for index, node in enumerate(model.nodes):
        if node.name in _RESERVED:
            yield Mistake(problem, ("nodes", index, "name"))
        elif node.name is not None and first.setdefault(node.name, index) != index:
            taken = f"node number {first[node.name] + 1} has this name already"
            yield Mistake(taken, ("nodes", index, "name"))


def _tree_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    """The nodes that routes lead to, and those whose jobs a table counts."""
    can_follow = not model.is_whole or any(kind["route"] for kind in model.kinds.values())
    for path, piece in model.pieces:
        match piece:
            case Target(name) if name not in model.named and re.search(r" if |^node\(", name):
                forms = "{if: condition, then: a, else: b} or {by: attribute, map: {...}}"
                yield Mistake(f"there is no node {shown(name)}; a route picks with {forms}", path)
            case Target(name) if not model.is_next(name):
                yield from model.name_mistakes(path, name, _TARGET)
            case Target() if not can_follow:
                yield Mistake("'next' follows the route of a job's kind, but no kind has one", path)
            case Least() | Lowest():
                yield from _least_mistakes(model, path, piece)
            case NodeState(str(name)) if not piece.span:
                yield from model.name_mistakes(path, name, _COUNTED)
            case NodeState(None):
                here = model.node_at(path)
                if (Trait.HOLDS_JOBS not in here._traits) if here else path[2] != "route":
                    problem = "no jobs are held here, so 'of' must name the node to count them at"
                    yield Mistake(problem, path)


def _least_mistakes(model: ModelUnderCheck, path: Path, route: Least | Lowest) -> Iterator[Mistake]:
    for name in (option.name for option in route.options):
        node = model.sound_node(name)
        if model.is_next(name):
            yield Mistake("least compares nodes, so it cannot list 'next'", path)
        elif (
            isinstance(route, Least)
            and route.jockey
            and node
            and (not isinstance(node, Server) or node.discipline == "sharing")
        ):
            problem = "jockey moves jobs between servers' waiting lines"
            yield Mistake(f"{problem}, and {shown(name)} has none", path)


def _field_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    """The nodes that needs and other fields name."""
    most = {node.name: node._most_units for _, node in model.sound if Trait.LENDS in node._traits}
    for path, role, value in model.roles:
        if isinstance(role, NodeRole):
            for name in [value] if isinstance(value, str) else value:
                yield from model.name_mistakes(path, name, role)
        elif role == NEED_ROLE:
            yield from model.name_mistakes(path, value["resource"], _NEEDED)
        elif role == NEEDS_ROLE:
            for index, item in enumerate(value):
                yield from () if is_table(item) else _shortage(item, most, (*path, index))


def _shortage(item: Fields, most: Mapping[str, int], path: Path) -> Iterator[Mistake]:
    """An alternative may be out of reach, as an empty group is, if another is not."""
    asked = [(need["resource"], need["n"]) for need in alternatives(item)]
    if all(isinstance(amount, int) and amount > most.get(name, amount) for name, amount in asked):
        name, amount = asked[0]
        problem = f"needs {amount} of {shown(name)}, which never has more than {most[name]}"
        yield Mistake(problem + ", nor can an alternative be met" * (len(asked) > 1), path)


def _step_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    for name, kind in model.kinds.items():
        for index, step in enumerate(kind["route"] or ()):
            role = _TARGET if step["service"] is None else _TIMED_STEP
            yield from model.name_mistakes(("kinds", name, "route", index), step["at"], role)


def _service_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    """A server may leave out its service time only if routes or attributes give one."""
    steps = [step for kind in model.kinds.values() for step in kind["route"] or ()]
    untimed = {step["at"] for step in steps if step["service"] is None}
    timed = {step["at"] for step in steps} - untimed
    for path, node in model.sound:
        is_lacking = isinstance(node, Server) and node.service is None
        is_given = model.carried.has(model.carried.service_of(node.name)) or node.name in timed
        if is_lacking and (vars(node)["initial"] or not is_given):
            problem = "this field is required, unless every job's route or attributes give the time"
            yield Mistake(problem, (*path, "service"))


def _measure_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    for name, measure in model.measures.items():
        role = _ENTERED
        if word := measured_word(measure):
            trait = Trait[word.upper()]
            types = [type_ for type_, cls in NODE_TYPES.items() if trait in cls._traits]
            role = NodeRole(trait, f"{word} is measured at: {', '.join(types)}")
        for node in measure["at"]:
            yield from model.name_mistakes(("measures", name, "at"), node, role)


def _kind_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    wanted: list[tuple[Path, str]] = [
        (("measures", name, "kind"), measure["kind"])
        for name, measure in model.measures.items()
        if measure["kind"] is not None
    ]
    for path, node in model.sound:
        if isinstance(node, Combine):
            wanted += (((*path, "parts", kind), kind) for kind in node.parts or ())
    made = set(model.carried.kinds())
    counting = sum(Trait.FIGURES_BY_KIND in node._traits for node in model.nodes)
    if len(made) * counting > MAX_KINDS_AT_NODES:
        yield Mistake(
            f"{len(made):,} kinds at {counting:,} servers and sinks each have their own figures, "
            f"and the limit is {MAX_KINDS_AT_NODES:,} sets of them; use an attribute, not the kind",
            ("nodes",),
        )
    for field, kind in wanted:
        if kind not in made:
            yield Mistake(f"no job is of kind {shown(kind)}{did_you_mean(kind, made)}", field)
