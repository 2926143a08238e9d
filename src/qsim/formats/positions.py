"""Where in a file each piece of its data stands, so that a mistake can name its line."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from qsim.model.errors import Mistake, ModelError, Path
from qsim.model.fields.size import TOO_DEEP
from qsim.model.fields.validators import fold
from qsim.model.limits import MAX_NESTING

Positions = Iterable[tuple[Path, int]]
"""Paths into the data, each with the offset in the text at which it starts."""


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def with_lines(mistakes: list[Mistake], text: str, positions: Positions) -> list[Mistake]:
    """The mistakes in file order, each at the line of as much of its path as is there."""

    def folded(path: Path) -> Path:
        return tuple(fold(step) if isinstance(step, str) else step for step in path)

    def prefixes(mistake: Mistake) -> list[Path]:
        return [mistake.path[:length] for length in range(len(mistake.path), 0, -1)]

    wanted = {folded(prefix) for mistake in mistakes for prefix in prefixes(mistake)}
    exact: dict[Path, int] = {}
    alike: dict[Path, int] = {}
    unseen = {mistake.path for mistake in mistakes if mistake.path}
    for path, offset in positions:
        if not unseen:
            break
        if (key := folded(path)) in wanted:
            exact.setdefault(path, offset)
            alike.setdefault(key, offset)
            unseen.discard(path)

    def located(mistake: Mistake) -> Mistake:
        for prefix in prefixes(mistake):
            if (key := folded(prefix)) in alike:
                return mistake._replace(line=line_at(text, exact.get(prefix, alike[key])))
        return mistake

    return sorted(map(located, mistakes), key=lambda mistake: mistake.line or 0)


_LOOK_ALIKES = re.compile("[\u00a0\u2007\u202f\u200b\u3000\u2018\u2019\u201c\u201d\uff0c\uff1a]")
"""Spaces, quotes and punctuation that come with text pasted from a page or a word processor."""


def with_look_alikes(mistake: Mistake, text: str) -> Mistake:
    """A mistake of syntax, with the likely cause if that is near it and cannot be seen."""
    last = mistake.line or 0
    first = max(last - 2, 0)
    for line, written in enumerate(text.split("\n", last)[first:last], first + 1):
        if found := _LOOK_ALIKES.search(written):
            cause = f"line {line} holds a {unicodedata.name(found[0]).lower()}: type it again"
            return mistake._replace(message=f"{mistake.message}; {cause}")
    return mistake


_TOKEN = r"""(?xs)
    \#[^\n]*
  | ( \"{3} (?:[^"\\]|\\.|"(?!""))*+ "{0,5} | '{3} (?:[^']|'(?!''))*+ '{0,5}
    | " (?:[^"\\\n]|\\.)*+ "? | ' [^'\n]*+ '?
    | [\[\]{},=:] | [^\s\[\]{},="'\#]+ )
"""


class Scanner:
    """The positions in JSON or TOML, whose parsers keep none. The two bracket their data alike.

    It reads any text in linear time, and refuses only what is nested too deeply.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = (match for match in re.finditer(_TOKEN, text) if match[1])

    def json(self) -> Iterator[tuple[Path, int]]:
        for token in self._tokens:
            yield from self._value((), token)

    def toml(self) -> Iterator[tuple[Path, int]]:
        table: Path = ()
        latest: dict[Path, int] = {}  # the index of the last table in each [[array]]
        for token in self._tokens:
            if token[0] != "[":
                yield from self._pair(table, token)
                continue
            is_array = self._text.startswith("[[", token.start())
            if is_array:
                next(self._tokens)
            names, table = self._key(next(self._tokens, token), "]"), ()
            for count, name in enumerate(names, 1):
                table = (*table, name)
                if is_array and count == len(names):
                    latest[table] = latest.get(table, -1) + 1
                    next(self._tokens, None)
                yield table, token.start()
                if table in latest:
                    table = (*table, latest[table])
                    yield table, token.start()

    def _value(self, path: Path, first: re.Match[str]) -> Iterator[tuple[Path, int]]:
        self._check_depth(len(path), first)
        if first[0] not in ("[", "{"):
            return
        items = (token for token in self._tokens if token[0] != ",")
        for index, token in enumerate(items):
            if token[0] in ("]", "}"):
                return
            if first[0] == "{":
                yield from self._pair(path, token)
            else:
                yield (*path, index), token.start()
                yield from self._value((*path, index), token)

    def _pair(self, path: Path, first: re.Match[str]) -> Iterator[tuple[Path, int]]:
        for name in self._key(first, "=", ":") or [""]:
            path = (*path, name)
            yield path, first.start()
        if token := next(self._tokens, None):
            yield from self._value(path, token)

    def _key(self, first: re.Match[str], *ends: str) -> list[str]:
        names: list[str] = []
        token: re.Match[str] | None = first
        while token and token[0] not in ends:
            is_quoted = token[0][0] in "\"'"
            names += [token[0][1:-1]] if is_quoted else filter(None, token[0].split("."))
            self._check_depth(len(names), first)
            token = next(self._tokens, None)
        return names

    def _check_depth(self, depth: int, token: re.Match[str]) -> None:
        if depth > MAX_NESTING:
            raise ModelError(TOO_DEEP, line=line_at(self._text, token.start()))
