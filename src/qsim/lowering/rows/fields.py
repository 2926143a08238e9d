"""A field's entry in its node's row, which follows from the field's role."""

from collections.abc import Mapping
from typing import Any

from qsim.lowering.rows.context import LoweringContext
from qsim.lowering.rows.values import FieldPath
from qsim.model.fields import roles
from qsim.model.fields.validators import Validator


def lower_field(
    context: LoweringContext, validator: Validator, value: Any, place: FieldPath
) -> Any:
    """Records and lists keep their shape, and what has no role is passed on as it is."""
    validator = validator.variant(value) if validator.variant else validator
    values, role = context.values, validator.role
    if value is None:
        is_exit = isinstance(role, roles.RouteRole)
        return values.target(len(context.index), place) if is_exit else None
    match role:
        case roles.ValueRole(is_watched=True):
            return values.watched(value, place, is_condition=role.gives == "condition")
        case roles.ValueRole():
            return (values.time if role.gives == "time" else values.number)(role.tree(value), place)
        case roles.RouteRole():
            return values.route(value, place)
        case roles.NodeRole():
            return [context.index[name] for name in value]
        case roles.AssignmentsRole():
            return context.assignments(value, place, has_built_in=role.has_built_in)
        case roles.INSTANT_ROLE:
            return context.tick.count(value)
        case roles.DUTY_ROLE:
            return context.duty(value)
    entries = validator.entries(value) if validator.entries else None
    if entries is None or isinstance(value, str):
        return value
    if role == roles.NEED_ROLE:  # whose streams are named by the resource, not by the position
        name = value["resource"]
        place = place._replace(within=name)
        places: dict[object, FieldPath] = {"n": place.at("n")}
        need = {k: lower_field(context, inner, v, places.get(k, place)) for k, inner, v in entries}
        return need | {"resource": context.index[name]}
    if isinstance(value, Mapping):
        return {key: lower_field(context, inner, v, place.dot(key)) for key, inner, v in entries}
    return [lower_field(context, inner, entry, place.at(at)) for at, inner, entry in entries]
