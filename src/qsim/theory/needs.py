"""How much of each resource a class of job needs."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from qsim.expr import Number
from qsim.model.nodes.base import Fields
from qsim.model.nodes.needs import (
    Needs,
    alternatives,
    entries_of,
    every_need,
    is_table,
    position_tree,
)
from qsim.theory.classes import JobClass, Unknowable
from qsim.theory.evaluation import mean_count, outcomes


def amounts(needs: Needs, job: JobClass) -> Iterable[tuple[str, float]]:
    """The mean amount of each resource; nan where it is unknown, as among alternatives."""
    total: defaultdict[str, float] = defaultdict(float)
    for name, amount in _amounts(needs, job):
        total[name] += amount
    return total.items()


def _amounts(needs: Needs, job: JobClass) -> Iterator[tuple[str, float]]:
    for item in needs:
        try:
            if is_table(item):
                yield from _amounts_by_table(item, job)
            elif len(ways := alternatives(item)) == 1:
                yield ways[0]["resource"], mean_count(ways[0]["n"], job)
            else:
                raise Unknowable
        except Unknowable:
            yield from ((need["resource"], math.nan) for need in every_need([item]))


def _amounts_by_table(table: Fields, job: JobClass) -> Iterator[tuple[str, float]]:
    entries = entries_of(table)
    for position, chance in outcomes(position_tree(table), job):
        if not isinstance(position, Number):
            raise Unknowable
        yield from ((name, chance * n) for name, n in _amounts(entries[int(position.value)], job))
