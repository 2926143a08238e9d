"""Traffic equations: the flow through each state of a network whose links pass on fixed shares."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from qsim.model.walks import reachable

Links = Sequence[Mapping[int, float]]
"""For each state, the flow to other states that one unit of flow through it causes."""

_DENSE_UP_TO = 500  # below this, importing SciPy takes longer than a dense solution


def reversed_links(links: Links) -> dict[int, list[int]]:
    senders: dict[int, list[int]] = {}
    for state, targets in enumerate(links):
        for target in targets:
            senders.setdefault(target, []).append(state)
    return senders


def circuits(links: Links) -> list[int]:
    """One state of each group that flow can circle in and never leave."""

    def unable_to_reach_earlier(states: Iterable[int]) -> list[int]:
        senders = reversed_links(links)
        kept, seen = [], set[int]()
        for state in states:
            if state not in seen:
                kept.append(state)
                for sender in reachable([state], senders):
                    seen.add(sender)
                    senders.pop(sender, None)  # so that no link is walked twice
        return kept

    # Every state reaches one of the first pass. Those that reach no other are at the bottom.
    bottom = unable_to_reach_earlier(reversed(unable_to_reach_earlier(range(len(links)))))
    return [state for state in bottom if links[state]]


def balance(
    links: Links, inflows: NDArray[np.float64], held: Iterable[int] = ()
) -> NDArray[np.float64]:
    """The flow through each state (rows) for each pattern of flow from outside (columns).

    A `held` state carries only its inflow, which is how a circuit gets its scale. Where flow
    multiplies without end, the result is nan.
    """
    size, fixed = len(links), set(held)
    entries = [(state, state, 1.0) for state in range(size)] + [
        (target, state, -share)
        for state, targets in enumerate(links)
        for target, share in targets.items()
        if target not in fixed
    ]
    rows, columns, values = map(np.array, zip(*entries, strict=True))
    try:
        if size <= _DENSE_UP_TO:
            matrix = np.zeros((size, size))
            np.add.at(matrix, (rows, columns), values)
            flows = np.linalg.solve(matrix, inflows)
        else:
            from scipy.sparse import csc_array
            from scipy.sparse.linalg import splu

            flows = splu(csc_array((values, (rows, columns)))).solve(inflows)
    except (np.linalg.LinAlgError, RuntimeError):  # the two libraries' words for "singular"
        return np.full(inflows.shape, np.nan)
    noise = 1e-12 * np.abs(flows).max(axis=0)
    return np.where((flows < -noise).any(axis=0), np.nan, np.maximum(flows, 0.0))
