"""What holds for the deadlocks that a run reports, or does not."""

from math import isnan

from .trial import Run


def stuck(trial, run, nodes):
    """The visits to these nodes that the run left unfinished."""
    return {
        (name, visit["job"], visit["entry"])
        for name in nodes
        for visit in run.visits[name]
        if isnan(visit["exit"])
    }


def a_reported_deadlock_lasts(trial):
    if not trial.watched.deadlocks:
        return
    later = trial.until(4 * trial.end + 10)
    for deadlock in trial.watched.deadlocks:
        assert any(set(deadlock.nodes) <= set(other.nodes) for other in later.deadlocks), deadlock
        for name in deadlock.nodes:
            before = stuck(trial, trial.watched, [name])
            assert not before or before & stuck(trial, later, [name]), (deadlock, name)


def a_deadlock_is_dated_when_it_closed(trial):
    for deadlock in trial.watched.deadlocks:
        assert deadlock.time <= trial.end
        if not trial.random and deadlock.time:
            assert deadlock in trial.until(deadlock.time).deadlocks, ("early", deadlock)
            before = trial.until(deadlock.time * (1 - 1e-9)).deadlocks
            assert all(other.nodes != deadlock.nodes for other in before), ("late", deadlock)


def may_strand_jobs(node):
    """In some other way than by a circle."""
    hours = node.get("schedule", {"period": None})
    ends = "period" not in hours and hours.get("repeat", "values" in hours) is False
    return ends or node["type"] in ("combine", "join") or node.get("open") is False


def jobs_that_never_leave_are_reported(trial):
    if trial.data["run"]["until"] == "empty" and not any(map(may_strand_jobs, trial.nodes.values())):
        assert not trial.watched.figures["wip.now"] or trial.watched.deadlocks


DEADLOCKS = (a_reported_deadlock_lasts, a_deadlock_is_dated_when_it_closed, jobs_that_never_leave_are_reported)
