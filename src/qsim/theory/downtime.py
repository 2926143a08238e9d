"""What the causes of downtime take from a station, and from their crews."""

import math
from collections.abc import Iterator

from qsim.model import Node
from qsim.model.nodes import most_units
from qsim.model.nodes.base import Fields
from qsim.model.nodes.downtime import causes_of
from qsim.theory.classes import JobClass, Unknowable
from qsim.theory.evaluation import mean, mean_count
from qsim.theory.needs import amounts


def availability(node: Node) -> float:
    """The share of its time that a unit could work, if it always had a job. Stops that count jobs
    are left out, and go with each job's time."""
    by_clock = {"calendar": 0.0, "busy": 0.0}
    for cause in causes_of(node):
        if cause["clock"] != "jobs":
            by_clock[cause["clock"]] += _lost(cause)
    return max(1 - by_clock["calendar"], 0) / (1 + by_clock["busy"])


def _lost(cause: Fields) -> float:
    """The time down for each unit of all time, of working time, or for each job."""
    repair = mean(cause["mttr"])
    if cause["every"] is not None:
        return repair / float(cause["every"])
    if cause["clock"] == "jobs":
        return repair / max(mean_count(cause["mtbf"]), 1)
    return repair / (mean(cause["mtbf"]) + (repair if cause["clock"] == "calendar" else 0))


def _lost_or_nan(cause: Fields) -> float:
    try:
        return _lost(cause)
    except Unknowable:
        return math.nan


def units_for_wear(node: Node, time: float) -> Iterator[tuple[str, float]]:
    """The units that stops take because of a service of this length, for each unit of it."""
    for cause in (cause for cause in causes_of(node) if cause["clock"] != "calendar"):
        lost = _lost_or_nan(cause)
        if cause["clock"] == "jobs":
            lost = lost / time if time > 0 else math.nan
            yield node.name, lost * (max(most_units(node), 1) if cause["all"] else 1)
        yield from ((name, count * lost) for name, count in amounts(cause["needs"], JobClass()))


def repair_units(node: Node) -> Iterator[tuple[str, float]]:
    """The mean units of each resource that repairs take whether or not there are jobs."""
    for cause in (cause for cause in causes_of(node) if cause["clock"] == "calendar"):
        broken = (1 if cause["all"] else max(most_units(node), 1)) * _lost_or_nan(cause)
        yield from ((name, count * broken) for name, count in amounts(cause["needs"], JobClass()))


def about_downtime(node: Node) -> str | None:
    """What is assumed, if anything."""
    causes = causes_of(node)
    has_hours = any(vars(node).get(field) for field in ("shifts", "schedule", "on_duty"))
    for cause in causes:
        is_late = cause["defer"] and cause["every"] is None and cause["clock"] != "jobs"
        is_joint = cause["all"] and (cause["defer"] or cause["clock"] != "calendar")
        is_timed = has_hours and (cause["every"] is not None or cause["clock"] == "jobs")
        if len(causes) > 1 or is_late or is_joint or is_timed:
            return "stops begin when they are due, and are spread evenly over shifts and units"
    return None
