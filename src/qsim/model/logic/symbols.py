"""The names that a model gives to its expressions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from qsim import expr
from qsim.expr import Expr
from qsim.expr.messages import ExpressionError, UndefinedError
from qsim.expr.parsing.actions import parse_actions
from qsim.expr.resolving.actions import attributes_made
from qsim.expr.resolving.calls import Constants
from qsim.expr.symbols import MakeDraw, NodeSymbol, Symbols
from qsim.model.checks.network import ModelUnderCheck
from qsim.model.distributions import CLASSES, Distribution, Uniform
from qsim.model.distributions.base import BOUNDS
from qsim.model.errors import ModelError
from qsim.model.fields.expressions import Expression, Logic, Reading, parameter
from qsim.model.fields.lookups import BUILT_IN
from qsim.model.fields.part import layout, read_part
from qsim.model.fields.trees import value_tree
from qsim.model.jobs import traces


def symbols_of(model: ModelUnderCheck, logic: Sequence[Logic]) -> Symbols:
    """All but the variables, each of which can use only those before it."""
    actions = [each for each in logic if each._wanted.reading is Reading.ACTIONS]
    made = (attributes_made(parse_actions(each)) for each in actions if isinstance(each, str))
    given = [*BUILT_IN, *model.carried.given, *(name for names in made for name in names)]
    flags: defaultdict[str, dict[str, bool]] = defaultdict(dict)
    labels = set(model.kinds)
    for name, label in _labels_given(model):
        labels.add(label)
        if label.casefold() in ("true", "false"):
            flags[name][label] = label.casefold() == "true"
    steps = (step["at"] for kind in model.kinds.values() for step in kind["route"] or ())
    return Symbols(
        model.params,
        model.time_unit,
        attributes=dict.fromkeys(given),
        columns=model.carried.headers,
        has_functions=not all(isinstance(each, str) for each in actions),
        flags={name: {"true": True, "false": False, **flags[name]} for name in flags},
        nodes={
            name: NodeSymbol(getattr(node, "type", "node"), node._states)
            for name, node in model.named.items()
        },
        steps=[name for name in dict.fromkeys(steps) if name in model.named],
        labels=labels,
        draws=_DRAWS,
    )


def _labels_given(model: ModelUnderCheck) -> Iterator[tuple[str, str]]:
    """Each attribute, with each label that is written for it."""
    for name, uses in model.carried.given.items():
        ends = (end for use in uses for end in use.tree.outcomes())
        yield from ((name, end.text) for end in ends if isinstance(end, expr.Label))
    for _, trace in traces(model):
        for header, column in trace.columns.items():
            yield from ((header, label) for label in column.labels)


def _draw(cls: type[Distribution], listed: Sequence[Expr], named: Mapping[str, Expr]) -> Expr:
    """A call of a distribution by its key, read as its written form would be."""
    longer = [names for names in cls._spellings if len(names) == len(listed) > len(cls._listed) > 0]
    names = longer[0] if longer else cls._listed
    if len(listed) > len(names):
        own = ", ".join(name for name in layout(cls).validators if name not in BOUNDS)
        takes = f"({', '.join(names)})" if names else f"its parameters by name: {own}"
        raise ExpressionError(f"{cls._key} takes {takes}")
    arguments = dict(zip(names, listed, strict=False))
    if twice := arguments.keys() & named:
        raise ExpressionError(f"{min(twice)!r} is given twice")
    arguments |= named
    try:
        return value_tree(read_part(cls, {name: _held(tree) for name, tree in arguments.items()}))
    except ModelError as error:
        mistake = error._mistakes[0]
        name = str(mistake.path[0]) if mistake.path else ""
        problem = mistake.message.replace("field", "parameter")
        hint = "; for the power, write e^x" if cls._key == "exp" and name == "mean" else ""
        span = arguments[name].span if name in arguments else None
        raise UndefinedError(f"{cls._key}{name and f', {name}'}: {problem}{hint}", span) from None


def _held(argument: Expr) -> Any:
    if isinstance(argument, expr.Number | Constants):
        return argument.value
    return parameter(Expression(argument.span or "")._with(_tree=argument))


def _random(listed: Sequence[Expr], named: Mapping[str, Expr]) -> Expr:
    if listed or named:
        raise ExpressionError("random() takes no parameters; see uniform(low, high)")
    return expr.Draw(Uniform(low=0, high=1))


_DRAWS: dict[str, MakeDraw] = {
    **{
        key: partial(_draw, cls)
        for key, cls in CLASSES.items()
        if key not in ("const", "scipy", "mix")
    },
    "exponential": partial(_draw, CLASSES["exp"]),
    "random": _random,
}
