"""An attribute that is read must be given somewhere, and as a number if it is used as one."""

import copy
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from qsim.model.checks.network import ModelUnderCheck
from qsim.model.data import depends_on_scope, to_data
from qsim.model.errors import Mistake, ModelError, Path, did_you_mean, shown
from qsim.model.frozen import FrozenDict, Record
from qsim.model.jobs import Use, traces
from qsim.model.values import ANY_VALUE, BUILT_IN, QUANTITY_VALUE, TIME_VALUE, leaves, pieces
from qsim.model.walks import reachable


def settle_attributes(network: ModelUnderCheck) -> Iterator[Mistake]:
    """Yield the mistakes, and read as numbers the attributes that turn out to be used as numbers.

    Only here is it known whether "90 s" or "1/2" in `attrs` is a label or a number.
    """
    if network.is_whole:
        yield from _unknown_attributes(network)
    times, numbers = _numeric_attributes(network)
    kinds = dict(network.kinds)
    settled: defaultdict[Path, dict[str, Any]] = defaultdict(dict)
    for use in network.uses:
        # A formula goes back to being a label if a change has removed its use as a number.
        if use.need is None and use.sets and (use.sets in numbers or depends_on_scope(use.value)):
            numeric = TIME_VALUE if use.sets in times else QUANTITY_VALUE
            form = numeric if use.sets in numbers else ANY_VALUE
            try:
                settled[use.path[:-1]][use.sets] = form.read(to_data(use.value))
            except ModelError as error:
                for mistake in error._mistakes:
                    reason = f"{mistake.message} (the model uses this attribute as a number)"
                    yield mistake._replace(message=reason).under(*use.path)
    for (_, owner, field), values in settled.items():
        if isinstance(owner, int):
            node = network.nodes[owner] = copy.copy(network.nodes[owner])
            vars(node)[str(field)] = FrozenDict(vars(node)[str(field)] | values)
        else:
            kind = Record({**kinds[owner], "attrs": FrozenDict(kinds[owner]["attrs"] | values)})
            vars(kind).update(vars(kinds[owner]))
            kinds[owner] = kind
    if any(path[0] == "kinds" for path in settled):
        network.kinds = FrozenDict(kinds)
    for index, trace in traces(network):
        for attribute in sorted(numbers):
            try:
                trace.check_numbers(attribute, 0 if attribute in times else -math.inf)
            except ValueError as error:
                yield Mistake(str(error), ("nodes", index, "trace"))


def _read_by(use: Use) -> list[str]:
    return [leaf["attr"] for leaf in leaves(use.value) if isinstance(leaf, dict)]


def _numeric_attributes(network: ModelUnderCheck) -> tuple[set[str], set[str]]:
    """Those used as times, and all those used as numbers; also by way of other attributes."""
    direct: defaultdict[str | None, list[str]] = defaultdict(list)
    copied_from: defaultdict[str, list[str]] = defaultdict(list)
    for use in network.uses:
        if isinstance(use.value, dict):
            direct[use.need] += _read_by(use)
            if use.sets:
                copied_from[use.sets] += _read_by(use)
    times = reachable(["service", *direct["time"]], copied_from)
    return times, times | reachable(direct["number"], copied_from)


def _unknown_attributes(network: ModelUnderCheck) -> Iterator[Mistake]:
    """A table with a default is let be: it has an answer for a job without the attribute."""
    tables = [
        (use.path, piece)
        for use in network.uses
        if isinstance(use.value, dict)
        for piece in pieces(use.value)
    ]
    wanted = [
        (path, piece.get("attr") or piece["key"])
        for path, piece in (*tables, *network.routes)
        if isinstance(piece, dict) and ("attr" in piece or piece.get("default", "") is None)
    ]
    if not wanted:
        return
    given = {*BUILT_IN, *(use.sets for use in network.uses if use.sets)}
    columns = {header for _, trace in traces(network) for header in trace.columns}
    for path, name in wanted:
        is_known = name in given or name.casefold() in columns
        if not is_known and (name, path[2]) != ("previous", "setup"):
            hint = did_you_mean(name, given | columns)
            yield Mistake(f"no job has an attribute {shown(name)}{hint}", path)
