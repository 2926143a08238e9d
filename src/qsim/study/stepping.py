"""A simulation that stops wherever the caller likes, for control logic written in Python."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from threading import Lock
from types import MappingProxyType
from typing import Any

from qsim.lowering import Stepper
from qsim.model import Gate, Model, ModelError, Node, Resource, Server, Source, did_you_mean
from qsim.model.errors import shown
from qsim.model.fields.numbers import JOBS, exceeds, number
from qsim.model.fields.trees import value_tree
from qsim.model.fields.validators import FLAG, Validator
from qsim.model.limits import MAX_UNITS
from qsim.model.logic.assigning import new_entries, variable_at
from qsim.study.notes import warn
from qsim.study.result import Result
from qsim.study.running.plan import read_time, require_model
from qsim.study.settings import CONFIDENCE, Settings

_AMOUNTS: dict[str, Validator] = {
    "units": number(0, MAX_UNITS, whole=True),
    "capacity": JOBS,
    "open": FLAG,
}


class Simulation:
    """One run of a model, in steps. Cut into steps, it gives the same figures as a whole run.

    The model's warm-up applies; its `until` does not. `seed` is the model's unless it is given.
    """

    def __init__(self, model: Model, *, seed: int | None = None) -> None:
        require_model(model)
        self._model = model if seed is None else model.with_values({"run.seed": seed})
        self._nodes = {node.name: node for node in model.nodes}
        self._stepper = Stepper(self._model, self._model.run.seed)
        self._last_reset = 0.0
        self._lock = Lock()
        warn(model._warnings)

    @property
    def now(self) -> float:
        """The time on the clock."""
        return self._stepper.time or 0.0

    @property
    def variables(self) -> Mapping[str, Any]:
        """A copy of each variable's value: a number, a label, or a list or dict of such."""
        with self._exclusive():
            declared = self._model._declared.items()
            return MappingProxyType({n: self._stepper.variable(n, d.shape) for n, d in declared})

    @property
    def stopped(self) -> bool:
        """Whether an action has ended the run with `stop()`. The clock then stays where it is."""
        return self._stepper.is_stopped

    def run_until(self, time: float | str) -> None:
        """Go on to `time`, such as 480 or "8 h", and through the events at that time."""
        with self._exclusive():
            time = read_time(time, self._model, "run_until")
            if not math.isfinite(time) or exceeds(self.now, time):
                raise ValueError(f"the clock is at {self.now:g}, and cannot run until {time:g}")
            self._stepper.run_until(time)

    def set(self, path: str, value: Any) -> None:
        """Change the model from now on, as an edge of a timetable would.

        The path is a gate's `open`, a server's `units` or `service`, a resource's `capacity` or a
        source's `arrival`, as in `desk.units`; or lies within one, as `desk.service.mean` does.
        Times that are already drawn stand. A variable, such as `variables.stock` or
        `variables.seats.a`, takes a number or a label, as if an action had assigned it.
        """
        with self._exclusive():
            if variable := variable_at(self._model, path):
                self._stepper.store(variable[0], new_entries(self._model, *variable, value))
                return
            node, field = self._find(path)
            if field in _AMOUNTS:
                try:
                    amount = int(_AMOUNTS[field].read(value))
                except ModelError as error:
                    raise self._model._error(str(error), node.name, field) from None
                self._stepper.adjust(node.name, amount)
            elif value is None:
                raise self._model._error("a time is needed here", node.name, field)
            else:
                changed = self._model.with_values({path: value})
                time = vars(changed.nodes[list(self._nodes).index(node.name)])[field]
                if value_tree(time).reads.calls:
                    advice = "have the model's own function read a variable, and set that"
                    problem = f"a function cannot be set during a run; {advice}"
                    raise self._model._error(problem, node.name, field)
                self._stepper.replace_time(changed, node.name, field)
                self._model = changed

    def reset_statistics(self) -> None:
        """Start all figures afresh, as the end of a warm-up does."""
        with self._exclusive():
            self._stepper.reset_statistics()
            self._last_reset = self.now

    def result(self) -> Result:
        """The figures so far. Reading them changes nothing."""
        with self._exclusive():
            run = self._model.run
            start = max(self._last_reset, 0 if exceeds(run.warmup, self.now) else run.warmup)
            settings = Settings(self.now, start, 1, run.seed, CONFIDENCE)
            return Result._from_block(self._stepper.program, self._stepper.block(start), settings)

    def __repr__(self) -> str:
        return f"<Simulation at time {self.now:g}>"

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        if not self._lock.acquire(blocking=False):
            raise RuntimeError("this Simulation is in use by another thread")
        try:
            yield
        finally:
            self._lock.release()

    def _find(self, path: str) -> tuple[Node, str]:
        """The node and field that a path names. Of two nodes that fit, the longer name wins."""
        name = path
        while name:
            name = name.rpartition(".")[0]
            if node := self._nodes.get(name):
                field, _, rest = path[len(name) + 1 :].casefold().partition(".")
                if field in _settable(node) and not (rest and field in _AMOUNTS):
                    return node, field
                break
        paths = [f"{n.name}.{field}" for n in self._nodes.values() for field in _settable(n)]
        raise self._model._error(
            f"{shown(path)} cannot be set during a run: only a gate's open, a server's units or "
            "service, a resource's capacity, a source's arrival and a variable can, and not where "
            f"a timetable or an expression decides{did_you_mean(path, paths)}"
        )


def _settable(node: Node) -> tuple[str, ...]:
    match node:
        case Server():
            return ("service",) if node.schedule or node.units == math.inf else ("service", "units")
        case Resource(schedule=None, capacity=int()):
            return ("capacity",)
        case Gate(shifts=None, open=bool()):
            return ("open",)
        case Source() if node.arrival is not None:
            return ("arrival",)
    return ()
