"""Likely mistakes: what a model may say and still run, but hardly means. They give warnings."""

import difflib
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, islice
from typing import Any

from qsim.expr import (
    Attribute,
    Comparison,
    Draw,
    Expr,
    Label,
    Lookup,
    Member,
    Number,
    PythonCall,
    Variable,
)
from qsim.expr.label_checks import misspelt_labels
from qsim.model.checks.claims import likely_claim_mistakes
from qsim.model.checks.fits import likely_fit_mistakes
from qsim.model.checks.network import ModelUnderCheck
from qsim.model.checks.traces import likely_trace_mistakes, worded_hint
from qsim.model.checks.transport import likely_transport_mistakes
from qsim.model.distributions import Empirical
from qsim.model.errors import Mistake, did_you_mean, shown
from qsim.model.fields.expressions import logic_in
from qsim.model.fields.lookups import BUILT_IN
from qsim.model.fields.numbers import Formula, exceeds
from qsim.model.fields.timetables import longest_stretch
from qsim.model.fields.trees import value_tree
from qsim.model.fields.validators import as_text
from qsim.model.jobs import texts
from qsim.model.limits import MAX_MISTAKES
from qsim.model.nodes.server import Server
from qsim.model.trace import Column


def likely_mistakes(fields: Mapping[str, Any]) -> Iterator[str]:
    """A sentence for each, from the fields of a model that has passed its checks. A word that a
    scenario mentions may come into use there, so it gives no warning."""
    model = ModelUnderCheck(fields, (), ())
    excused = model.scenario_words
    has_functions = any(isinstance(piece, PythonCall) for _, piece in model.pieces)
    found = chain(
        _doubtful_labels(model),
        _misspelt_labels(model, excused),
        () if has_functions else _idle_entries(model, excused),
        () if has_functions else _unread_attributes(model, excused),
        _endless_restarts(model),
        likely_claim_mistakes(model),
        likely_transport_mistakes(model),
        _hidden_switches(model),
        likely_trace_mistakes(model),
        likely_fit_mistakes(model),
    )
    for mistake in dict.fromkeys(islice(found, MAX_MISTAKES)):
        text = model.with_node_name(mistake).describe(None)
        yield text[0].upper() + text[1:] + ("" if text.endswith("?") else ".")


def _doubtful_labels(model: ModelUnderCheck) -> Iterator[Mistake]:
    """Text that is taken for a label but looks like an expression, unless it is used as one."""
    quoted = {piece.text for _, piece in model.pieces if isinstance(piece, Label) and piece.span}
    for use in model.uses:
        for path, text in logic_in(use.value, use.path) if use.role.is_assigned else ():
            if text._warning and str(text) not in quoted:
                yield Mistake(text._warning, path)


def _misspelt_labels(model: ModelUnderCheck, excused: set[str]) -> Iterator[Mistake]:
    for path, piece in model.pieces:
        if isinstance(piece, Comparison | Member | Lookup) and piece.children[0].span:
            problems = misspelt_labels(piece, model.carried.flow, excused)
            yield from (Mistake(problem, path) for problem in problems)


class _Possible:
    """The values that an attribute can have, as the texts that a table lists."""

    def __init__(self, model: ModelUnderCheck, name: str) -> None:
        self._texts, self._is_logged = {"0"} if name == "priority" else set(), False
        self._ranges: list[tuple[float, float]] = []
        self._is_open = False
        for end in model.carried.behind([name]):
            self._texts.update(texts(end))
            match end:
                case Column():
                    self._is_logged = True
                case Draw(Empirical() as listed):
                    self._texts.update(as_text(value) for value, _ in listed.values)
                case Draw():
                    self._ranges.append(end.range)
                case Number(Formula(text=text)) if "$" in text:
                    self._ranges.append((-math.inf, math.inf))
                case Number() | Label():
                    pass
                case _:
                    self._is_open = True

    def lacking(self, keys: Iterable[str]) -> Iterator[tuple[str, str]]:
        """The keys that it never equals, each with a hint. A log may well lack a value today
        that it has tomorrow, so there it takes a look-alike that is not listed."""
        for key in () if self._is_open else keys:
            if key not in self._texts and not self._may_draw(key):
                unlisted = self._texts.difference(keys)
                if not self._is_logged or _look_alike(key, unlisted):
                    yield key, did_you_mean(key, unlisted)

    def _may_draw(self, text: str) -> bool:
        try:
            return any(low <= float(text) <= high for low, high in self._ranges)
        except ValueError:
            return False


def _idle_entries(model: ModelUnderCheck, excused: set[str]) -> Iterator[Mistake]:
    """Tables that look up an attribute that no job has, or list a value that it never takes."""
    carried = model.carried
    possible: Callable[[str], _Possible] = cache(lambda name: _Possible(model, name))
    for path, table in model.pieces:
        if not (isinstance(table, Lookup) and isinstance(table.key, Attribute)):
            continue
        name = table.key.name
        if (name, path[2]) == ("previous", "setup") and not carried.has(name):
            name = "kind"
        if carried.has(name):
            for key, hint in possible(name).lacking(table.labels):
                if key not in excused:
                    problem = f"no job has the {name} {shown(key)}, so that entry is never used"
                    yield Mistake(problem + hint, path)
        elif name not in excused:
            hint = worded_hint(model, name) or did_you_mean(
                name, [*BUILT_IN, *carried.given, *carried.headers, *model.variables]
            )
            problem = f"no job has an attribute {shown(name)}, so all get the default"
            yield Mistake(problem + hint, path)
    for name, hint in possible("kind").lacking(model.kinds):
        if name not in excused:
            problem = f"no job is of kind {shown(name)}, so this entry is never used"
            yield Mistake(problem + hint, ("kinds", name))


def _look_alike(word: str, others: Iterable[str]) -> str | None:
    """The nearest word that a slip of the finger gives. `size1` and `size2` are no slip."""
    stem = word.rstrip("0123456789")
    folded = {each.casefold(): each for each in others if each.rstrip("0123456789") != stem}
    near = difflib.get_close_matches(word.casefold(), islice(folded, 2000), 1, cutoff=0.85)
    return folded[near[0]] if near else None


def _unread_attributes(model: ModelUnderCheck, excused: set[str]) -> Iterator[Mistake]:
    """An attribute that nothing reads is harmless, unless it was meant to be another."""
    carried = model.carried
    read = {carried.name(piece.name) for _, piece in model.pieces if isinstance(piece, Attribute)}
    meaningful = {*filter(carried.has, read), *BUILT_IN, "service"}
    for name, given in carried.given.items():
        if (
            name not in meaningful
            and name not in excused
            and (near := _look_alike(name, meaningful))
        ):
            problem = f"nothing reads the attribute {shown(name)}; did you mean {shown(near)}?"
            yield Mistake(problem, given[0].path)
    if "priority" not in read and any(vars(n).get("discipline") == "priority" for n in model.nodes):
        problem = "an attribute of this name does not rank the job; give priority beside attrs"
        given = carried.given.get("priority", [])
        yield from (Mistake(problem, use.path) for use in given if use.sets_attribute)


def _hidden_switches(model: ModelUnderCheck) -> Iterator[Mistake]:
    """A gate's `open: on` means true, even where a variable has that name."""
    names = [name for name in model.variables if name.casefold() in ("on", "off", "yes", "no")]
    read = {piece.name for _, piece in model.pieces if isinstance(piece, Variable)}
    for name in names if any(type(vars(n).get("open")) is bool for n in model.nodes) else ():
        if name not in read:
            problem = f"nothing reads this variable, and a gate's 'open: {name}' is a constant"
            yield Mistake(f"{problem}; write 'open: {name} == 1'", ("variables", name))


def _endless_restarts(model: ModelUnderCheck) -> Iterator[Mistake]:
    """Work that starts over at each closing never ends if it is longer than every opening."""
    steps = defaultdict(list)
    for kind in model.kinds.values():
        for step in kind["route"] or ():
            steps[step["at"]].append(step["service"])
    for path, node in model.sound:
        if not isinstance(node, Server) or node.on_close != "restart":
            continue
        timetable = node.shifts or node.schedule
        longest = longest_stretch(timetable) if timetable else math.inf
        services = [value_tree(s) for s in (node.service, *steps[node.name]) if s is not None]
        own = Attribute(model.carried.service_of(node.name))
        ends = [end for tree in services or [own] for end in tree.outcomes()]
        given = model.carried.behind(end.name for end in ends if isinstance(end, Attribute))
        time = max(map(_long_time, chain(ends, given)))
        if longest and exceeds(time, longest):
            yield Mistake(
                f"a service can take {time:g}, but no unit is on duty for more than {longest:g} "
                "at a stretch, so such a job would restart for ever; use pause or finish",
                (*path, "on_close"),
            )


def _long_time(end: Expr | Column) -> float:
    """The longest time. For a draw with no bound: three standard deviations above its mean."""
    if isinstance(end, Column):
        return float(end.numbers[end.numbers >= 0].max(initial=0))
    if isinstance(end, Draw) and end.range[1] == math.inf:
        return float(end.mean + 3 * math.sqrt(end.distribution._law().variance))
    return end.range[1] if isinstance(end, Draw | Number) else 0
