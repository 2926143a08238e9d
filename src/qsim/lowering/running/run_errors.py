"""Words for the errors of a model that show only as it runs."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from qsim.expr import Attribute, Expr, SomeNode, VaryingDraw
from qsim.expr.limits import MAX_STEPS
from qsim.lowering.logic.callbacks import BadResultError
from qsim.lowering.rows.context import LoweringContext
from qsim.model import ModelError
from qsim.model.errors import shown
from qsim_core.engine import RunError

_NO_ENTRY = "no position of the list, or key of the table"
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
    "not_a_stop": (
        "a job is bound for {destination}, which is at none of its carrier's places; add that "
        "place, or give the node a `place`"
    ),
    "not_a_speed": "{label} is not a speed: it must be above 0",
    "not_a_pitch": "{label} is not a pitch: it must be above 0, and no more than the belt's length",
    "not_a_part": "a job of kind {label} is not one of the parts",
    "no_service": "a job of kind {label} has no service time from its route or its attributes",
    "no_weight": "a job's weights `p` must not be negative, nor all 0",
    "route_ended": "a job of kind {label} is sent to 'next', but its route has no further step",
    "endless_route": "a job goes round for ever among nodes that hold nothing",
    "never_fits": (
        "a job's service is longer than any shift, and `on_close: restart` makes it start again "
        "for ever; let it pause or finish"
    ),
    "division_by_zero": "division by zero",
    "undefined": "this has no result, as the root or the log of a negative number has none",
    "bad_index": "{label} is {among}",
    "bad_parameters": "the parameters of this draw have left their range",
    "too_many_steps": "loops have turned {max_steps:,} times in one go, which is the limit",
    "no_job": "there is no job here",
    "no_unit": "no unit is at work on the job here, so there is no 'unit' or 'previous'",
    "no_state": "that node has no such quantity",
    "not_a_rate": "{label} is not a rate: it must be finite, and not negative",
    "unsettled": "the rules of {nodes} go on setting each other off, and never settle",
    "no_room_aside": "a job that gave up or was turned away found no room where it was sent",
}


@contextmanager
def run_errors_in_words(context: LoweringContext) -> Iterator[None]:
    try:
        yield
    except RunError as error:
        cause = error.__cause__
        if cause is None or isinstance(cause, BadResultError):
            raise _error(context, error) from None
        cause.add_note(str(_error(context, error)))  # a function's exception comes out as itself
        raise cause from cause.__cause__ or cause.__context__


def _error(context: LoweringContext, error: RunError) -> ModelError:
    model, values = context.model, context.values
    _, node, row, _, time, seed, instruction = (*error.args, -1)[:7]
    origins = values.origins.get(row)
    tree = origins[instruction] if origins else None  # -1 is the last, which stands for the whole
    is_seeded = values.is_random or bool(tree and tree.span)
    message = _problem(context, error, tree)
    message += f" (at time {time:.10g}" + (f", with seed {seed})" if is_seeded else ")")
    message += tree.span.underlined() if tree and tree.span else ""
    owner = model.nodes[node].name if 0 <= node < len(model.nodes) else None
    if row < 0:
        return model._error(message, owner)
    place = values.places[row]
    return model._error(message, place.node or owner, place.field)


def _problem(context: LoweringContext, error: RunError, tree: Expr | None) -> str:
    model, values = context.model, context.values
    name, _, row, number, *_ = error.args
    if name == "callback":
        cause = error.__cause__
        return str(cause) if isinstance(cause, BadResultError) else "raised by its Python function"
    if name == "too_many_steps" and isinstance(tree, VaryingDraw):
        return f"{MAX_STEPS:,} draws have all fallen outside min and max"
    attribute = shown(tree.name if isinstance(tree, Attribute) else values.reads.get(row))
    label = shown(context.labels.text(number))
    if name == "no_match" and values.rows[row][0] == "steps":
        return f"{number:.12g} is below the first number in 'at'"
    return _MESSAGES[name].format(
        **vars(model.run),
        number=number,
        destination=shown(model.nodes[int(number)].name) if name == "not_a_stop" else None,
        span=context.tick.time(number),
        attribute=attribute,
        label=label,
        job=f"a job without {attribute}" if math.isnan(number) else f"the {attribute} {label}",
        among="the name of no node" if isinstance(tree, SomeNode) else _NO_ENTRY,
        max_steps=MAX_STEPS,
        nodes=", ".join(shown(model.nodes[at].name) for at in getattr(error, "nodes", ())[:20]),
    )
