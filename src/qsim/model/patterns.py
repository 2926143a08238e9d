"""Patterns of names, in which only `*` is special."""

from collections.abc import Callable


def matcher(pattern: str) -> Callable[[str], bool]:
    """A test for one pattern. It never backtracks, so no pattern can make it slow."""
    first, *middle, last = pattern.split("*")

    def matches(name: str) -> bool:
        start, end = len(first), len(name) - len(last)
        if not (name.endswith(last) and name.startswith(first) and start <= end):
            return False
        for piece in middle:
            if (start := name.find(piece, start, end)) < 0:
                return False
            start += len(piece)
        return True

    return matches
