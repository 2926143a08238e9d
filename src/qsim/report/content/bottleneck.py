"""Which station holds a run back, and where jobs wait longest."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from qsim.model import Model, Node
from qsim.model.fields.roles import Trait
from qsim.model.nodes import needs_of
from qsim.report.content.cells import mean_of
from qsim.report.content.flows import job_flows
from qsim.report.content.wording import node_title, said
from qsim.report.text import listed
from qsim.report.tidy import Simulated, estimate_of

_IN_USE = "is in use {:.0%} of the time"
_WORDING = {
    "server": "works {:.0%} of the time that it is up",
    "agv": "is busy {:.0%} of the time",
    "conveyor": "carries {:.0%} of what it can",
}
_NEAR = 0.05  # of the bottleneck's share: relieving it alone would gain no more than that
_MOST_NAMED = 3
_FULL = 0.95
_BUSY = 0.7


class CapacityUse(NamedTuple):
    """The `share` of a station's capacity that was used, and the half-width of that."""

    node: str
    type: str
    share: float
    margin: float


def capacity_uses(outcome: Simulated) -> list[CapacityUse]:
    """Every station whose figures were kept, in the model's order."""
    found = (CapacityUse(n.name, n.type, *_share(outcome, n.name)) for n in outcome.model.nodes)
    return [use for use in found if use.share >= 0]


def bottleneck(outcome: Simulated) -> CapacityUse | None:
    """The station with the least to spare. Time spent blocked is another station's doing."""
    return next(iter(_ranked(outcome)[0]), None)


def bottleneck_words(outcome: Simulated) -> str | None:
    """The bottleneck, those that are nearly as busy, and any pool that is fuller still."""
    (stations, pools), model = _ranked(outcome), outcome.model
    if not stations:
        return None
    first, *rest = stations
    doing = _WORDING.get(first.type, _IN_USE).format(first.share)
    words = f"{node_title(model, first.node)} {doing}."
    near = [
        f"{node_title(model, use.node)} ({use.share:.0%})"
        for use in rest
        if first.share - use.share <= max(_NEAR * first.share, first.margin + use.margin)
    ]
    if near:
        words += f" Nearly as busy: {listed(near, _MOST_NAMED)}."
    if full := [f"{node_title(model, p.node)} ({p.share:.0%})" for p in pools]:
        words += f" The number of jobs let in is capped by {listed(full, _MOST_NAMED)}."
    return words


def longest_wait_words(outcome: Simulated) -> str | None:
    """Where the mean wait is longest, which is often not at the bottleneck."""
    waits = {node.name: mean_of(outcome, f"{node.name}.wait.mean") for node in outcome.model.nodes}
    waited = [name for name, wait in waits.items() if wait > 0]
    if not waited:
        return None
    name = max(waited, key=waits.__getitem__)
    return f"{said(outcome, f'{name}.wait.mean')} on average, at {node_title(outcome.model, name)}."


def _ranked(outcome: Simulated) -> tuple[list[CapacityUse], list[CapacityUse]]:
    """The stations, busiest first, and the pools that are meant to be full and outrank them.

    Such a pool, like the cards of CONWIP, is kept while the job queues at other stations. If it
    has room and those have plenty, as with beds in a ward, it is a station like any other.
    """
    uses = sorted((u for u in capacity_uses(outcome) if u.share > 0), key=lambda use: -use.share)
    shares = {use.node: use.share for use in uses}
    pools = {
        name
        for name, stations in _held_across(outcome.model).items()
        if (inner := [shares[each] for each in stations if each in shares])
        and (shares.get(name, 0) >= _FULL or max(inner) >= _BUSY)
    }
    stations = [use for use in uses if use.node not in pools]
    return stations, [use for use in uses if use.node in pools and use.share >= stations[0].share]


def _held_across(model: Model) -> Mapping[str, Sequence[str]]:
    """For each resource that jobs seize, the stations with units that they visit holding it."""
    seizes = [node for node in model.nodes if Trait.SEIZES in node._traits]
    nodes = {node.name: node for node in model.nodes}
    onward, held = defaultdict[str, list[Node]](list), defaultdict[str, list[str]](list)
    for start, end in job_flows(model) if seizes else ():
        onward[start].append(nodes[end])
    for seize in seizes:
        for _, need in needs_of(seize):
            visited = _until_released(seize, need["resource"], onward)
            held[need["resource"]] += [n.name for n in visited if Trait.HAS_UNITS in n._traits]
    return held


def _until_released(seize: Node, resource: str, onward: Mapping[str, list[Node]]) -> Iterator[Node]:
    seen, ahead = {seize.name}, [seize]
    while ahead:
        for node in onward.get(ahead.pop().name, ()):
            returned = vars(node)["resources"] if Trait.RELEASES in node._traits else ()
            if node.name not in seen and returned is not None and resource not in returned:
                seen.add(node.name)
                ahead.append(node)
                yield node


def _share(outcome: Simulated, name: str) -> tuple[float, float]:
    """What a node moved of its greatest rate, or its utilization while up; else nan."""
    if f"{name}.recirculated" in outcome:  # its items ride only part of the way
        used, possible = f"{name}.on_belt.average", mean_of(outcome, f"{name}.slots")
    elif f"{name}.max_rate" in outcome:
        settings = outcome.settings
        end = settings.until if settings.batches else mean_of(outcome, "run.time")
        assert isinstance(end, int | float)  # batches need a run of fixed length
        window = (end - settings.warmup) / (settings.batches or 1)
        used, possible = f"{name}.moved", mean_of(outcome, f"{name}.max_rate") * window
    else:
        used = f"{name}.utilization"
        possible = 1 - mean_of(outcome, f"{name}.down") if f"{name}.down" in outcome else 1
    if possible <= 0:
        return 0, 0
    margin = estimate_of(outcome, used).half_width if used in outcome else 0
    return min(mean_of(outcome, used) / possible, 1), margin / possible if margin > 0 else 0
