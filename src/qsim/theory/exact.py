"""Steady-state figures from closed forms, under the names that a run gives them."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from qsim.model import Delay, Model, Server, Sink
from qsim.model.measures import measured_word, number_names
from qsim.theory.conditions import check_conditions
from qsim.theory.constants import with_constants
from qsim.theory.evaluation import mean
from qsim.theory.networks import Network
from qsim.theory.stations import NoClosedForm, SteadyState

Figures = Iterator[tuple[str, float]]

_UNVISITED = SteadyState(throughput=0.0, busy=0.0, queue=0.0, wait=math.nan)


@np.errstate(all="ignore")
def closed_forms(model: Model) -> dict[str, float]:
    """Raises ModelError, with the reason, where no formula applies."""
    model = with_constants(model)
    try:
        check_conditions(model)
        network = Network(model)
    except NoClosedForm as error:
        reason, *place = error.args
        raise model._error(f"no closed form applies: {reason}", *place) from None
    figures = _figures(model, network)
    return {name: float(value) for name, value in figures if math.isfinite(value)}


def _figures(model: Model, network: Network) -> Figures:
    wip = math.fsum(state.busy + state.queue for state in network.states.values())
    yield "wip.average", wip
    exits = [at for at, node in enumerate(model.nodes) if isinstance(node, Sink)]
    # Little's law gives the time in the model only of all jobs together.
    is_only_exit = sum(network.outflows[at] > 0 for at in exits) == 1 and not any(
        state.reneging for state in network.states.values()
    )
    servers = {}
    for at, node in enumerate(model.nodes):
        state, outflow = network.states.get(at, _UNVISITED), network.outflows[at]
        figures: Mapping[str, float] = {}
        if isinstance(node, Server):
            servers[node.name] = node, state
            figures = dict(_server(node, state))
        elif isinstance(node, Delay):
            time = mean(node.time) if state.throughput else math.nan
            figures = {
                "throughput": state.throughput,
                "inside.average": state.busy,
                "time.mean": time,
            }
        elif isinstance(node, Sink):
            cycle = wip / outflow if outflow and is_only_exit else math.nan
            figures = {"throughput": outflow, "cycle.mean": cycle}
        yield from ((f"{node.name}.{name}", value) for name, value in figures.items())
    for name, measure in model.measures.items():
        if measured_word(measure) != "wait" or measure["over"] == "reneged":
            continue
        first, *others = measure["at"]
        if first in servers and not (others or measure["kind"]):
            waits = _waits(*servers[first], measure)
            yield from ((f"{name}.{figure}", value) for figure, value in waits)


def _server(server: Server, state: SteadyState) -> Figures:
    service = mean(server.service or 0) if state.throughput else math.nan
    is_shared = server.discipline == "sharing"  # where what would be waiting is slower service
    yield "throughput", state.throughput
    if server.units < math.inf:
        yield "utilization", state.busy / server.units
        yield "idle", 1 - state.busy / server.units
    yield "queue.average", 0.0 if is_shared else state.queue
    yield "present.average", state.busy + state.queue
    waits = _waits(server, state, {"percentiles": (50, 95), "within": (), "over": "started"})
    yield from ((f"wait.{name}", value) for name, value in waits)
    yield "service.mean", service
    yield "response.mean", state.wait + service


def _waits(server: Server, state: SteadyState, measure: Mapping[str, Any]) -> Figures:
    if measure["over"] == "all" and state.reneging:
        yield "mean", state.queue / (state.throughput + state.reneging)
    elif state.throughput:
        yield "mean", 0.0 if server.discipline == "sharing" else state.wait
    if state.delayed and state.wait and server.discipline == "fifo":
        if_delayed = state.wait / state.delayed
        percentiles = measure["percentiles"]
        for percentile, name in zip(percentiles, number_names(percentiles), strict=True):
            if percentile < 100:
                wait = if_delayed * math.log(state.delayed / (1 - percentile / 100))
                yield f"p{name}", max(wait, 0.0)
        for limit, name in zip(measure["within"], number_names(measure["within"]), strict=True):
            yield f"within.{name}", 1 - state.delayed * math.exp(-limit / if_delayed)
