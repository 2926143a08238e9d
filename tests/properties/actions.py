"""What holds for actions, in any model."""

from collections import Counter
from math import isnan

import qsim as q

from .agreement import assert_identical
from .trial import Run

TURNED_AWAY = ("balked", "overflowed")
RAN = {
    "on_enter": lambda visit: visit["outcome"] not in TURNED_AWAY,
    "on_start": lambda visit: not isnan(visit["start"]),
    "on_finish": lambda visit: not isnan(visit["end"]),
    "on_leave": lambda visit: visit["outcome"] == "completed",
}
FIELDS = {
    "server": tuple(RAN),
    **dict.fromkeys(("delay", "conveyor", "agv", "gate", "buffer"), ("on_enter", "on_leave")),
    **dict.fromkeys(("seize", "release"), ("on_enter", "on_leave")),
    **dict.fromkeys(("source", "burst"), ("on_leave",)),
    **dict.fromkeys(("sink", "combine"), ("on_enter",)),
}


def counting_changes_nothing_and_agrees_with_the_log(trial):
    """Every action gets one more statement, which counts how often it runs."""
    nodes, logged = [], Counter()
    for name, node in trial.nodes.items():
        nodes.append(node := dict(node))
        for field in FIELDS.get(node["type"], ()):
            before = node.get(field, [])
            node[field] = [
                *([before] if isinstance(before, str) else before),
                f"{name}_{field} += 1",
            ]
            logged[f"{name}_{field}"] = sum(map(RAN[field], trial.run.visits[name]))
    variables = trial.data.get("variables", {}) | dict.fromkeys(logged, 0)
    counted = Run(q.Model.from_dict(trial.data | {"nodes": nodes, "variables": variables}))
    assert_identical(trial.run.figures, counted.figures)
    assert_identical({f"{name}.now": float(n) for name, n in logged.items()}, counted.figures)
