"""What holds for the deadlocks that a run reports, or does not."""

from math import isnan

from tests.oracle.timetables import duty


def stuck(run, nodes):
    """The visits to these nodes that the run left unfinished."""
    return {
        (name, visit["job"], visit["entry"])
        for name in nodes
        for visit in run.visits[name]
        if isnan(visit["exit"])
    }


def has_last_step(node):
    hours = node.get("schedule") or node.get("shifts")
    return bool(hours) and not duty(node, 1).period


def a_reported_deadlock_lasts(trial):
    if not trial.run.deadlocks:
        return
    later = trial.until(4 * trial.end + 10)
    for deadlock in trial.run.deadlocks:
        assert any(set(deadlock.nodes) <= set(other.nodes) for other in later.deadlocks), deadlock
        for name in deadlock.nodes:
            before = stuck(trial.run, [name])
            if "renege" in trial.nodes[name]:  # it may be in the circle for its repair alone
                continue
            assert not before or before & stuck(later, [name]), (deadlock, name)


def a_deadlock_is_dated_when_it_closed(trial):
    """More jobs and nodes may have joined the circle since."""

    def shows(deadlock, time):
        return any(set(found.nodes) <= set(deadlock.nodes) for found in trial.until(time).deadlocks)

    for deadlock in trial.run.deadlocks:
        assert deadlock.time <= trial.end
        # A last drop in a schedule can be what seals a circle in which all were waiting already.
        if deadlock.time and not any(map(has_last_step, trial.nodes.values())):
            assert shows(deadlock, deadlock.time * (1 + 1e-9)), deadlock
            assert not shows(deadlock, deadlock.time * (1 - 1e-9)), deadlock


def may_strand_jobs(node):
    """Other than in a circle: for want of a part, or because hours never coincide or end."""
    if node["type"] == "server":
        return "breakdown" in node or "on_duty" in node or has_last_step(node)
    stops = any(key in node for key in ("shifts", "schedule", "breakdown", "open"))
    return stops or isinstance(node.get("capacity"), str) or node["type"] in ("combine", "join")


def jobs_that_never_leave_are_in_a_reported_deadlock(trial):
    empties = trial.data["run"]["until"] == "empty" and "stop()" not in repr(trial.data)
    may_jockey = "jockey" in repr(trial.data)  # which counts as a way out, if only in principle
    if empties and not may_jockey and not any(map(may_strand_jobs, trial.nodes.values())):
        assert not trial.run.figures["wip.now"] or trial.run.deadlocks


DEADLOCKS = (
    a_reported_deadlock_lasts,
    a_deadlock_is_dated_when_it_closed,
    jobs_that_never_leave_are_in_a_reported_deadlock,
)
