"""The words, numbers and signs of a .qnp file, and a cursor over them."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from qsim.model.errors import Mistake, did_you_mean, shown

_TOKEN = re.compile(
    r"(?P<comment>&.*)"
    r"|(?P<section>/\s*+[A-Za-z]++\s*+/)"
    r"|(?P<name>[^\W\d_]\w*)"
    r"|(?P<number>[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r'|(?P<sign>"[^"]*"|:=|[^\s\ufeff])'
)


class Token(NamedTuple):
    kind: str
    """section, name, number, sign, or end for the end of the file."""
    text: str
    """In upper case."""
    line: int
    column: int

    def mistake(self, message: str) -> Mistake:
        return Mistake(message, line=self.line, column=self.column)


class Unreadable(Exception):
    """Abandons a statement."""

    def __init__(self, token: Token, message: str) -> None:
        self.mistake = token.mistake(message)


def _tokens(text: str) -> Iterator[Token]:
    last = Token("end", "", 1, 1)
    for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1):
        for match in _TOKEN.finditer(line):
            if match.lastgroup != "comment":
                word = "".join(match[0].upper().split())
                last = Token(str(match.lastgroup), word, number, match.start() + 1)
                yield last
    yield Token("end", "", last.line, last.column + len(last.text))


class Cursor:
    def __init__(self, text: str) -> None:
        self._rest = _tokens(text)
        self.ahead = next(self._rest)

    @property
    def at_section_end(self) -> bool:
        return self.ahead.kind in ("section", "end")

    def advance(self) -> Token:
        token, self.ahead = self.ahead, next(self._rest, self.ahead)
        return token

    def accept(self, text: str) -> bool:
        found = self.ahead.text == text
        if found:
            self.advance()
        return found

    def expect(self, *words: str) -> str:
        if self.ahead.text not in words:
            raise self.unexpected(" or ".join(map(repr, words)), words)
        return self.advance().text

    def take(self, kind: str) -> Token:
        if self.ahead.kind != kind:
            raise self.unexpected(f"a {kind}")
        return self.advance()

    def unexpected(self, wanted: str, words: Collection[str] = ()) -> Unreadable:
        found = "the end of the file" if self.ahead.kind == "end" else shown(self.ahead.text)
        hint = did_you_mean(self.ahead.text, words)
        return Unreadable(self.ahead, f"expected {wanted}, not {found}{hint}")
