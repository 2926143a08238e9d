"""Getting a job to its destination, now or when there is room."""

from typing import NamedTuple

from .routes import targets


class Way(NamedTuple):
    passes: tuple  # (node, what is counted there, the job there) for each that it only passes
    end: object
    job: object  # as it is on arriving
    prepared: object  # as it is after the `set` of the end, where that decides on room


def ways(route, job, node, passes=()):
    for target, arriving in targets(route, job, node):
        if target.holds_nothing:
            arriving = arriving.double()
            arriving.entry = node.clock.now
            target.stamp(arriving)
            yield from ways(
                target.spec["to"], arriving, target, (*passes, (target, "passed", arriving))
            )
        elif target.balks(arriving):
            route = target.spec["balk"].get("to")
            yield from ways(route, arriving, target, (*passes, (target, "balked", arriving)))
        else:
            prepared = target.prepare(arriving.double()) if target.is_picky else None
            yield Way(passes, target, arriving, prepared)


class Move:
    """A job on its way out of `sender`. Its destination is chosen once, on the first try."""

    def __init__(self, sender, job, route, leave, is_onward=True):
        """`leave(destination, enter)` takes the job off the sender and calls `enter`."""
        self.sender, self.job, self.leave, self.plant = sender, job, leave, sender.plant
        self.is_onward = is_onward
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
            self.tried, passes = [], (*full.passes, (full.end, "overflowed", full.job))
            clear = self.first_clear(ways(full.end.spec["overflow"], full.job, full.end, passes))
            full = next((way for way in self.tried if "overflow" in way.end.spec), None)
        return clear

    def can_go(self):
        spills = any("overflow" in way.end.spec and is_open(way) for way in self.tried)
        return self.sender.may_send(self.job) and (spills or any(map(self.is_clear, self.tried)))

    def waits_for(self, node):
        passed = [each for way in self.tried for each, what, _ in way.passes if what == "passed"]
        return node in passed or any(node is way.end for way in self.tried)

    def go(self):
        """Move if there is a way, and say whether there was."""
        way = self.find_way()
        if way is None:
            return False
        self.plant.moved()
        if self.is_onward:
            self.sender.act("on_leave", self.job)
        self.take_labels(way.prepared or way.job)
        for node, what, _ in way.passes:
            node.note_passing(self.job, what)
        self.leave(way.end, lambda: way.end.arrive(self.job, prepared=bool(way.prepared)))
        return True

    def take_labels(self, double):
        """What the nodes ahead have set comes on top of what the job did as it left."""
        job = self.job
        own = {key: job.get(key) for key in ("priority", *job.attrs) if key not in double.assigned}
        job.relabel(double)
        for key, value in own.items():
            job.put(key, value)

    def go_or_wait(self):
        self.plant.moved()  # choosing a destination counts, even if it has no room
        gone = self.go()
        if not gone:
            self.plant.refused.append(self)
        return gone


def is_open(way):
    return all(node.lets_pass(job) for node, _, job in way.passes)
