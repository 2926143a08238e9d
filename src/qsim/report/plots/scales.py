"""The words and ticks of an axis: percentages, spoken units and clock faces."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import Locator, MaxNLocator

from qsim.model import Model
from qsim.report.clock import DAY, Clock, clock_of
from qsim.report.content.wording import scale_of
from qsim.report.spoken import Scale, time_scale
from qsim.report.text import printable, shortened
from qsim.report.tidy import Simulated
from qsim.study.analysis.rounding import format_number

_ROUND_STEPS = [1, 2, 5, 10]
_CLOCK_STEPS = [
    *(1, 5, 15, 30),
    *(60 * minutes for minutes in (1, 2, 5, 10, 15, 30)),
    *(3600 * hours for hours in (1, 2, 3, 4, 6, 12, 24)),
]
_LONGEST_ON_A_CLOCK = 8 * DAY


class _Ticks(Locator):
    """Ticks that a rule chooses from the axis's ends and the number that there is room for."""

    def __init__(self, rule: Callable[[float, float, int], np.ndarray]) -> None:
        self._rule = rule

    def __call__(self) -> Sequence[float]:
        assert isinstance(self.axis, Axis)
        low, high = sorted(self.axis.get_view_interval())
        room = int(np.clip(self.axis.get_tick_space(), 3, 9))
        return list(self._rule(low, high, room))


def label(text: str, most: int = 36) -> str:
    """The user's text, shortened in the middle and never read as a formula."""
    return shortened(printable(text), most).replace("$", r"\$")


def as_percent(axis: Axis) -> None:
    axis.set_major_formatter(lambda share, _: f"{round(100 * share, 10):g}%")


def metric_axis(axis: Axis, outcome: Simulated, metric: str) -> str:
    """Tick what has been drawn in the unit in which the metric is said, and give that unit."""
    scale = scale_of(outcome, metric, _size(axis))
    _scaled(axis, scale)
    return "" if scale.unit == "%" else label(scale.unit)


def duration_axis(axis: Axis, time_unit: str | None, quantity: str) -> None:
    """Tick and title the lengths of time that have been drawn."""
    scale = time_scale(_size(axis), time_unit)
    _scaled(axis, scale)
    axis.set_label_text(f"{quantity} ({label(scale.unit)})" if scale.unit else quantity)


def clock_axis(axis: Axis, model: Model, quantity: str = "time", *, days: bool = True) -> None:
    """Tick and title the instants that have been drawn: by the clock, if the model has one."""
    clock = clock_of(model)
    low, high = axis.get_view_interval()
    if clock is None or not 2 <= (high - low) * clock.unit <= _LONGEST_ON_A_CLOCK:
        return duration_axis(axis, model.time_unit, quantity)
    days &= clock.seconds(high) > DAY

    def face(time: float, _: object) -> str:
        day = f"\nday {round(clock.seconds(time)) // DAY + 1:,}"
        return clock.face(time, day=False) + day * int(days)

    axis.set_major_locator(_Ticks(lambda *view: _on_the_hour(clock, *view)))
    axis.set_major_formatter(face)
    axis.set_label_text(quantity)


def _on_the_hour(clock: Clock, low: float, high: float, room: int) -> np.ndarray:
    first, last = clock.seconds(low), clock.seconds(high)
    step = next((each for each in _CLOCK_STEPS if (last - first) / each <= room), 2 * DAY)
    steps = np.arange(np.ceil(first / step - 1e-9), last / step + 1e-9)
    return np.asarray((steps * step - clock.start) / clock.unit)


def _size(axis: Axis) -> float:
    return float(np.abs(axis.get_view_interval()).max())


def _scaled(axis: Axis, scale: Scale) -> None:
    def ticks(low: float, high: float, room: int) -> np.ndarray:
        rule = MaxNLocator(room, steps=_ROUND_STEPS)
        return np.divide(rule.tick_values(low * scale.factor, high * scale.factor), scale.factor)

    def number(value: float, _: object) -> str:
        is_zero = abs(value) < 1e-9 * _size(axis)
        return format_number(0 if is_zero else value * scale.factor, 7) + "%" * (scale.unit == "%")

    axis.set_major_locator(_Ticks(ticks))
    axis.set_major_formatter(number)
