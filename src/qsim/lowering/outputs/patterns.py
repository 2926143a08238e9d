"""Picking metrics by name. Only `*` is special in a pattern."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

from qsim.model.errors import did_you_mean, shown
from qsim.model.patterns import matcher

_SUGGESTIONS = 3


class UnknownMetric(KeyError):
    """A name or a pattern that no figure has."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError itself would quote the message


def unknown_metric(name: object, names: Iterable[str]) -> UnknownMetric:
    hint = did_you_mean(str(name), names, _SUGGESTIONS)
    return UnknownMetric(f"there is no metric {shown(name)}{hint}")


def unknown_level(name: object, levels: Iterable[str]) -> UnknownMetric:
    hint = did_you_mean(str(name), levels, _SUGGESTIONS)
    return UnknownMetric(
        f"{shown(name)} is not a level: a series samples what has a value at every moment, such as "
        f"wip or a queue, and not a tally of jobs, such as a wait, or a figure of a whole run{hint}"
    )


Refusal = Callable[[object, Iterable[str]], UnknownMetric]


def matching(
    patterns: Iterable[str], names: Sequence[str], refusal: Refusal = unknown_metric
) -> list[str]:
    """The names that any pattern matches, in their own order. Each pattern must match one."""
    wanted = Patterns(patterns)
    found = list(filter(wanted.match, names))
    wanted.require_all(found, names, refusal)
    return found


class Patterns:
    def __init__(self, patterns: Iterable[str]) -> None:
        self._given = dict.fromkeys(patterns)
        self._wild = {each: matcher(each) for each in self._given if "*" in each}
        self._wild_starts = tuple(each.partition("*")[0] for each in self._wild)
        self._sorted = sorted(self._given)

    def match(self, name: str) -> bool:
        return name in self._given or any(matches(name) for matches in self._wild.values())

    def may_match(self, prefix: str) -> bool:
        """Whether the names that begin like this are worth trying."""
        at = bisect_left(self._sorted, prefix)
        begins_one = at < len(self._sorted) and self._sorted[at].startswith(prefix)
        return begins_one or prefix.startswith(self._wild_starts)

    def require_all(
        self, found: Sequence[str], names: Iterable[str], refusal: Refusal = unknown_metric
    ) -> None:
        """Each pattern must have found a name. If not, the nearest of `names` are suggested."""
        known = set(found)
        for pattern in self._given:
            matches = self._wild.get(pattern)
            if pattern not in known and not (matches and any(map(matches, found))):
                raise refusal(pattern, names)
