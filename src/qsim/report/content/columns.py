"""Which figures are worth a place in a compact table."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from qsim.report.content.cells import mean_of
from qsim.report.tidy import Simulated

MOST_NODES = 25


class Column(NamedTuple):
    """A column of a table of nodes. A `rare` one is shown only if it is above zero somewhere."""

    title: str
    figure: str
    rare: bool = False


class TableSpec(NamedTuple):
    """The rows and columns of a table. The metric of a cell is `<owner>.<figure>`."""

    title: str
    owners: Sequence[str]
    columns: Sequence[Column]
    by_kind: bool = False

    def metrics(self, owner: str) -> list[str]:
        return [f"{owner}.{column.figure}" for column in self.columns]


def _table(title: str, *columns: Column) -> TableSpec:
    return TableSpec(title, (), columns)


def _rare(*figures: str) -> tuple[Column, ...]:
    return tuple(Column(figure, figure, rare=True) for figure in figures)


_QUEUE = Column("queue", "queue.average")
_INSIDE = Column("inside", "inside.average")
_COMPLETED = Column("completed", "completed")
_WAIT = (Column("wait", "wait.mean"), Column("p95 wait", "wait.p95"))
_CYCLE = (Column("cycle", "cycle.mean"), Column("p95 cycle", "cycle.p95"))

# Tables with chosen columns. Any other type of node gets one from its own figures.
_BY_TYPE = {
    "server": _table(
        "Servers",
        Column("working", "utilization"),
        *_rare("blocked", "down", "maintenance"),
        Column("setting up", "setting_up", rare=True),
        _QUEUE,
        *_WAIT,
        _COMPLETED,
        *_rare("reneged", "balked", "overflowed", "ejected"),
        Column("pushed out", "pushed_out", rare=True),
        *_rare("failures", "preemptions", "setups"),
        Column("batch", "batch_size.mean", rare=True),
    ),
    "resource": _table(
        "Resources",
        Column("in use", "utilization"),
        Column("average", "average_in_use"),
        Column("peak", "peak_in_use"),
        Column("capacity", "average_capacity"),
        *_rare("preemptions"),
    ),
    "agv": _table(
        "Fleets",
        Column("busy", "utilization"),
        _QUEUE,
        Column("wait", "wait.mean"),
        Column("trip", "trip.mean"),
        Column("trips", "trips"),
        *_rare("reneged"),
        Column("held up", "held_up", rare=True),
        *_rare("down"),
    ),
    "conveyor": _table(
        "Conveyors",
        Column("on belt", "on_belt.average"),
        Column("slots", "slots"),
        Column("moved", "moved"),
        Column("wait", "wait.mean", rare=True),
        *_rare("recirculated"),
    ),
    "gate": _table(
        "Gates",
        _QUEUE,
        Column("open", "open_fraction"),
        Column("passed", "passed"),
        Column("wait", "wait.mean"),
        *_rare("reneged"),
    ),
    "seize": _table("Seizes", _QUEUE, *_WAIT, *_rare("reneged")),
    "combine": _table("Combines", _QUEUE),
    "delay": _table("Delays", _INSIDE, Column("time", "time.mean"), _COMPLETED),
    "junction": _table("Junctions", Column("entered", "entered"), _INSIDE._replace(rare=True)),
    "source": _table("Sources", Column("made", "made"), *_rare("lost", "blocked")),
    "burst": _table("Bursts", Column("made", "made"), *_rare("waiting")),
    "sink": _table("Sinks", Column("count", "count"), Column("rate", "throughput"), *_CYCLE),
}
_VARIABLES = _table(
    "Variables", *(Column(f, f) for f in ("average", "min", "max", "now", "change"))
)
_BY_KIND = {
    "server": _table("Servers by kind of job", _COMPLETED, *_WAIT),
    "sink": _table("Sinks by kind of job", Column("count", "count"), *_CYCLE),
}


def has_all_figures(outcome: Simulated) -> bool:
    """False if `metrics=` picked some, which are then the ones to show."""
    foremost = (
        f"{node.name}.{_BY_TYPE[node.type].columns[0].figure}"
        for node in outcome.model.nodes
        if node.type in _BY_TYPE
    )
    return all(metric in outcome for metric in ("run.time", "wip.now", *foremost))


def table_specs(*outcomes: Simulated) -> Iterator[TableSpec]:
    """The tables of the first outcome, with the columns that matter in any of them."""
    model = outcomes[0].model
    if entries := _variable_entries(outcomes[0]):
        yield _VARIABLES._replace(owners=entries)
    for node_type in dict.fromkeys((*_BY_TYPE, *(node.type for node in model.nodes))):
        if not (names := [node.name for node in model.nodes if node.type == node_type]):
            continue
        title, _, columns, _ = _BY_TYPE.get(node_type) or _own_table(
            node_type, names[0], outcomes[0]
        )
        if columns:
            yield TableSpec(title, names, [c for c in columns if _matters(c, names, outcomes)])
        if node_type in _BY_KIND and (owners := _kinds_seen(names, node_type, outcomes[0])):
            yield _BY_KIND[node_type]._replace(owners=owners, by_kind=True)


def _variable_entries(outcome: Simulated) -> list[str]:
    """The variables that have figures, or their entries, such as `seats.a`."""
    variables = outcome.model.variables
    names = (each.name for each in outcome._record.figures if each.owner in variables)
    return [n.removesuffix(".change") for n in names if n.endswith(".change")] if variables else []


def _own_table(node_type: str, name: str, outcome: Simulated) -> TableSpec:
    """The counts and shares of such a node, and the means of its levels and tallies."""
    own = (each.name[len(name) + 1 :] for each in outcome._record.figures if each.owner == name)
    shown = (each for each in own if each.partition(".")[2] in ("", "average", "mean"))
    return _table(f"{node_type.capitalize()}s", *(Column(f.partition(".")[0], f) for f in shown))


def highest(outcome: Simulated, owners: Sequence[str], figure: str, most: int) -> list[str]:
    """The `most` owners with the highest value of a figure, in their given order."""
    values = np.array([mean_of(outcome, f"{owner}.{figure}") for owner in owners])
    return [owners[index] for index in sorted(np.argsort(-values, kind="stable")[:most])]


def highest_nodes(outcome: Simulated, figure: str, most: int) -> list[str]:
    """The `most` nodes with the highest value of a figure, of those where it is above zero."""
    names = (node.name for node in outcome.model.nodes)
    return highest(
        outcome, [n for n in names if mean_of(outcome, f"{n}.{figure}") > 0], figure, most
    )


def measure_metrics(outcome: Simulated) -> list[str]:
    """The value or mean of each measure, and the percentiles and shares that it asks for."""
    measures: Mapping[str, Mapping[str, Any]] = outcome.model.measures
    asked = {
        f"{name}.{figure}"
        for name, measure in measures.items()
        for figure in ("mean", "average", *(f"p{p:g}" for p in measure["percentiles"]))
    }
    asked.update(measures)  # a formula's metric is its name
    shares = tuple(f"{name}.within." for name in measures)
    return [m for m in outcome if m in asked or m.startswith(shares)] if measures else []


def key_metrics(*outcomes: Simulated) -> list[str]:
    """The metrics that a report on the first outcome would show."""
    first = outcomes[0]
    if not has_all_figures(first):
        return list(first)
    tabled = (
        metric
        for spec in table_specs(*outcomes)
        for owner in spec.owners
        for metric in spec.metrics(owner)
    )
    return [*measure_metrics(first), *tabled, "wip.average"]


def _matters(column: Column, names: Sequence[str], outcomes: Sequence[Simulated]) -> bool:
    return not column.rare or any(
        mean_of(outcome, f"{name}.{column.figure}") > 0 for outcome in outcomes for name in names
    )


def _kinds_seen(names: Sequence[str], node_type: str, outcome: Simulated) -> list[str]:
    """`<node>.kinds.<kind>` wherever several kinds of job passed through one node."""
    suffix = f".{_BY_KIND[node_type].columns[0].figure}"
    seen: dict[str, list[str]] = {name: [] for name in names}
    for metric in outcome:
        if ".kinds." in metric and metric.endswith(suffix) and mean_of(outcome, metric) > 0:
            seen.get(metric.partition(".kinds.")[0], []).append(metric.removesuffix(suffix))
    return [owner for owners in seen.values() if len(owners) > 1 for owner in owners]
