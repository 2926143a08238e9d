"""What the core returns for a range of replications."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from qsim.lowering.outputs.pooled_counts import (
    TALLIES_A_PAGE,
    Counts,
    Page,
    Pages,
    from_rows,
    to_rows,
)
from qsim.lowering.rows.ticks import Floats
from qsim_core.engine import PROBLEMS, Engine

Deadlocks = Mapping[tuple[int, ...], tuple[int, float]]


class Block(NamedTuple):
    """The results of some replications. Blocks merge to the same bits, however the replications
    were divided among them."""

    values: Floats
    """Replications × figures."""
    series: Floats
    """Replications × levels × points."""
    troubled: Counts
    """Kinds of problem × nodes, and last the whole model: the replications that showed it."""
    pooled: Pages
    """Counts of all observations, which add up."""
    extremes: Floats
    """Each tally's least and greatest observation."""
    deadlocks: Deadlocks
    """By the nodes of a circle: the replications that showed it, and its earliest time."""

    @staticmethod
    def taken_from(engine: Engine) -> "Block":
        values, series, troubled, extremes, deadlocks = engine.take_rows()
        firsts = range(0, len(extremes), TALLIES_A_PAGE)
        pooled = [Page.of(engine.pooled_counts(first, TALLIES_A_PAGE)) for first in firsts]
        return Block(values, series, troubled, pooled, extremes, deadlocks)

    @staticmethod
    def merge(blocks: Sequence["Block"]) -> "Block":
        if len(blocks) == 1:
            return blocks[0]
        values, series, troubled, pooled, extremes, found = zip(*blocks, strict=True)
        deadlocks: dict[tuple[int, ...], tuple[int, float]] = {}
        for nodes, (count, time) in (item for each in found for item in each.items()):
            before, earliest = deadlocks.get(nodes, (0, time))
            deadlocks[nodes] = before + count, min(earliest, time)
        ends = np.array(extremes)
        return Block(
            np.concatenate(values),
            np.concatenate(series),
            np.sum(troubled, axis=0),
            [Page.sum(pages) for pages in zip(*pooled, strict=True)],
            np.column_stack([ends[..., 0].min(axis=0), ends[..., 1].max(axis=0)]),
            deadlocks,
        )

    def to_arrays(self) -> dict[str, Any]:
        circles = [
            (number, node, count, time)
            for number, (nodes, (count, time)) in enumerate(self.deadlocks.items())
            for node in nodes
        ]
        deadlocks = np.array(circles, dtype=np.float64).reshape(-1, 4)
        return self._asdict() | {"pooled": to_rows(self.pooled), "deadlocks": deadlocks}

    @staticmethod
    def from_arrays(arrays: Mapping[str, Any]) -> "Block":
        circles: dict[tuple[float, int, float], list[int]] = {}
        for number, node, count, time in arrays["deadlocks"].tolist():
            circles.setdefault((number, int(count), time), []).append(int(node))
        deadlocks = {tuple(nodes): circle[1:] for circle, nodes in circles.items()}
        block = Block._make([*(arrays[name] for name in Block._fields[:-1]), deadlocks])
        troubled = np.atleast_2d(block.troubled)  # a stored block may lack the later kinds
        missing = len(PROBLEMS) - len(troubled)
        pooled = from_rows(arrays["pooled"], len(block.extremes))
        return block._replace(pooled=pooled, troubled=np.pad(troubled, ((0, missing), (0, 0))))
