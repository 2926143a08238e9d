"""The time of day, for a model that says at what hour it starts."""

from typing import NamedTuple

from qsim.model import Model
from qsim.model.start_time import seconds_of_day
from qsim.report.spoken import seconds_in

DAY = 86_400


class Clock(NamedTuple):
    """Time 0 is `start` seconds after midnight, and a time of 1 lasts `unit` seconds."""

    start: float
    unit: float

    def seconds(self, time: float) -> float:
        """Since the first midnight."""
        return self.start + time * self.unit

    def face(self, time: float, *, day: bool = True) -> str:
        """Such as "9:30", "9:30:15", or after the first day "day 2 9:30"."""
        days, rest = divmod(round(self.seconds(time)), DAY)
        face = f"{rest // 3600}:{rest // 60 % 60:02}" + f":{rest % 60:02}" * bool(rest % 60)
        return f"day {days + 1:,} {face}" if day and days else face


def clock_of(model: Model) -> Clock | None:
    start, unit = seconds_of_day(model.start_time or ""), seconds_in(model.time_unit)
    return None if start is None or unit is None else Clock(start, unit)
