"""All the tables of a model, in one tick."""

from collections.abc import Mapping
from typing import NamedTuple

from qsim.lowering.attributes import Attributes
from qsim.lowering.birth import kind_row
from qsim.lowering.draft import Draft, Row
from qsim.lowering.labels import Labels
from qsim.lowering.nodes import finish_makers, node_rows
from qsim.lowering.sheet import Sheet
from qsim.lowering.ticks import Floats, Survey, Tick
from qsim.lowering.weights import weights
from qsim.model import Model, Sink
from qsim.model.nodes import Maker


class Network(NamedTuple):
    """The part of the tables that decides what happens."""

    draft: Draft
    tables: Row


def network(model: Model, labels: Labels, *, stepped: bool, tick: Tick | None = None) -> Network:
    """Lowering a model once shows its constant times. If it has any, they give it a tick, and
    it is lowered again in that."""
    if tick is None:
        survey = Survey()
        surveyed = _network(Draft(model, labels, survey, stepped=stepped))
        tick = Tick() if model.clock == "plain" else survey.best_tick()
        if tick.reference is None:
            surveyed.draft.tick = surveyed.draft.values.tick = tick
            return surveyed
    return _network(Draft(model, labels, tick, stepped=stepped))


def _network(draft: Draft) -> Network:
    model, labels, values = draft.model, draft.labels, draft.values
    nodes = node_rows(draft)
    kinds = [kind_row(draft, name) for name in labels.kinds]
    finish_makers(draft, nodes)
    tables = {
        "nodes": [*nodes, {"type": "sink"}],
        "values": values.rows,
        "kinds": kinds,
        "default_kind": labels.kind_index.get(str(Maker.kind), 0),
        "attributes": len(labels.slots),
        "weights": weights(model, labels, values.extras),
        "exact": ((), ()),
        "latest_stop": max((row.get("stop", 0) for row in nodes), default=0),
        "last_edge": draft.last_edge,
        "cycle": draft.cycle(),
        "has_sinks": any(isinstance(node, Sink) for node in model.nodes),
    }
    if values.times_read:
        tables["exact"] = Attributes(model, labels).exact_times(values.times_read, draft.tick)
    return Network(draft, tables)


def all_tables(network: Network, sheet: Sheet, grid: Floats | None, *, log: bool) -> Row:
    draft, tables = network
    model, tick = draft.model, draft.tick
    for row in tables["nodes"][:-1] if log else ():
        row["logged"] = True
    return {
        **tables,
        **sheet.tables(draft, tables["nodes"]),
        **_ending(draft),
        "tick": (tick.numerator, tick.denominator, tick.per_unit),
        "plain_clock": model.clock == "plain",
        "shared_generator": model.generator == "xorshift32",
        "grid": () if grid is None else tick.count_all(grid),
        "warmup": tick.count(model.run.warmup),
        "max_events": model.run.max_events,
        "max_jobs": model.run.max_jobs,
    }


def _ending(draft: Draft) -> Row:
    until = draft.model.run.until
    if draft.stepped:
        return {"ending": "horizon", "until": 0}
    if until is None:
        problem = "the run has no end: give `until` in the model's run block, or as --until"
        raise draft.model._error(problem, field="run.until")
    if isinstance(until, Mapping):
        return {"ending": "goal", "goal": (draft.index[until["at"]], until["completed"])}
    if isinstance(until, str):
        return {"ending": "empty"}
    return {"ending": "horizon", "until": draft.tick.count(until)}
