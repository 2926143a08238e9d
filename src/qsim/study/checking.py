"""All that can be said about a model without running it."""

from collections.abc import Iterator
from dataclasses import replace

from qsim.lowering import lower
from qsim.model import Agv, Model
from qsim.model.errors import shown
from qsim.model.floor import unused_lanes
from qsim.model.trips import Floor
from qsim.study.notes import warn
from qsim.theory import Loads, loads

_MOST_NAMED = 5


def check_model(model: Model) -> Loads:
    """Each station's offered load, once the mistakes that only lowering finds are ruled out."""
    endless = model.run.until is None
    program = lower(model.with_values({"run.until": 1, "run.warmup": 0}) if endless else model)
    offered = loads(model)
    warn(model._warnings)
    notes = (*model._readings, *offered.notes, *_lane_notes(model))
    warnings, choice = (*model._warnings, *offered.warnings), program.choice
    return replace(
        offered, warnings=warnings, notes=notes, engine=choice.engine, engine_field=choice.field
    )


def _lane_notes(model: Model) -> Iterator[str]:
    floor = Floor(model)
    for fleet in model.nodes:
        if isinstance(fleet, Agv) and fleet.graph:
            lanes = [
                fleet.graph["edges"][at]
                for at in unused_lanes(fleet.graph, floor.trips(fleet).legs())
            ]
            named = [
                f"from {shown(start)} to {shown(end)}" for start, end, *_ in lanes[:_MOST_NAMED]
            ]
            more = f" and {len(lanes) - len(named):,} more" * (len(lanes) > len(named))
            if lanes:
                listed = f"lane{'s' * (len(lanes) > 1)} {', '.join(named)}{more}"
                yield f"No trip of {shown(fleet.name)} uses the {listed}."
