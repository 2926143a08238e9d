"""The figures that the first release had, since its checkpoints do not list them."""

from qsim.lowering import Figure
from qsim.model import Model

_FIRST_WORDS = {
    "source": "made lost blocked",
    "burst": "made waiting",
    "server": "completed throughput remaining utilization blocked down idle scheduled_utilization "
    "queue present arrived reneged balked overflowed preemptions setups failures wait service "
    "response repair kinds",
    "delay": "completed throughput inside time",
    "junction": "entered inside",
    "sink": "count throughput first last cycle kinds",
    "resource": "capacity in_use average_capacity average_in_use peak_in_use "
    "utilization preemptions",
    "conveyor": "slots max_rate moved failures on_belt repair",
    "agv": "trips utilization empty_distance loaded_distance queue wait trip",
    "gate": "open open_fraction toggles passed queue",
    "seize": "queue wait",
    "combine": "queue",
}


def first_release_names(model: Model, figures: tuple[Figure, ...]) -> list[str]:
    """The names of those among `figures`. It had all those of measures and of the whole model."""
    words = {node.name: _FIRST_WORDS.get(node.type, "").split() for node in model.nodes}
    return [
        name
        for name, owner, *_ in figures
        if owner not in words or name[len(owner) + 1 :].partition(".")[0] in words[owner]
    ]
