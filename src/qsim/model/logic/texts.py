"""What one text stands for: an expression, actions, an attribute or a label."""

import math
import re
from collections.abc import Container

from qsim import expr
from qsim.expr import Expr, Type
from qsim.expr.arithmetic import has_names
from qsim.expr.messages import ExpressionError, Span, UnknownNameError, did_you_mean, shown
from qsim.expr.parsing.actions import parse_actions
from qsim.expr.parsing.expressions import parse
from qsim.expr.resolving.actions import ActionResolver
from qsim.expr.resolving.calls import FUNCTIONS
from qsim.expr.resolving.expressions import Resolver, check_finite
from qsim.expr.resolving.names import BUILT_IN, CONSTANTS
from qsim.expr.symbols import Place, Symbols
from qsim.expr.tokens import tokens
from qsim.model.fields.expressions import Expression, Reading, Wanted
from qsim.model.limits import MAX_MAGNITUDE

_NAME_LIKE = re.compile(r"\w+([ -]\w+)*")
_RECKONING = re.compile(r"[\w)] *(?:[+*^<>]|[=!<>]=) *[\w($']|[\w)] [-+*/%](?: |$)|\w\(.*\d| if ")


def resolved(
    text: Expression, symbols: Symbols, place: Place, listed: Container[str]
) -> Expression:
    """The text with its tree. `listed` has the keys of the model's maps. Raises ExpressionError."""
    wanted, warning = text._wanted, None
    place = place._replace(there=wanted.there, is_formula=wanted.reading is Reading.FORMULA)
    tree: Expr | None
    match wanted.reading:
        case Reading.ACTIONS:
            syntax = parse_actions(text)
            tree = ActionResolver(symbols, place, syntax).anything(syntax)
            check_finite(tree)
        case Reading.KEY:
            tree = _key(text, symbols, place)
        case Reading.LABEL_OR_EXPRESSION | Reading.LABEL:
            tree, warning = (None, None) if text in listed else _unless_label(text, symbols, place)
            tree = tree or expr.Label(str.__str__(text))
        case _:
            tree = _expression(text, wanted, symbols, place)
    is_same = tree.span is text._tree.span is None and (tree, warning) == (
        text._tree,
        text._warning,
    )
    return text if is_same else text._with(_tree=tree, _warning=warning)


def _expression(text: str, wanted: Wanted, symbols: Symbols, place: Place) -> Expr:
    text = str.__str__(text)
    attribute = None if text.isidentifier() or place.is_formula else symbols.attribute(text)
    if attribute and place.has_job:
        resolver = Resolver(symbols, place, parse("0"))
        tree: Expr = expr.Attribute(attribute).located(Span(text, 0, len(text)))
    else:
        syntax = parse(text, figures=place.is_formula)
        resolver = Resolver(symbols, place, syntax)
        tree = resolver.value(syntax)
        check_finite(tree)
    if wanted.type is Type.NUMBER:
        tree = resolver.as_number(tree)
    if tree.type is Type.NUMBER and wanted.bounds[0] != -MAX_MAGNITUDE:
        _check_bounds(tree, *wanted.bounds)
    return tree


def _check_bounds(tree: Expr, least: float, most: float) -> None:
    """An expression is refused only if it can never be right, or is a bounded draw alone."""
    low, high = tree.range
    is_draw = isinstance(tree, expr.Draw)
    if high < least or (is_draw and -math.inf < low < least):
        gives = "can give" if is_draw else "is" if low == high else "is at most"
        problem = f"must be at least {least:g}, but this {gives} {low if is_draw else high:g}"
        raise ExpressionError(problem, tree.span)
    if most < math.inf and expr.Number(math.inf) in tree.outcomes():
        raise ExpressionError("this field takes no inf", tree.span)
    if low > most or (is_draw and high > most == 1):
        raise ExpressionError(f"must be at most {most:g}, but this can give more", tree.span)


def _key(text: Expression, symbols: Symbols, place: Place) -> Expr:
    """What is named like an attribute and is no expression is left to the check of attributes."""
    is_attribute = symbols.attribute(text) and text not in symbols.variables
    if not (is_attribute and text not in symbols.flags):
        try:
            if not is_attribute or text._wanted.type is Type.NUMBER:
                return _expression(text, text._wanted, symbols, place)
        except ExpressionError:
            is_known = text in symbols.variables or text in symbols.params
            if is_known or not _NAME_LIKE.fullmatch(text) or _has_keyword(text):
                raise
    if not place.has_job:
        hint = did_you_mean(text, symbols.variables)
        raise ExpressionError(f"there is no job here to take an attribute from{hint}")
    return expr.Attribute(str.__str__(text))


def _has_keyword(text: str) -> bool:
    return any(word in text.split() for word in ("if", "and", "or", "not"))


def _unless_label(
    text: Expression, symbols: Symbols, place: Place
) -> tuple[Expr | None, str | None]:
    """The tree if the text is an expression, and otherwise perhaps a warning."""
    is_open = text._wanted.reading is Reading.LABEL_OR_EXPRESSION
    if text.isidentifier() or symbols.attribute(text):
        is_attribute = symbols.attribute(text) and text not in symbols.variables
        if is_open and not is_attribute and (text == "now" or text in symbols.variables):
            return _expression(text, text._wanted, symbols, place), None
        if is_open and is_attribute and text not in ("kind", "priority"):
            return None, _taken_for_label(text, "it is a lone word")
        return None, None
    try:
        if not has_names(text) and not re.search(r"[a-z]\(", text):
            return None, None  # a number only where it is used as one
        tree = _expression(text, text._wanted, symbols, place)
    except ExpressionError as error:
        if is_open and not isinstance(error, UnknownNameError) and _knows_all(text, symbols):
            raise
        is_suspect = _looks_mistyped(text, symbols, error)
        return None, _taken_for_label(text, error.problem) if is_suspect else None
    if is_open:
        return tree, None
    return None, _taken_for_label(text, "a kind's text always is") if " " in text else None


def _taken_for_label(text: str, reason: str) -> str:
    forms = "write {expr: ...} or {label: ...} to leave no doubt"
    return f"{shown(text)} is taken for a label ({reason}); {forms}"


def _knows_all(text: str, symbols: Symbols) -> bool:
    """Whether the text parses, and each name in it is known."""
    try:
        syntax = parse(text)
    except ExpressionError:
        return False
    owners = {part.parts[0].span for part in syntax.walk() if part.kind == "field"}
    for part in syntax.walk():
        if part.kind == "call" and part.word not in (*FUNCTIONS, *symbols.draws, "node"):
            return False
        if part.kind == "name":
            is_node = part.span in owners and part.word in symbols.nodes
            is_built_in = part.word in (*CONSTANTS, *BUILT_IN)
            if not (is_node or is_built_in or _is_own(part.word, symbols)):
                return False
    return True


def _is_own(word: str, symbols: Symbols) -> bool:
    return word in symbols.variables or symbols.attribute(word) is not None


def _looks_mistyped(text: str, symbols: Symbols, error: ExpressionError) -> bool:
    """`tries + l` and `trys+1` do; `walk-in`, `A+` and `R & D` do not."""
    found = list(tokens(text[:200]))
    names = [token.text for token in found if token.kind == "name"]
    has_known = any(_is_own(name, symbols) or name in ("now", "job") for name in names)
    has_number = any(token.kind == "number" for token in found)
    is_near = isinstance(error, UnknownNameError) and "did you mean" in error.problem
    if re.fullmatch(r"\w+[.[][\w']+\]?", text):
        return has_known or names[:1] in ([name] for name in symbols.nodes)
    if _RECKONING.search(text):
        return has_known or is_near or (has_number and isinstance(error, UnknownNameError))
    return is_near and has_number and bool(re.search(r"[-/]", text))
