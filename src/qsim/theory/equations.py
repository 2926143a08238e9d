"""Traffic equations: the flow through each state of a network whose links pass on fixed shares."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qsim.model.walks import reachable

Links = Sequence[Mapping[int, float]]
"""For each state, the flow to other states that one unit of flow through it causes."""

_DENSE_UP_TO = 500  # below this, importing SciPy takes longer than a dense solution
_BAND = 16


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
            flows = _solve_sparse((values, (rows, columns)), inflows)
    except (np.linalg.LinAlgError, RuntimeError):  # the two libraries' words for "singular"
        return np.full(inflows.shape, np.nan)
    noise = 1e-9 * np.abs(flows).max(axis=0)
    return np.where((flows < -noise).any(axis=0), np.nan, np.maximum(flows, 0.0))


def _solve_sparse(entries: Any, inflows: NDArray[np.float64]) -> NDArray[np.float64]:
    """Solve by GMRES, because the factors of a randomly routed network are all but dense.

    The preconditioner solves the links between near states, and then those that lead forward,
    which settles lines at once. What still converges slowly, such as a grid, has sparse factors.
    """
    from scipy.sparse import csc_array, tril, triu
    from scipy.sparse.linalg import LinearOperator, gmres, splu

    matrix = csc_array(entries)
    near, forward = (
        splu(csc_array(part), permc_spec="NATURAL", diag_pivot_thresh=0, relax=1, panel_size=1)
        for part in (tril(triu(matrix, -_BAND), _BAND), tril(matrix))
    )

    def approximate(inflow: Any) -> Any:
        flow = near.solve(inflow)
        return flow + forward.solve(inflow - matrix @ flow)

    operator = LinearOperator(
        matrix.shape, lambda inflow: matrix @ approximate(inflow), dtype=float
    )
    flows = np.empty(inflows.shape)
    for column, inflow in enumerate(inflows.T):
        solved, _ = gmres(operator, inflow, rtol=1e-13, restart=50, maxiter=4)
        flow = flows[:, column] = approximate(solved)
        if np.linalg.norm(matrix @ flow - inflow) > 1e-12 * np.linalg.norm(flow):
            return splu(matrix).solve(inflows)
    return flows
