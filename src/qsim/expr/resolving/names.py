"""What a name stands for. A user's attribute or variable hides a built-in name."""

import math
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from qsim.expr.leaves import Attribute, Label, NodeState, Number
from qsim.expr.messages import (
    ExpressionError,
    UndefinedError,
    UnknownNameError,
    did_you_mean,
    shown,
)
from qsim.expr.parsing.syntax import Syntax
from qsim.expr.resolving import folding
from qsim.expr.selections import Indexed
from qsim.expr.state import JOB_FIELDS, Builtin, Figure, SomeNode, SomeNodeState
from qsim.expr.tree import Expr
from qsim.expr.units import UNITS
from qsim.expr.variables import Variable

if TYPE_CHECKING:
    from qsim.expr.resolving.expressions import Resolver

CONSTANTS = {"true": 1, "false": 0, "True": 1, "False": 0, "inf": math.inf}
CONSTANTS |= {"e": math.e, "pi": math.pi}
_NODE_WORDS = ("here", "next", "there")
BUILT_IN = ("now", "wip", "unit", "previous", "job", *_NODE_WORDS)
_OTHER_WORDS = {"time": "now", "t": "now", "clock": "now", "infinity": "inf"}


def name(resolver: "Resolver", syntax: Syntax) -> Expr:
    symbols, place, word = resolver.symbols, resolver.place, syntax.word
    if word in resolver.locals:
        return resolver.locals[word]
    if place.is_formula:
        is_constant = word in CONSTANTS and word not in symbols.labels
        return folding.number(CONSTANTS[word]) if is_constant else Figure(word)
    if word in symbols.variables:
        return Variable(word, symbols.variables[word])
    if attribute := symbols.attribute(word):
        _need_job(resolver, f"to take the attribute {shown(word)} from")
        return Attribute(attribute)
    if word in CONSTANTS:
        return folding.number(CONSTANTS[word])
    if word in ("unit", "previous") and not place.has_unit:
        where = "a server's service, setup, discipline, on_start and on_finish"
        raise UnknownNameError(f"{shown(word)} is known only in {where}")
    if word in _NODE_WORDS and word not in symbols.nodes:
        node = _node(resolver, syntax)
        return Label(node) if isinstance(node, str) else node
    if word in ("now", "wip", "unit", "previous"):
        return _builtin(resolver, word)
    raise UnknownNameError(f"there is no name {shown(word)}{_hint(resolver, syntax)}")


def _hint(resolver: "Resolver", syntax: Syntax) -> str:
    symbols, word = resolver.symbols, syntax.word
    text, start, _ = syntax.span
    if word in symbols.params:
        return f"; did you mean '${word}'?"
    if word in JOB_FIELDS or word == "job":
        return f"; did you mean 'job.{'born' if word == 'job' else word}'?"
    if word in symbols.nodes and (states := symbols.nodes[word].states):
        return f"; for the node, write what to read of it, as in '{word}.{next(iter(states))}'"
    if word in symbols.labels:
        return f"; a label needs quotes, as in '{word}'"
    if word in symbols.draws:
        return f"; a draw needs its parameters, as in {word}(...)"
    if word.casefold() in UNITS and text[:start].rstrip().endswith("/"):
        return f"; write (1 {word}), and note that a source takes 'rate: 3' with 'per: 1 h'"
    if word.casefold() in _OTHER_WORDS:
        return f"; did you mean {shown(_OTHER_WORDS[word.casefold()])}?"
    for awkward in (*symbols.attributes, *symbols.columns, *symbols.nodes):
        if not awkward.isidentifier() and text.startswith(awkward, start):
            spelt = "node({!r})" if awkward in symbols.nodes else "job[{!r}]"
            return f"; for a name with signs or spaces in it, write {spelt.format(awkward)}"
    own = [*resolver.locals, *symbols.variables, *symbols.attributes, *symbols.columns]
    return did_you_mean(word, [*own, *(f"${name}" for name in symbols.params), "now", "wip"])


def _need_job(resolver: "Resolver", purpose: str) -> None:
    if not resolver.place.has_job:
        raise ExpressionError(f"there is no job here {purpose}")


def _builtin(resolver: "Resolver", word: str) -> Builtin:
    tree = Builtin(word)
    if resolver.place.is_watched and tree.reads.clock:
        what = "'now'" if word == "now" else "'job.waited', which grows with 'now'"
        raise ExpressionError(
            f"this is worked out again only when what it reads changes, so it may not read {what}; "
            "use a variable with a timetable, or a delay"
        )
    return tree


def of_job(resolver: "Resolver", word: str) -> Expr:
    _need_job(resolver, f"to read {shown(word)} of")
    symbols = resolver.symbols
    if attribute := symbols.attribute(word):
        return Attribute(attribute)
    if word in JOB_FIELDS:
        return _builtin(resolver, word)
    if symbols.has_functions:
        return Attribute(word)
    hint = _near(word, [*symbols.attributes, *symbols.columns, *JOB_FIELDS])
    raise UnknownNameError(f"a job has no {shown(word)}{hint}")


def is_job(resolver: "Resolver", syntax: Syntax) -> bool:
    return syntax.dotted == "job" and "job" not in (*resolver.symbols.variables, *resolver.locals)


def field(resolver: "Resolver", syntax: Syntax) -> Expr:
    owner, word, symbols = syntax.parts[0], syntax.word, resolver.symbols
    if (dotted := syntax.dotted or "") in symbols.variables:  # of an included file
        return Variable(dotted, symbols.variables[dotted])
    node = symbols.nodes.get(owner.dotted or "")
    if is_job(resolver, owner) and not (node and word in node.states):
        return of_job(resolver, word)
    if node is None and _is_variable(resolver, owner):
        return _item(resolver, resolver.collection(owner, "a node, 'job'"), Label(word))
    found = _node(resolver, owner)
    candidates = (found,) if isinstance(found, str) else found.candidates
    having = tuple(each for each in candidates if word in symbols.nodes[each].states)
    if not having or (len(having) < len(candidates) and owner.dotted in ("there", "here")):
        lacking = next((each for each in candidates if each not in having), "")
        is_one = isinstance(found, str) or bool(having) or len(candidates) == 1
        states = {state: 0 for each in candidates for state in symbols.nodes[each].states}
        what = f"the {symbols.nodes[lacking].type} {shown(lacking)}" if is_one else "such a node"
        raise UnknownNameError(f"{what} has no {shown(word)}{_near(word, states)}")
    if isinstance(found, str):
        return NodeState(found, word)
    return SomeNodeState(SomeNode(found.which, having).located(owner.span), word)


def _is_variable(resolver: "Resolver", syntax: Syntax) -> bool:
    while syntax.kind in ("field", "index") and syntax.dotted not in resolver.symbols.variables:
        syntax = syntax.parts[0]
    return syntax.dotted in resolver.symbols.variables or isinstance(
        resolver.locals.get(syntax.dotted or ""), Variable
    )


def _node(resolver: "Resolver", syntax: Syntax) -> str | SomeNode:
    """The name of the node that the syntax stands for, if that is known on loading."""
    symbols, place, word = resolver.symbols, resolver.place, syntax.dotted or ""
    if word in symbols.nodes:
        return word
    if syntax.kind == "call" and syntax.word == "node":
        return named_node(resolver, syntax)
    if word not in _NODE_WORDS:
        text = word or str(syntax.span)
        hint = did_you_mean(text, [*symbols.nodes, *symbols.variables, "job", "here"])
        if symbols.attribute(text) or text in resolver.locals:
            hint = f"; for the node that it names, write node({text})"
        elif any(str(syntax.span.text).find(f"{each}.") >= 0 for each in _awkward(symbols.nodes)):
            hint = "; for a name with signs or spaces in it, write node('its name')"
        raise UnknownNameError(f"there is no node {shown(text)}{hint}", syntax.span)
    if word == "next":
        _need_job(resolver, "whose route could have a next step")
    candidates, reason = {
        "here": (place.here, "this is not worked out at a node"),
        "there": (place.there, "it is the candidate in the 'score' of a 'least'"),
        "next": (tuple(symbols.steps), "no kind has a route"),
    }[word]
    if not candidates:
        raise UnknownNameError(f"there is no {shown(word)}: {reason}", syntax.span)
    return candidates[0] if word == "here" and len(candidates) == 1 else SomeNode(word, candidates)


def _awkward(names: Iterable[str]) -> Iterable[str]:
    return (name for name in names if not name.isidentifier())


def named_node(resolver: "Resolver", call: Syntax) -> str | SomeNode:
    nodes = resolver.symbols.nodes
    if len(call.parts) != 1:
        raise ExpressionError("write node('a name') or node(attribute)", call.span)
    word = call.parts[0].dotted or ""
    if word in nodes and not resolver.symbols.attribute(word) and word not in resolver.locals:
        return word
    key = resolver.value(call.parts[0])
    if not isinstance(key, Label | Number):
        return key if isinstance(key, SomeNode) else SomeNode(key, tuple(nodes))
    if key.text not in nodes:
        problem = f"there is no node {shown(key.text)}{did_you_mean(key.text, nodes)}"
        raise UnknownNameError(problem, key.span)
    return key.text


def index(resolver: "Resolver", syntax: Syntax) -> Expr:
    owner, key = syntax.parts
    if is_job(resolver, owner) and key.kind == "label":
        return of_job(resolver, str(key.span)[1:-1])
    keys = [key]
    while owner.kind == "index":
        owner, keys = owner.parts[0], [owner.parts[1], *keys]
    if owner.kind == "list":
        return _listed_item(resolver, owner, [resolver.number(each) for each in keys])
    return _item(resolver, resolver.collection(syntax.parts[0], "'job'"), resolver.value(key))


def _listed_item(resolver: "Resolver", item: Syntax, keys: list[Expr]) -> Expr:
    """What the keys lead to in a list that is written out."""
    if not keys:
        return resolver.value(item)
    key, count = keys[0], len(item.parts)
    if item.kind != "list" or not count:
        raise ExpressionError("this has no items to pick from", item.span)
    if isinstance(key, Number) and key.value in range(count):
        return _listed_item(resolver, item.parts[int(key.value)], keys[1:])
    if isinstance(key, Number) and resolver.is_certain:
        raise UndefinedError(f"the list has positions 0 to {count - 1}, not {key.text}", key.span)
    with resolver.uncertain():
        options = tuple(_listed_item(resolver, part, keys[1:]) for part in item.parts)
    return Indexed(key, options).located(item.span.to(key.span or item.span))


def _item(resolver: "Resolver", collection: Variable, key: Expr) -> Variable:
    shapes = collection.shapes
    if all(shape.keys is None for shape in shapes):
        key = resolver.as_number(key)
    if isinstance(key, Label | Number) and all(shape.position(key) is None for shape in shapes):
        if keys := shapes[0].keys:
            problem = f"the table has no key {shown(key.text)}{_near(key.text, keys)}"
            raise ExpressionError(problem, key.span)
        last = max(len(shape.items) for shape in shapes) - 1
        if resolver.is_certain:
            raise UndefinedError(f"the list has positions 0 to {last}, not {key.text}", key.span)
    return collection.item(key)


def _near(word: str, known: Collection[str]) -> str:
    listed = f"; it has {', '.join(known)}" if 0 < len(known) <= 15 else ""
    return did_you_mean(word, known) or listed
