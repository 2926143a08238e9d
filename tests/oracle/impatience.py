"""Jobs that leave a server's line unserved: reneging and jockeying."""

from .clock import PATIENCE
from .moves import Move
from .routes import least_entries


class Impatience:
    def await_patience(self, visit, deadline):
        if "renege" in self.spec:
            if deadline is None:
                deadline = self.clock.now + self.value(self.spec["renege"]["after"], visit.job)
            visit.patience = self.clock.at(deadline, PATIENCE, lambda: self.renege(visit))

    def walk_out(self, visit):
        self.leave_line(visit)
        self.let_go(visit.job)
        self.offer_room()
        if self.needs:
            self.dispatch()
            self.plant.claims.meet()

    def renege(self, visit):
        job = visit.job
        self.count["reneged"] += 1
        self.plant.observe(self, "reneged wait", job, self.clock.now - job.entry)
        self.walk_out(visit)
        gone = Move(self, job, self.spec["renege"].get("to"), lambda _, enter: enter()).go()
        assert gone, "such a target always has room"
        self.invite_jockey()

    def invite_jockey(self):
        """A job has left: the last one waiting in the nearest much longer line moves over."""
        for route in self.plant.jockey_routes:
            lanes = [node for node, _ in least_entries(route, self.plant)]
            if self not in lanes or (route.get("available") and not self.is_up()):
                continue
            for lane in sorted(lanes, key=lambda lane: abs(lanes.index(lane) - lanes.index(self))):
                longer = len(lane.jobs) >= len(self.jobs) + route["jockey"]
                if longer and lane.waiting() and self.take_over(lane):
                    return

    def take_over(self, lane):
        visit = [visit for visit in lane.line if visit.start is None][-1]
        if not self.has_room(visit.job):
            return False
        lane.walk_out(visit)
        self.enter(self.prepare(visit.job), visit.job.entry, visit.patience and visit.patience.due)
        return True
