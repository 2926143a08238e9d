"""The names of nodes in a model's data: an included file's get a prefix, and patterns are matched.

The data is not yet validated, so what a piece of text is follows from the keys above it.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from posixpath import join, normpath
from typing import Any

from qsim.expr.tokens import tokens
from qsim.model.errors import ModelError
from qsim.model.fields.validators import as_text, fold
from qsim.model.limits import MAX_MATCHES
from qsim.model.measures import MEASURED_WORDS
from qsim.model.patterns import matcher
from qsim.model.templates.bindings import CLOSE, OPEN


class Text(Enum):
    NODE = auto()
    EXPRESSION = auto()
    """Or a label, where a field takes both."""
    FIXED = auto()
    """A keyword, a label or the name of something else."""
    FILE = auto()


_KEYS = {
    **dict.fromkeys(("to", "into", "overflow", "eject", "pushout", "via"), Text.NODE),
    **dict.fromkeys(("needs", "resource", "resources", "leaves", "of", "route"), Text.NODE),
    **dict.fromkeys(("by", "key", "if", "expr", "score", "p", "extra"), Text.EXPRESSION),
    **dict.fromkeys(("n", "priority", "service"), Text.EXPRESSION),
    **dict.fromkeys(("type", "name", "label", "description", "kind", "attr", "as"), Text.FIXED),
    **dict.fromkeys(("onclose", "onfull", "preempt", "clock", "count", "over"), Text.FIXED),
    **dict.fromkeys(("pick", "drop", "home", "place", "graph", "stations", "per"), Text.FIXED),
    **dict.fromkeys(("trace", "distances", "file"), Text.FILE),
}
_USERS_KEYS = ("map", "attrs", "set", "table", "choice")
"""The fields whose own keys are the user's words, and so say nothing of their values."""
_LISTS = (
    "cycle",
    "first",
    "any",
    "least",
    "into",
    "to",
    "at",
    "leaves",
    "resources",
    "needs",
    "route",
)
_ITEM_KEYS = ("to", "resource", "at")


class Prefixer:
    """Turns the data of an included file into that of the including one."""

    def __init__(self, prefix: str, nodes: Collection[str], others: Collection[str]) -> None:
        """`others` are the included file's variables and measures."""
        self._prefix, self._nodes, self._others = f"{prefix}.", nodes, others

    def data(self, data: Any, text: Text = Text.EXPRESSION, *, is_users: bool = False) -> Any:
        if isinstance(data, Mapping):
            return {
                key: self.data(
                    entry,
                    text if is_users else _text_of(key, entry, text),
                    is_users=not is_users and fold(key) in _USERS_KEYS,
                )
                for key, entry in data.items()
            }
        if isinstance(data, list):
            return [self.data(entry, text) for entry in data]
        if text is Text.NODE and isinstance(data, int | float) and as_text(data) in self._nodes:
            return self._prefix + as_text(data)
        if not isinstance(data, str):
            return data
        pieces = list(_pieces(data))
        if text is Text.EXPRESSION:
            return "".join(self._expression(piece) if is_own else piece for piece, is_own in pieces)
        if text is Text.NODE and pieces == [(data, True)] and self._is_own(data):
            return self._prefix + data
        return "".join(piece for piece, _ in pieces)

    def measure(self, data: Any) -> Any:
        """In a measure, `at` names nodes and `of` does not."""
        if not isinstance(data, Mapping):
            return data
        renamed = {}
        for key, entry in data.items():
            is_word = isinstance(entry, str) and entry in MEASURED_WORDS
            texts = {
                "at": Text.NODE,
                "by": Text.FIXED,
                "of": Text.FIXED if is_word else Text.EXPRESSION,
            }
            renamed[key] = self.data(
                entry, texts.get(fold(key)) or _text_of(key, entry, Text.EXPRESSION)
            )
        return renamed

    def _is_own(self, name: str) -> bool:
        return name in self._nodes or ("*" in name and any(map(matcher(name), self._nodes)))

    def _expression(self, text: str) -> str:
        result, position = "", 0
        for start, end, name, use in _names_in(text):
            owners = [name.rsplit(".", count)[0] for count in range(name.count(".") + 1)]
            node = next((each for each in owners[use == "value" :] if each in self._nodes), None)
            if use == "label" and name in self._nodes:
                new = repr(self._prefix + name)
            elif use != "label" and node is not None:
                new = self._prefix + name
                if not all(map(str.isidentifier, self._prefix.split(".")[:-1])):
                    quoted = repr(self._prefix + node)
                    new = quoted if use == "node" else f"node({quoted}){name[len(node) :]}"
            elif use != "label" and any(each in self._others for each in owners):
                new = self._prefix + name
            else:
                continue
            result, position = result + text[position:start] + new, end
        return result + text[position:]


def _text_of(key: object, entry: object, around: Text) -> Text:
    word = fold(key)
    if around is Text.FILE or (isinstance(entry, Mapping) and "file" in map(fold, entry)):
        return Text.FILE  # all its options are the file's own words
    if word == "discipline":
        return Text.FIXED if isinstance(entry, str) else Text.EXPRESSION
    return _KEYS.get(word, around)


def _pieces(text: str) -> Iterator[tuple[str, bool]]:
    """The stretches of a text, each with whether it is the file's own or was passed down to it."""
    piece, depth = "", 0
    for part in re.split(f"([{OPEN}{CLOSE}])", text):
        depth -= part == CLOSE
        if part in (OPEN, CLOSE) and depth == 0:
            yield piece, part == OPEN
            piece = ""
        else:
            piece += part
        depth += part == OPEN
    yield piece, True


@lru_cache(maxsize=4096)
def _names_in(text: str) -> list[tuple[int, int, str, str]]:
    """Each dotted name in an expression, with its start and end and how it is used: as a "value",
    as the "node" in make(...) or node(...), or as a "label" there."""
    found, names = list(tokens(text, lines=True, figures=True)), []
    kinds = ["", "", *(token.kind for token in found), ""]
    for index, (kind, word, span) in enumerate(found):
        before, after = kinds[index + 1], kinds[index + 3]
        is_node = (
            before == "(" and index > 1 and found[index - 2].text in ("make", "node", "figure")
        )
        is_unit = before in ("number", "clock", "parameter", ")", ".")
        is_keyword = after == "=" and before in ("(", ",")
        if kind == "label" and is_node:
            names.append((span.start, span.end, word[1:-1], "label"))
        elif kind == "name" and not (is_unit or is_keyword or after == "("):
            names.append((span.start, span.end, word, "node" if is_node else "value"))
    return names


def with_folder(data: Any, folder: str, key: object = None) -> Any:
    """A node of an included file, with the files that it names as seen from the model's folder."""
    if isinstance(data, Mapping):
        is_own = fold(key) not in _USERS_KEYS
        return {name: with_folder(it, folder, is_own and name) for name, it in data.items()}
    if isinstance(data, list):
        return [with_folder(entry, folder) for entry in data]
    is_file = _KEYS.get(fold(key)) is Text.FILE and isinstance(data, str) and data[:1] != OPEN
    return normpath(join(folder, data)) if is_file else data


def file_fields(node: Mapping[Any, Any]) -> list[Any]:
    """The keys of a node's data that name a file."""
    return [key for key in ("trace", "distances") if isinstance(node.get(key), str)]


class Patterns:
    """Puts the names of all the nodes that match in the place of a pattern in a list of nodes."""

    def __init__(self, names: Sequence[str]) -> None:
        self._order = {name: position for position, name in enumerate(names)}
        self._sorted = sorted(self._order)
        self._matches: dict[str, list[str]] = {}
        self._work = 0

    def data(self, data: Any, *, is_list_of_nodes: bool = False) -> Any:
        """A lone pattern stands for a list where a lone name can, but for `to`."""
        if isinstance(data, Mapping):
            return {key: self._field(fold(key), entry) for key, entry in data.items()}
        if not isinstance(data, list):
            return data
        if not is_list_of_nodes:
            return [self.data(entry) for entry in data]
        return [item for entry in data for item in self._items(entry)]

    def _field(self, word: str, entry: Any) -> Any:
        if word in _LISTS and word != "to" and (matches := self._matching(entry)):
            return matches
        return self.data(entry, is_list_of_nodes=word in _LISTS)

    def _items(self, entry: Any) -> list[Any]:
        for key in entry if isinstance(entry, Mapping) else ():
            if fold(key) in _ITEM_KEYS and (matches := self._matching(entry[key])):
                return [{**entry, key: name} for name in matches]
        return self._matching(entry) or [self.data(entry)]

    def _matching(self, pattern: object) -> list[str]:
        if not isinstance(pattern, str) or "*" not in pattern or pattern in self._order:
            return []
        if pattern not in self._matches:
            start = pattern.partition("*")[0]
            first, last = (bisect_left(self._sorted, start + end) for end in ("", "\U0010ffff"))
            self._spend(last - first)
            found = filter(matcher(pattern), self._sorted[first:last])
            self._matches[pattern] = sorted(found, key=self._order.__getitem__)
        self._spend(len(self._matches[pattern]))
        return self._matches[pattern]

    def _spend(self, names: int) -> None:
        self._work += names
        if self._work > MAX_MATCHES:
            raise ModelError(f"patterns may try and list at most {MAX_MATCHES:,} names in all")
