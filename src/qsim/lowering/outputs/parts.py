"""The parts of a measure: its figures by period, and by label."""

import math
from collections.abc import Sequence

from qsim.expr import Attribute
from qsim.lowering.rows.labels import Labels
from qsim.model import Model
from qsim.model.errors import shown
from qsim.model.limits import MAX_PARTS


def period_count(model: Model, name: str) -> int:
    """The last period is cut short if `every` does not divide the span."""
    measure = model.measures[name]
    if measure.get("every") is None:
        return 0
    span = measure["period"] or model.run.until
    if not isinstance(span, int | float):
        problem = "periods need an end: give the measure a `period`, or let run.until be a time"
        raise model._error(problem, field=f"measures.{name}.every")
    count = max(math.ceil(span / measure["every"] * (1 - 1e-12)), 1)
    if count > MAX_PARTS:
        problem = f"this makes {count:,} periods, and the limit is {MAX_PARTS:,}"
        raise model._error(f"{problem}; fold them with `period`", field=f"measures.{name}.every")
    return count


def part_labels(labels: Labels, name: str) -> Sequence[str]:
    """All that a job can have as the attribute that a measure goes `by`."""
    model = labels.model
    if (by := model.measures[name].get("by")) is None:
        return ()
    if by == "kind":
        return labels.kinds_made
    held = labels.carried.flow.contents(Attribute(labels.attribute(by)))
    found = [*sorted(held.numbers, key=float), *sorted(held.labels)]
    if held.has_other_numbers or not held.is_known or not 0 < len(found) <= MAX_PARTS:
        problem = (
            f"{shown(by)} is not one of a list of up to {MAX_PARTS:,} labels; set an attribute "
            "that is, such as size: \"'large' if weight > 20 else 'small'\""
        )
        raise model._error(problem, field=f"measures.{name}.by")
    return list(dict.fromkeys(found))
