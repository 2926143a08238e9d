"""Python functions as the core calls them: with a frame, for a double."""

import math
from collections.abc import Callable, Sequence
from numbers import Real
from threading import Lock
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from qsim.expr import PythonCall, Type
from qsim.expr.state import JOB_FIELDS
from qsim.lowering.logic.sim import NodeView, Sim
from qsim.lowering.rows.labels import HIGHEST_LABEL
from qsim.model.errors import did_you_mean, shown
from qsim.model.fields.routes import NEXT
from qsim.model.limits import MAX_MAGNITUDE, MAX_NEW_ATTRIBUTES

if TYPE_CHECKING:
    from qsim.lowering.rows.values import Values

_NEW_LABEL = Lock()
_NUMBERS: Any = float, int, np.bool_, Real


class Callback(NamedTuple):
    call: PythonCall
    stream: int
    is_action: bool
    targets: Sequence[str] = ()
    """Those of a route, for which the core is given the position among them."""


class BadResultError(Exception):
    """A function has returned what its field cannot take."""


class Session:
    """What the functions of one engine share."""

    def __init__(self, values: "Values") -> None:
        self.labels, self.memory, self._nodes = values.labels, values.memory, values.nodes
        self.model = self.labels.model
        self.slots = {name: slot for name, slot in self.labels.slots.items() if type(name) is str}
        self._spare = [self.labels.slots[-1 - number] for number in range(MAX_NEW_ATTRIBUTES)]
        self.frame: Any = None
        self._run: object = None
        self.current = values.callbacks[0]
        self._actions = frozenset(at for at, each in enumerate(values.callbacks) if each.is_action)
        self.generators: dict[int, np.random.Generator] = {}
        self._sim: Any = None

    def _start_run(self, frame: Any) -> None:
        is_first = self.frame is None
        self.frame, self._run, self.generators = frame, frame.run, {}
        if is_first:
            frame.actions, self._sim = self._actions, Sim(self)
        self._sim.state = SimpleNamespace()

    def bind(self, callback: Callback) -> Callable[[Any], float]:
        function, convert = callback.call.function, self._converter(callback)
        is_action, numbers = callback.is_action, () if callback.targets else (float, int)
        least, most = (
            max(callback.call.bounds[0], -MAX_MAGNITUDE),
            min(callback.call.bounds[1], MAX_MAGNITUDE),
        )

        def call(frame: Any) -> float:
            if frame.run != self._run:
                self._start_run(frame)
            self.current = callback
            result = function(self._sim)
            if is_action:
                return 0.0
            if type(result) in numbers and least <= result <= most:
                return result  # type: ignore[no-any-return]
            return convert(result)

        return call

    def _converter(self, callback: Callback) -> Callable[[Any], float]:
        call, positions = callback.call, {name: at for at, name in enumerate(callback.targets)}
        least, most = call.bounds

        def to_position(result: object) -> float:
            if type(result) is str and result in positions:
                return positions[result]
            name = result.name if isinstance(result, NodeView) else result
            if isinstance(name, str) and name in positions:
                return positions[name]
            hint = did_you_mean(name, positions) if isinstance(name, str) else ""
            what = "not among its 'to'" if name in (*self._nodes, NEXT) else "no node's name"
            raise BadResultError(f"{call.name} returned {shown(result)}, which is {what}{hint}")

        def to_double(result: Any) -> float:
            try:
                code = self.encode(result, takes_labels=call.type is not Type.NUMBER)
            except (TypeError, ValueError) as error:
                raise BadResultError(f"{call.name} returned {shown(result)}: {error}") from None
            if isinstance(result, str) or least <= code <= most:
                return code
            bound = f"at least {least:g}" if code < least else f"at most {most:g}"
            raise BadResultError(f"{call.name} returned {result}, and this must be {bound}")

        return to_position if call.type is Type.ROUTE else to_double

    def encode(self, value: Any, *, takes_labels: bool) -> float:
        if isinstance(value, str) and takes_labels:
            with _NEW_LABEL:
                return self.labels.code(value)
        if not isinstance(value, _NUMBERS):
            wanted = "a number or a label" if takes_labels else "a number"
            raise TypeError(f"expected {wanted}, not {shown(value)}")
        if not (abs(value) <= MAX_MAGNITUDE or abs(value) == math.inf):
            raise ValueError(
                f"expected a number of size {MAX_MAGNITUDE:g} at most, not {shown(value)}"
            )
        return float(value)

    def decode(self, code: float) -> float | str:
        if -math.inf < code <= HIGHEST_LABEL:
            return self.labels.text(code)
        return int(code) if code.is_integer() else code

    def read(self, operation: str, what: str) -> float:
        found: float = self.frame.read(operation)
        if found != found:
            raise AttributeError(f"there is no {what} here")
        return found

    def position(self, node: str) -> int:
        if node not in self._nodes:
            raise KeyError(f"there is no node {shown(node)}{did_you_mean(str(node), self._nodes)}")
        return self._nodes[node]

    def new_generator(self) -> np.random.Generator:
        stream = self.current.stream
        self.generators[stream] = np.random.default_rng([self.frame.seed, stream])
        return self.generators[stream]

    def acting(self) -> Any:
        """The frame, to change something with."""
        if not self.current.is_action:
            raise TypeError("only an action, such as on_enter, may change anything")
        return self.frame

    def set_attribute(self, name: str, value: object) -> None:
        frame, name = self.acting(), self.labels.attribute(name)
        self.read("born", "job")
        code = self.encode(value, takes_labels=name != "priority")
        if name == "priority":
            frame.set_priority(code)
        elif name == "kind":
            if (kind := self.labels.text(code)) not in self.labels.kind_index:
                raise ValueError(f"{shown(kind)} is no kind of this model; list it in 'kinds'")
            action = self.current
            frame.set_kind(code)  # whose defaults may be functions too
            self.current = action
        else:
            frame.set_attribute(self._slot(name), code)

    def _slot(self, name: str) -> int:
        if name not in self.slots:
            if name in JOB_FIELDS:
                raise AttributeError(f"a job's {shown(name)} cannot be set")
            if not self._spare:
                raise AttributeError(f"functions may add {MAX_NEW_ATTRIBUTES} attributes at most")
            self.slots[name] = self._spare.pop()
        return self.slots[name]


def bound_callbacks(values: "Values") -> list[Callable[[Any], float]]:
    """For a new engine."""
    session = Session(values) if values.callbacks else None
    return [session.bind(callback) for callback in values.callbacks if session]
