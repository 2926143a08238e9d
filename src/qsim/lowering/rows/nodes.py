"""The table of nodes."""

from collections.abc import Callable, Mapping
from typing import Any

from qsim.expr import Number
from qsim.lowering.rows.context import LoweringContext, Row
from qsim.lowering.rows.draws import EXPONENTIAL, UNIFORM
from qsim.lowering.rows.job_init import job_init_row
from qsim.lowering.rows.sources import burst_row, source_row
from qsim.lowering.rows.transport import conveyor_row, fleet_row
from qsim.lowering.rows.values import FieldPath
from qsim.model import Combine, Delay, Gate, Node, Release, Resource, Server, Split
from qsim.model.fields.trees import value_tree
from qsim.model.nodes import BaseSource, most_units


def node_rows(context: LoweringContext) -> list[Row]:
    timed = {
        step["at"]
        for kind in context.model.kinds.values()
        for step in kind["route"] or ()
        if step["service"] is not None
    }
    rows = [_row(context, node) for node in context.model.nodes]
    for node, row in zip(context.model.nodes, rows, strict=True):
        if isinstance(node, Server) and (
            node.service is None or node.name in timed or context.labels.is_given("service")
        ):
            row["own_service"] = context.values.time(
                {"attr": "service"}, FieldPath(node.name, "service")
            )
    return rows


def finish_sources(context: LoweringContext, rows: list[Row]) -> None:
    """A job enters its source as it is made, so `set` comes after its other labels."""
    for node, row in zip(context.model.nodes, rows, strict=True):
        if isinstance(node, BaseSource):
            row |= job_init_row(context, node, row.pop("rows", None))
            row["labels"] += row.pop("set", ())


def _row(context: LoweringContext, node: Node) -> Row:
    fields, name = vars(node), node.name
    row: Row = {"type": node.type}
    if "to" in fields:
        row["to"] = context.values.route(fields["to"], FieldPath(name, "to"))
    if fields.get("set"):
        row["set"] = context.changes(fields["set"], name)
    if fields.get("queue") is not None:
        row["places"] = fields["queue"]
    if timetable := fields.get("shifts") or fields.get("schedule"):
        row["timetable"] = context.duty(timetable)
    if fields.get("needs"):
        row["needs"] = context.needs(fields["needs"], name, "needs")
    if breakdown := fields.get("breakdown"):
        row["breakdown"] = (
            context.values.time(breakdown["mtbf"], FieldPath(name, "breakdown.mtbf")),
            context.values.time(breakdown["mttr"], FieldPath(name, "breakdown.mttr")),
            breakdown["clock"] == "busy",
            context.needs(breakdown["needs"], name, "breakdown.needs"),
        )
    if node.type in _OWN_FIELDS:
        row |= _OWN_FIELDS[node.type](context, node)
    return row


def _server(context: LoweringContext, server: Server) -> Row:
    name, values = server.name, context.values
    row: Row = {
        "units": most_units(server),
        "initial": server.initial,
        "by_shift": server.shifts is not None,
        "adjustable": context.stepped,
        "on_close": _ON_CLOSE[server.on_close],
        "preempt": server.preempt,
    }
    if server.service is not None:
        row["duration"] = values.time(server.service, FieldPath(name, "service"))
    if server.setup is not None:
        row["setup"] = values.time(server.setup, FieldPath(name, "setup"))
    if server.leaves:
        row["leaves"] = [context.index[junction] for junction in server.leaves]
    if server.discipline != "fifo":
        row |= _discipline(context, server)
    if server.renege:
        row["renege"] = (
            values.time(server.renege["after"], FieldPath(name, "renege.after")),
            context.route_or_exit(server.renege["to"], FieldPath(name, "renege.to")),
        )
    if server.balk:
        row["balk"] = _balk(context, name, server.balk)
    if server.overflow is not None:
        row["overflow"] = values.route(server.overflow, FieldPath(name, "overflow"))
    return row


_ON_CLOSE = {None: "resume", "pause": "resume", "restart": "restart", "finish": None}


def _discipline(context: LoweringContext, server: Server) -> Row:
    discipline, place = server.discipline, FieldPath(server.name, "discipline")
    if isinstance(discipline, Mapping):
        ordering = context.values.number({"attr": discipline["lowest"]}, place)
        return {"discipline": "lowest", "ordering": ordering}
    if discipline == "random":
        return {"discipline": discipline, "ordering": context.values.number(EXPONENTIAL, place)}
    return {"type": "sharer"} if discipline == "sharing" else {"discipline": discipline}


def _balk(context: LoweringContext, name: str, balk: Mapping[str, Any]) -> tuple[int, int, int]:
    values = context.values
    chance = values.number(balk["p"], FieldPath(name, "balk.p"))
    is_certain = all(end in (Number(0), Number(1)) for end in value_tree(balk["p"]).outcomes())
    draw = values.number(0.5 if is_certain else UNIFORM, FieldPath(name, "balk"))
    return chance, draw, context.route_or_exit(balk["to"], FieldPath(name, "balk.to"))


def _delay(context: LoweringContext, delay: Delay) -> Row:
    return {"duration": context.values.time(delay.time, FieldPath(delay.name, "time"))}


def _resource(_: LoweringContext, resource: Resource) -> Row:
    return {key: vars(resource)[key] for key in ("capacity", "overtake", "preempt")}


def _gate(_: LoweringContext, gate: Gate) -> Row:
    return {"open": gate.open}


def _release(context: LoweringContext, release: Release) -> Row:
    names = release.resources
    return {"resources": None if names is None else [context.index[name] for name in names]}


def _split(context: LoweringContext, split: Split) -> Row:
    place = FieldPath(split.name, "into")
    return {"into": [context.values.route(way, place.at(at)) for at, way in enumerate(split.into)]}


def _combine(context: LoweringContext, combine: Combine) -> Row:
    kinds, name = context.labels.kind_index, combine.name
    parts = [(kinds[kind], count) for kind, count in (combine.parts or {}).items()]
    row: Row = {
        "parts": parts or [(None, combine.size)],
        "labels": context.built_in("kind", combine.kind, FieldPath(name, "kind")),
    }
    if combine.timeout is not None:
        row["timeout"] = context.values.time(combine.timeout, FieldPath(name, "timeout"))
    return row


_OWN_FIELDS: dict[str, Callable[[LoweringContext, Any], Row]] = {
    "source": source_row,
    "burst": burst_row,
    "server": _server,
    "delay": _delay,
    "resource": _resource,
    "conveyor": conveyor_row,
    "agv": fleet_row,
    "gate": _gate,
    "release": _release,
    "split": _split,
    "combine": _combine,
}
