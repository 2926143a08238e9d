"""The mean time for which a job occupies a vehicle, with the empty drive to fetch it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from qsim.expr import Label, Number
from qsim.model import Agv
from qsim.model.fields.trees import value_tree
from qsim.model.fields.values import Value
from qsim.model.floor import distances
from qsim.theory.classes import JobClass, Unknowable
from qsim.theory.evaluation import mean, outcomes
from qsim.theory.paces import mean_pace

Array = NDArray[np.float64]

_ROUNDS = 40


def stops(fleet: Agv, jobs: Sequence[JobClass]) -> list[list[str]]:
    """The place at which each job is picked up, and the one at which each is dropped."""
    picks = [job.trip.pick if job.trip else _place(fleet.pick, job) for job in jobs]
    return [picks, [job.trip.drop if job.trip else _place(fleet.drop, job) for job in jobs]]


def _place(value: Value | None, job: JobClass) -> str:
    match outcomes(value or 0, job):
        case [(Label() | Number() as place, _)]:
            return place.text
    raise Unknowable("where its jobs are picked up or dropped depends on the run")


def trip_times(
    fleet: Agv, jobs: Sequence[JobClass], shares: Sequence[float], rate: float
) -> list[float]:
    places, numbers = np.unique(stops(fleet, jobs), return_inverse=True)
    picks, drops = numbers.reshape(2, -1)
    lengths = distances(fleet, places.tolist())
    if np.isinf(
        [*lengths[picks, drops], lengths[np.ix_(*map(np.unique, (drops, picks)))].max()]
    ).any():
        raise Unknowable("a distance that it needs is not given")
    lengths[np.isinf(lengths)] = 0  # no vehicle goes that way
    loaded_pace, empty_pace = (
        _paces(speed, jobs) for speed in (fleet.speed, fleet.empty_speed or fleet.speed)
    )
    loaded = lengths[picks, drops] * loaded_pace + [
        mean(fleet.load, job) + mean(fleet.unload, job) for job in jobs
    ]
    picked, dropped = (
        np.bincount(ends, shares, len(places)).astype(float) for ends in (picks, drops)
    )
    pace = float(empty_pace @ shares)
    travel = lengths * pace
    empty = _empty_times(travel, picked, dropped, fleet.vehicles, rate, float(loaded @ shares))
    return list((loaded + empty[picks] * (empty_pace / pace)).tolist())


def _paces(speed: Value, jobs: Sequence[JobClass]) -> Array:
    if value_tree(speed).reads.job:
        return np.array([mean_pace(speed, job) for job in jobs])
    return np.full(len(jobs), mean_pace(speed, jobs[0]))


def _empty_times(
    travel: Array, picked: Array, dropped: Array, vehicles: int, rate: float, loaded: float
) -> Array:
    """The mean empty drive to each place: a mean-field estimate of the nearest-vehicle rule.

    A job chooses between one vehicle and those of the others that are idle. Each stands at a place
    with the chance `standing`, fitted so that vehicles leave each place as often as they reach it.
    """
    empty: Array = dropped @ travel
    order = np.argsort(travel, axis=0)
    by_distance, standing = np.take_along_axis(travel, order, axis=0), dropped
    for _ in range(_ROUNDS):
        busy = rate * (loaded + empty @ picked) / vehicles
        if vehicles == 1 or not busy < 1 or np.count_nonzero(dropped) == 1:
            break
        beyond = np.cumsum(standing[order][::-1], axis=0)[::-1]
        none_nearer = beyond * (busy + (1 - busy) * beyond) ** (vehicles - 1)
        chosen = -np.diff(none_nearer, axis=0, append=0)
        empty = (chosen * by_distance).sum(axis=0)
        leaving = np.bincount(order.ravel(), (chosen * picked).ravel())
        standing = standing * np.sqrt(dropped / np.maximum(leaving, 1e-300))
        standing /= standing.sum()
    return empty
