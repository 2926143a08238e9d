"""The syntax tree that the parsers give, and the reader of tokens that they share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from qsim.expr.limits import MAX_NESTING
from qsim.expr.messages import NO_COMMAS, ExpressionError, Span, UnreadableError, shown
from qsim.expr.tokens import Token

_TOO_DEEP = f"this is nested more than {MAX_NESTING} deep"
_HINTS = {
    "=": "to compare, write ==",
    "&&": "write 'and'",
    "&": "write 'and'",
    "||": "write 'or'",
    "|": "write 'or'",
    "!": "write 'not'",
    "<>": "write !=",
    "++": "write += 1",
    "?": "write 'a if condition else b'",
    "{": "a list is written in [ ], and a block by indenting its lines",
    "for": "a loop is an action, on a line of its own",
    "\N{MULTIPLICATION SIGN}": "write *",
    "\N{LESS-THAN OR EQUAL TO}": "write <=",
    "\N{GREATER-THAN OR EQUAL TO}": "write >=",
    "\N{NOT EQUAL TO}": "write !=",
    **dict.fromkeys("'\"", "the label has no closing quote"),
    **dict.fromkeys("\u2018\u2019\u201c\u201d", "a label needs straight quotes, as in 'red'"),
}


@dataclass(frozen=True)
class Syntax:
    """A piece of text as it was parsed, before its names mean anything."""

    kind: str
    span: Span
    parts: tuple["Syntax", ...] = ()
    words: tuple[str, ...] = ()
    """Its name or literal, or the signs between its parts."""
    depth: int = field(init=False)

    def __post_init__(self) -> None:
        vars(self)["depth"] = 1 + max((part.depth for part in self.parts), default=0)
        if self.depth > 2 * MAX_NESTING:
            raise ExpressionError(_TOO_DEEP, self.span)

    @property
    def word(self) -> str:
        return self.words[0]

    def walk(self) -> Iterator["Syntax"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def dotted(self) -> str | None:
        """The text of a name with any fields after it, such as `desk.waiting`."""
        if self.kind == "field" and (owner := self.parts[0].dotted):
            return f"{owner}.{self.word}"
        return self.word if self.kind == "name" else None


def joined(kind: str, parts: list[Syntax], words: Iterable[str] = ()) -> Syntax:
    """Operands with signs between them. A lone operand stands for itself."""
    if len(parts) == 1:
        return parts[0]
    return Syntax(kind, parts[0].span.to(parts[-1].span), tuple(parts), tuple(words))


class TokenReader:
    def __init__(self, tokens: Iterable[Token]) -> None:
        self._tokens = list(tokens)
        self._position = self._depth = 0

    def peek(self, ahead: int = 0) -> Token:
        return self._tokens[min(self._position + ahead, len(self._tokens) - 1)]

    @property
    def last(self) -> Token:
        return self._tokens[self._position - 1]

    def accept(self, *kinds: str) -> Token | None:
        if self.peek().kind not in kinds:
            return None
        self._position += 1
        return self.last

    def take(self, kind: str, what: str = "") -> Token:
        if token := self.accept(kind):
            return token
        raise self.unexpected(what or shown(kind))

    def unexpected(self, wanted: str) -> UnreadableError:
        token = self.peek()
        if token.kind in ("end", "line"):
            return UnreadableError(f"expected {wanted}, but the text ends here", token.span)
        hint = _HINTS.get(token.kind)
        if token.kind == "," and self.last.kind == self.peek(1).kind == "number":
            hint = NO_COMMAS
        problem = f"expected {wanted}, not {shown(token.text)}"
        return UnreadableError(f"{problem}; {hint}" if hint else problem, token.span)

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise ExpressionError(_TOO_DEEP, self.peek().span)
        yield
        self._depth -= 1
