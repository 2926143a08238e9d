"""The figures that both a log and a model have, each worked out from both."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, SupportsInt

import numpy as np

from qsim.data.calendar import Span
from qsim.data.visits import Codes, Ending, Visits
from qsim.expr import targets
from qsim.model import Burst, Delay, Model, Node, Server, Sink, Source
from qsim.model.fields.trees import route_tree
from qsim.model.fitting.sample import Floats
from qsim.model.nodes import most_units
from qsim.model.table.columns import listed
from qsim.study.errors import StudyError
from qsim.study.study import Study


class LogFigure(NamedTuple):
    name: str
    unit: str
    value: float
    """In the log. A count is for each of its runs."""
    metrics: Sequence[str]
    simulated: Callable[[Study], tuple[Floats, Floats]]
    """For each replication, a sum and what it is divided by."""


def figures_of(
    visits: Visits, model: Model, span: Span, until: float | str
) -> tuple[list[LogFigure], list[str]]:
    """Also notes on what could not be compared."""
    nodes = {node.name.casefold(): node for node in model.nodes}
    nodes |= {node.name: node for node in model.nodes}
    pairs = zip(visits.names["activity"], visits.rows_by_activity(), strict=True)
    found = {name: (nodes.get(name) or nodes.get(name.casefold()), rows) for name, rows in pairs}
    known = {node.name: rows for node, rows in found.values() if node}
    servers = [node for node in model.nodes if isinstance(node, Server)]
    if not known:
        raise StudyError(
            f"{visits.path}: none of its activities, {listed(found)}, is a node of the model, "
            f"whose servers are {listed(node.name for node in servers)}"
        )
    end = until if isinstance(until, int | float) else math.inf
    firsts = {
        node.name
        for node in servers
        if node.name in known and visits.is_first[known[node.name]].any()
    }
    unseen = set[str]() if visits.has_entry else firsts
    figures = list(_of_cases(visits, model, span, end, known, unseen))
    for node in model.nodes:
        if node.name in known and isinstance(node, Server | Delay):
            own = visits.at(known[node.name])
            figures += _of_station(node, own, span, end, has_waits=node.name not in unseen)
    notes = []
    if strange := [name for name, (node, _) in found.items() if node is None]:
        notes.append(f"The model has no node for these activities of the log: {listed(strange)}.")
    if absent := [node.name for node in servers if node.name not in known]:
        notes.append(f"The log has no visits to these servers of the model: {listed(absent)}.")
    return [each for each in figures if not math.isnan(each.value)], notes


def _total(study: Study, metrics: Sequence[str]) -> Floats:
    total: Floats = np.sum([study.samples(metric) for metric in metrics], axis=0)
    return total


def _count(name: str, count: SupportsInt, span: Span, metrics: Sequence[str] = ()) -> LogFigure:
    def simulated(study: Study) -> tuple[Floats, Floats]:
        return _total(study, metrics or [name]), np.ones(study.settings.replications)

    return LogFigure(name, "count", int(count) / span.runs, metrics or [name], simulated)


def _mean(name: str, values: Floats, tallies: Sequence[str], less: Sequence[str] = ()) -> LogFigure:
    """That of the `tallies` together, without the mean of those that are to be taken off."""

    def pooled(study: Study, names: Sequence[str]) -> tuple[Floats, Floats]:
        sums = [
            np.nan_to_num(study.samples(f"{it}.mean")) * study.samples(f"{it}.n") for it in names
        ]
        return np.sum(sums, axis=0), _total(study, [f"{it}.n" for it in names])

    def simulated(study: Study) -> tuple[Floats, Floats]:
        sums, counts = pooled(study, tallies)
        taken, among = pooled(study, less) if less else (0, 1)
        return sums - counts * taken / np.maximum(among, 1), counts

    metrics = [f"{tally}.{figure}" for tally in (*tallies, *less) for figure in ("mean", "n")]
    return LogFigure(
        name, "time", float(values.mean()) if len(values) else math.nan, metrics, simulated
    )


def _of_station(
    node: Node, own: Visits, span: Span, end: float, *, has_waits: bool
) -> Iterator[LogFigure]:
    name, is_server = node.name, isinstance(node, Server)
    finish = own.end if is_server else own.exit
    is_done = (own.ending == Ending.COMPLETED) & (finish <= end)
    yield _count(f"{name}.completed", np.count_nonzero(is_done), span)
    if not is_server:
        yield _mean(f"{name}.time.mean", (own.exit - own.entry)[is_done], [f"{name}.time"])
        return
    if has_waits:
        yield _mean(
            f"{name}.wait.mean", (own.start - own.entry)[own.start <= end], [f"{name}.wait"]
        )
    served = (own.end - own.start)[is_done & ~np.isnan(own.start)]
    yield _mean(f"{name}.service.mean", served, [f"{name}.service"])
    gave_up = np.count_nonzero((own.ending == Ending.GAVE_UP) & (own.exit <= end))
    if gave_up or (vars(node)["renege"] and own.has_entry):
        yield _count(f"{name}.reneged", gave_up, span)
    if (units := most_units(node)) < math.inf:
        yield _utilization(name, own, units, span, end)


def _utilization(name: str, own: Visits, units: int, span: Span, end: float) -> LogFigure:
    """Both sides divide by the log's length, since runs until empty end at different times."""
    length = span.end - span.start
    busy = np.fmin(own.end, min(end, own.latest if end == math.inf else end)) - own.start
    metrics = [f"{name}.utilization", "run.time"]

    def simulated(study: Study) -> tuple[Floats, Floats]:
        share, clock = map(study.samples, metrics)
        return np.nan_to_num(share) * (clock - span.start), np.full(len(share), length)

    value = float(busy[busy > 0].sum()) / (units * length * span.runs)
    return LogFigure(metrics[0], "share", value, metrics, simulated)


def _of_cases(
    visits: Visits,
    model: Model,
    span: Span,
    end: float,
    known: dict[str, Codes],
    unseen: set[str],
) -> Iterator[LogFigure]:
    """Arrivals, and cycle times: at each sink that the log names, or else of all who are served."""
    sources = [f"{node.name}.made" for node in model.nodes if isinstance(node, Source | Burst)]
    if sources:
        arrived = np.count_nonzero(visits.entry[visits.is_first] <= end)
        yield _count(sources[0] if len(sources) == 1 else "arrivals", arrived, span, sources)
    cycles = visits.exit - visits.born
    sinks = [node.name for node in model.nodes if isinstance(node, Sink)]
    less = [f"{name}.wait" for name in sorted(unseen)]
    if named := [name for name in sinks if name in known]:
        for name in named:
            own = known[name][visits.exit[known[name]] <= end]
            yield _mean(f"{name}.cycle.mean", cycles[own], [f"{name}.cycle"], less)
        return
    routes = [(vars(it).get("to"), (vars(it).get("renege") or {}).get("to")) for it in model.nodes]
    onward, aside = (
        {name for route in each if route is not None for name in targets(route_tree(route))}
        for each in zip(*routes, strict=True)
    )
    sinks = [name for name in sinks if name in onward or name not in aside]
    endings = [Ending.COMPLETED, *[Ending.GAVE_UP] * (not aside.isdisjoint(sinks))]
    finished = visits.is_last & np.isin(visits.ending, endings) & (visits.exit <= end)
    if sinks:
        name = f"{sinks[0]}.cycle.mean" if len(sinks) == 1 else "cycle.mean"
        yield _mean(name, cycles[finished], [f"{sink}.cycle" for sink in sinks], less)
