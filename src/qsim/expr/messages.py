"""How messages quote what a user wrote, and the error for a mistake in an expression."""

import difflib
import reprlib
from collections.abc import Iterable
from itertools import islice

NO_COMMAS = "write decimals with a point, and thousands with no separator"

_MOST_COMPARED = 2000
_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 80
_brief.maxlevel = 2


def shown(data: object) -> str:
    """A user's data as a message quotes it: short, and with control characters escaped."""
    if isinstance(data, int) and data.bit_length() > 1000:
        return "a huge number"  # which Python may refuse to print
    return _brief.repr(data)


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


class ExpressionError(ValueError):
    """Text that is not a sound expression. The model adds the file, node and field."""
