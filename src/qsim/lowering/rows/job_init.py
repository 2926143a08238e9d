"""What a job is given as it is made, and in which order.

Its kind brings defaults, the source's own values replace those, and a trace's cells replace both.
A value is taken after the values that it reads.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from qsim.lowering.rows.context import Assignment, LoweringContext, Row
from qsim.lowering.rows.labels import KIND, PRIORITY, Slot
from qsim.lowering.rows.means import NO_MEAN, Means
from qsim.lowering.rows.values import FieldPath
from qsim.model import Source
from qsim.model.fields.lookups import BUILT_IN
from qsim.model.fields.trees import value_tree
from qsim.model.fields.values import Value
from qsim.model.nodes import BaseSource
from qsim.model.trace import Trace


def job_init_row(context: LoweringContext, source: BaseSource, rows: Any) -> Row:
    """The kind, priority and assignments of a source's new jobs. `rows` is a mask of the rows of
    its trace that are replayed."""
    kind, priority = source.kind, source.priority
    index = context.labels.kind_index.get(kind) if isinstance(kind, str) else None
    defaults = context.model.kinds.get(kind, {}) if isinstance(kind, str) else {}
    trace = source.trace if isinstance(source, Source) else None
    is_simple = index is not None and not (defaults.get("attrs") or defaults.get("priority"))
    init = _JobInit(context, source)
    if not (is_simple and isinstance(priority, int | float | None) and trace is None):
        priority = 0
        if index is not None or not isinstance(kind, str):  # a trace may name every kind
            init.give(KIND, kind, "kind")
        init.give(PRIORITY, source.priority, "priority")
    for name, value in source.attrs.items():
        init.give((context.labels.slot(name), None), value, f"attrs.{name}")
    if isinstance(trace, Trace):
        init.replay(trace, rows)
    return {"kind": index or 0, "priority": priority or 0, "init": init.assignments()}


class _JobInit:
    """Collects what a source gives its jobs, and sorts that into assignments."""

    def __init__(self, context: LoweringContext, source: BaseSource) -> None:
        self._context, self._name, self._kind = context, source.name, source.kind
        self._source = source
        self._own: dict[Slot, int] = {}
        self._cells: dict[Slot, int] = {}
        self._reads: dict[Slot, list[Slot]] = {}

    def give(self, key: Slot, value: Value | None, field: str) -> None:
        if value is not None:
            self._own[key] = self._context.values.number(value, FieldPath(self._name, field))
            self._reads[key] = _keys_read(self._context, value)
            if value_tree(value).reads.calls:
                self._reads[key] += self._before_function(key)

    def _before_function(self, key: Slot) -> list[Slot]:
        """What a function may read, beside the attributes written above it: a trace's columns and,
        for the kind and the priority, the attributes that need not wait for those."""
        labels, before = self._context.labels, list[str]()
        if isinstance(self._source, Source) and isinstance(self._source.trace, Trace):
            before += (header for header in self._source.trace.columns if header not in BUILT_IN)
        for name, value in self._source.attrs.items() if key in (KIND, PRIORITY) else ():
            reads = value_tree(value).reads
            if key[1] not in reads.attributes and not (key == KIND and reads.calls):
                before.append(name)
        return [(labels.slot(name), None) for name in reversed(before)]

    def replay(self, trace: Trace, rows: Any) -> None:
        """Add the columns that the model reads. A stepped model gets all, since a value that is
        set between steps may read any."""
        context, labels = self._context, self._context.labels
        for header in trace.columns:
            if header in BUILT_IN or header in labels.slots or context.stepped:
                key = (-1, header) if header in BUILT_IN else (labels.slot(header), None)
                row = ("column", labels.cells(trace.columns[header])[rows])
                self._cells[key] = context.values.add(row, FieldPath(self._name, "trace"))

    def assignments(self) -> list[Assignment]:
        given = [*self._own, *self._cells]
        seen = {KIND}
        early, with_kind = [], []
        if KIND in given:
            wanted = self._reads.get(KIND, []) + self._read_by_defaults()
            early = list(self._in_order(wanted, seen))
            with_kind = self._kind_after(early)
        return self._setting(early) + with_kind + self._setting([*self._in_order(given, seen)])

    def _in_order(self, keys: list[Slot], seen: set[Slot]) -> Iterator[Slot]:
        """The slots that are not yet `seen`, each after those that its value reads."""
        stack = [(key, False) for key in reversed(keys)]
        while stack:
            key, is_ready = stack.pop()
            if is_ready:
                yield key
            elif key not in seen:
                seen.add(key)
                stack += [(key, True), *((read, False) for read in self._reads.get(key, ()))]

    def _read_by_defaults(self) -> list[Slot]:
        """The slots that the kinds' defaults read, which must be set before the kind. Those
        whose own value reads the kind cannot be, and are left out."""
        context, kinds, found = self._context, self._context.model.kinds, []
        if isinstance(self._kind, str) and KIND not in self._cells:
            kinds = {self._kind: kinds[self._kind]} if self._kind in kinds else {}
        for kind in kinds.values():
            known = [(context.labels.slot(name), None) for name in kind["attrs"]] + [PRIORITY]
            for value in (kind["priority"], *kind["attrs"].values()):
                found += [key for key in _keys_read(context, value) if key not in known]
        return [key for key in found if KIND not in self._in_order([key], set())]

    def _setting(self, keys: list[Slot]) -> list[Assignment]:
        """The source's value for each slot, then the trace's cell, which is skipped if empty."""
        sources = self._own, self._cells
        return [(key, values[key]) for key in keys for values in sources if key in values]

    def _kind_after(self, early: list[Slot]) -> list[Assignment]:
        """The assignments that set the kind. That applies its defaults, so the `early` values
        are saved in spare slots before, and put back after."""
        before: list[Assignment] = []
        after: list[Assignment] = []
        for key in early:
            if key in self._own:
                spare = self._spare(len(before))
                before.append((spare, self._reading(key)))
                after.append((key, self._reading(spare)))
            else:
                after += self._setting([key])
        kinds = self._setting([KIND])
        if len(kinds) > 1:
            spare = self._spare(len(before))
            kinds = [*((spare, value) for _, value in kinds), (KIND, self._reading(spare))]
        return before + kinds + after

    def _spare(self, number: int) -> Slot:
        return self._context.labels.spare_slot(number), None

    def _reading(self, key: Slot) -> int:
        return self._context.values.add(("attribute", key, False), FieldPath(self._name, "kind"))


def _keys_read(context: LoweringContext, value: Value | None) -> list[Slot]:
    keys: list[Slot] = []
    for name in () if value is None else value_tree(value).reads.attributes:
        slot, built_in = context.labels.to_read(name)
        keys += [(slot, None), (-1, built_in)]
    return keys


def kind_row(context: LoweringContext, name: str) -> tuple[float, list[Assignment], list[Any]]:
    """A kind's label, its default assignments, and the steps of its route."""
    code, kind = context.labels.code(name), context.model.kinds.get(name)
    if kind is None:
        return code, [], []
    field = f"kinds.{name}"
    priority = context.built_in("priority", kind["priority"], FieldPath(None, f"{field}.priority"))
    attributes = context.assignments(
        kind["attrs"], FieldPath(None, f"{field}.attrs"), has_built_in=False
    )
    means = (
        Means(context.model, context.labels.carried, name)
        if context.reads_work or context.calls_functions
        else None
    )
    steps = [
        _step_row(context, step, FieldPath(None, f"{field}.route[{index}].service"), means)
        for index, step in enumerate(kind["route"] or ())
    ]
    is_derived = any(slot >= 0 for slot, _ in _keys_read(context, kind["priority"]))
    return code, attributes + priority if is_derived else priority + attributes, steps


def _step_row(
    context: LoweringContext, step: Mapping[str, Any], place: FieldPath, means: Means | None
) -> tuple[int, int | None, float]:
    """The node, the step's own service, and the mean service if anything may read `job.work`."""
    index, service, work = context.index[step["at"]], step["service"], 0.0
    if means:
        node = context.model.nodes[index]
        work = means.of_node(node) if service is None else means.of(value_tree(service))
        if not math.isfinite(work) and context.reads_work:
            raise context.model._error(
                f"{NO_MEAN}, which job.work and job.work_left need", node.name
            )
    row = None if service is None else context.values.time(service, place)
    return index, row, max(work, 0.0) if math.isfinite(work) else 0.0
