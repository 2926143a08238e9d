"""Expressions and actions that can never fail, on whole numbers and multiples of the grain."""

from .quantities import Text
from .values import Values

STATES = {
    "server": ("waiting", "present", "arrived", "completed", "busy", "idle", "up", "units"),
    "agv": ("waiting", "present", "busy", "idle", "up", "units"),
    "resource": ("in_use", "free", "capacity"),
    "delay": ("present", "completed"),
    "sink": ("count",),
    **dict.fromkeys(("gate", "buffer", "seize"), ("waiting", "present")),
}
# What a change of staff or capacity does not itself change at once, so that rules on it settle.
CALM = ("waiting", "present", "arrived", "completed", "count")
NUMBERS = ("stock", "flag", "slots[0]", "slots[stock % 3]", "seats['day']", "seats[mode]")
MAKER = "maker"


class Expressions(Values):
    """In the arguments, `job` says that there is one, and `clock` that `now` may be read."""

    def __init__(self, pick, random):
        super().__init__(pick, random)
        self.nodes = {}  # that may be read
        self.has_timetable, self.makes = self.chance(3), False
        self.mode = self.pick(("day", "night"))
        self.budgets = []  # variables that count down the firings of a controller

    def variables(self):
        variables = {
            "stock": self.pick((2, 0, 1, 4)),
            "flag": self.pick((0, 1, "stock % 2")),
            "slots": [self.pick((0, 1, 2)) for _ in range(3)],
            "seats": {"table": {"day": self.pick((1, 2)), "night": 0}},
            "mode": {"label": self.mode},
        }
        if self.random and self.chance(3):
            variables["stock"] = {"integer": [0, 3]}
        variables |= dict.fromkeys(self.budgets, 4)
        return variables | (
            {"rush": {"timetable": self.timetable(2)}} if self.has_timetable else {}
        )

    def state(self, calm=False):
        states = [
            f"{name}.{state}"
            for name, node in self.nodes.items()
            for state in STATES.get(node["type"], ())
            if state in CALM or not calm
        ]
        return self.pick(states) if states and not self.chance(8) else "wip"

    def operand(self, job, calm):
        form = self.pick(("variable", "state", "job", "variable", "constant"))
        if form == "job" and job:
            return self.pick(("grade", "tries", "priority", "job.grade", "slots[grade % 3]"))
        if form == "state":
            return self.state(calm)
        if form == "constant":
            return self.pick(("1", "2", "sum(slots)", "max(slots)"))
        return self.pick(NUMBERS + ("rush",) * 3 * self.has_timetable)

    def whole(self, job=False, calm=False):
        if not self.chance(3):
            return self.operand(job, calm)
        forms = ("({} + {})", "({} - {})", "min({}, {})", "max({}, 1, {})", "abs({} - {})")
        forms += ("({} * 2 - {})", "({} // 2 + {})", "(({} > 1) + {})", "round({} / 2 - {})")
        forms += ("({} if flag else {})", "floor({} / 3 + {})", "ceil(-{} / 2 + {})")
        return self.pick(forms).format(self.whole(job, calm), self.operand(job, calm))

    def below(self, limit, job=False, calm=False):
        return f"{self.whole(job, calm)} % {limit}"

    def staff(self, most):
        return f"(flag + {self.whole(calm=True)}) % {most + 1}"

    def elapsed(self):
        return self.pick(("now - job.born", "now - job.entered", "job.waited", "now - due"))

    def condition(self, job=False, clock=False):
        form = self.pick(("compare", "compare", "parity", "label", "clock", "both", "chain"))
        if form == "both":
            joined = self.pick(("({} and {})", "({} or {})", "(not {} or {})"))
            return Text(joined, self.condition(job, clock), self.condition(job, clock))
        if form == "clock" and clock:
            time = self.elapsed() if job else Text("now % {}", self.span(4, 6))
            return Text("{} {} {}", time, self.pick(("<=", "<", ">=", "==")), self.span(1, 2, 3))
        if form == "label":
            of_job = (f"kind != '{self.kinds[0]}'", f"kind in {list(self.kinds[:2])}") * job
            return self.pick((f"mode == '{self.mode}'", *of_job))
        if form == "parity":
            return f"{self.below(2, job)} == {self.pick((0, 1))}"
        if form == "chain":
            return f"0 < {self.whole(job)} <= 2"
        sign = self.pick(("<", ">=", ">", "<=", "!=", "=="))
        return f"{self.whole(job)} {sign} {self.pick(('2', '1', '3', self.operand(job, False)))}"

    def computed_time(self, job, leaf):
        """Never zero, unless a `leaf()` is."""
        form = self.pick(("product", "choice", "job", "if", "steps", "draw"))
        if form == "choice":
            return Text("{} if {} else {}", self.span(), self.condition(job, True), self.span())
        if form == "job" and job:
            bounded = Text("max({}, min({}, {}))", self.span(1), self.elapsed(), self.span(4, 6))
            return self.pick((Text("work + {}", self.span(1, 2)), bounded))
        if form == "if":
            return {"if": self.condition(job, True), "then": leaf(), "else": leaf()}
        if form == "steps":
            return self.steps(job, leaf)
        product = Text("{} * (1 + {})", self.span(1, 2), self.below(3, job))
        if form == "draw" and self.random:
            drawn = Text("tri({}, {}, {})", self.span(0), self.span(1), product)
            return self.pick(({"exp": product}, Text("exponential({})", product), drawn))
        return product

    def steps(self, job, leaf):
        if self.chance(2):
            key, at = Text("now % {} >= {}", self.span(4, 6), self.span(2, 3)), [0, 1]
            return {"by": Text("1 * ({})", key), "at": at, "values": [leaf(), leaf()]}
        return {"by": self.below(4, job), "at": [0, self.pick((1, 2))], "values": [leaf(), leaf()]}

    def time(self, may_be_zero=True, counts_here=False):
        def plain():
            return Values.time(self, may_be_zero, counts_here)

        return self.computed_time(True, plain) if self.sometimes(1) else plain()

    def key(self, has_unit=False):
        """Of a discipline."""
        keys = ["grade - tries", "due", "due - now", "job.waited", self.whole(True) + " + grade"]
        keys += ["kind != previous", "(grade + unit) % 2"] * has_unit
        return {self.pick(("lowest", "highest")): self.pick(keys)}

    def attributes(self):
        return super().attributes() | {"tries": 0, "due": Text("now + {}", self.span(2, 4, 8))}

    def changes(self):
        if self.chance(2):
            return super().changes()
        return self.pick(({"tries": "tries + 1"}, {"grade": self.below(4, True)}))

    def statement(self, job):
        form = self.pick(("add", "add", "set", "job", "if", "make", "mode", "for"))
        if form == "job" and job:
            name = self.pick(("tries", "job.grade", "priority"))
            return f"{name} = {self.below(3, True)}"
        if form == "make":
            self.makes = True
            return self.pick((f"make({MAKER})", f"make({MAKER}, {self.below(3, job)})"))
        if form == "mode":
            return "mode = 'night' if mode == 'day' else 'day'"
        if form == "if":
            first = "stop()" if self.chance(6) else self.assignment(job)
            rest = self.pick(("", "\nelse: flag = 1 - flag", "\nelif flag: stock += 1"))
            return Text("if {}: {}{}", self.condition(job, True), first, rest)
        if form == "for":
            return self.pick(
                (
                    "for i in range(3):\n  if slots[i] < 2:\n    slots[i] += 1\n    break",
                    "for i in slots: stock = (stock + i) % 5",
                    "for i in seats: seats[i] = (seats[i] + 1) % 3",
                )
            )
        if form == "set":
            return self.assignment(job)
        return f"{self.pick(NUMBERS)} {self.pick(('+=', '-='))} 1"

    def assignment(self, job):
        return f"{self.pick(NUMBERS)} = {self.below(self.pick((2, 3, 5)), job)}"

    def actions(self, job=True):
        if not self.chance(3):
            return self.statement(job)
        both = [self.statement(job), self.statement(job)]
        return both if self.chance(2) else Text("{}\n{}", *both)
