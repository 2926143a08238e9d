"""Jobs that move over from one server's line to another's."""

from .routes import least_entries


class Jockeying:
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
        entry = visit.job.entry
        self.prepare(visit.job)
        self.welcome(visit.job)
        self.enter(visit.job, entry, visit.patience and visit.patience.due)
        return True
