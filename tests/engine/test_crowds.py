"""A delay with thousands of jobs keeps their timers in buckets, and no event changes place."""

import numpy as np
import pytest

import qsim as q

COUNT = 6000


def crowd(time, halls):
    """Everybody walks three times and is then served in turn, so the order shows in the figures.
    With 150 halls no delay is crowded, yet a job's times are the same."""
    names = [f"hall{index}" for index in range(halls)]
    onward = {"by": "laps", "map": {"3": "desk"}, "default": "fork"}
    attrs = {"laps": 0, "walk": time, "need": {"exp": 0.01}}
    nodes = [
        {"type": "burst", "name": "in", "count": COUNT, "attrs": attrs, "to": "fork"},
        {"type": "junction", "name": "fork", "set": {"laps": "laps + 1"}, "to": {"cycle": names}},
        *({"type": "delay", "name": n, "time": {"attr": "walk"}, "to": onward} for n in names),
        {"type": "server", "name": "desk", "service": {"attr": "need"}, "to": "out"},
        {"type": "sink", "name": "out"},
    ]
    return q.Model.from_dict({"nodes": nodes, "run": {"until": "empty", "replications": 2}})


@pytest.mark.filterwarnings("ignore::qsim.StudyWarning")
@pytest.mark.parametrize(
    "time", [{"exp": 5}, 2, {"integer": [0, 9]}, {"lognormal": [1, 300]}, {"uniform": [5, 5.001]}]
)
def test_one_crowded_delay_acts_as_several_quiet_ones(time):
    crowded, quiet = (q.replicate(crowd(time, halls), workers=1) for halls in (1, 150))
    assert crowded.samples("hall0.inside.max").min() > 4000
    for name in ("run.events", "run.time", "desk.wait.mean", "desk.wait.sd", "desk.queue.max"):
        assert np.array_equal(crowded.samples(name), quiet.samples(name)), name
