"""Getting a job to its destination, now or when there is room."""

from typing import NamedTuple

from .routes import targets


class Way(NamedTuple):
    passes: tuple  # (node, what is counted there) for each node that the job does not stay at
    end: object
    job: object  # as it is on arriving
    prepared: object  # as it is after the `set` of the end, where that decides on room


def ways(route, job, node, passes=()):
    for target, arriving in targets(route, job, node):
        if target.holds_nothing:
            arriving = arriving.copy()
            target.stamp(arriving)
            yield from ways(target.spec["to"], arriving, target, (*passes, (target, "passed")))
        elif target.balks(arriving):
            route = target.spec["balk"].get("to")
            yield from ways(route, arriving, target, (*passes, (target, "balked")))
        else:
            prepared = target.prepare(arriving.copy()) if target.is_picky else None
            yield Way(passes, target, arriving, prepared)


class Move:
    """A job on its way out of `sender`. Its destination is chosen once, on the first try."""

    def __init__(self, sender, job, route, leave):
        """`leave(destination, enter)` takes the job off the sender and calls `enter`."""
        self.sender, self.job, self.leave, self.plant = sender, job, leave, sender.plant
        self.untried, self.tried = ways(route, job, sender), []

    def is_clear(self, way):
        fits = way.end.has_room(way.prepared or way.job) or way.end is self.job.node
        return fits and is_open(way)

    def first_clear(self, options):
        for way in options:
            self.tried.append(way)
            if self.is_clear(way):
                return way
        return None

    def find_way(self):
        """Real room wins over an overflow."""
        clear = next(filter(self.is_clear, self.tried), None) or self.first_clear(self.untried)
        full = next((w for w in self.tried if "overflow" in w.end.spec and is_open(w)), None)
        while full and not clear:
            self.tried, passes = [], (*full.passes, (full.end, "overflowed"))
            clear = self.first_clear(ways(full.end.spec["overflow"], full.job, full.end, passes))
            full = next((way for way in self.tried if "overflow" in way.end.spec), None)
        return clear

    def can_go(self):
        spills = any("overflow" in way.end.spec and is_open(way) for way in self.tried)
        return self.sender.is_open and (spills or any(map(self.is_clear, self.tried)))

    def waits_for(self, node):
        return any(node is way.end or (node, "passed") in way.passes for way in self.tried)

    def go(self):
        """Move if there is a way, and say whether there was."""
        way = self.find_way()
        if way is None:
            return False
        self.plant.moved()
        self.job.relabel(way.prepared or way.job)
        for node, what in way.passes:
            node.note_passing(self.job, what)
        self.leave(way.end, lambda: way.end.arrive(self.job, prepared=bool(way.prepared)))
        return True

    def go_or_wait(self):
        self.plant.moved()  # choosing a destination counts, even if it has no room
        gone = self.go()
        if not gone:
            self.plant.refused.append(self)
        return gone


def is_open(way):
    return all(node.is_open for node, _ in way.passes)
