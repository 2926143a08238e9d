"""Likely mistakes: what a model may say and still run, but hardly means. They give warnings."""

import difflib
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from qsim.model.checks.network import ModelUnderCheck
from qsim.model.distributions import Distribution, Empirical
from qsim.model.errors import Mistake, Path, did_you_mean, shown
from qsim.model.jobs import kinds_made, traces
from qsim.model.limits import MAX_MISTAKES
from qsim.model.nodes import Server
from qsim.model.numbers import Formula, exceeds
from qsim.model.timetables import longest_stretch
from qsim.model.validators import as_text
from qsim.model.values import BUILT_IN, leaves, pieces
from qsim.model.walks import reachable


def likely_mistakes(fields: Mapping[str, Any]) -> Iterator[str]:
    """A sentence for each, from the fields of a model that has passed its checks."""
    model = ModelUnderCheck(fields, (), ())
    jobs = _Jobs(model, fields["scenarios"])
    checks = (_idle_tables, _idle_kinds, _unread_attributes, _endless_restarts)
    found = dict.fromkeys(islice(chain(*(check(model, jobs) for check in checks)), MAX_MISTAKES))
    for mistake in found:
        text = model.with_node_name(mistake).describe(None)
        yield text[0].upper() + text[1:] + ("" if text.endswith("?") else ".")


class _Jobs:
    """What jobs can carry. A word that a scenario mentions counts as possible."""

    def __init__(self, model: ModelUnderCheck, scenarios: object) -> None:
        self.kinds = kinds_made(model)
        self.traces = [trace for _, trace in traces(model)]
        self.columns = {header for trace in self.traces for header in trace.columns}
        self.in_scenarios = set(_words(scenarios))
        self.given: dict[str, list[Any]] = defaultdict(list, kind=[*self.kinds], priority=[0])
        for use in model.uses:
            is_priority = use.path[2:] == ("priority",)
            if name := "priority" if is_priority else use.sets:
                self.given[name] += leaves(use.value)
        self.given = dict(self.given)
        self._copied_from = {
            name: [leaf["attr"] for leaf in found if isinstance(leaf, dict)]
            for name, found in self.given.items()
        }
        self.reads: list[tuple[Path, Any]] = [
            (path, piece)
            for path, piece in chain(
                ((use.path, piece) for use in model.uses for piece in pieces(use.value)),
                model.routes,
            )
            if isinstance(piece, dict) and ("attr" in piece or "map" in piece)
        ]
        self._ends: dict[str, tuple[set[str], list[Any], bool]] = {}

    def has(self, name: str) -> bool:
        return name in self.given or name.casefold() in self.columns

    def values(self, name: str) -> tuple[set[str], list[Any], bool]:
        """The texts that an attribute can hold, its draws and formulas, and whether a log gives
        it as well."""
        if name not in self._ends:
            names = reachable([name], self._copied_from)
            ends = [end for each in names for end in self.given.get(each, ())]
            ends += [v for end in ends if isinstance(end, Empirical) for v, _ in end.values]
            texts = {as_text(end) for end in ends if isinstance(end, str | int | float)}
            columns = [c for trace in self.traces for each in names if (c := trace.column(each))]
            texts.update(label for column in columns for label in column.labels)
            varying = [
                end
                for end in ends
                if (isinstance(end, Distribution) and not isinstance(end, Empirical))
                or (isinstance(end, Formula) and "$" in end.text)
            ]
            self._ends[name] = texts, varying, bool(columns)
        return self._ends[name]


def _words(data: object) -> Iterator[str]:
    if isinstance(data, Mapping):
        for key, entry in data.items():
            yield from (key, *key.split("."), *_words(entry))
    elif isinstance(data, tuple):
        for entry in data:
            yield from _words(entry)
    elif data is not None:
        yield as_text(data)


def _idle_tables(_: ModelUnderCheck, jobs: _Jobs) -> Iterator[Mistake]:
    """Tables that look up an attribute that no job has, or list a value that it never takes."""
    for path, table in jobs.reads:
        if "map" not in table:
            continue
        name = table["key"]
        if (name, path[2]) == ("previous", "setup") and not jobs.has(name):
            name = "kind"
        if jobs.has(name):
            for key, hint in _impossible(jobs, name, table["map"]):
                problem = f"no job has the {name} {shown(key)}, so that entry is never used"
                yield Mistake(problem + hint, path)
        elif name not in jobs.in_scenarios:
            hint = did_you_mean(name, [*jobs.given, *jobs.columns])
            problem = f"no job has an attribute {shown(name)}, so all get the default"
            yield Mistake(problem + hint, path)


def _idle_kinds(model: ModelUnderCheck, jobs: _Jobs) -> Iterator[Mistake]:
    for name, hint in _impossible(jobs, "kind", model.kinds):
        problem = f"no job is of kind {shown(name)}, so this entry is never used"
        yield Mistake(problem + hint, ("kinds", name))


def _impossible(jobs: _Jobs, name: str, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The keys that an attribute never equals, each with a hint. A log may well lack a value
    today that it has tomorrow, so there it takes a look-alike that is not listed."""
    texts, varying, is_logged = jobs.values(name)
    for key in keys:
        if key in texts or key in jobs.in_scenarios or any(_may_give(v, key) for v in varying):
            continue
        unlisted = texts - keys.keys()
        if not is_logged or _look_alike(key, unlisted):
            yield key, did_you_mean(key, unlisted)


def _may_give(end: Distribution | Formula, text: str) -> bool:
    with suppress(ValueError):
        low, high = end._range if isinstance(end, Distribution) else (-math.inf, math.inf)
        return low <= float(text) <= high
    return False


def _look_alike(word: str, others: Iterable[str]) -> str | None:
    """The nearest word that a slip of the finger gives. `size1` and `size2` are no slip."""
    stem = word.rstrip("0123456789")
    folded = {each.casefold(): each for each in others if each.rstrip("0123456789") != stem}
    near = difflib.get_close_matches(word.casefold(), islice(folded, 2000), 1, cutoff=0.85)
    return folded[near[0]] if near else None


def _unread_attributes(model: ModelUnderCheck, jobs: _Jobs) -> Iterator[Mistake]:
    """An attribute that nothing reads is only logged, unless it was meant to be another."""
    read = {piece.get("attr") or piece["key"] for _, piece in jobs.reads}
    meaningful = {*filter(jobs.has, read), *BUILT_IN, "service"}
    is_ranked = any(vars(node).get("discipline") == "priority" for node in model.nodes)
    judged: dict[str, str | None] = {}
    for use in model.uses:
        name = use.sets
        if use.path[-2:] == ("attrs", "priority") and is_ranked and "priority" not in read:
            problem = "an attribute of this name does not rank the job; give priority beside attrs"
            yield Mistake(problem, use.path)
        elif name and name not in meaningful and name not in jobs.in_scenarios:
            if name not in judged:
                judged[name] = (
                    None if name.casefold() in jobs.columns else _look_alike(name, meaningful)
                )
            if near := judged[name]:
                problem = f"nothing reads the attribute {shown(name)}; did you mean {shown(near)}?"
                yield Mistake(problem, use.path)


def _endless_restarts(model: ModelUnderCheck, jobs: _Jobs) -> Iterator[Mistake]:
    """Work that starts over at each closing never ends if it is longer than every opening."""
    steps = defaultdict(list)
    for kind in model.kinds.values():
        for step in kind["route"] or ():
            steps[step["at"]].append(step["service"])
    for path, node in model.sound:
        if not isinstance(node, Server) or node.on_close != "restart":
            continue
        if not (timetable := node.shifts or node.schedule) or not (
            longest := longest_stretch(timetable)
        ):
            continue
        services = [each for each in (node.service, *steps[node.name]) if each is not None]
        ends = [end for each in services or [{"attr": "service"}] for end in leaves(each)]
        for name in {end["attr"] for end in ends if isinstance(end, dict)}:
            ends += jobs.given.get(name, ())
        times = [_long_time(end) for end in ends if not isinstance(end, dict | str)]
        if exceeds(time := max(times, default=0), longest):
            yield Mistake(
                f"a service can take {time:g}, but no unit is on duty for more than {longest:g} "
                "at a stretch, so such a job would restart for ever; use pause or finish",
                (*path, "on_close"),
            )


def _long_time(end: Distribution | float) -> float:
    """The longest time, or a usual one where there is no bound."""
    if not isinstance(end, Distribution):
        return end
    return end._range[1] if end._range[1] < math.inf else end.expected
