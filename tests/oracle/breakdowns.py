"""The stops of one unit or belt. `changed` is called when it goes down or comes up."""

from functools import partial

from .clock import EDGE, Timer
from .needs import options
from .resources import give_back, request


def causes(spec):
    given = spec.get("breakdown", [])
    return given if isinstance(given, list) else [given]


class Stops:
    """Causes fall due, and take their turns. They are known by their positions."""

    def __init__(self, node):
        self.node, self.clock, self.causes = node, node.clock, causes(node.spec)
        self.fuses, self.jobs_left, self.owed, self.due, self.stop = {}, {}, {}, [], None
        self.working = False

    def wind_up(self, index):
        cause = self.causes[index]
        if cause.get("clock") == "jobs":
            self.jobs_left[index] = self.node.value(cause["mtbf"])
        elif "mtbf" in cause and self.has_clock(cause):
            life = self.node.value(cause["mtbf"])
            self.fuses[index] = Timer(self.clock, life, EDGE, partial(self.blow, index))
            self.fuses[index].run(cause.get("clock") != "busy" or self.runs_on())

    def blow(self, index):
        self.fall_due(index)
        self.node.edge()

    def run_fuses(self, working):
        self.working = working
        for index, fuse in self.fuses.items():
            fuse.run(working or self.causes[index].get("clock") != "busy")

    def count_job(self, index):
        if not self.owed.get(index):
            self.jobs_left[index] -= 1
            if self.jobs_left[index] <= 0:
                self.fall_due(index)

    def fall_due(self, index):
        self.owed[index] = self.owed.get(index, 0) + 1
        if self.owed[index] == 1:
            self.due.append(index)
            self.begin_next()

    def begin_next(self):
        ready = [index for index in self.due if not self.defers(self.causes[index])]
        if self.stop is None and ready:
            self.stop = ready[0]
            self.due.remove(self.stop)
            self.begin()

    def call_crew(self):
        node, cause = self.node, self.causes[self.stop]
        node.count["stops", self.stop] += 1
        node.count["failures"] += not cause.get("planned")
        if cause.get("needs"):
            ways = options(node, cause["needs"], None)
            self.claims = request(node, ways, self.staff, (node, self.stop), self.clock.ticket())
        else:
            self.repair({})

    def staff(self, claim):
        self.node.plant.claims.withdraw(*self.claims)
        claim.take()
        self.repair(claim.needs)

    def repair(self, crew):
        def mend():
            give_back(crew)
            self.end()
            self.node.edge()

        time = self.node.value(self.causes[self.stop]["mttr"])
        self.node.seen["repair"].append(time)
        self.clock.after(time, EDGE, mend)

    def end(self):
        index, self.stop = self.stop, None
        self.owed[index] -= 1
        if self.owed[index]:
            self.due.append(index)
        else:
            self.wind_up(index)
        self.begin_next()


class Downtime(Stops):
    """What the units of a node share: fixed times, and the stops that are for all of them."""

    def __init__(self, node):
        super().__init__(node)
        self.units = []

    def start_edges(self):
        for index, cause in enumerate(self.causes):
            if "every" in cause:
                self.clock.at(cause.get("start", cause["every"]), EDGE, partial(self.tick, index))
            if cause.get("all"):
                self.wind_up(index)

    def tick(self, index):
        self.clock.after(self.causes[index]["every"], EDGE, partial(self.tick, index))
        for stops in [self] if self.causes[index].get("all") else self.units:
            stops.fall_due(index)
        self.node.edge()

    def has_clock(self, cause):
        return True

    def runs_on(self):
        return self.working

    def defers(self, cause):
        return False

    def begin(self):
        for unit in self.units:
            unit.fall_due(self.stop)

    def end(self):
        for unit in self.units:
            unit.end()
        super().end()

    def levels(self, lost):
        """`lost` units are stopped while on duty, and each cause has its proportion of them."""
        stops = [unit.stop for unit in self.units if unit.stop is not None]
        return {
            f"_cause{index}": lost * stops.count(index) / len(stops) if stops else 0
            for index in range(len(self.causes))
        }

    def shares(self, window, size):
        return [window.average(self.node, f"_cause{i}", size) for i in range(len(self.causes))]

    def split(self, window, size):
        """Those figures, and the shares of all failures and all maintenance."""
        figures = dict.fromkeys(("failed", "maintenance"), 0 if window.length else None)
        for cause, share in zip(self.causes, self.shares(window, size), strict=True):
            if window.length:
                figures["maintenance" if cause.get("planned") else "failed"] += share
        return figures | self.figures(window, size)

    def figures(self, window, size):
        figures = {}
        for index, share in enumerate(self.shares(window, size)):
            if name := self.causes[index].get("name"):
                figures[f"causes.{name}.count"] = self.node.count["stops", index]
                figures[f"causes.{name}.share"] = share
        return figures


def downtime_of(node):
    node.downtime = node.downtime or Downtime(node)
    return node.downtime


class Breakdown(Stops):
    def __init__(self, node, changed, in_hand=lambda: False, always_defers=False):
        super().__init__(node)
        self.changed, self.in_hand, self.always_defers = changed, in_hand, always_defers
        self.failed, self.is_new, self.shared = False, False, downtime_of(node)
        self.shared.units.append(self)

    def arm(self, at_first_use=False):
        """A unit that wears only as it works gets its first life when it is first taken."""
        by_work = (c.get("clock") in ("busy", "jobs") and not c.get("all") for c in self.causes)
        self.is_new = at_first_use and all(by_work)
        for index in range(0 if self.is_new else len(self.causes)):
            self.wind_up(index)

    def has_clock(self, cause):
        return not cause.get("all")

    def runs_on(self):
        return False

    def defers(self, cause):
        return (cause.get("defer") or self.always_defers) and self.in_hand()

    def wear(self, working):
        self.run_fuses(working)
        self.shared.run_fuses(any(unit.working for unit in self.shared.units))

    def end_job(self):
        """Say whether a unit has stopped because of it."""
        before = [unit.stop for unit in self.shared.units]
        self.begin_next()
        for index, cause in enumerate(self.causes):
            if cause.get("clock") == "jobs":
                (self.shared if cause.get("all") else self).count_job(index)
        has_stopped = before != [unit.stop for unit in self.shared.units]
        if has_stopped:
            self.clock.after(0, EDGE, self.node.edge)
        return has_stopped

    def catch_up(self):
        self.begin_next()
        self.node.edge()

    def begin(self):
        if not self.failed:
            self.failed = True
            self.changed()
        if not self.causes[self.stop].get("all"):
            self.call_crew()
        elif all(unit.stop == self.stop for unit in self.shared.units):
            self.shared.call_crew()

    def end(self):
        super().end()
        if self.stop is None:
            self.failed = False
            self.changed()
