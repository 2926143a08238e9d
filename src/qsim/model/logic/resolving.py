"""The pass that gives each expression of a model its tree, once all the model's names are known."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from qsim import expr
from qsim.expr import Expr, Shape, Type
from qsim.expr.label_checks import label_mistakes
from qsim.expr.messages import ExpressionError, UnknownNameError
from qsim.expr.symbols import Place
from qsim.expr.tokens import parameters_in
from qsim.model.checks.network import ModelUnderCheck
from qsim.model.errors import Mistake, ModelError, Path, did_you_mean, shown
from qsim.model.fields.data import replaced
from qsim.model.fields.expressions import (
    Call,
    Expression,
    Logic,
    Reading,
    Unresolved,
    logic_in,
    with_logic,
)
from qsim.model.fields.frozen import FrozenDict
from qsim.model.fields.roles import Found, RouteRole, Trait, ValueRole
from qsim.model.fields.routes import NEXT
from qsim.model.fields.size import SCALARS
from qsim.model.fields.trees import route_tree, value_tree
from qsim.model.limits import MAX_MISTAKES
from qsim.model.logic.symbols import symbols_of
from qsim.model.logic.texts import resolved
from qsim.model.logic.variables import declare
from qsim.model.measures import MEASURED_WORDS

_WATCHED = "this is worked out again whenever what it reads changes, so it"


def resolve(model: ModelUnderCheck) -> list[Mistake]:
    """Swap the model's parts for copies whose expressions are resolved."""
    fields: list[Found] = []
    logic: list[Logic] = []
    for path, role, value in model.roles:
        if type(value) not in SCALARS and isinstance(role, ValueRole | RouteRole):
            found = [each for _, each in logic_in(value)]
            fields += [(path, role, value)] if found else ()
            logic += found
    mistakes = _Resolution(model, logic).run(fields) if logic or model.variables else []
    if mistakes:
        model.is_whole = False
    return mistakes or list(_place_mistakes(model))


class _Resolution:
    def __init__(self, model: ModelUnderCheck, logic: list[Logic]) -> None:
        self._model, self._symbols = model, symbols_of(model, logic)
        tables = (piece for _, piece in model.pieces if isinstance(piece, expr.Lookup))
        self._listed = {label for table in tables for label in table.labels}
        self._mistakes: list[Mistake] = []
        self._trees: list[tuple[Path, Expr]] = []  # of the expressions

    def run(self, fields: list[Found]) -> list[Mistake]:
        model = self._model
        self._resolve_variables()
        owners: dict[Any, Any] = {"kinds": dict(model.kinds), "measures": dict(model.measures)}
        owners["nodes"], changed = model.nodes, set[Any]()
        for path, role, value in fields:
            if len(self._mistakes) >= MAX_MISTAKES:
                break
            new = self._field(
                value, path, self._place(path, role), getattr(role, "tree", route_tree)
            )
            if new is not value:
                part, owner, *inner = path
                owners[part][owner] = replaced(owners[part][owner], tuple(inner), new)
                changed.add(part)
        for part in changed - {"nodes"}:
            setattr(model, part, FrozenDict(owners[part]))
        if changed or model.variables:
            model.refresh()
        excused = model.scenario_words | self._symbols.untaken_labels
        for path, tree in self._trees if model.is_whole and not self._mistakes else ():
            errors = label_mistakes(tree, model.carried.flow, excused)
            self._mistakes += (Mistake(str(error), path) for error in errors)
        return list(dict.fromkeys(self._mistakes))  # a table of needs and its entries overlap

    def _resolve_variables(self) -> None:
        """Each may use those above it."""
        model, symbols, variables = self._model, self._symbols, {}
        shapes: dict[str, Shape] = {}
        self._symbols = replace(symbols, variables=shapes, nodes={})
        for name, variable in model.variables.items():
            path = ("variables", name)
            if name in symbols.attributes or name in symbols.columns:
                problem = f"{shown(name)} is both a variable and an attribute; rename one of them"
                self._mistakes.append(Mistake(problem, path))
            variables[name] = self._field(variable, path, Place(), value_tree)
            try:
                declared = declare(variables[name])
            except ModelError as error:
                self._mistakes += (mistake.under(*path) for mistake in error._mistakes)
                declared = declare(0)
            shapes[name] = declared.shape
            for reads in (tree.reads for tree in declared.initial if not tree.span):
                if reads.attributes or reads.nodes:
                    self._mistakes.append(Mistake("there is no job or node yet to read", path))
                    break
        timed = [
            name for name, it in variables.items() if isinstance(it, dict) and "timetable" in it
        ]
        self._symbols = replace(symbols, variables=shapes, timetables=timed)
        model.variables = FrozenDict(variables) if variables else model.variables

    def _place(self, path: Path, role: ValueRole | RouteRole) -> Place:
        model = self._model
        node = model.node_at(path)
        here: tuple[str, ...] = ()
        if node:
            here = (node.name,)
        elif path[0] == "measures":
            here = model.measures[str(path[1])]["at"]
        elif path[2] == "route":
            here = (model.kinds[str(path[1])]["route"][path[3]]["at"],)
        here = tuple(name for name in here if name in model.named)
        if isinstance(role, RouteRole):
            return Place(has_job=True, here=here)
        is_watched = role.is_watched and not getattr(node, "_is_timed", False)
        return Place(role.has_job, role.has_unit, is_watched, here)

    def _field(self, value: Any, path: Path, place: Place, tree: Callable[[Any], Expr]) -> Any:
        new = with_logic(value, partial(self._logic, place), path)
        if new is not value and path[0] != "variables":
            try:  # a distribution whose parameters have turned out to be constants checks them
                tree(new)
            except ModelError as error:
                self._mistakes += (Mistake(mistake.message, path) for mistake in error._mistakes)
                return value
        return new

    def _logic(self, place: Place, path: Path, logic: Expression | Call) -> Logic:
        if isinstance(logic, Call):
            return self._call(place, path, logic)
        model = self._model
        is_setup_key = logic._wanted.reading is Reading.KEY and path[2:3] == ("setup",)
        if is_setup_key and logic == "previous" and logic not in model.variables:
            return logic  # which a table there has always read as an attribute
        if any(math.isnan(model.params.get(name, 0)) for name in parameters_in(logic)) or any(
            name not in model.named for name in logic._wanted.there
        ):
            return logic._with(_tree=Unresolved())  # the mistake is reported elsewhere
        try:
            text = resolved(logic, self._symbols, place, self._listed)
        except ExpressionError as error:
            if path[0] == "variables" and isinstance(error, UnknownNameError):
                error = self._in_variable(error)
            words = MEASURED_WORDS if path[::2] == ("measures", "of") else ()
            near = did_you_mean(logic, ("waiting", "present") if path[-1] == "by" else words)
            if near and ";" not in error.problem:  # a keyword of the field
                error = type(error)(error.problem + near, error.span)
            if model.is_whole or not isinstance(error, UnknownNameError):
                self._mistakes.append(Mistake(str(error), path))
            return logic._with(_tree=Unresolved())
        if text._tree.span:
            self._trees.append((path, text._tree))
        return text

    def _in_variable(self, error: UnknownNameError) -> UnknownNameError:
        word = str(error.span)
        if word in self._model.variables:
            problem = f"a variable can use only those above it, and {shown(word)} is not"
        elif word in self._model.named:
            problem = "a variable starts before the nodes do, so it cannot read them"
        elif error.span and word == error.span.text and word not in self._model.params:
            problem = f"there is no name {shown(word)}; for a label, write {{label: {word}}}"
        else:
            return error
        return UnknownNameError(problem, error.span)

    def _call(self, place: Place, path: Path, call: Call) -> Call:
        model, wanted = self._model, call._wanted
        if wanted.type is not Type.ROUTE:
            if call.to is not None:
                self._mistakes.append(Mistake("only a function for a route takes 'to'", path))
            return call
        names = call.to or [
            name
            for name, it in model.named.items()
            if Trait.TAKES_JOBS in it._traits
            and not (Trait.CARRIES in it._traits and vars(it)["to"] is None)
        ]
        if call.to is None and self._symbols.steps and NEXT not in model.named:
            names = [*names, NEXT]
        function = expr.PythonCall(call.function, call.name, Type.ROUTE)
        route = expr.CalledRoute(function, tuple(map(expr.Target, names)), call.to is not None)
        return call._with(_tree=route)


def _place_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    """Those of forms. An expression's own are found as it is resolved."""
    for use in model.uses:
        if use.role.is_watched and not getattr(model.node_at(use.path), "_is_timed", False):
            if use.tree.reads.calls:
                yield Mistake(f"{_WATCHED} cannot be a Python function", use.path)
            elif use.tree.reads.draws:
                yield Mistake(f"{_WATCHED} may not draw", use.path)
        if not use.role.has_job and any(not each.span for each in use.tree.find(expr.Attribute)):
            yield Mistake("there is no job here to take an attribute from", use.path)
