"""All that can be said about a model without running it."""

from dataclasses import replace

from qsim.lowering import lower
from qsim.model import Model
from qsim.study.notes import warn
from qsim.theory import Loads, loads


def check_model(model: Model) -> Loads:
    """Each station's offered load, once the mistakes that only lowering finds are ruled out."""
    endless = model.run.until is None
    program = lower(model.with_values({"run.until": 1, "run.warmup": 0}) if endless else model)
    offered = loads(model)
    warn(model._warnings)
    warnings, choice = (*model._warnings, *offered.warnings), program.choice
    return replace(offered, warnings=warnings, engine=choice.engine, engine_field=choice.field)
