"""Lines that pass their jobs on in no time: buffers, and gates."""

from .line import Line
from .timetables import duty


class Buffer(Line):
    counters, tallies = ("passed", "reneged"), ("wait",)

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.holds_nothing = self.places == 0

    def has_room(self, job):
        return self.lets_pass(job) if self.holds_nothing else len(self.jobs) < self.places

    def enter(self, job):
        self.join(job)
        is_ranked = self.discipline or "renege" in self.spec
        if is_ranked or sum(not visit.move for visit in self.line) == 1:
            self.plant.agenda.append(self)

    def next_to_leave(self):
        candidates = self.in_turn()[: None if self.spec.get("overtake") else 1]
        return next((visit for visit in candidates if self.lets_pass(visit.job)), None)

    def may_send(self, job):
        visit = self.next_to_leave()
        return bool(visit) and visit.job is job

    def has_more_to_send(self):
        return len(self.line) > 1

    def send_one(self):
        """A refused job gives way if it is no longer first, but keeps its destination."""
        if not (visit := self.next_to_leave()):
            return False
        for move in self.held_up():
            if move is not visit.move:
                self.plant.refused.remove(move)
        if not visit.move:
            visit.move = self.move(visit.job)
            visit.move.go_or_wait()
            return True
        self.plant.refused += [visit.move] * (visit.move not in self.plant.refused)
        return self.plant.retry(visit.move)

    def hand_over(self, job):
        self.leave_line(next(visit for visit in self.line if visit.job is job))
        self.count["passed"] += 1
        self.note_wait(job)
        self.let_go(job)

    def note_passing(self, job, what):
        entry = job.entry  # at the sender, which has yet to let it go
        self.welcome(job)
        self.count["passed"] += 1
        self.note_wait(job)
        self.act("on_leave", job)
        job.entry = entry

    def walk_out(self, visit):
        if visit.move in self.plant.refused:
            self.plant.refused.remove(visit.move)
        super().walk_out(visit)

    def offer_room(self):
        self.plant.agenda.append(self)

    def review(self):
        """A change elsewhere may have let a job through, or made another the first."""
        visit = self.next_to_leave()
        moves = self.refused() if self.holds_nothing else self.held_up()
        if (visit and visit.move not in self.plant.refused) or any(m.can_go() for m in moves):
            self.plant.agenda.append(self)
            return True
        return super().review()

    def levels(self):
        return {"queue": len(self.jobs)}


class Gate(Buffer):
    counters = ("toggles", *Buffer.counters)

    def __init__(self, plant, spec):
        super().__init__(plant, spec)
        self.condition = spec["open"] if isinstance(spec.get("open"), str) else None
        self.hours = duty(spec, int(bool(spec.get("open", True))))
        self.is_open = self.hours.value(0)

    def start_edges(self):
        self.hours.follow(self.clock, self.toggle)
        if self.has_state():
            self.is_open = self.lets_pass(None)

    def has_state(self):
        return not self.condition or not self.plant.reads_job(self.condition)

    def toggle(self, state):
        self.is_open = state
        self.count["toggles"] += 1
        self.edge()

    def lets_pass(self, job):
        if not self.condition:
            return self.is_open
        return bool(self.value(self.condition, job))

    def follow_level(self):
        if has_changed := self.has_state() and self.is_open != self.lets_pass(None):
            self.toggle(not self.is_open)
        return has_changed

    def levels(self):
        return super().levels() | {"_open": self.is_open}

    def figures(self, window):
        return {"open": self.is_open, "open_fraction": window.average(self, "_open")}
