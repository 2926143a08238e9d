"""A copy of a model in which what never changes during a run has been worked out."""

import copy
import dataclasses
from collections import Counter
from collections.abc import Mapping
from typing import Any

from qsim import expr
from qsim.expr import Expr
from qsim.model import Model
from qsim.model.fields.data import replaced
from qsim.model.fields.expressions import Logic, logic_in
from qsim.model.fields.roles import RouteRole, ValueRole
from qsim.model.fields.timetables import edges
from qsim.model.fields.trees import route_tree, value_tree
from qsim.model.jobs import roles, uses
from qsim.model.logic import variables_of
from qsim.model.nodes.needs import position_tree
from qsim.theory.classifier import bears_on_loads
from qsim.theory.evaluation import Entry, outcomes
from qsim.theory.quantities import UNKNOWN, Quantity, merged

Known = Mapping[str, tuple[Expr, ...]]
"""The entries of the variables that nothing assigns to."""

_LINEAR_FIELDS = "rate_factor", "service", "time"


def with_constants(model: Model) -> Model:
    """Its fields with logic hold trees, or the number, distribution or timetable they come to."""
    known = _known_variables(model)
    parts: dict[str, Any] = {"nodes": list(model.nodes), "kinds": dict(model.kinds)}
    for (group, index, *path), role, value in roles(model):
        is_level = isinstance(role, ValueRole) and role.is_watched and role.gives == "number"
        if group not in parts or not isinstance(role, ValueRole | RouteRole):
            continue
        changes = {}
        if isinstance(role, RouteRole) and any(logic_in(value)):
            changes[tuple(path)] = _substituted(route_tree(value), known)
        elif isinstance(role, ValueRole) and role.tree is position_tree:  # whose entries are needs
            for key in (key for key in ("if", "by", "key") if isinstance(value.get(key), Logic)):
                changes[(*path, key)] = _substituted(value_tree(value[key]), known)
        elif isinstance(role, ValueRole) and (is_level or any(logic_in(value))):
            tree = role.tree(value)
            if path == ["on_duty"]:  # no more than all
                tree = expr.Function("min", (tree, expr.Number(parts["nodes"][index].units)))
            tree = _substituted(tree, known)
            changes[tuple(path)] = _as_written(tree)
            if is_level and (timetable := _as_timetable(tree, model)):
                changes[("rate",) if path == ["rate"] else ("schedule",)] = timetable
        for at, new in changes.items():
            parts[str(group)][index] = replaced(parts[str(group)][index], at, new)
    worked_out = copy.copy(model)
    vars(worked_out).update(nodes=tuple(parts["nodes"]), kinds=parts["kinds"])
    return worked_out


def _known_variables(model: Model) -> Known:
    """One that is drawn once has a mean, which serves in one field that loads are linear in."""
    if not (declared := variables_of(model)):
        return {}
    values = list(uses(model))
    actions = [use.tree for use in values if use.role.gives == "action"]
    if any(action.find(expr.PythonCall) for action in actions):
        return {}
    assigned = {target.name for action in actions for target, _ in expr.assignments(action)}
    readers: Counter[str] = Counter()
    for use in filter(bears_on_loads, values):
        readers.update(use.tree.reads.variables * (1 if use.path[-1] in _LINEAR_FIELDS else 2))
    readers.update(2 * [name for use in values if use.sets for name in use.tree.reads.variables])
    readers.update(2 * [name for action in actions for name in action.reads.variables])
    initial: dict[str, tuple[Expr, ...]] = {}
    for name, variable in declared.items():
        if variable.timetable is None:
            initial[name] = tuple(
                _initial(_substituted(tree, initial)) for tree in variable.initial
            )
    drawn = {name for name in initial if any(isinstance(it, Quantity) for it in initial[name])}
    unusable = assigned | (drawn if sum(readers[name] for name in drawn) > 1 else set())
    return {name: entries for name, entries in initial.items() if name not in unusable}


def _initial(tree: Expr) -> Expr:
    if isinstance(tree, expr.Number | expr.Label):
        return tree
    return dataclasses.replace(merged(outcomes(tree)), origins=frozenset({" variables"}))


def _substituted(tree: Any, known: Known) -> Any:
    if isinstance(tree, tuple):
        return tuple(_substituted(each, known) for each in tree)
    if not isinstance(tree, Expr) or not (tree.children or isinstance(tree, expr.Variable)):
        return tree
    if isinstance(tree, expr.Aggregate) and not tree.collection.keys and tree.name != "len":
        entries = known.get(tree.collection.name, (UNKNOWN,))
        signs = ("+",) * (len(entries) - 1)
        is_sum = tree.name == "sum"
        tree = expr.Arithmetic(signs, entries) if is_sum else expr.Function(tree.name, entries)
    elif isinstance(tree, expr.Variable) and tree.name in known:
        tree = Entry(tree.name, tree.shape, known[tree.name], _substituted(tree.keys, known))
        if not tree.keys:
            return tree.of(())
    elif not isinstance(tree, expr.Aggregate):
        tree = copy.copy(tree)
        for field in dataclasses.fields(tree):
            vars(tree)[field.name] = _substituted(getattr(tree, field.name), known)
    return _folded(tree)


def _folded(tree: Expr) -> Expr:
    """The one constant or draw that a tree of constants comes to, or else the tree."""
    if tree.children and all(isinstance(it, expr.Number | expr.Label) for it in tree.children):
        match outcomes(tree):
            case [(expr.Number() | expr.Label() | expr.Draw() as end, _)]:
                return end
    return tree


def _as_written(tree: Expr) -> Any:
    match tree:
        case expr.Number(value) | expr.Draw(value):
            return value
    return tree


def _as_timetable(tree: Expr, model: Model) -> Mapping[str, Any] | None:
    """A level that follows one timetable variable is a timetable itself."""
    names = tree.reads.variables
    if len(names) != 1 or (timetable := variables_of(model)[names[0]].timetable) is None:
        return None
    period, times, values = edges(timetable)
    levels = [_substituted(tree, {names[0]: (expr.Number(value),)}) for value in values]
    if not all(isinstance(level, expr.Number) for level in levels):
        return None
    ends = [*times[1:], period]
    steps = zip(times, ends, (level.value for level in levels), strict=True)
    return {"period": period, "steps": tuple(steps)}
