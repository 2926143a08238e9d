"""The check that batch means may be treated as independent."""

import math
from statistics import NormalDist

import numpy as np

from qsim.study.storage.record import Record

_AVERAGES = (".mean", ".average", ".utilization", ".throughput")
_FALSE_ALARMS = 0.05  # for all the averages together
_ROUNDING = 1e-9  # a relative spread below this is not variation
_NAMED = 3


def correlation_notes(record: Record) -> list[str]:
    """A warning if neighbouring batches are alike, by von Neumann's ratio of successive steps."""
    averages = {
        name: means
        for name, means in zip(record.names, record.values.columns().T, strict=True)
        if name.endswith(_AVERAGES) and means.std() > _ROUNDING * abs(means.mean())
    }
    count = len(record.values)
    if not averages or count < 3:
        return []
    z = NormalDist().inv_cdf(1 - _FALSE_ALARMS / len(averages))
    limit = z * math.sqrt((count - 2) / (count**2 - 1))
    alike = [
        name
        for name, means in averages.items()
        if 1 - np.square(np.diff(means)).sum() / (2 * count * means.var()) > limit
    ]
    if not alike:
        return []
    names = ", ".join(alike[:_NAMED]) + (" and others" if len(alike) > _NAMED else "")
    return [
        f"neighbouring batches are correlated in {names}, so the intervals are too narrow; "
        "use a longer run or fewer batches"
    ]
