"""Walks over a directed graph, in linear time and without recursion."""

from collections.abc import Iterable, Mapping


def reachable(starts: Iterable[str], onward: Mapping[str, Iterable[str]]) -> set[str]:
    """The starts, and all that they lead to."""
    pending = list(starts)
    seen = set(pending)
    while pending:
        for neighbour in onward.get(pending.pop(), ()):
            if neighbour not in seen:
                seen.add(neighbour)
                pending.append(neighbour)
    return seen
