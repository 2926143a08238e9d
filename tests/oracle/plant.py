"""A whole model: its nodes, the jobs in it, and the run."""

from collections import Counter
from fractions import Fraction

from .assembly import Combine, Join, Separate, Split
from .batches import BatchServer
from .buffers import Buffer, Gate
from .clock import EDGE, Clock
from .controller import Controller
from .conveyor import Conveyor
from .expressions import names_in
from .figures import Window, is_level, measure_figures, measured_level, node_figures
from .fleet import Fleet
from .holding import Release, Seize
from .jobs import Job, expected
from .needs import has_choice, named
from .passages import Delay, Junction, Sink
from .resources import Claims, Resource
from .server import Server
from .sharing import Inexact, SharingServer
from .skills import SkillSeize, SkillServer
from .sources import Burst, Source
from .station import Station
from .stations import StationBelt
from .variables import Variables

PLAIN = (Source, Burst, Server, Delay, Junction, Sink, Resource, Conveyor, Gate, Seize, Release)
TYPES = {
    cls.__name__.lower(): cls
    for cls in (*PLAIN, Split, Join, Combine, Separate, Buffer, Controller)
}
TYPES["agv"] = Fleet
LONGEST_COMPUTED = 8  # no generated rule takes longer to come round


def on_paper(data):
    """The same data with each number as the decimal that it was written as."""
    if isinstance(data, dict):
        return {key: on_paper(value) for key, value in data.items()}
    if isinstance(data, list):
        return [on_paper(value) for value in data]
    return Fraction(str(data)) if type(data) in (int, float) else data


def tables(data):
    """Every dict within the data."""
    if isinstance(data, dict):
        yield data
        data = list(data.values())
    if isinstance(data, list):
        for value in data:
            yield from tables(value)


def labels(spec):
    return {key: spec[key] for key in ["priority"] if key in spec} | spec.get("attrs", {})


class Plant:
    def __init__(self, model):
        self.clock, self.claims = Clock(), Claims(self)
        self.kinds, self.measures = model.get("kinds", {}), model.get("measures", {})
        self.jobs = []  # in the model; not members of packs, nor originals that await no join
        self.refused = []  # moves, oldest first
        self.agenda = []  # nodes that may have a job to send or room to offer, the last first
        self.unsettled = []  # nodes that must see what they can start
        self.turns, self.stretches, self.last_movement = Counter(), [], 0
        self.variables, self.is_stopped = Variables(self, model.get("variables", {})), False
        self.outside = Sink(self, {"name": None})  # takes the jobs that are sent nowhere
        self.carriers = {spec.get("via") for spec in model["nodes"]}
        self.nodes = {spec["name"]: self.build(spec) for spec in model["nodes"]}
        self.servers = [node for node in self.nodes.values() if isinstance(node, Station)]
        self.users = [node for node in self.nodes.values() if "needs" in node.spec]
        self.jockey_routes = [table for table in tables(model["nodes"]) if "jockey" in table]
        for node in self.users:
            node.needs = [self.nodes[name] for name in dict.fromkeys(named(node.spec["needs"]))]
            if node.spec["needs"] and not node.needs:
                raise Inexact  # claims are met as resources change, and this one names none
        self.variables.start()
        for node in self.nodes.values():
            if node.downtime:
                node.downtime.start_edges()
            node.start_edges()
        for node in self.nodes.values():
            node.start()
        self.settle()

    def build(self, spec):
        if spec["type"] == "conveyor" and spec["name"] in self.carriers:
            return StationBelt(self, spec)
        return self.class_of(spec)(self, spec)

    def class_of(self, spec):
        needs, discipline = spec.get("needs", []), spec.get("discipline")
        if spec["type"] != "server":
            return SkillSeize if has_choice(needs) else TYPES[spec["type"]]
        if discipline == "sharing" or "batch" in spec:
            return BatchServer if "batch" in spec else SharingServer
        if has_choice(needs):
            return SkillServer
        keys = discipline.values() if isinstance(discipline, dict) else ()
        passes_over = "preempt" not in spec and all(map(self.reads_only_job, keys))
        varies = any(isinstance(need.get("n"), str | dict) for need in needs)
        return SkillServer if varies and passes_over else Server

    def defaults(self, kind):
        return labels(self.kinds.get(kind, {}))

    def steps_of(self, job):
        route = self.kinds.get(job.kind, {}).get("route", [])
        return [{"at": step} if isinstance(step, str) else step for step in route]

    def reads_job(self, text):
        return bool(self.of_jobs(text))

    def reads_only_job(self, text):
        names = names_in(text)
        return ".waited" not in names and {n for n in names if n[0] != "."} <= self.of_jobs(text)

    def of_jobs(self, text):
        attributes = {key for kind in self.kinds.values() for key in kind.get("attrs", ())}
        return names_in(text) & {"job", "next", "kind", "priority", *attributes}

    def wip(self, apart_from=None):
        if apart_from and apart_from.itself.members:
            raise Inexact  # the rules do not say how many a pack counts for
        jobs = self.everyone() - set(apart_from.itself.stands_for() if apart_from else ())
        return sum(not job.members and not job.original for job in jobs)

    def make(self, source):
        job = Job(self.clock.now)
        source.label(job, {"kind": source.spec.get("kind", "item")} | labels(source.spec))
        source.stamp(job)
        return job

    def everyone(self):
        return {one for job in self.jobs for one in job.stands_for()}

    def remove(self, job):
        self.jobs.remove(job)
        self.release(set(job.stands_for()) - self.everyone())

    def release(self, jobs, names=None):
        for job in jobs:
            for resource, amount in list(job.held):
                if names is None or resource.name in names:
                    job.held.remove((resource, amount))
                    resource.use(-amount)
        self.claims.meet()

    def retry(self, move):
        if not move.can_go():
            return False
        self.refused.remove(move)
        sender = move.sender
        if sender.has_more_to_send() or (sender.refused() and not sender.has_units):
            self.agenda.append(sender)
        return move.go()

    def dispatch_unsettled(self):
        below = len(self.agenda)
        while self.unsettled:
            node = self.unsettled.pop(0)
            node.dispatch()
            node.offer_room()
        self.agenda[below:] = reversed(self.agenda[below:])

    def moved(self):
        self.last_movement = self.clock.now

    def observe(self, node, name, job, value):
        node.seen[name].append(value)
        node.seen[name, job.kind].append(value)

    def state(self):
        state = {name: node.levels() for name, node in self.nodes.items()}
        state[None] = {"wip": self.wip()} | self.variables.levels()
        for name, spec in self.measures.items():
            if is_level(spec):
                state[None][name] = measured_level(spec, self)
        return state

    def pass_time(self, time):
        if time > self.clock.now:
            assert not any(move.can_go() for move in self.refused), "a refused job could move"
            assert not self.claims.next_to_meet(), "a claim could be met"
            self.stretches.append((time - self.clock.now, self.state()))
            for server in self.servers:
                server.pass_time(time - self.clock.now)
            self.clock.now = time
            self.variables.follow_clock()
            if any(timer.is_work for timer in self.clock.pending()):
                self.moved()

    def step(self):
        timer = self.clock.peek()
        self.pass_time(timer.due)
        timer.fire()
        if timer.phase == EDGE:
            following = self.clock.peek()
            if following and following.phase == EDGE and following.due_now:
                if self.is_stopped:
                    raise Inexact  # the rules do not say whether an instant's edges are one event
                return
            for node in self.nodes.values():
                node.follow_level()
        self.settle()

    def settle(self):
        """Make the moves that have been set off, then those of one watched field at a time."""
        while True:
            if self.unsettled:
                self.dispatch_unsettled()
                self.claims.meet()
            while self.agenda:
                if not self.agenda[-1].move_one():
                    self.agenda.pop()
            if not any(node.follow_level() or node.review() for node in self.nodes.values()):
                return

    def run_until(self, time):
        while not self.is_stopped and (timer := self.clock.peek()) and timer.due <= time:
            self.step()
        if not self.is_stopped:
            self.pass_time(time)

    def reset(self):
        self.stretches = []
        self.variables.reset()
        for node in self.nodes.values():
            node.reset()

    def figures(self):
        window = Window(self.stretches, self.state())
        figures = window.level("wip", [state[None]["wip"] for state in window.states])
        figures |= {"run.time": self.clock.now} | self.variables.figures(window)
        for node in self.nodes.values():
            figures |= node_figures(node, window)
        for name, spec in self.measures.items():
            figures |= measure_figures(name, spec, self, window)
        return figures


def longest(value):
    is_constant = isinstance(value, Fraction) or (isinstance(value, dict) and "const" in value)
    return expected(value) if is_constant else LONGEST_COMPUTED


def emptying_time(model):
    """When the last job moves: only edges are left to come, and none has moved a job for long."""
    plant = Plant(model)
    rules = [node for node in plant.nodes.values() if isinstance(node, Controller)]
    if {(False, True), (True, False)} <= {(rule.is_timed, rule.makes) for rule in rules}:
        raise Inexact  # the rules do not say whether one that may set off a `make` is a source
    timetables = [node.hours for node in plant.nodes.values() if hasattr(node, "hours")]
    rounds = [hours.period or hours.marks[-1] for hours in timetables]
    rounds += [longest(t["mtbf"]) + longest(t["mttr"]) for t in tables(model) if "mtbf" in t]
    rounds += [t["every"] + t.get("start", 0) for t in tables(model) if {"every", "mttr"} <= set(t)]
    rounds += [LONGEST_COMPUTED] * bool(model.get("variables"))
    while not plant.is_stopped and (timer := plant.clock.peek()):
        is_empty = not plant.jobs and not plant.refused
        quiet = is_empty or timer.due > plant.last_movement + 20 * max(rounds, default=0)
        only_edges = all(timer.phase == EDGE for timer in plant.clock.pending())
        if quiet and only_edges and not any(node.will_make() for node in plant.nodes.values()):
            break
        plant.step()
    if plant.is_stopped:
        return plant.clock.now
    makers = [node.spec for node in plant.nodes.values() if node not in rules or node.makes]
    return max(plant.last_movement, *(node.get("stop", 0) for node in makers))


def simulate(model):
    model = on_paper(model)
    until, warmup = model["run"]["until"], model["run"].get("warmup", 0)
    plant = Plant(model)
    if until == "empty":
        until = emptying_time(model)
    if warmup:
        plant.run_until(warmup if isinstance(until, dict) else min(warmup, until))
        plant.reset()
    if isinstance(until, dict):
        node = plant.nodes[until["at"]]
        wanted, steps = until["completed"], iter(range(1, 20_000))
        while node.count["completed"] + node.count["count"] < wanted and not plant.is_stopped:
            assert next(steps, None), "the engine reached the count, and this does not"
            plant.step()
    else:
        plant.run_until(until)
    return plant.figures()
