"""Walks over a directed graph, in linear time and without recursion."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


def reachable(starts: Iterable[Vertex], onward: Mapping[Vertex, Iterable[Vertex]]) -> set[Vertex]:
    """The starts, and all that they lead to."""
    pending = list(starts)
    seen = set(pending)
    while pending:
        for neighbour in onward.get(pending.pop(), ()):
            if neighbour not in seen:
                seen.add(neighbour)
                pending.append(neighbour)
    return seen
