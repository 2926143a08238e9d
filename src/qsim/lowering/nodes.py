"""The table of nodes."""

from collections.abc import Callable, Mapping
from typing import Any

from qsim.lowering.birth import birth_row
from qsim.lowering.draft import Draft, Row
from qsim.lowering.draws import EXPONENTIAL, UNIFORM
from qsim.lowering.makers import burst_row, source_row
from qsim.lowering.transport import conveyor_row, fleet_row
from qsim.lowering.values import Place
from qsim.model import Combine, Delay, Gate, Node, Release, Resource, Server, Split
from qsim.model.nodes import Maker, most_units
from qsim.model.values import leaves


def node_rows(draft: Draft) -> list[Row]:
    timed = {
        step["at"]
        for kind in draft.model.kinds.values()
        for step in kind["route"] or ()
        if step["service"] is not None
    }
    rows = [_row(draft, node) for node in draft.model.nodes]
    for node, row in zip(draft.model.nodes, rows, strict=True):
        if isinstance(node, Server) and (
            node.service is None or node.name in timed or draft.labels.is_given("service")
        ):
            row["own_service"] = draft.values.time({"attr": "service"}, Place(node.name, "service"))
    return rows


def finish_makers(draft: Draft, rows: list[Row]) -> None:
    """A job enters its maker as it is made, so `set` comes after its other labels."""
    for node, row in zip(draft.model.nodes, rows, strict=True):
        if isinstance(node, Maker):
            row |= birth_row(draft, node, row.pop("rows", None))
            row["labels"] += row.pop("set", ())


def _row(draft: Draft, node: Node) -> Row:
    fields, name = vars(node), node.name
    row: Row = {"type": node.type}
    if "to" in fields:
        row["to"] = draft.values.route(fields["to"], Place(name, "to"))
    if fields.get("set"):
        row["set"] = draft.changes(fields["set"], name)
    if fields.get("queue") is not None:
        row["places"] = fields["queue"]
    if timetable := fields.get("shifts") or fields.get("schedule"):
        row["timetable"] = draft.duty(timetable)
    if fields.get("needs"):
        row["needs"] = draft.needs(fields["needs"], name, "needs")
    if breakdown := fields.get("breakdown"):
        row["breakdown"] = (
            draft.values.time(breakdown["mtbf"], Place(name, "breakdown.mtbf")),
            draft.values.time(breakdown["mttr"], Place(name, "breakdown.mttr")),
            breakdown["clock"] == "busy",
            draft.needs(breakdown["needs"], name, "breakdown.needs"),
        )
    if node.type in _OWN_FIELDS:
        row |= _OWN_FIELDS[node.type](draft, node)
    return row


def _server(draft: Draft, server: Server) -> Row:
    name, values = server.name, draft.values
    row: Row = {
        "units": most_units(server),
        "initial": server.initial,
        "by_shift": server.shifts is not None,
        "adjustable": draft.stepped,
        "on_close": _ON_CLOSE[server.on_close],
        "preempt": server.preempt,
    }
    if server.service is not None:
        row["duration"] = values.time(server.service, Place(name, "service"))
    if server.setup is not None:
        row["setup"] = values.time(server.setup, Place(name, "setup"))
    if server.leaves:
        row["leaves"] = [draft.index[junction] for junction in server.leaves]
    if server.discipline != "fifo":
        row |= _discipline(draft, server)
    if server.renege:
        row["renege"] = (
            values.time(server.renege["after"], Place(name, "renege.after")),
            draft.route_or_exit(server.renege["to"], Place(name, "renege.to")),
        )
    if server.balk:
        row["balk"] = _balk(draft, name, server.balk)
    if server.overflow is not None:
        row["overflow"] = values.route(server.overflow, Place(name, "overflow"))
    return row


_ON_CLOSE = {None: "resume", "pause": "resume", "restart": "restart", "finish": None}


def _discipline(draft: Draft, server: Server) -> Row:
    discipline, place = server.discipline, Place(server.name, "discipline")
    if isinstance(discipline, Mapping):
        ordering = draft.values.number({"attr": discipline["lowest"]}, place)
        return {"discipline": "lowest", "ordering": ordering}
    if discipline == "random":
        return {"discipline": discipline, "ordering": draft.values.number(EXPONENTIAL, place)}
    return {"type": "sharer"} if discipline == "sharing" else {"discipline": discipline}


def _balk(draft: Draft, name: str, balk: Mapping[str, Any]) -> tuple[int, int, int]:
    values = draft.values
    chance = values.number(balk["p"], Place(name, "balk.p"))
    is_certain = all(leaf in (0, 1) for leaf in leaves(balk["p"]))
    draw = values.number(0.5 if is_certain else UNIFORM, Place(name, "balk"))
    return chance, draw, draft.route_or_exit(balk["to"], Place(name, "balk.to"))


def _delay(draft: Draft, delay: Delay) -> Row:
    return {"duration": draft.values.time(delay.time, Place(delay.name, "time"))}


def _resource(_: Draft, resource: Resource) -> Row:
    return {key: vars(resource)[key] for key in ("capacity", "overtake", "preempt")}


def _gate(_: Draft, gate: Gate) -> Row:
    return {"open": gate.open}


def _release(draft: Draft, release: Release) -> Row:
    names = release.resources
    return {"resources": None if names is None else [draft.index[name] for name in names]}


def _split(draft: Draft, split: Split) -> Row:
    place = Place(split.name, "into")
    return {"into": [draft.values.route(way, place.at(at)) for at, way in enumerate(split.into)]}


def _combine(draft: Draft, combine: Combine) -> Row:
    kinds, name = draft.labels.kind_index, combine.name
    parts = [(kinds[kind], count) for kind, count in (combine.parts or {}).items()]
    row: Row = {
        "parts": parts or [(None, combine.size)],
        "labels": draft.built_in("kind", combine.kind, Place(name, "kind")),
    }
    if combine.timeout is not None:
        row["timeout"] = draft.values.time(combine.timeout, Place(name, "timeout"))
    return row


_OWN_FIELDS: dict[str, Callable[[Draft, Any], Row]] = {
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
