"""An attribute that is read must be given somewhere, and as a number if it is used as one."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from qsim.expr import Attribute, Comparison, Lookup, Member, Type
from qsim.expr.arithmetic import is_constant
from qsim.model.checks.network import ModelUnderCheck
from qsim.model.checks.traces import settle_traces, worded_hint
from qsim.model.errors import Mistake, ModelError, Path, did_you_mean, shown
from qsim.model.fields.data import depends_on_scope, replaced, to_data
from qsim.model.fields.frozen import FrozenDict
from qsim.model.fields.lookups import BUILT_IN
from qsim.model.fields.values import ANY_VALUE, QUANTITY_VALUE, TIME_VALUE
from qsim.model.trace import service_at
from qsim.model.walks import reachable


def settle_attributes(model: ModelUnderCheck) -> Iterator[Mistake]:
    """Yield the mistakes, and read as numbers the attributes that turn out to be used as numbers.

    Only here is it known whether "90 s" or "1/2" in `attrs` is a label or a number.
    """
    if model.is_whole:
        yield from _unknown_attributes(model)
    times, numbers = _numeric_attributes(model)
    settled: defaultdict[Path, dict[str, Any]] = defaultdict(dict)
    for use in model.uses:
        # A formula goes back to being a label if a change has removed its use as a number.
        name = None if use.role.gives or use.value is use.tree else use.sets
        if name and (name in numbers or depends_on_scope(use.value)):
            numeric = TIME_VALUE if name in times else QUANTITY_VALUE
            validator = numeric if name in numbers else ANY_VALUE
            try:
                settled[use.path[:-1]][name] = validator.read(to_data(use.value, trees=True))
            except ModelError as error:
                for mistake in error._mistakes:
                    reason = f"{mistake.message} (the model uses this attribute as a number)"
                    yield mistake._replace(message=reason).under(*use.path)
    kinds = dict(model.kinds)
    for (_, owner, field), values in settled.items():
        owners: Any = model.nodes if isinstance(owner, int) else kinds
        given = (vars(owners[owner]) if isinstance(owner, int) else owners[owner])[field]
        owners[owner] = replaced(owners[owner], (field,), FrozenDict(given | values))
    if any(path[0] == "kinds" for path in settled):
        model.kinds = FrozenDict(kinds)
    yield from settle_traces(model, times, numbers)


def _numeric_attributes(model: ModelUnderCheck) -> tuple[set[str], set[str]]:
    """Those used as times, and all those used as numbers; also by way of other attributes."""
    direct: defaultdict[str | None, list[str]] = defaultdict(list)
    copied_from: defaultdict[str, list[str]] = defaultdict(list)
    for use in model.uses:
        names = [end.name for end in use.tree.outcomes() if isinstance(end, Attribute)]
        direct[use.role.gives] += names
        if names and use.sets:
            copied_from[use.sets] += names
    own = (header for header in model.carried.headers if header.startswith(service_at("")))
    times = reachable(["service", *own, *direct["time"]], copied_from)
    numbers = [*direct["number"], *direct["key"], *direct["condition"], *_reckoned_with(model)]
    return times, times | reachable(numbers, copied_from)


def _reckoned_with(model: ModelUnderCheck) -> Iterator[str]:
    """The attributes in arithmetic, and those such as "90 s" that are compared with a number."""
    for _, piece in model.pieces:
        if isinstance(piece, Attribute) and piece.type is Type.NUMBER:
            yield piece.name
        operands = piece.operands if isinstance(piece, Comparison | Member) else ()
        for each in operands if any(operand.type is Type.NUMBER for operand in operands) else ():
            if isinstance(each, Attribute):
                labels = model.carried.flow.contents(each).labels
                if labels and all(map(is_constant, labels)):
                    yield each.name


def _unknown_attributes(model: ModelUnderCheck) -> Iterator[Mistake]:
    """A table with a default has an answer for a job without the attribute, and only warns."""
    carried, defaulted = model.carried, None
    for path, piece in model.pieces:  # a table comes just before its key
        if isinstance(piece, Lookup) and piece.default is not None:
            defaulted = piece.key
        elif isinstance(piece, Attribute) and piece is not defaulted:
            is_known = (
                carried.is_open
                or carried.has(piece.name)
                or (piece.name, path[2]) == ("previous", "setup")
            )
            if not is_known:
                known = {*BUILT_IN, *carried.given, *carried.headers, *model.variables}
                hint = worded_hint(model, piece.name) or did_you_mean(piece.name, known)
                yield Mistake(f"no job has an attribute {shown(piece.name)}{hint}", path)
