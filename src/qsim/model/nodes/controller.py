"""The controller, which runs actions by the clock or when a condition turns true."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from qsim.model.errors import Mistake
from qsim.model.fields.part import part, written_fields
from qsim.model.fields.roles import START_FIELD, STOP_FIELD, ValueRole
from qsim.model.fields.trees import value_tree
from qsim.model.fields.values import CONDITION_VALUE, Value
from qsim.model.logic import ACTIONS
from qsim.model.nodes.base import Actions, Node
from qsim.model.nodes.shared import GAP_FIELD
from qsim.model.nodes.sources import INSTANTS

_DO = ACTIONS.with_role(ValueRole("action", has_job=False))
_WHEN = CONDITION_VALUE.with_role(ValueRole("condition", has_job=False, is_watched=True))


@part
class Controller(Node):
    """Runs actions at set times, or each time that a condition turns true.

    Args:
        do: The actions.
        every: The gap between runs. The first is at `start`.
        start: The time of the first run.
        stop: The last instant at which it may run.
        times: The instants at which it runs, in place of `every`.
        when: With `every` or `times`, it runs only if this holds. Alone, it runs each time that
            this turns true.
        after: How long after that the actions follow.
    """

    type = "controller"
    every: Annotated[Value | None, GAP_FIELD] = None
    start: Annotated[float, START_FIELD] = 0
    stop: Annotated[float | None, STOP_FIELD] = None
    times: Annotated[Sequence[float] | None, INSTANTS] = None
    when: Annotated[bool | Value | None, _WHEN] = None
    after: Annotated[Value | None, GAP_FIELD] = None
    do: Annotated[Actions, _DO]

    @property
    def _is_timed(self) -> bool:
        return self.every is not None or self.times is not None

    @property
    def _has_an_end(self) -> bool:
        return self.every is None or self.stop is not None

    def _mistakes(self) -> Iterator[Mistake]:
        yield from self._clashes("every", "times")
        if not self._is_timed and self.when is None:
            yield Mistake("a controller needs one of every, times and when", ("every",))
        elif not self._is_timed:
            for name in sorted(written_fields(self).keys() & ("start", "stop")):
                yield Mistake("this field needs 'every' or 'times' beside it", (name,))
        if self.every is not None and value_tree(self.every).range == (0, 0):
            yield Mistake("must be positive, or the clock cannot advance", ("every",))
        if self.stop is not None and self.stop < self.start:
            yield Mistake(f"{self.stop} is before the start, at {self.start}", ("stop",))
