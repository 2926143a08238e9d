"""What a call stands for: a function, a draw, a node or a figure."""

from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from qsim.expr.leaves import Draw, Label, Number, VaryingDraw
from qsim.expr.messages import ExpressionError, Span, UnknownNameError, did_you_mean, shown
from qsim.expr.parsing.syntax import Syntax
from qsim.expr.resolving import folding, names
from qsim.expr.state import Figure
from qsim.expr.tree import Expr, Type, tree_class
from qsim.expr.variables import Aggregate, Variable

if TYPE_CHECKING:
    from qsim.expr.resolving.expressions import Resolver

_OF_ONE = ("abs", "floor", "ceil", "round", "sqrt", "log", "sin", "cos")
_OF_MANY = ("min", "max", "sum")
FUNCTIONS = (*_OF_MANY, *_OF_ONE, "len")
_OTHER_WORDS = {
    **{"int": "floor", "ln": "log", "ceiling": "ceil", "rand": "random", "randint": "integer"},
    **{"triangular": "tri", "tria": "tri", "expo": "exponential", "unif": "uniform"},
}
_MOST_DIGITS = 15


@tree_class
class Constants(Expr):
    """A list of constants, or of such lists, as the argument of a draw."""

    value: tuple[Any, ...]


def call(resolver: "Resolver", syntax: Syntax) -> Expr:
    word, parts, symbols = syntax.word, syntax.parts, resolver.symbols
    if word in _OF_MANY:
        return _of_many(resolver, syntax)
    if word in ("log", "round") and len(parts) == 2:
        return _scaled(resolver, word, *map(resolver.number, parts))
    if word in (*_OF_ONE, "len") and len(parts) != 1:
        raise ExpressionError(f"{word} takes one argument, not {len(parts)}")
    if word in _OF_ONE:
        return resolver.function(word, resolver.number(parts[0]))
    if word == "len" and parts[0].kind == "list":
        return Number(len(parts[0].parts))
    if word == "len":
        collection = resolver.collection(parts[0], "a list")
        sizes = {len(shape.items) for shape in collection.shapes}
        return Number(sizes.pop()) if len(sizes) == 1 else Aggregate(word, collection)
    if resolver.place.is_formula:
        return _in_formula(syntax)
    if word in symbols.draws:
        return _draw(resolver, syntax)
    if word == "node" and symbols.nodes:
        node = names.named_node(resolver, syntax)
        return Label(node) if isinstance(node, str) else node
    if word in ("make", "stop"):
        raise ExpressionError(f"{word}() is an action, and has no value")
    hint = did_you_mean(_OTHER_WORDS.get(word.casefold(), word), [*FUNCTIONS, *symbols.draws])
    if word in symbols.variables:
        hint = f"; an entry is written {word}[...]"
    raise UnknownNameError(f"there is no function {shown(word)}{hint}", _name_of(syntax))


def _name_of(syntax: Syntax) -> Span:
    return syntax.span._replace(end=syntax.span.start + len(syntax.word))


def _of_many(resolver: "Resolver", syntax: Syntax) -> Expr:
    word, parts = syntax.word, syntax.parts
    if len(parts) == 1 and parts[0].kind == "list":
        parts = parts[0].parts
    elif len(parts) == 1:
        collection = resolver.collection(parts[0], "two or more numbers,")
        _refuse_labels(collection)
        return Aggregate(word, collection)
    if not parts:
        raise ExpressionError(f"{word} needs some numbers")
    operands = [resolver.number(part) for part in parts]
    if word == "sum" or len(operands) == 1:
        return resolver.arithmetic("+" * (len(operands) - 1), operands)
    return resolver.function(word, *operands)


def _refuse_labels(collection: Variable) -> None:
    if any(type_ is not Type.NUMBER for each in collection.shapes for *_, type_ in each.entries()):
        raise ExpressionError("this holds labels, and numbers are needed", collection.span)


def _scaled(resolver: "Resolver", word: str, value: Expr, second: Expr) -> Expr:
    """log to a base, or round to some digits."""
    if word == "log":
        return resolver.arithmetic("/", [resolver.function(word, each) for each in (value, second)])
    if not isinstance(second, Number) or second.value not in range(-_MOST_DIGITS, _MOST_DIGITS + 1):
        problem = f"the digits must be a constant whole number, {_MOST_DIGITS} at most"
        raise ExpressionError(problem, second.span)
    scale = folding.number(Fraction(10) ** abs(int(second.value)))
    up, down = ("*", "/") if second.value >= 0 else ("/", "*")
    rounded = resolver.function(word, resolver.arithmetic(up, [value, scale]))
    return resolver.arithmetic(down, [rounded, scale])


def _in_formula(syntax: Syntax) -> Expr:
    if syntax.word != "figure":
        hint = did_you_mean(syntax.word, [*FUNCTIONS, "figure"])
        hint = "; write e^x" if syntax.word == "exp" else hint
        raise UnknownNameError(f"a formula has no function {shown(syntax.word)}{hint}")
    if [part.kind for part in syntax.parts] != ["label"]:
        raise ExpressionError("write the name in quotes, as in figure('front desk.wait.mean')")
    return Figure(str(syntax.parts[0].span)[1:-1])


def _draw(resolver: "Resolver", syntax: Syntax) -> Expr:
    if resolver.place.is_watched:
        raise ExpressionError(
            "this is worked out again whenever what it reads changes, so it may not draw; "
            "draw into an attribute or a variable, and read that"
        )
    listed: list[Expr] = []
    named: dict[str, Expr] = {}
    for part in syntax.parts:
        if part.kind == "keyword" and part.word not in named:
            named[part.word] = _argument(resolver, part.parts[0])
        elif named:
            problem = "is given twice" if part.kind == "keyword" else "needs its name, too"
            raise ExpressionError(f"this parameter {problem}", part.span)
        else:
            listed.append(_argument(resolver, part))
    if syntax.word == "exp" and listed and not isinstance(listed[0], Number):
        inner = syntax.parts[0].span
        power = inner if syntax.parts[0].kind == "name" else f"({inner})"
        raise ExpressionError(
            "exp of what varies is ambiguous; "
            f"write exponential({inner}) for a draw, or e^{power} for the power"
        )
    draw = resolver.symbols.draws[syntax.word](listed, named)
    if isinstance(draw, Draw | VaryingDraw):
        return replace(draw, stream=resolver.streams[syntax.span.start])
    return draw


def _argument(resolver: "Resolver", syntax: Syntax) -> Expr:
    """A list, such as the values of `empirical`, is of constants."""
    if syntax.kind != "list":
        return resolver.number(syntax)
    items = [_argument(resolver, part) for part in syntax.parts]
    for item in items:
        if not isinstance(item, Number | Constants):
            raise ExpressionError("a distribution's list holds only constants", item.span)
    return Constants(tuple(item.value for item in items))  # type: ignore[attr-defined]
