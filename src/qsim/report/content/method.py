"""How the figures came about, in words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from qsim.lowering import Problem
from qsim.model import Model
from qsim.report.document import Finding
from qsim.report.text import counted
from qsim.report.tidy import Simulated
from qsim.study.analysis.rounding import format_number
from qsim.study.settings import Settings

_MOST_PROBLEMS = 10
_MOST_OCCURRENCES = 3


class _Occurrence(NamedTuple):
    where: str
    problem: Problem
    runs: int

    def __str__(self) -> str:
        often = f"in {self.problem.replications:,} of {self.runs:,} replications" * (self.runs > 1)
        return ": ".join(filter(None, (self.where, often)))


def title(model: Model, subject: str = "") -> str:
    name = model.name or "Model"
    return f"{name}: {subject}" if subject else name


def description(model: Model) -> str:
    """On one line, however the file broke it."""
    return " ".join((model.description or "").split())


def duration(time: float, model: Model) -> str:
    return f"{format_number(time, 6)} {model.time_unit or ''}".rstrip()


def percent(level: float) -> str:
    return f"{format_number(100 * level)}%"


def conditions(settings: Settings, model: Model) -> str:
    """Such as "20 replications until 10,000 min, warm-up 500 min, seed 1"."""
    until = settings.until
    if settings.batches:
        runs = f"{settings.batches:,} batches of one run"
    else:
        runs = counted(settings.replications, "replication")
    if isinstance(until, Mapping):
        runs += f" until {until['at']} has counted {until['completed']:,}"
    elif until is not None:
        runs += f" until {until if isinstance(until, str) else duration(until, model)}"
    warmup = f"warm-up {duration(settings.warmup, model)}" if settings.warmup else "no warm-up"
    return f"{runs}, {warmup}, seed {settings.seed}"


def how_to_read(*outcomes: Simulated) -> str:
    """What a figure and its ± stand for."""
    settings = outcomes[0].settings
    if not settings.batches and not any(outcome._record.is_random for outcome in outcomes):
        return "Nothing in this model is random, so its figures have no sampling error."
    if len(outcomes[0]._record.values) == 1:
        return (
            "These are the figures of one run, and another seed gives others. "
            "Run several replications to get confidence intervals."
        )
    return (
        f"Each figure is the mean of its {'batches' if settings.batches else 'replications'}, "
        f"± the half-width of a {percent(settings.confidence)} confidence interval, "
        + "with the chance in the fitted data, " * bool(getattr(outcomes[0], "_inputs", None))
        + "and is rounded to match."
        + " Counts are per batch." * bool(settings.batches)
    )


def problems(outcomes: Iterable[tuple[str, Simulated]], noun: str = "") -> Iterator[Finding]:
    """Each problem once, with the named outcomes that show it. `noun` says what these are."""
    alike: dict[tuple[str, tuple[str, ...]], list[_Occurrence]] = defaultdict(list)
    for name, outcome in outcomes:
        for problem in outcome.problems:
            occurrence = _Occurrence(name, problem, outcome.settings.replications)
            alike[problem.kind, problem.nodes].append(occurrence)
    for occurrences in sorted(alike.values(), key=_severity, reverse=True)[:_MOST_PROBLEMS]:
        occurrences.sort(key=lambda occurrence: -occurrence.problem.replications)
        first = occurrences[0].problem
        seen = "; ".join(filter(None, map(str, occurrences[:_MOST_OCCURRENCES])))
        if more := occurrences[_MOST_OCCURRENCES:]:
            seen += f"; and {counted(len(more), f'more {noun}')}"
        text = first.message.rstrip(".") + f" ({seen})" * bool(seen)
        yield Finding(first.kind.capitalize(), f"{text}.", "bad")
    if (hidden := len(alike) - _MOST_PROBLEMS) > 0:
        yield Finding("More problems", f"{hidden:,}, which the JSON report lists.", "bad")


def _severity(occurrences: list[_Occurrence]) -> tuple[bool, int]:
    stops_jobs = occurrences[0].problem.kind in ("deadlock", "stuck")
    return stops_jobs, sum(occurrence.problem.replications for occurrence in occurrences)


def note_findings(notes: Iterable[str]) -> Iterator[Finding]:
    return (Finding("Note", f"{note.rstrip('.')}.", "normal") for note in notes)


def left_out(count: int, noun: str, which: str = "more") -> list[str]:
    """The note under a table that was cut short, if it was."""
    return [f"Not shown: {counted(count, noun)} {which}. CSV and JSON have all."] * (count > 0)
