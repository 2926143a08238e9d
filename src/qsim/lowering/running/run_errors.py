"""Words for the errors of a model that show only as it runs."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from qsim.lowering.rows.context import LoweringContext
from qsim.model import ModelError
from qsim.model.errors import shown
from qsim_core.engine import RunError

_MESSAGES = {
    "too_many_jobs": (
        "the model holds {max_jobs:,} jobs, most of them here, and would go on to fill the "
        "memory; remove the overload, or raise run.max_jobs"
    ),
    "too_many_events": (
        "the run has not ended after {max_events:,} events; give `until` a time, or raise "
        "run.max_events"
    ),
    "goal_missed": (
        "it has counted {number:,.0f} jobs, and nothing will move again, so the run cannot reach "
        "the number that `until` asks for"
    ),
    "standstill": "the clock cannot advance: jobs go round for ever in no time",
    "lost_to_rounding": "the clock cannot advance: a time of {span:g} is lost to rounding",
    "no_match": "{job} matches no entry of the map, which has no default",
    "no_attribute": "a job has no attribute {attribute}",
    "not_a_number": "{label} is not a number",
    "not_a_time": "{label} is not a time: it must be a number, and not negative",
    "not_a_count": "{label} is not a whole number from 0 up",
    "not_a_kind": "{label} is not a kind that the model makes",
    "not_a_place": "no path leads to the place where a job must be fetched or brought",
    "not_a_part": "a job of kind {label} is not one of the parts",
    "no_service": "a job of kind {label} has no service time from its route or its attributes",
    "no_weight": "a job's weights `p` must not be negative, nor all 0",
    "route_ended": "a job of kind {label} is sent to 'next', but its route has no further step",
    "endless_route": "a job goes round for ever among nodes that hold nothing",
    "never_fits": (
        "a job's service is longer than any shift, and `on_close: restart` makes it start again "
        "for ever; let it pause or finish"
    ),
    "no_room_aside": "a job that gave up or was turned away found no room where it was sent",
}


@contextmanager
def run_errors_in_words(context: LoweringContext) -> Iterator[None]:
    try:
        yield
    except RunError as error:
        raise _error(context, *error.args) from None


def _error(
    context: LoweringContext,
    name: str,
    node: int,
    origin: int,
    number: float,
    time: float,
    seed: int,
) -> ModelError:
    model, values = context.model, context.values
    attribute, label = shown(values.reads.get(origin)), shown(context.labels.text(number))
    message = _MESSAGES[name].format(
        **vars(model.run),
        number=number,
        span=context.tick.time(number),
        attribute=attribute,
        label=label,
        job=f"a job without {attribute}" if math.isnan(number) else f"the {attribute} {label}",
    )
    message += f" (at time {time:.10g}" + (f", with seed {seed})" if values.is_random else ")")
    owner = model.nodes[node].name if 0 <= node < len(model.nodes) else None
    if origin < 0:
        return model._error(message, owner)
    place = values.places[origin]
    return model._error(message, place.node or owner, place.field)
