"""The table of nodes.

A row has a node's fields under their own names, each lowered as its role says. A type of node
needs an entry in `_SPECIAL` only for what the core wants worked out from several fields.
"""

from collections.abc import Callable, Mapping
from typing import Any

from qsim.expr import Attribute, Number
from qsim.lowering.rows.context import LoweringContext, Row
from qsim.lowering.rows.draws import EXPONENTIAL, UNIFORM
from qsim.lowering.rows.fields import lower_field
from qsim.lowering.rows.job_init import job_init_row
from qsim.lowering.rows.sources import finish_source, listed_times
from qsim.lowering.rows.transport import finish_conveyor, finish_fleet
from qsim.lowering.rows.values import FieldPath
from qsim.model import Combine, Gate, Node, Resource, Server
from qsim.model.errors import Path
from qsim.model.fields.frozen import EMPTY
from qsim.model.fields.roles import ValueRole
from qsim.model.fields.trees import value_tree
from qsim.model.nodes import BaseSource
from qsim.model.nodes.base import Fields, roles_in, working_fields
from qsim.model.nodes.batch import BATCH_SIZE
from qsim.model.nodes.controller import Controller


def node_row(context: LoweringContext, node: Node) -> Row:
    finish, own = _SPECIAL.get(node.type, (None, ()))
    held, row = vars(node), {"type": node.type}
    for name, validator in working_fields(type(node)):
        value = held[name]
        if (
            value is not None
            and value is not EMPTY
            and value != ()
            and name not in own
            and name not in ("discipline", "place")
        ):
            row[name] = lower_field(context, validator, value, FieldPath(node.name, name))
    if "discipline" in held and "discipline" not in own:
        row |= _discipline(context, held["discipline"], FieldPath(node.name, "discipline"))
    if finish:
        finish(context, node, row)
    return row


def finish_sources(context: LoweringContext, rows: list[Row]) -> None:
    """Add what each source gives its jobs. That comes last, because only then is it known which
    columns of a trace the model reads. A job enters its source as it is made, so `set` follows."""
    for node, row in zip(context.model.nodes, rows, strict=True):
        if isinstance(node, BaseSource):
            row |= job_init_row(context, node, row.pop("rows", None))
            row["init"] += row.pop("set", ())


def _finish_server(context: LoweringContext, server: Server, row: Row) -> None:
    name, values = server.name, context.values
    row |= {"units": server._most_units, "adjustable": context.stepped}
    if server.discipline == "sharing":
        row["type"] = "sharing_server"
    if server.name in context.reading_units:
        row["reads_unit"] = True
    attribute = context.labels.carried.service_of(name)
    is_overridden = name in context.timed_by_steps or context.labels.is_given(attribute)
    if server.service is None or is_overridden:
        row["job_service"] = values.time(Attribute(attribute), FieldPath(name, "service"))
    if server.batch and context.labels.carried.tells_batch_size:
        row["batch"]["size_slot"] = context.labels.slot(BATCH_SIZE)
        trees = (role.tree(v) for at, role, v in roles_in(server) if _is_in_needs(at, role))
        row["batch"]["needs_read_size"] = any(BATCH_SIZE in tree.reads.attributes for tree in trees)
    if server.balk:
        chances = value_tree(server.balk["p"]).outcomes()
        is_certain = all(chance in (Number(0), Number(1)) for chance in chances)
        row["balk"]["draw"] = values.number(0.5 if is_certain else UNIFORM, FieldPath(name, "balk"))


def _is_in_needs(path: Path, role: object) -> bool:
    return path[0] == "needs" and isinstance(role, ValueRole)


def _discipline(context: LoweringContext, discipline: str | Fields, place: FieldPath) -> Row:
    """A key that cannot change while its job waits is worked out once, on entry."""
    values = context.values
    if isinstance(discipline, Mapping):
        [(end, key)] = discipline.items()
        word = "lowest" if value_tree(key).reads.is_job_only else "lowest_now"
        return {"discipline": word, "key": values.key(key, place, highest=end == "highest")}
    if discipline == "random":
        return {"discipline": discipline, "key": values.number(EXPONENTIAL, place)}
    return {} if discipline == "sharing" else {"discipline": discipline}


def _finish_resource(context: LoweringContext, resource: Resource, row: Row) -> None:
    if isinstance(resource.capacity, int):
        row["capacity"] = resource.capacity
    else:
        watched = context.values.watched(resource.capacity, FieldPath(resource.name, "capacity"))
        row |= {"capacity": 0, "watched_capacity": watched}


def _finish_gate(context: LoweringContext, gate: Gate, row: Row) -> None:
    if isinstance(gate.open, bool):
        row["open"] = gate.open
    else:
        watched = context.values.watched(gate.open, FieldPath(gate.name, "open"), is_condition=True)
        row |= {"open": True, "condition": watched, "overtake": gate.overtake}


def _finish_controller(context: LoweringContext, controller: Controller, row: Row) -> None:
    values, place = context.values, FieldPath(controller.name, "when")
    if controller.when is not None and controller._is_timed:
        row["when"] = values.condition(controller.when, place)
    elif controller.when is not None:
        row["when"] = values.watched(controller.when, place, is_condition=True)
    if controller.times is not None:
        row["times"], _ = listed_times(context, controller.times, row)
    row["makes"] = controller._has_an_end and controller.name in context.leading_to_jobs


def _finish_combine(context: LoweringContext, combine: Combine, row: Row) -> None:
    kinds = context.labels.kind_index
    parts = [(kinds[kind], count) for kind, count in (combine.parts or {}).items()]
    row["parts"] = parts or [(None, combine.size)]
    row["kind"] = context.built_in("kind", combine.kind, FieldPath(combine.name, "kind"))


_NEW_JOB = ("kind", "priority", "attrs")
_SPECIAL: dict[str, tuple[Callable[[LoweringContext, Any, Row], None] | None, tuple[str, ...]]] = {
    "source": (finish_source, (*_NEW_JOB, "rate", "per", "rate_factor", "times", "trace", "batch")),
    "burst": (None, _NEW_JOB),
    "server": (_finish_server, ()),
    "resource": (_finish_resource, ("capacity", "discipline")),
    "gate": (_finish_gate, ("open", "overtake")),
    "controller": (_finish_controller, ("when", "times")),
    "conveyor": (finish_conveyor, ("length", "speed", "pitch", "stations", "loop")),
    "agv": (finish_fleet, ("graph", "distances", "speed", "empty_speed", "pick", "drop", "home")),
    "combine": (_finish_combine, ("size", "parts", "kind")),
}
"""By type: what completes its row, and the fields that are not lowered by their roles."""
