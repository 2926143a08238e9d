"""A run in words, an event to a line."""

from collections.abc import Iterator
from typing import Any

from qsim.model import did_you_mean
from qsim.model.fields.roles import Trait
from qsim.report.clock import clock_of
from qsim.report.text import printable
from qsim.study.errors import StudyError
from qsim.study.journal import Journal

_OUTCOMES = {
    "completed": "leaves",
    "reneged": "gives up at",
    "balked": "will not join",
    "overflowed": "finds no room at",
    "lost": "is lost at",
    "jockeyed": "moves to another line from",
    "unfinished": "is still at",
    "ejected": "is sent away from",
    "pushed_out": "is pushed out of",
}
_TROUBLES = {"failed": "fails", "maintained": "stops for maintenance", "off_duty": "goes off duty"}
_UNLIMITED = 2**53


def narration(journal: Journal, job: int | None = None, node: str | None = None) -> Iterator[str]:
    """The lines of a run, or only those about one job, or one node, or both."""
    names, clock = journal.program.nodes, clock_of(journal.model)
    if node is not None and node not in names:
        raise StudyError(f"there is no node {node!r}{did_you_mean(node, names)}")
    narrator, is_told = _Narrator(journal), False
    for _, notes in journal:
        notes = notes if job is None else notes[notes["job"] == job]
        narrator.attributes = journal.attributes()
        for time, value, number, topic, at, kind, index in notes.tolist():
            for words in narrator.words(value, number, topic, at, kind, index):
                if node is None or (at >= 0 and names[at] == node):
                    face = f"{clock.face(time):>8}  " if clock else ""
                    is_told = True
                    yield f"{time:>11.8g}  {face}{printable(words)}\n"
    if not is_told:
        whom = "" if job is None else f" to job {job}"
        where = "" if node is None else f" at {printable(node)}"
        yield f"Nothing happens{whom}{where} in this run.\n"


class _Narrator:
    """Remembers what has been said, since the journal repeats a job's attributes at each step."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._program = journal, journal.program
        self._jobs: dict[int, dict[Any, float]] = {}
        self._states: dict[tuple[int, int, int], Any] = {}
        self.attributes: dict[int, str] = {}

    def words(self, value: float, job: int, code: int, at: int, kind: int, index: int) -> list[str]:
        topic = self._program.topics[code]
        if topic == "store":
            name = self._journal.variables[index][0]
            by = f", at {self._program.nodes[at]}" if at >= 0 else ""
            return [f"  {name} = {self._value(value)}{by}" + f", for job {job}" * (job >= 0)]
        if job >= 0:
            return self._of_job(topic, job, at, kind, index, value)
        before = self._states.get((code, at, index))
        self._states[code, at, index] = value
        return self._of_node(topic, at, index, value, before)

    def _value(self, value: float) -> str:
        label = self._journal.label(value)
        return f"{value:.10g}" if label is None else repr(label)

    def _of_job(
        self, topic: str, job: int, at: int, kind: int, index: int, value: float
    ) -> list[str]:
        node, known = self._program.model.nodes[at], self._jobs.setdefault(job, {-1: 0})
        if topic == "attribute":
            is_new, known[index] = known.get(index) != value, value
            is_shown = is_new and index in self.attributes
            return [f"  job {job}: {self.attributes.get(index)} = {self._value(value)}"] * is_shown
        kinds = self._program.kinds
        is_new, known["kind"] = known.get("kind") != kind, kind
        who = f"job {job}" + f" ({kinds[kind]})" * (is_new and len(kinds) > 1)
        has_units = Trait.HAS_UNITS in node._traits and index >= 0
        if topic == "entry":
            known["at", at] = 1
            return [f"{who} enters {node.name}"]
        if topic != "exit":
            verb = "starts" if topic == "start" else "is done"
            return [f"{who} {verb} at {node.name}" + f", on unit {index}" * has_units]
        verb, has_entered = _OUTCOMES[self._program.outcomes[index]], known.pop(("at", at), 0)
        if verb == "leaves" and not has_entered:
            is_source, is_sink = (t in node._traits for t in (Trait.MAKES_JOBS, Trait.CYCLE))
            verb = "comes from" if is_source else "ends at" if is_sink else "passes"
        self._forget(job if verb == "ends at" else None)
        return [f"{who} {verb} {node.name}"]

    def _forget(self, job: int | None) -> None:
        """Drop the job that last ended, whose attributes have been told by now."""
        if job is not None:
            self._jobs.pop(self._states.get((-1, -1, -1), -1), None)
            self._states[-1, -1, -1] = job

    def _of_node(self, topic: str, at: int, index: int, value: float, before: Any) -> list[str]:
        node, activities = self._program.model.nodes[at], self._program.activities
        match topic:
            case "firing":
                return [f"{node.name} acts"]
            case "gate" if before is not None:
                return [f"{node.name} {'opens' if value else 'shuts'}"]
            case "setup":
                return [f"{node.name}, unit {index}, sets up until {value:.10g}"]
            case "level" if index == 0 and before is not None and value < _UNLIMITED:
                what = "on duty" if Trait.HAS_UNITS in node._traits else "in all"
                return [f"{node.name} has {value:g} {what}"]
            case "unit":
                now, was = activities[int(value)], activities[int(before or 0)]
                words = _TROUBLES.get(now) or "is back" * (was in _TROUBLES)
                return [f"{node.name}, unit {index}, {words}"] * bool(words)
        return []
