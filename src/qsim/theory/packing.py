"""How full the packs of each `combine` are, which depends on the flows that reach it."""

import math
from collections import Counter
from collections.abc import Mapping

from qsim.model import Combine, Source
from qsim.theory.classes import Packing
from qsim.theory.evaluation import mean
from qsim.theory.flows import Flows
from qsim.theory.traffic import Traffic


def kit_rates(node: Combine, traffic: Traffic, flows: Flows) -> dict[str, float]:
    """For each kind of part, the rate of packs that its own flow would be enough for."""
    rates: Counter[str] = Counter()
    for state in traffic.states[node.name]:
        rates[traffic.visits[state].job.kind] += flows.total[state]
    return {kind: rates[kind] / count for kind, count in (node.parts or {}).items()}


def is_uneven(kits: Mapping[str, float]) -> bool:
    return bool(kits) and not math.isclose(min(kits.values()), max(kits.values()), rel_tol=1e-6)


def packings(traffic: Traffic, flows: Flows) -> dict[str, Packing]:
    """Those of the nodes at which packs go short, or parts are left over."""
    found = {}
    sources = [node for node in map(traffic.nodes.get, traffic.starts) if isinstance(node, Source)]
    batch = max((mean(source.batch) for source in sources), default=1) or 1
    for name, states in traffic.states.items():
        node = traffic.nodes[name]
        if not isinstance(node, Combine) or not flows.scaled.isdisjoint(states):
            continue
        rate, kits = float(flows.total[states].sum()), kit_rates(node, traffic, flows)
        full = node.size or sum((node.parts or {}).values())
        if not 0 < rate < math.inf:
            continue
        if node.timeout is not None:
            gathered = sum(flows.total[at] * traffic.timeouts.get(at, math.inf) for at in states)
            packs = max([rate / (batch + gathered), *kits.values()])
            if rate / packs < full * (1 - 1e-6):
                found[name] = Packing(round(rate / packs, 6))
        elif is_uneven(kits):
            least = min(kits.values())
            used = {kind: round(least / kit, 12) for kind, kit in kits.items() if kit}
            found[name] = Packing(full, used)
    return found
