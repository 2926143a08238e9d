"""Which nodes a route names for a job."""

from .jobs import Fault, look_up, only


def targets(route, job, node):
    """The node chosen, or the alternatives of a `first`, each with the job as it will be there.

    An alternative is chosen only when those before it have been found wanting.
    """
    match route:
        case None:
            yield node.plant.outside, job
        case "next":
            job = job.double()
            yield node.plant.nodes[next_step(job, node)], job
        case str():
            yield node.plant.nodes[route], job
        case list():
            yield from targets(only((entry["to"], entry["p"]) for entry in route), job, node)
        case {"by": _}:
            yield from targets(look_up(route, job, node), job, node)
        case {"cycle": routes}:
            turn = node.plant.turns[id(route)]
            node.plant.turns[id(route)] += 1
            yield from targets(routes[turn % len(routes)], job, node)
        case {"first": routes}:
            for entry in routes:
                yield from targets(entry, job, node)
        case {"if": condition, "then": then, "else": otherwise}:
            yield from targets(then if node.value(condition, job) else otherwise, job, node)
        case {"least": names, "score": score}:
            candidates = (node.plant.nodes[name] for name in names)
            yield min(candidates, key=lambda there: node.value(score, job, there=there)), job
        case {"least": _}:
            yield least(route, node.plant), job


def next_step(job, node):
    steps = node.plant.steps_of(job)
    if job.steps_taken == len(steps):
        raise Fault(f"{node.name}: past the end of the route of {job.kind}")
    job.step = steps[job.steps_taken]
    job.steps_taken += 1
    job.trail += (job.step["at"],)
    return job.step["at"]


def catch_up(job, trails, node):
    """Skip the steps that a pack or copies took for the job, if they are its own next ones."""
    ahead = tuple(step["at"] for step in node.plant.steps_of(job)[job.steps_taken :])
    for _ in max((trail for trail in trails if trail == ahead[: len(trail)]), key=len, default=()):
        next_step(job, node)


def least_entries(route, plant):
    entries = [{"to": entry} if isinstance(entry, str) else entry for entry in route["least"]]
    return [(plant.nodes[entry["to"]], entry.get("extra", 0)) for entry in entries]


def least(route, plant):
    entries = least_entries(route, plant)
    if route.get("available"):
        entries = [entry for entry in entries if entry[0].is_up()] or entries
    count = route.get("count", "work")

    def load(node, extra):
        jobs = len(node.waiting() if count == "waiting" else node.present())
        return extra + jobs * (node.work_per_job() if count == "work" else 1)

    def is_emptier(node, other):
        untimed = count == "work" and not node.timed and not other.timed
        return untimed and len(node.present()) < len(other.present())

    best = entries[0]
    for entry in entries[1:]:
        if load(*entry) < load(*best) or (
            load(*entry) == load(*best) and is_emptier(entry[0], best[0])
        ):
            best = entry
    return best[0]
