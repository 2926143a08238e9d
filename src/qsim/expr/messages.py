"""How messages quote what a user wrote, and the error for a mistake in an expression."""

import difflib
import reprlib
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple, SupportsIndex

NO_COMMAS = "write decimals with a point, and thousands with no separator"

_MOST_COMPARED = 2000
_WIDTH = 80
_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 80
_brief.maxlevel = 2


def shown(data: object) -> str:
    """A user's data as a message quotes it: short, and with control characters escaped."""
    if isinstance(data, int) and data.bit_length() > 1000:
        return "a huge number"  # which Python may refuse to print
    return _brief.repr(data)


def counted(count: SupportsIndex, noun: str) -> str:
    """Such as "1 replication" or "2,000 replications"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def did_you_mean(word: str, choices: Iterable[str], count: int = 1) -> str:
    """The end of a message, such as "; did you mean 'desk'?", or nothing if no choice is near."""
    word = word[:200].casefold()
    by_folded = {choice.casefold(): choice for choice in choices}
    candidates: Iterable[str] = by_folded
    if len(by_folded) > _MOST_COMPARED:  # one slip of the finger leaves half of a word intact
        start, end = word[: len(word) // 2], word[len(word) // 2 :]
        alike = (key for key in by_folded if key.startswith(start) or key.endswith(end))
        candidates = islice(alike, _MOST_COMPARED)
    near = difflib.get_close_matches(word, candidates, n=count)
    return f"; did you mean {' or '.join(shown(by_folded[key]) for key in near)}?" if near else ""


class Span(NamedTuple):
    """A stretch of an expression's text."""

    text: str
    start: int
    end: int

    def __str__(self) -> str:
        return self.text[self.start : self.end]

    def to(self, last: "Span") -> "Span":
        return Span(self.text, self.start, last.end)

    def underlined(self) -> str:
        """Two lines to end a message with: the text's line, and carets under this stretch."""
        first = self.text.rfind("\n", 0, self.start) + 1
        line = self.text[first:].partition("\n")[0]
        start, end = self.start - first, min(self.end - first, len(line))
        if len(line) > _WIDTH and (cut := start - _WIDTH // 4) > 3:
            line, start, end = f"...{line[cut:]}", start - cut + 3, end - cut + 3
        if len(line) > _WIDTH:
            line, end = f"{line[:_WIDTH]}...", min(end, _WIDTH)
        line = "".join(letter if letter.isprintable() else " " for letter in line)
        return f"\n    {line.rstrip()}\n    {' ' * start}{'^' * max(end - start, 1)}"


class ExpressionError(ValueError):
    """Text that is not a sound expression. The model adds the file, node and field."""

    def __init__(self, problem: str, span: Span | None = None) -> None:
        super().__init__(problem + (span.underlined() if span else ""))
        self.problem, self.span = problem, span


class UnreadableError(ExpressionError):
    """Text that does not follow the grammar."""


class UnknownNameError(ExpressionError):
    """A name that stands for nothing in the model."""


class UndefinedError(ExpressionError):
    """Constants that have no result, as in 1/0. That is no mistake in a branch never taken."""
