"""A small model to try expressions in: one job goes from `door` by way of `desk` to `out`."""

import pytest

import qsim as q

ATTRS = {"size": 3, "zero": 0, "colour": "red", "urgent": True, "due-date": 9, "work_time": "90 s"}
VARIABLES = {
    "r": 0,
    "stock": 60,
    "mode": {"label": "day"},
    "slots": [12, 15, 8],
    "price": {"table": {"red": 5, "blue": 7}},
    "book": [[1, 2], [3], [4, 5, 6]],
}


def shop(*, door=(), desk=(), out=(), more=(), variables=(), **top):
    """Each keyword holds the fields to add to its node, or to the model."""
    nodes = [
        {
            "type": "source",
            "name": "door",
            "times": [2],
            "attrs": ATTRS,
            "to": "desk",
            **dict(door),
        },
        {"type": "server", "name": "desk", "service": 1, "to": "out", **dict(desk)},
        {"type": "sink", "name": "out", **dict(out)},
        *more,
    ]
    settings = {"time_unit": "min", "params": {"k": 4}, "run": {"until": "empty"}, **top}
    return q.Model.from_dict({"variables": VARIABLES | dict(variables), "nodes": nodes, **settings})


def after(actions, **changes):
    """The study in which the job runs the actions as it enters `desk`, at time 2."""
    return q.run(shop(desk={"on_enter": actions, **changes.pop("desk", {})}, **changes))


def value(text, **changes):
    return after(f"r = {text}", **changes)["r.now"]


def refusal(make, *args, **changes):
    with pytest.raises(q.ModelError) as caught:
        make(*args, **changes)
    return str(caught.value)


def underlined(message):
    """The text that the carets of a message stand under."""
    *_, line, carets = message.split("\n")
    return line[carets.index("^") : len(carets)]
