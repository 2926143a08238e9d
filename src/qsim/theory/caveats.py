"""Which loads are estimates or unknown and why, and the mistakes that show without a run."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

import numpy as np

from qsim.expr import Make, PythonCall, targets
from qsim.model import Agv, Combine, Gate, Model, Node, Resource, Seize, Server, Source
from qsim.model.errors import shown
from qsim.model.fields.floors import capacities
from qsim.model.jobs import Use
from qsim.model.nodes import BaseSource, most_units, needs_of
from qsim.model.nodes.downtime import causes_of
from qsim.model.nodes.needs import every_need
from qsim.model.walks import reachable
from qsim.theory.arrivals import has_whole_batches
from qsim.theory.classes import JobClass
from qsim.theory.demand import Demand
from qsim.theory.downtime import about_downtime
from qsim.theory.evaluation import is_by_queue
from qsim.theory.flows import Flows
from qsim.theory.needs import amounts
from qsim.theory.packing import is_uneven, kit_rates
from qsim.theory.traffic import Traffic

_MOST_NAMED = 5
_WAYS_OUT = ("renege", "overflow", "eject", "push_out")


class Caveats:
    def __init__(self, model: Model, traffic: Traffic, flows: Flows, demand: Demand) -> None:
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.approximate: set[str] = set()
        self.unknown: set[str] = set()
        self._traffic, self._flows = traffic, flows
        self._onward = _onward(model, traffic)
        self.unmeasured_links = [
            (name, target)
            for name in traffic.states
            for field, route in traffic.index.routes[name]
            if field in _WAYS_OUT
            for target in targets(route)
            if target in traffic.nodes
        ]
        """Links whose flow depends on how long the queues get."""

        self._python_actions(model)
        self.unknown |= self._after(traffic.unknown) | traffic.unknown_within
        self.unknown |= self._after({name for name, _ in self.unmeasured_links}) - {*traffic.states}
        self._saturating_inputs()
        self._assumptions(model, demand)
        self._assemblies()
        self._resources()
        for reason, names in _by_reason({**traffic.unknown, **demand.unknown}):
            self.notes.append(f"Unknown at {_listed(names)}: {reason}.")

    def _python_actions(self, model: Model) -> None:
        """A function may ask any source to make jobs."""
        if not any(use.tree.find(PythonCall) for use in self._traffic.index.actions):
            return
        for source in (node for node in model.nodes if isinstance(node, Source)):
            if source._has_arrivals:
                self._traffic.assumed.setdefault(source.name, "no Python function has it make jobs")
            else:
                self._traffic.unknown[source.name] = "a Python function may have it make jobs"

    def _resources(self) -> None:
        """Jobs that cannot be followed may still need a resource, or hold one."""
        traffic = self._traffic
        for name in [name for name in (*self.unknown, *traffic.unknown) if name in traffic.nodes]:
            if name in self.unknown:
                self.unknown.update(need["resource"] for _, need in needs_of(traffic.nodes[name]))
            elif isinstance(node := traffic.nodes[name], Seize):
                self.unknown.update(need["resource"] for need in every_need(node.needs))
            for state in traffic.states.get(name, ()):
                self.unknown.update(resource for resource, _ in traffic.visits[state].job.held)

    def _after(self, names: Collection[str]) -> set[str]:
        return reachable((to for name in names for to in self._onward[name]), self._onward)

    def _nodes_of(self, states: Collection[int]) -> list[str]:
        return list(dict.fromkeys(self._traffic.visits[state].node for state in sorted(states)))

    def _saturating_inputs(self) -> None:
        flows = self._flows
        for name in self._nodes_of(flows.traps):
            self.warnings.append(f"Jobs keep arriving, and those at {shown(name)} never leave.")
        self.approximate.update(self._nodes_of(flows.scaled))
        if flows.has_no_rates:
            self.notes.append(
                "The jobs come as a crowd, at no steady rate, so loads are relative to the "
                "station with the most work."
            )
        elif flows.scaled:
            self.notes.append(
                "A closed circuit, or a source that never runs dry, goes as fast as its stations "
                "allow. Its loads are upper bounds, which waiting and blocking lower."
            )
        if flows.uncounted and not flows.has_no_rates:
            self.notes.append(
                f"Not counted: {_listed(flows.uncounted)}, whose jobs come at no rate."
            )
            self.approximate |= self._after(flows.uncounted)
        if np.isnan(flows.total).any():
            self.notes.append("Some flows are unknown, since no source or station sets their pace.")

    def _assumptions(self, model: Model, demand: Demand) -> None:
        for assumption, names in _by_reason(self._traffic.assumed):
            self.notes.append(f"Assumed at {_listed(names)}: {assumption}.")
        self.approximate |= self._after(self._traffic.assumed)
        self.approximate |= self._traffic.assumed.keys() & self._nodes_of(self._traffic.staying)

        by_length = set(_with_tables_by_queue(model, self._traffic.index.values))
        nodes = [self._traffic.nodes[name] for name in self._traffic.states]
        local = {node.name: assumed for node in nodes if (assumed := _about_itself(node))}
        passed_on = {node.name: assumed for node in nodes if (assumed := self._about_outflow(node))}
        lookups = dict.fromkeys(sorted(by_length), "values are those for an empty queue")
        for assumptions in (local, demand.assumed, passed_on, lookups):
            for assumption, names in _by_reason(assumptions):
                self.notes.append(f"Assumed at {_listed(names)}: {assumption}.")
        self.approximate |= {*local, *demand.assumed, *lookups} | self._after(
            {*passed_on, *lookups}
        )

    def _about_outflow(self, node: Node) -> str | None:
        traffic = self._traffic
        if vars(node).get("eject") or vars(node).get("push_out"):
            return "every job that comes is served"
        if vars(node).get("renege") or vars(node).get("overflow"):
            also = ", nor waits while it holds resources" * isinstance(node, Seize)
            return f"no job reneges or overflows{also}"
        if isinstance(node, Source) and not has_whole_batches(node):
            return "rounding does not change the mean batch"
        if isinstance(node, Gate) and not (isinstance(node.open, int | float) and node.open):
            return "every job is let through in the end"
        if isinstance(node, Seize):
            return "jobs do not wait while they hold resources"
        if not isinstance(node, Combine):
            return None
        if node.timeout is not None:
            return (
                "a pack gathers the mean number of jobs that come within its timeout, if they fit"
            )
        if node.name in traffic.packings:
            return "packs go at the pace of the scarcest part"
        jobs = [traffic.visits[state].job for state in traffic.states[node.name]]
        if not node.kind and len({job.kind for job in jobs}) > 1 and any(job.step for job in jobs):
            return "each job goes on along its own kind's route, whatever its pack's kind"
        return None

    def _assemblies(self) -> None:
        """Say where the parts of a pack do not arrive in proportion."""
        traffic, unpaced = self._traffic, []
        for name in traffic.states:
            node = traffic.nodes[name]
            if not isinstance(node, Combine):
                continue
            if node.size == math.inf and name not in traffic.packings:
                self.notes.append(f"Unknown after {shown(name)}: its packs have no steady size.")
                self.unknown |= self._after([name])
            if name in self.unknown or not is_uneven(kits := kit_rates(node, traffic, self._flows)):
                continue
            if name not in traffic.packings:
                unpaced.append(name)
            if name not in self.approximate and node.timeout is None:
                most, least = (shown(pick(kits, key=kits.__getitem__)) for pick in (max, min))
                self.warnings.append(f"At {shown(name)}, {most} piles up for want of {least}.")
        if unpaced:
            self.notes.append(f"Unknown after {_listed(unpaced)}: its parts come at unequal rates.")
            self.unknown |= self._after(unpaced)


def _with_tables_by_queue(model: Model, values: list[Use]) -> Iterator[str]:
    """The nodes at which a value is looked up by the length of a queue."""
    for use in values:
        match use.path if any(map(is_by_queue, use.tree.walk())) else ():
            case "nodes", int(index), *_:
                yield model.nodes[index].name
            case "kinds", str(kind), "route", int(step), *_:
                yield model.kinds[kind]["route"][step]["at"]
            case "kinds", *_:
                yield from (node.name for node in model.nodes if isinstance(node, BaseSource))


def _about_itself(node: Node) -> str | None:
    if isinstance(node, Server) and node.batch:
        return "every load is full" + ", with kinds in random order" * bool(node.setup)
    if isinstance(node, Server) and (
        node.preempt in ("restart", "resample") or node.on_close in ("restart", "finish")
    ):
        return "no work is repeated or done in overtime"
    if isinstance(node, Server) and node.setup is not None:
        return "kinds follow each other in random order"
    if isinstance(node, Agv) and (node.shifts or node.breakdown or any(capacities(node.graph))):
        return "no vehicle waits for a lane, or finishes a trip when it is due to stop"
    return about_downtime(node)


def _onward(model: Model, traffic: Traffic) -> defaultdict[str, set[str]]:
    """Where jobs may go from each node. `next` that was not followed may lead to any step."""
    onward: defaultdict[str, set[str]] = defaultdict(set)
    anywhere = ""  # no node's name
    onward[anywhere] = {step["at"] for kind in model.kinds.values() for step in kind["route"] or ()}
    for node in model.nodes:
        is_followed = node.name in traffic.states and node.name not in traffic.unknown
        for field, route in traffic.index.routes[node.name]:
            if not is_followed or field in _WAYS_OUT:
                onward[node.name] |= {
                    to if to in traffic.nodes else anywhere for to in targets(route)
                }
        if via := vars(node).get("via"):
            ends = (
                targets(route) for field, route in traffic.index.routes[node.name] if field == "to"
            )
            if not is_followed:
                onward[node.name].add(via)
            if via in traffic.unknown:
                onward[via] |= {to if to in traffic.nodes else anywhere for to in next(ends)}
    for visit, links in zip(traffic.visits, traffic.links, strict=True):
        onward[visit.node] |= {traffic.visits[state].node for state in links} - {anywhere}
    for use in traffic.index.actions:
        name = model.nodes[int(use.path[1])].name
        onward[name] |= {make.source for make in use.tree.find(Make)}
    return onward


def crew_warnings(traffic: Traffic) -> Iterator[str]:
    """Failed units keep what their jobs hold, which may leave too little for their repair."""
    stuck: Counter[str] = Counter()
    repairs = []
    for node in traffic.nodes.values():
        if isinstance(node, Server) and node.breakdown:
            jobs = (traffic.visits[state].job for state in traffic.states.get(node.name, ()))
            kept = Counter(dict(amounts(node.needs, JobClass())))
            kept.update(dict(sorted(held for job in jobs for held in job.held)))
            sudden = [c for c in causes_of(node) if not c["defer"] and c["clock"] != "jobs"]
            crews = (each for cause in sudden for each in amounts(cause["needs"], JobClass()))
            for crew, needed in dict(crews).items():
                if kept[crew]:
                    stuck[crew] += most_units(node) * kept[crew]
                    repairs.append((node.name, crew, needed))
    for name, crew, needed in repairs:
        resource = traffic.nodes[crew]
        if isinstance(resource, Resource) and stuck[crew] + needed > most_units(resource):
            yield (
                f"{shown(name)} needs {shown(crew)} both for its work and for its repair. A failed "
                "unit keeps what its job holds, so a failure can end in deadlock."
            )


def _by_reason(reasons: Mapping[str, str]) -> list[tuple[str, list[str]]]:
    names = defaultdict(list)
    for name, reason in reasons.items():
        names[reason].append(name)
    return list(names.items())


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(map(shown, names[:_MOST_NAMED])) + more
