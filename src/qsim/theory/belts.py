"""The time for which an item takes up the busiest point of a belt."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from qsim.model import Conveyor
from qsim.model.floor import slots
from qsim.theory.classes import JobClass
from qsim.theory.evaluation import mean


def headways(belt: Conveyor, jobs: Sequence[JobClass], shares: Sequence[float]) -> list[float]:
    """0 for the items that get off before that point, or on after it."""
    if (count := slots(belt)) and belt.stations is None:
        return [belt.length / belt.speed / count] * len(jobs)
    times = np.array([mean(belt.pitch, job) / belt.speed for job in jobs])
    if belt.stations is None:
        return list(times.tolist())
    at = {place: x % belt.length if belt.loop else x for place, x in belt.stations.items()}
    rides = [
        (at[job.trip.pick], at[job.trip.drop]) if job.trip else (0, belt.length) for job in jobs
    ]
    on, off = np.array(rides, float).T

    def passing(point: float) -> NDArray[np.float64]:
        is_on, is_not_off = on <= point, point < off
        return np.where(np.where(on <= off, is_on & is_not_off, is_on | is_not_off), times, 0.0)

    busiest = max(np.unique(on), key=lambda point: float(passing(point) @ shares))
    return list(passing(busiest).tolist())


def about_belt(belt: Conveyor) -> str | None:
    if belt.stations is not None:
        return "items get off at the first try, and leave no gaps at the busiest point"
    return None if slots(belt) else "items fill the whole length of the belt"
