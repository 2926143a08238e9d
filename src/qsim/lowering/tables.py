"""All the tables of a model, in one tick."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from qsim.lowering.logic.tables import logic_tables
from qsim.lowering.outputs.output_plan import OutputPlan
from qsim.lowering.rows.attributes import exact_times
from qsim.lowering.rows.context import LoweringContext, Row
from qsim.lowering.rows.job_init import kind_row
from qsim.lowering.rows.labels import Labels
from qsim.lowering.rows.nodes import finish_sources, node_row
from qsim.lowering.rows.ticks import ConstantCollector, Floats, Tick
from qsim.lowering.rows.transport import add_places
from qsim.lowering.rows.values import FieldPath
from qsim.lowering.rows.weights import weights
from qsim.model import Model, Sink
from qsim.model.fields.values import Value
from qsim.model.nodes import BaseSource


class ModelTables(NamedTuple):
    """The part of the tables that decides what happens."""

    context: LoweringContext
    tables: Row
    spare_rows: list[int]


def network(
    model: Model,
    labels: Labels,
    *,
    stepped: bool,
    tick: Tick | None = None,
    spare: Sequence[tuple[Value, FieldPath]] = (),
) -> ModelTables:
    """Lower the nodes, kinds and values. Without a `tick`, a first pass collects the constant
    times, from which the tick is chosen; if there are any, a second pass counts in it.

    The `spare` times are lowered too, to take the place of others between steps."""
    if tick is None:
        collector = ConstantCollector()
        first = _network(LoweringContext(model, labels, collector, stepped=stepped), spare)
        tick = Tick() if model.clock == "plain" else collector.best_tick()
        if tick.reference is None:
            first.context.tick = first.context.values.tick = tick
            return first
    return _network(LoweringContext(model, labels, tick, stepped=stepped), spare)


def _network(context: LoweringContext, spare: Sequence[tuple[Value, FieldPath]]) -> ModelTables:
    model, labels, values = context.model, context.labels, context.values
    context.reading_units.update(str(place.node) for _, place in spare)
    spare_rows = [values.time(value, place) for value, place in spare]
    nodes = [node_row(context, node) for node in model.nodes]
    kinds = [kind_row(context, name) for name in labels.kinds]
    logic = logic_tables(context)
    finish_sources(context, nodes)
    add_places(context, nodes)
    tables = {
        **logic,
        "nodes": [*nodes, {"type": "sink"}],
        "values": values.rows,
        "kinds": kinds,
        "default_kind": labels.kind_index.get(str(BaseSource.kind), 0),
        "attributes": len(labels.slots),
        "weights": weights(model, labels, values.extras),
        "exact": ((), ()),
        "latest_stop": max(
            (row.get("stop", 0) for row in nodes if row.get("makes", True)), default=0
        ),
        "last_edge": context.last_edge,
        "cycle": context.cycle(),
        "has_sinks": any(isinstance(node, Sink) for node in model.nodes),
    }
    if values.times_read:
        tables["exact"] = exact_times(labels.carried, values.times_read, context.tick)
    return ModelTables(context, tables, spare_rows)


def all_tables(network: ModelTables, outputs: OutputPlan, grid: Floats | None, *, log: bool) -> Row:
    context, tables, _ = network
    model, tick = context.model, context.tick
    for row in tables["nodes"][:-1] if log else ():
        row["logged"] = True
    return {
        **tables,
        **outputs.tables(context, tables["nodes"]),
        **_ending(context),
        "tick": (tick.numerator, tick.denominator, tick.per_unit),
        "plain_clock": model.clock == "plain",
        "shared_generator": model.generator == "xorshift32",
        "grid": () if grid is None else tick.count_all(grid),
        "warmup": tick.count(model.run.warmup),
        "max_events": model.run.max_events,
        "max_jobs": model.run.max_jobs,
    }


def _ending(context: LoweringContext) -> Row:
    until = context.model.run.until
    if context.stepped:
        return {"ending": "horizon", "until": 0}
    if until is None:
        problem = "the run has no end: give `until` in the model's run block, or as --until"
        raise context.model._error(problem, field="run.until")
    if isinstance(until, Mapping):
        return {"ending": "goal", "goal": (context.index[until["at"]], until["completed"])}
    if isinstance(until, str):
        return {"ending": "empty"}
    return {"ending": "horizon", "until": context.tick.count(until)}
