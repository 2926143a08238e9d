"""From the text of an expression or of actions to its tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from qsim.expr.messages import Span
from qsim.expr.units import UNITS

PARAMETER = r"[^\W\d]\w*"
KEYWORDS = frozenset(("and", "or", "not", "in", "if", "elif", "else", "for"))

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?"
_CLOCK = r"[0-9]+:[0-5][0-9](?::[0-5][0-9](?:\.[0-9]+)?)?(?![0-9])"
_TOKEN = (
    rf"(?P<clock>{_CLOCK})|(?P<number>{_NUMBER})|(?P<parameter>\${PARAMETER})"
    r"""|(?P<label>'[^'\n]*'|"[^"\n]*")|(?P<name>NAME)|(?P<comment>#.*)|(?P<line>\n)"""
    r"|(?P<sign>\*\*|//|&&|\|\||<>|\+\+(?![ \t]*[\w$(.+-])|[-+*/<>=!]=|\S)"
)
_WITH_WORDS = re.compile(_TOKEN.replace("NAME", PARAMETER))
_WITH_FIGURES = re.compile(_TOKEN.replace("NAME", rf"{PARAMETER}(?:\.\w+)*"))
_LETTERS = re.compile(r"[^\W\d]+")


class Token(NamedTuple):
    kind: str
    """clock, number, parameter, label, name, line or end; a sign or keyword is its own kind."""
    text: str
    span: Span


def tokens(text: str, *, lines: bool = False, figures: bool = False) -> Iterator[Token]:
    """With `lines`, a line's end outside brackets is a token. With `figures`, a name has dots."""
    pattern = _WITH_FIGURES if figures else _WITH_WORDS
    typed = text.replace("\N{MINUS SIGN}", "-")
    position, brackets, kind = 0, 0, ""
    while match := pattern.search(typed, position):
        follows_number, kind, word = kind == "number", match.lastgroup or "", match[0]
        if follows_number and (unit := _LETTERS.match(word)) and unit[0].casefold() in UNITS:
            word = unit[0]  # the h of 1h30min
        if kind == "sign" or word in KEYWORDS:
            kind = word
        brackets += (kind in ("(", "[")) - (kind in (")", "]"))
        position = match.start() + len(word)
        if kind == "comment" and not lines:
            kind = "#"
        if kind != "comment" and (kind != "line" or (lines and brackets <= 0)):
            yield Token(kind, word, Span(text, match.start(), position))
    end = len(text.rstrip())
    yield Token("end", "", Span(text, end, end))


def parameters_in(text: str) -> list[str]:
    return re.findall(rf"\$({PARAMETER})", text)
