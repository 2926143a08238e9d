"""Metrics and their values in the words of someone who runs the place."""

import math
import re

from qsim.lowering import Figure
from qsim.model import Model
from qsim.model.measures import is_level, measured_word
from qsim.report.clock import DAY, clock_of
from qsim.report.content.cells import figure_of
from qsim.report.spoken import DIGITS, Scale, rate_scale, spoken_time, time_scale
from qsim.report.tidy import Simulated, estimate_of
from qsim.study.analysis.rounding import format_number, rounded

_FIGURES = {
    "wait": "wait at {}",
    "response": "time at {}",
    "service": "service time at {}",
    "repair": "repair time at {}",
    "trip": "trip of {}",
    "time": "time in {}",
    "cycle": "lead time to {}",
    "queue": "queue at {}",
    "present": "number at {}",
    "inside": "number in {}",
    "on_belt": "number on {}",
    "utilization": "use of {}",
    "scheduled_utilization": "use of {} when on duty",
    "throughput": "output of {}",
    "count": "jobs that reach {}",
    "completed": "jobs done at {}",
    "made": "jobs from {}",
    "lost": "jobs lost at {}",
    "reneged": "jobs that give up at {}",
    "balked": "jobs that will not join {}",
    "overflowed": "jobs turned away at {}",
    "hours": "time on duty at {}",
}
_STATISTICS = {"mean": "mean", "average": "mean", "max": "greatest", "min": "least", "now": "final"}
_WHOLE_MODEL = {"wip": "number of jobs inside", "run": "run"}
_PART = re.compile(r"(?:period\.(?P<period>\d+)\.|by\.(?P<group>.+?)\.(?=[a-z]))?(?P<figure>.*)")


def node_title(model: Model, name: str) -> str:
    """A node's label, or else its name."""
    return next((node.label or name for node in model.nodes if node.name == name), name)


def measure_title(model: Model, name: str) -> str:
    return str(model.measures[name].get("label") or capitalised(name))


def path_title(model: Model, path: str) -> str:
    """Such as "units of desk" for `desk.units`. A parameter keeps its name."""
    owners = [node.name for node in model.nodes if path.startswith(f"{node.name}.")]
    if not owners:
        return path
    owner = max(owners, key=len)
    return f"{path[len(owner) + 1 :]} of {node_title(model, owner)}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def title_of(outcome: Simulated, metric: str, figure: Figure | None = None) -> str:
    """Such as "Mean wait at desk", or "Time on hold, within 20 s" for a measure with a label."""
    model, figure = outcome.model, figure or figure_of(outcome, metric)
    owner = figure.owner or figure.name.partition(".")[0]
    rest = figure.name[len(owner) + 1 :]
    pooled = ", over all jobs" * rest.endswith(".pooled")
    rest = rest.removesuffix(".pooled")
    if owner in model.measures:
        return _measure_figure(model, owner, rest) + pooled
    kind = re.fullmatch(r"kinds\.(.+?)\.((?:wait|response|cycle)\..+|completed|count)", rest)
    rest, pooled = (kind[2], f", {kind[1]}{pooled}") if kind else (rest, pooled)
    return capitalised(_node_figure(model, owner, rest) or figure.name) + pooled


def _node_figure(model: Model, owner: str, figure: str) -> str | None:
    if owner in model.variables or owner == "wip":
        subject, statistic = _WHOLE_MODEL.get(owner, owner), figure
    elif owner == "run":
        return "length of the run" if figure == "time" else None
    else:
        name, _, statistic = figure.partition(".")
        subject = _FIGURES.get(name, name.replace("_", " ") + " at {}")
        subject = subject.replace("{}", node_title(model, owner))
    if statistic in _STATISTICS:
        return f"{_STATISTICS[statistic]} {subject}"
    return f"{subject}, {_percentile(statistic) or statistic}" if statistic else subject


def _percentile(statistic: str) -> str | None:
    found = re.fullmatch(r"p([\d.]+)", statistic)
    return f"{found[1]}% at or below" if found else None


def _measure_figure(model: Model, name: str, rest: str) -> str:
    measure, parts = model.measures[name], _PART.fullmatch(rest)
    assert parts is not None
    figure, words = parts["figure"], [measure_title(model, name)]
    if parts["period"]:
        words.append(period_title(model, name, int(parts["period"])))
    words.append(parts["group"])
    if bounded := re.fullmatch(r"(count_)?within\.(-?[\d.]+(?:e[-+]?\d+)?)", figure):
        is_time = measured_word(measure) and not is_level(measure)
        bound = spoken_time(float(bounded[2]), model.time_unit) if is_time else bounded[2]
        words.append("number " * bool(bounded[1]) + f"within {bound}")
    else:
        words.append(_percentile(figure) or {"n": "number", **_STATISTICS}.get(figure, figure))
    return ", ".join(filter(None, words))


def period_title(model: Model, measure: str, index: int) -> str:
    """Such as "9:00 to 10:00", or without a clock "1 to 2 h"."""
    every, period = model.measures[measure]["every"], model.measures[measure]["period"]
    start, end = index * every, min((index + 1) * every, period or math.inf)
    if (clock := clock_of(model)) and every * clock.unit < DAY:
        is_daily = period is not None and period * clock.unit <= DAY
        return f"{clock.face(start, day=not is_daily)} to {clock.face(end, day=False)}"
    scale = time_scale(every, model.time_unit)
    return f"{format_number(start * scale.factor)} to {scale.say(end, 4)}"


def scale_of(outcome: Simulated, metric: str, size: float) -> Scale:
    """The unit in which to say a value of the metric that is of this size."""
    unit, time_unit = figure_of(outcome, metric).unit, outcome.model.time_unit
    if unit == "share":
        return Scale(100, "%")
    if unit == "rate":
        return rate_scale(size, time_unit)
    return time_scale(size, time_unit) if unit == "time" else Scale()


def said(outcome: Simulated, metric: str, value: float | None = None, digits: int = DIGITS) -> str:
    """The metric's mean, or any `value` in its unit, such as "4.1 h"."""
    value = estimate_of(outcome, metric).mean if value is None else value
    return scale_of(outcome, metric, value).say(value, digits)


def give_or_take(outcome: Simulated, metric: str) -> str:
    """Such as "give or take 0.11 h"; nothing for a figure with no interval."""
    found = estimate_of(outcome, metric)
    if not rounded(found.mean, found._margin)[1]:
        return ""
    scale = scale_of(outcome, metric, found.mean)
    scale = scale._replace(unit="points") if scale.unit == "%" else scale
    return f"give or take {scale.say(found._margin, 2)}"
