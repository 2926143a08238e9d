"""What a model makes of its traces: which columns it reads, and as what."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from qsim.expr import Attribute, Lookup, PythonCall
from qsim.expr.units import SECONDS
from qsim.model.checks.network import ModelUnderCheck
from qsim.model.errors import Mistake, shown
from qsim.model.fields.data import replaced
from qsim.model.fields.expressions import logic_in
from qsim.model.fields.lookups import BUILT_IN
from qsim.model.fields.roles import NodeRole, Trait
from qsim.model.jobs import traces
from qsim.model.table.columns import listed
from qsim.model.trace import Trace, service_at

_QUOTED = re.compile(r"""(['"])(.*?)\1""")
_SERVER = NodeRole(Trait.SERVES, "only a server has a service time")
_RANKING = ("preempt", "eject", "push_out")


def _parse_with(model: ModelUnderCheck, index: int, trace: Trace, **how: Any) -> Trace:
    """Give a source its trace with the columns parsed in this way. A stored one stays as it is."""
    columns: Any = trace.columns
    if all(getattr(columns, name, value) == value for name, value in how.items()):
        return trace
    trace = replace(trace, columns=replace(columns, **how))
    model.nodes[index] = replaced(model.nodes[index], ("trace",), trace)
    model.refresh()
    return trace


def _numerals(model: ModelUnderCheck) -> dict[str, frozenset[str]]:
    """By attribute, the labels that the model compares it with, and that could pass for a number
    or a duration of another spelling, as 01 and 24h do."""
    named: defaultdict[str, set[str]] = defaultdict(set)
    for _, piece in model.pieces:
        if isinstance(piece, Lookup) and isinstance(piece.key, Attribute):
            named[piece.key.name.casefold()].update(piece.labels)
    for text in (
        it for _, _, value in model.roles for _, it in logic_in(value) if isinstance(it, str)
    ):
        quoted = [found[2] for found in _QUOTED.finditer(text)]
        for name in model.carried.headers if quoted else ():
            named[name].update(quoted if name in text.casefold() else ())
    found = {name: frozenset(filter(_is_respelt, named[name])) for name in named.keys() - BUILT_IN}
    return {name: labels for name, labels in found.items() if labels}


def _is_respelt(label: str) -> bool:
    is_plain = re.fullmatch(r"-?(?:0|[1-9]\d*)(?:\.\d*[1-9])?", label)
    return bool(re.match(r"[-+.,]?\d", label)) and not is_plain


def match_labels_as_typed(model: ModelUnderCheck) -> None:
    """Keep as labels the cells that the model names as they are typed."""
    if logs := list(traces(model)):
        typed = _numerals(model)
        for index, trace in logs:
            _parse_with(model, index, trace, typed=typed)


def settle_traces(
    model: ModelUnderCheck, times: Collection[str], numbers: Collection[str]
) -> Iterator[Mistake]:
    """Yield the mistakes, once it is known which attributes are used as times and as numbers."""
    for index, trace in list(traces(model)):
        path, numeric = ("nodes", index, "trace"), {name.casefold() for name in numbers}
        typed = {k: v for k, v in getattr(trace.columns, "typed", {}).items() if k not in numeric}
        timed = frozenset(name.casefold() for name in times if name.casefold() in trace.columns)
        trace = _parse_with(model, index, trace, typed=typed, times=timed)
        for name in _read_columns(model, trace):
            try:
                if doubt := trace.columns[name].doubt:
                    raise ValueError(doubt)
                if name in numeric or name == "priority":
                    trace.check_numbers(name, 0 if name in timed else -math.inf)
            except ValueError as error:
                yield Mistake(str(error), path)
        worded = trace.account.worded if trace.account else {}
        if "priority" in worded and _ranks_by_priority(model):
            yield Mistake(
                worded["priority"].replace(
                    "so the column is ignored", "but the model uses priorities"
                ),
                path,
            )
        yield from _server_mistakes(model, trace, path)


def doubts_behind(model: ModelUnderCheck, mistakes: Collection[Mistake]) -> Iterator[Mistake]:
    """A column that cannot be read for sure holds labels, at which an expression may fail."""
    for index, trace in traces(model) if mistakes else ():
        for name in trace.columns:
            is_named = any(shown(name) in each.message.casefold() for each in mistakes)
            if is_named and (doubt := trace.columns[name].doubt):
                yield Mistake(doubt, ("nodes", index, "trace"))


def _server_mistakes(model: ModelUnderCheck, trace: Trace, path: Any) -> Iterator[Mistake]:
    by_server = trace.options.get("service")
    for name in by_server if isinstance(by_server, Mapping) else ():
        yield from model.name_mistakes((*path, "service"), name, _SERVER)
        if model.carried.has("service"):
            problem = f"{shown(name)} cannot have a column of its own while jobs have a 'service'"
            yield Mistake(problem, (*path, "service"))


def _ranks_by_priority(model: ModelUnderCheck) -> bool:
    fields = [vars(node) for node in model.nodes]
    return (
        any(each.get("discipline") == "priority" for each in fields)
        or any(each.get(name) for each in fields for name in _RANKING)
        or any(isinstance(it, Attribute) and it.name == "priority" for _, it in model.pieces)
    )


def _read_columns(model: ModelUnderCheck, trace: Trace) -> list[str]:
    """The attributes of a trace that the model is known to read."""
    read = {piece.name.casefold() for _, piece in model.pieces if isinstance(piece, Attribute)}
    read |= {*BUILT_IN, "service", *(service_at(name) for name in model.named)}
    return [name for name in trace.columns if name in read]


def _ignored_columns(model: ModelUnderCheck, trace: Trace) -> list[str]:
    """A Python function may read any."""
    read = _read_columns(model, trace)
    has_functions = any(isinstance(piece, PythonCall) for _, piece in model.pieces)
    return [] if has_functions else [name for name in trace.columns if name not in read]


def worded_hint(model: ModelUnderCheck, attribute: str) -> str:
    """The end of a message, if an attribute is lacking because its column holds words."""
    accounts = (trace.account for _, trace in traces(model) if trace.account)
    name = attribute.casefold()
    return next((f"; {each.worded[name]}" for each in accounts if name in each.worded), "")


def likely_trace_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    for index, trace in traces(model):
        problems = [*_timing_problems(model, trace), *_unmatched_labels(model, trace)]
        if account := trace.account:
            texts = getattr(trace.columns, "texts", {})
            ignored = set(_ignored_columns(model, trace)) - model.scenario_words
            problems += account.warnings
            problems += (text for name, text in account.advice.items() if name in ignored)
            for name in (it for it in texts if it not in ignored):
                problems += texts[name].warnings()
        yield from (Mistake(problem, ("nodes", index, "trace")) for problem in problems)


def _timing_problems(model: ModelUnderCheck, trace: Trace) -> Iterator[str]:
    if not len(trace.times):
        return
    first, span, until = trace.times[0], trace.times[-1] - trace.times[0], model.run.until
    advice = "give the option `origin: first`, and `unit` if its numbers are in another unit"
    if isinstance(until, int | float) and until < first:
        problem = f"the run ends at {until:g}, before the first row of {trace.path}"
        yield f"{problem}, at {first:.12g}; {advice}"
        return
    empty = first - model.run.warmup
    if model.time_unit in SECONDS:
        is_long = empty * SECONDS[model.time_unit] > SECONDS["d"] and empty > span
    else:
        is_long = empty > 10 * span and empty > 10_000
    if is_long:
        yield (
            f"nothing arrives from {trace.path} before {first:.12g}, and that empty start counts "
            f"in every average over time; {advice}"
        )


def _unmatched_labels(model: ModelUnderCheck, trace: Trace) -> Iterator[str]:
    columns: Any = trace.columns
    for name, labels in _numerals(model).items() if hasattr(columns, "texts") else ():
        is_numeric = name in columns and name not in columns.typed
        for label in (
            sorted(labels.intersection(columns.texts[name].borrowed().cells))[:1]
            if is_numeric
            else ()
        ):
            yield (
                f"the model uses {shown(name)} as a number, so the cell {shown(label)} of "
                f"{trace.path} does not match that text; compare it with a number"
            )


def trace_accounts(fields: Mapping[str, Any]) -> Iterator[str]:
    """A sentence on how each trace was read."""
    model = ModelUnderCheck(fields, (), ())
    for index, trace in traces(model):
        if not (account := trace.account):
            continue
        unread = _ignored_columns(model, trace)
        used = [*account.timing, *(h for name, h in account.headers.items() if name not in unread)]
        ignored = [account.headers[name] for name in unread if account.headers[name] not in used]
        ignored += account.worded
        jobs = f" for {len(trace.times):,} jobs" * (len(trace.times) != account.rows)
        unit = f" {model.time_unit}" if model.time_unit else ""
        yield (
            f"{model.nodes[index].name} replays {account.rows:,} row{'s' * (account.rows > 1)} of "
            f"{trace.path}{jobs}, from {account.first} to {account.last} (times "
            f"{trace.times[0]:.10g} to {trace.times[-1]:.10g}{unit}). Columns used: "
            f"{listed(dict.fromkeys(used))}." + f" Ignored: {listed(ignored)}." * bool(ignored)
        )
