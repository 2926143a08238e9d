"""All that can be said about a model without running it."""

from qsim.lowering import lower
from qsim.model import Model
from qsim.theory import Loads, loads


def check_model(model: Model) -> Loads:
    """Each station's offered load, once the faults that only lowering finds are ruled out."""
    endless = model.run.until is None
    lower(model.with_values({"run.until": 1, "run.warmup": 0}) if endless else model)
    return loads(model)
