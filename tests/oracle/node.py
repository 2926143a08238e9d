"""What all nodes share."""

from collections import Counter, defaultdict
from math import inf

from .actions import act
from .figures import is_expression, nodes_of
from .jobs import evaluate
from .moves import Move
from .needs import options


class Node:
    holds_nothing = False  # a sender waits for the node behind this one
    in_order = False  # a refused job holds up those behind it
    timed = False  # has a mean service time, for `least`
    has_units = False  # which jobs leave from, each by itself
    checks_each = False  # of the refused jobs for room, and not all of them first
    downtime = None
    is_welcoming = False  # a job, which counts of arrivals then include
    counters = tallies = ()

    def __init__(self, plant, spec):
        self.plant, self.clock, self.spec, self.name = plant, plant.clock, spec, spec["name"]
        self.places = spec.get("queue", inf)
        self.is_picky = "queue" in spec and bool(
            {"needs", "preempt", "parts", "push_out"} & set(spec)
        )
        self.jobs, self.outbox, self.needs = [], [], ()
        self.count, self.counted_before = Counter(), Counter()
        self.reset()

    def reset(self):
        self.counted_before += self.count
        self.count, self.seen = Counter(), defaultdict(list)

    def start_edges(self):
        """Schedule the changes that come whatever the jobs do."""

    def start(self):
        """Bring in or schedule the first jobs."""

    def dispatch(self):
        """Start whatever can start."""

    def follow_level(self):
        """Work out a watched duty, capacity or opening, and say whether it has changed."""
        return False

    def review(self):
        """Work out the other watched fields, and say whether anything came of it."""
        return False

    def state(self, name, job):
        """What an expression reads of the node. A job never counts itself."""
        if name in ("waiting", "present"):
            return sum(not job or each is not job.itself for each in getattr(self, name)())
        if name in self.counters:
            is_entering = self.is_welcoming and name in ("count", "arrived")
            return self.counted_before[name] + self.count[name] + is_entering
        return self.amounts()[name]

    def will_make(self):
        """Whether it has an action still to come that could make a job."""
        return False

    def lets_pass(self, job):
        return True

    def may_send(self, job):
        return True

    def has_more_to_send(self):
        return bool(self.outbox)

    def present(self):
        return self.jobs

    def waiting(self):
        return []

    def has_room(self, job):
        return True

    def balks(self, job):
        return False

    def is_up(self):
        return True

    def work_per_job(self):
        return 0

    def levels(self):
        """Those that begin with an underscore are no figures themselves."""
        return {}

    def figures(self, window):
        """Figures other than plain counters, tallies and levels."""
        return {}

    def value(self, value, job=None, **keys):
        return evaluate(value, job, self, **keys)

    def act(self, field, job, **local):
        if field in self.spec:
            act(self.spec[field], self, job, **local)

    def label(self, job, labels):
        for key, value in labels.items():
            self.put(job, key, self.value(value, job))

    def put(self, job, key, value):
        if job.put(key, value):
            self.label(job, self.plant.defaults(job.kind))

    def stamp(self, job):
        self.label(job, self.spec.get("set", {}))

    def prepare(self, job):
        job.entry = self.clock.now
        self.stamp(job)
        self.state_needs(job)
        return job

    def state_needs(self, job):
        if "needs" in self.spec:
            job.options = options(self, self.spec["needs"], job)
            job.needs, job.rank = job.options[0].needs, job.options[0].rank

    def arrive(self, job, prepared=False):
        if not prepared:
            job.entry = self.clock.now
            self.stamp(job)
        self.welcome(job)
        if not prepared:
            self.state_needs(job)
        self.enter(job)

    def welcome(self, job):
        job.entry, self.is_welcoming = self.clock.now, True
        self.act("on_enter", job)
        for name, spec in self.plant.measures.items():
            if is_expression(spec) and self.name in nodes_of(spec):
                self.plant.observe(self, name, job, self.value(spec["of"], job))
        self.is_welcoming = False

    def take_in(self, job):
        self.jobs.append(job)
        job.node, job.entry = self, self.clock.now

    def let_go(self, job):
        self.jobs.remove(job)
        job.node = None

    def hand_over(self, job):
        self.let_go(job)

    def enter(self, job):
        self.take_in(job)
        self.send_out(job)

    def send_out(self, job):
        if not self.outbox:
            self.plant.agenda.append(self)
        self.outbox.append(job)

    def route_of(self, job):
        return job.trip.destination.name if job.trip else self.spec["to"]

    def move(self, job):
        def leave(destination, enter):
            self.hand_over(job)
            enter()

        return Move(self, job, self.route_of(job), leave)

    def send(self, job):
        self.move(job).go_or_wait()

    def held_up(self):
        return [move for move in self.plant.refused if move.sender is self]

    def refused(self):
        """The moves that wait for this node, oldest refusal first."""
        return [move for move in self.plant.refused if move.waits_for(self)]

    def offer_room(self):
        if self.refused():
            self.plant.agenda.append(self)

    def send_one(self):
        if self.in_order and (held := self.held_up()):
            return self.plant.retry(held[0])
        if self.outbox:
            self.send(self.outbox.pop(0))
            return True
        return False

    def move_one(self):
        """Send one job on, or else let one in. Say whether any could move."""
        if self.send_one():
            return True
        refused = self.refused()
        if self.holds_nothing:
            return any(map(self.plant.retry, refused))
        arrivals = (way.prepared or way.job for move in refused for way in move.tried)
        is_open = self.checks_each or any(map(self.has_room, arrivals))
        return is_open and any(map(self.plant.retry, refused))

    def edge(self):
        if self not in self.plant.unsettled:
            self.plant.unsettled.append(self)
