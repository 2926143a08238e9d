"""Where cases go next, and with what shares."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from qsim.data.discovery.lengths import BY_CHANCE, MOST_KINDS
from qsim.data.visits import Codes
from qsim.expr.messages import counted
from qsim.model.fitting.candidate import rounded


def shares(codes: Codes, names: Sequence[str]) -> dict[str, float]:
    """The largest first."""
    counts = np.bincount(codes, minlength=len(names))
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return {names[at]: rounded(counts[at] / len(codes), 4) for at in order.tolist()}


def route(
    targets: Codes, names: Sequence[str], kinds: Codes, kind_names: Sequence[str], before: Codes
) -> tuple[Any, str]:
    """The route, and its comment. `before` is where each of the cases had been before."""
    comment = f"{counted(len(targets), 'case')}."
    seen = np.unique(kinds).tolist()
    if len(seen) <= MOST_KINDS and _depends(targets, kinds):
        table = {kind_names[kind]: _mix(targets[kinds == kind], names) for kind in seen}
        default = {"default": _mix(targets, names)} if len(seen) < len(kind_names) else {}
        return {"by": "kind", "map": table, **default}, f"{comment} The kinds go different ways."
    if _depends(targets, before):
        comment += " In the log the way on also depends on the step before, which this leaves out."
    return _mix(targets, names), comment


def _mix(targets: Codes, names: Sequence[str]) -> Any:
    branches = [{"to": name, "p": share} for name, share in shares(targets, names).items()]
    return branches if len(branches) > 1 else branches[0]["to"]


def _depends(one: Codes, other: Codes) -> bool:
    """By Pearson's test, among the values that are common enough for it."""
    from scipy.stats import chi2_contingency, contingency

    table = contingency.crosstab(one, other).count
    table = table[table.sum(axis=1) >= 5][:, table.sum(axis=0) >= 5]
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    return min(table.shape) > 1 and bool(chi2_contingency(table).pvalue < BY_CHANCE)
