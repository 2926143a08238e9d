"""The whole numbers from which pooled figures are worked out, in little memory.

The core gives them as rows of (part of a tally, key, count), most of them a histogram's bins. A
large model has millions, so they are kept narrow and worked on a page of tallies at a time.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from qsim_core.engine import POOLED_PARTS

Counts = NDArray[np.int64]

TALLIES_A_PAGE = 256
_PARTS_A_PAGE = TALLIES_A_PAGE * len(POOLED_PARTS)


@dataclass(frozen=True)
class Page:
    """The rows of neighbouring tallies, in order of part."""

    lengths: Counts
    """How many rows each part has."""
    keys: NDArray[np.int32]
    counts: NDArray[np.uint8]
    """Each row's count, or 0 if it is the next of `large`."""
    large: Counts

    @classmethod
    def of(cls, rows: Counts) -> Self:
        parts, keys, counts = rows.T
        narrow = counts.astype(np.uint8)
        narrow[narrow != counts] = 0
        lengths = np.bincount(parts % _PARTS_A_PAGE)
        return cls(lengths, keys.astype(np.int32), narrow, counts[narrow == 0])

    def rows(self, number: int = 0) -> Counts:
        """The rows again, for the page with that number."""
        counts = self.counts.astype(np.int64)
        counts[self.counts == 0] = self.large
        parts = np.arange(len(self.lengths)) + number * _PARTS_A_PAGE
        return np.column_stack([parts.repeat(self.lengths), self.keys, counts])

    @classmethod
    def sum(cls, pages: Iterable[Self]) -> Self:
        """One row for each part and key, in their order."""
        rows = np.concatenate([page.rows() for page in pages])
        _, first, place = np.unique((rows[:, 0] << 32) + rows[:, 1], True, True)
        added = rows[first]
        added[:, 2] = 0
        np.add.at(added[:, 2], place, rows[:, 2])
        return cls.of(added)


Pages = Sequence[Page]


def to_rows(pages: Pages) -> Counts:
    rows = (page.rows(number) for number, page in enumerate(pages))
    return np.concatenate([np.empty((0, 3), np.int64), *rows])


def from_rows(rows: Counts, tallies: int) -> Pages:
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    firsts = np.arange(0, tallies + TALLIES_A_PAGE, TALLIES_A_PAGE) * len(POOLED_PARTS)
    return [Page.of(rows[start:end]) for start, end in pairwise(rows[:, 0].searchsorted(firsts))]


def by_tally(pages: Pages) -> Iterator[dict[str, Counts]]:
    """For each tally, its parts by name, as rows of (key, count) in order of key."""
    for page in pages:
        rows = page.rows()
        rows = rows[np.lexsort((rows[:, 1], rows[:, 0]))]
        starts = rows[:, 0].searchsorted(np.arange(_PARTS_A_PAGE + 1)).tolist()
        for first in range(0, _PARTS_A_PAGE, len(POOLED_PARTS)):
            places = enumerate(POOLED_PARTS, first)
            yield {name: rows[starts[at] : starts[at + 1], 1:] for at, name in places}
