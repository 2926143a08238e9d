"""The distributions of service, patience and delays, each with the words for its comment."""

from typing import Any

import numpy as np

from qsim.data.visits import Codes
from qsim.expr.messages import counted
from qsim.model.fitting.candidate import empirical
from qsim.model.fitting.sample import Flags, Floats

BY_CHANCE = 1e-4
"""A difference between kinds or paths that is likelier than this by chance is left out."""
MOST_KINDS = 12

_FAMILIES = ("exp", "gamma", "lognormal", "weibull", "hyperexp", "normal", "uniform", "tri")
_DIGITS = 4
_LISTED = 30
_FEW = 20
_SMALL_DIFFERENCE = 1.1


def fitted(values: Floats, censored: Flags | None = None, noun: str = "visit") -> tuple[Any, str]:
    from qsim.model.fitting.choice import fit_values  # on use, for a quick start

    # Differences of times carry the rounding of both, which would hide that they are constant.
    values = values.round(10 - int(np.log10(max(values.max(), 1e-90))) - 3)
    found = fit_values(values, censored, among=_FAMILIES)
    best, cut = found.best, 0 if censored is None else int(censored.sum())
    comment = counted(len(values) - cut, noun)
    comment += (
        f", and {cut:,} known only to be longer." if cut else f", with a mean of {found.mean:.4g}."
    )
    if best.name == "empirical":
        best = empirical(found.sample, _LISTED)
        comment += " No family fits, so these stand for the values themselves."
    if len(values) - cut < _FEW:
        comment += " That is too few to trust."
    return best.written(digits=_DIGITS), comment


def fitted_by_kind(
    values: Floats, censored: Flags, kinds: Codes, names: list[str]
) -> tuple[Any, str]:
    """One for each kind that has enough values, if their lengths clearly differ."""
    from scipy.stats import kruskal

    counts = np.bincount(kinds[~censored], minlength=len(names))
    own = [kind for kind in np.flatnonzero(counts >= _FEW).tolist() if names[kind]]
    groups = [values[(kinds == kind) & ~censored] for kind in own[: MOST_KINDS + 1]]
    means = [each.mean() for each in groups]
    if not (
        1 < len(own) <= MOST_KINDS
        and max(means) > _SMALL_DIFFERENCE * min(means)
        and kruskal(*groups).pvalue < BY_CHANCE
    ):
        return fitted(values, censored)
    table: dict[str, Any] = {"by": "kind", "map": {}}
    for kind in own:
        table["map"][names[kind]] = fitted(values[kinds == kind], censored[kinds == kind])[0]
    if len(own) < len(names):
        table["default"] = fitted(values, censored)[0]
    each = ", ".join(f"{counts[kind]:,} of {names[kind]}" for kind in own)
    return table, f"The kinds take different times. Visits: {each}."
