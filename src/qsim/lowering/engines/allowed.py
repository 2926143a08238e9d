"""The allow-list: all that the block engine can run. Whatever is not named here, a new feature
included, goes to the event loop."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from qsim.lowering.rows.context import Row
from qsim.lowering.tables import ModelTables
from qsim.model import Model
from qsim.model.measures import is_formula, measured_word

MOST_NODES = 5000
"""Every node has columns of its own, which add a fifth to the memory of a larger model."""

_NEW_JOBS = {"type", "to", "kind", "priority", "init"}
_NODE_KEYS = {
    "source": _NEW_JOBS
    | {"arrival", "rate", "rate_factor", "times", "start", "stop", "max", "batch", "on_full"},
    "burst": _NEW_JOBS | {"count", "at"},
    "server": {"type", "to", "set", "units", "service", "job_service", "discipline", "queue"}
    | {"renege", "schedule", "shifts", "on_close", "breakdown"},
    "delay": {"type", "to", "set", "time"},
    "junction": {"type", "to", "set"},
    "sink": {"type", "set"},
}
_INNER_KEYS = {"renege": {"after", "to"}, "breakdown": {"mtbf", "mttr", "clock"}}
_IDLE = {"initial": 0, "adjustable": False, "preempt": "never"}
"""Keys that are allowed with the one value at which they do nothing."""

_JOBLESS_FORMS = {"constant", "draw", "mix", "cycle"}
_FORMS = _JOBLESS_FORMS | {"target", "next", "attribute", "column", "table", "steps", "weighed"}
_OPERATIONS = {
    *("return", "move", "neg", "abs", "floor", "ceil", "round", "sqrt", "log", "sin", "cos"),
    *("not", "truth", "add", "sub", "mul", "div", "floordiv", "mod", "pow", "min", "max"),
    *("lt", "le", "eq", "ne", "jump", "jump_if", "jump_unless", "snap", "ticks", "find", "index"),
    *("attribute", "number", "require_number", "kind", "priority", "born", "now", "value", "draw"),
}
_MODEL_FIELDS = {
    *("name", "description", "time_unit", "params", "scenarios", "nodes", "kinds", "measures"),
    *("run", "clock", "generator", "targets", "start_time"),
}
_TABLES = {
    *("nodes", "values", "kinds", "default_kind", "attributes", "weights", "exact"),
    *("latest_stop", "last_edge", "cycle", "has_sinks", "cells", "keys", "max_steps"),
}
_MEASURE_KEYS = {
    *("of", "at", "kind", "over", "percentiles", "within", "formula", "ratio", "label"),
    *("every", "period", "by"),
}
_MEASURED = ("wait", "response", "cycle", "waiting", "present")


class NeedsEvents(Exception):
    """Its argument is the path of the field that the block engine cannot run."""


def refusal(network: ModelTables, node: int, key: str) -> NeedsEvents:
    return NeedsEvents(f"{network.context.model.nodes[node].name}.{key}")


def check_allowed(network: ModelTables) -> None:
    context, tables = network.context, network.tables
    _check_model(context.model)
    for index, row in enumerate(tables["nodes"]):
        if key := _unlisted_key(row) or _unlisted_use(row, tables["values"]):
            raise refusal(network, index, key)
    for row, place in zip(tables["values"], context.values.places, strict=True):
        if row[0] not in _FORMS and not _reads_only_the_job(row):
            raise NeedsEvents(f"{place.node}.{place.field}" if place.node else place.field)
    for key, table in tables.items():
        if key not in _TABLES and _is_given(table):
            raise NeedsEvents(key)
    _check_kinds(network)


def _check_model(model: Model) -> None:
    for field in fields(model):
        is_listed = field.name in _MODEL_FIELDS or field.name.startswith("_")
        if not is_listed and getattr(model, field.name):
            raise NeedsEvents(field.name)
    if len(model.nodes) > MOST_NODES:
        raise NeedsEvents("nodes")
    if model.clock == "plain":
        raise NeedsEvents("clock")
    if model.generator == "xorshift32":
        raise NeedsEvents("generator")
    if isinstance(model.run.until, Mapping):
        raise NeedsEvents("run.until")
    for name, measure in model.measures.items():
        unlisted = [key for key in measure if key not in _MEASURE_KEYS and _is_given(measure[key])]
        if unlisted or not (is_formula(measure) or measured_word(measure) in _MEASURED):
            raise NeedsEvents(f"measures.{name}.{unlisted[0] if unlisted else 'of'}")


def _is_given(entry: object) -> bool:
    """0 is given: it may be the position of a value."""
    is_empty = isinstance(entry, list | tuple | Mapping) and not entry
    return not (entry is None or entry is False or is_empty)


def _unlisted_key(row: Row) -> str | None:
    if (listed := _NODE_KEYS.get(row["type"])) is None:
        return "discipline" if row["type"] == "sharing_server" else "type"
    for key, entry in row.items():
        if key not in listed:
            if _is_given(entry) and (key not in _IDLE or entry != _IDLE[key]):
                return key
        elif key in _INNER_KEYS:
            if not isinstance(entry, Mapping):  # several causes of downtime
                return key
            for inner in entry:
                if inner not in _INNER_KEYS[key] and _is_given(entry[inner]):
                    return f"{key}.{inner}"
    return None


def _unlisted_use(row: Row, values: Sequence[Any]) -> str | None:
    """The key of a listed field that is used in a way that is not."""
    if "arrival" in row and not needs_no_job(values, row["arrival"]):
        return "arrival"
    if row["type"] != "server":
        return None
    if row.get("discipline", "fifo") != "fifo":
        return "discipline"
    if not isinstance(row["units"], int):
        return "units"
    if ("schedule" in row or "shifts" in row) and row.get("on_close") != "finish":
        return "on_close"
    if "renege" in row and row["renege"].get("after") is None:
        return "renege"
    if breakdown := row.get("breakdown"):
        if breakdown.get("clock") != "busy":
            return "breakdown.clock"
        if not all(needs_no_job(values, breakdown.get(key)) for key in ("mtbf", "mttr")):
            return "breakdown"
    return None


def _reads_only_the_job(row: Any) -> bool:
    return row[0] == "code" and all(instruction[0] in _OPERATIONS for instruction in row[1])


def needs_no_job(values: Sequence[Any], index: int | None) -> bool:
    """Whether a value can be worked out ahead of the jobs that take it."""
    if index is None or values[index][0] not in _JOBLESS_FORMS:
        return False
    form, branches = values[index][:2]
    return form in ("constant", "draw") or all(needs_no_job(values, each) for each in branches)


def sets_kind(row: Row) -> bool:
    return any(slot[1] == "kind" for slot, _ in row.get("set") or row.get("init") or ())


def _check_kinds(network: ModelTables) -> None:
    """A kind's defaults have one stream, so only one node may draw from it."""
    context, tables = network.context, network.tables
    if sum(map(sets_kind, tables["nodes"])) > 1:
        for _, defaults, _ in tables["kinds"]:
            for _, value in defaults:
                if tables["values"][value][0] != "constant":
                    raise NeedsEvents(context.values.places[value].field)
