"""Choosing where a job goes, and getting it there."""

from .jobs import Fault, look_up, only


class Move:
    """A job on its way out of `sender`. Its destination is chosen now, once.

    `leave` is called just before the job enters its destination, and `then` just after.
    """

    def __init__(self, sender, job, route, leave=None, then=None):
        self.sender, self.job, self.leave, self.then = sender, job, leave, then
        self.plant = sender.plant
        self.paths = paths(route, job, sender)

    def is_clear(self, path):
        return all(node is self.sender or node.has_room(self.job) for node in path)

    def way(self):
        """The path that the job could take now, if any. Real room wins over an overflow."""
        clear = [path for path in self.paths if self.is_clear(path)]
        spilling = [
            path
            for path in self.paths
            if self.is_clear(path[:-1]) and path[-1].turns_away(self.job)
        ]
        return next(iter(clear + spilling), None)

    def go(self):
        """Move if there is a way, and say whether there was."""
        path = self.way()
        if path is None:
            return False
        *through, end = path
        fits = self.is_clear(path)
        self.cancel()
        self.plant.moved()
        end.expected.append(self.job)
        if self.leave:
            self.leave()
        end.expected.remove(self.job)
        for node in through:
            node.pass_through(self.job)
        end.arrive(self.job, fits)
        if self.then:
            self.then()
        return True

    def go_or_wait(self):
        gone = self.go()
        if not gone:
            self.plant.refused.append(self)
        return gone

    def cancel(self):
        if self in self.plant.refused:
            self.plant.refused.remove(self)


def paths(route, job, node):
    """Each way that the job may take: the nodes that hold nothing, then the one that takes it."""
    match route:
        case "next":
            return paths(next_step(job, node), job, node)
        case str():
            target = node.plant.nodes[route]
            if not target.holds_nothing:
                return [[target]]
            preview = job.copy()
            target.stamp(preview)
            onward = paths(target.spec["to"], preview, target)
            job.step, job.step_service = preview.step, preview.step_service
            return [[target, *path] for path in onward]
        case list():
            return paths(only((entry["to"], entry["p"]) for entry in route), job, node)
        case {"by": _}:
            return paths(look_up(route, job, node), job, node)
        case {"cycle": routes}:
            turn = node.plant.turns[id(route)]
            node.plant.turns[id(route)] += 1
            return paths(routes[turn % len(routes)], job, node)
        case {"first": routes}:
            return [path for entry in routes for path in paths(entry, job, node)]
    return paths(least(route, job, node.plant).name, job, node)


def next_step(job, node):
    steps = node.plant.kinds.get(job.kind, {}).get("route", [])
    if job.step >= len(steps):
        raise Fault(f"{node.name}: past the end of the route of {job.kind}")
    step = steps[job.step]
    step = {"at": step} if isinstance(step, str) else step
    job.step += 1
    job.step_service = (step["at"], step.get("service"))
    return step["at"]


def least_entries(route, plant):
    entries = [{"to": entry} if isinstance(entry, str) else entry for entry in route["least"]]
    return [(plant.nodes[entry["to"]], entry.get("extra", 0)) for entry in entries]


def least(route, job, plant):
    entries = least_entries(route, plant)
    if route.get("available"):
        entries = [entry for entry in entries if entry[0].is_up()] or entries
    count = route.get("count", "work")

    def jobs(node):
        return len(node.waiting() if count == "waiting" else node.present())

    def score(node, extra):
        return extra + jobs(node) * (node.work_per_job(job) if count == "work" else 1)

    best = entries[0]
    for entry in entries[1:]:
        untimed = not (entry[0].timed or best[0].timed)
        tied = score(*entry) == score(*best) and untimed and jobs(entry[0]) < jobs(best[0])
        if score(*entry) < score(*best) or tied:
            best = entry
    return best[0]
