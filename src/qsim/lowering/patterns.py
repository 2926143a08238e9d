"""Picking metrics by name. Only `*` is special in a pattern."""

from collections.abc import Callable, Iterable, Sequence

from qsim.model.errors import did_you_mean, shown

_SUGGESTIONS = 3


class UnknownMetric(KeyError):
    """A name or a pattern that no figure has."""

    def __str__(self) -> str:
        return str(self.args[0])  # a plain KeyError would quote the message


def unknown_metric(name: object, names: Iterable[str]) -> UnknownMetric:
    hint = did_you_mean(str(name), names, _SUGGESTIONS)
    return UnknownMetric(f"there is no metric {shown(name)}{hint}")


def matching(patterns: Iterable[str], names: Sequence[str]) -> list[str]:
    """The names that any pattern matches, in their own order. Each pattern must match one."""
    known, found = set(names), set()
    for pattern in patterns:
        matches = set(filter(_matcher(pattern), names)) if "*" in pattern else known & {pattern}
        if not matches:
            raise unknown_metric(pattern, names)
        found |= matches
    return [name for name in names if name in found]


def _matcher(pattern: str) -> Callable[[str], bool]:
    """Each middle piece is taken at its first place, so no pattern can make this slow."""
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
