"""What a user should know of the fits in a model."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

from qsim.model.checks.network import ModelUnderCheck
from qsim.model.errors import Mistake
from qsim.model.fitting.fitted import Fitted, fits_in, fits_of, place_of
from qsim.model.fitting.rates import FileRates
from qsim.model.fitting.value import FittedValue


def likely_fit_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    rates = [((*path, "rate"), vars(node).get("rate")) for path, node in model.sound]
    seen: list[Fitted] = []
    for place, value in (*((use.path, use.value) for use in model.uses), *rates):
        for path, fit in fits_in(value, place):
            if fit not in seen:
                seen.append(fit)
                yield from (
                    Mistake(f"{fit.options['file']}: {note.rstrip('.')}", path)
                    for note in fit.notes
                )
            is_lacking = vars(model.node_at(path) or model).get("rate_factor") is None
            if (
                isinstance(fit, FileRates)
                and fit.found
                and fit.found.get("is_clear")
                and is_lacking
            ):
                sd = f"{math.sqrt(fit.found['variance']):.3g}"
                yield Mistake(
                    f"the periods of {fit.options['file']} vary more than these rates make them; "
                    f"for a run of one period, add rate_factor: {{gamma: {{mean: 1, sd: {sd}}}}}",
                    path,
                )


def fit_accounts(fields: Mapping[str, Any]) -> Iterator[str]:
    """A sentence on what each fit found."""
    for path, fit in fits_of(fields):
        if isinstance(fit, FittedValue) and fit.best and fit.sample:
            is_listed = fit.best.name == "empirical"
            found = "themselves" if is_listed else json.dumps(fit.best.written(fit.unit, 4))
            values = f"{fit.sample.n:,} values of {fit.options['file']}"
            yield f"{place_of(fields, path)} is fitted to {values}: {found.replace(chr(34), '')}."
        elif isinstance(fit, FileRates) and fit.found:
            counts, file = fit.found["counts"], fit.options["file"]
            source = (
                f"is fitted to {sum(counts):,.0f} arrivals in" if fit.is_estimate else "is from"
            )
            yield f"{place_of(fields, path)} {source} {file}, in {len(counts):,} steps."
