"""The tallies, gauges and observers through which the core gathers the wanted figures."""

from collections.abc import Sequence
from typing import Any

from qsim.lowering.outputs.catalog import FigureSpec, Group
from qsim.lowering.outputs.parts import part_labels, period_count
from qsim.lowering.rows.context import LoweringContext, Row
from qsim.lowering.rows.labels import KIND
from qsim.lowering.rows.values import FieldPath
from qsim.model.measures import measured_word
from qsim_core.engine import TALLY_FIGURES

_MOMENTS: dict[str, dict[str, tuple[str, ...]]] = {
    "wait": {
        "started": ("starts",),
        "finished": ("finishes",),
        "all": ("starts", "gives_up"),
        "reneged": ("gives_up",),
    },
    "response": {"started": ("responds",)},
    "cycle": {"started": ("cycles",)},
    "waiting": {"started": ("is_waiting",)},
    "present": {"started": ("is_present",)},
}
_OWN_FIGURES = range(1, len(TALLY_FIGURES))  # those that need moments


class Observers:
    def __init__(self, context: LoweringContext, nodes: list[Row]) -> None:
        self._context, self._nodes = context, nodes
        self.tables: Row = {"tallies": [], "gauges": [], "observers": [], "kind_tallies": []}
        self._parts: dict[tuple[str, str], tuple[Row, dict[Any, int]]] = {}

    def add(self, group: Group, cells: Sequence[FigureSpec]) -> int | tuple[int, ...]:
        """The position of the group's node, cause, tally or gauge in its table."""
        feed, *source = group.feed
        if feed in ("model", "node"):
            return int(source[0]) if source else 0
        if feed == "cause":
            return tuple(source)
        if group.shape.section == "gauge":
            return self.gauge(group.feed)
        is_time = any(cell.unit == "time" for cell in group.shape.cells)
        index = self._tally(group, cells, is_time=is_time)
        if feed == "own":
            self._nodes[source[0]].setdefault("tallies", {})[source[1]] = index
        elif feed == "kind":
            node, kind, which = source
            kind = self._context.labels.kind_index[kind]
            self.tables["kind_tallies"].append((node, kind, which, index))
        elif feed == "measure":
            self._observe(source[0], index)
        else:
            row, places = self._parts_of(feed, source[0])
            row["tallies"][places[source[1]]] = index
        return index

    def _parts_of(self, feed: str, name: str) -> tuple[Row, dict[Any, int]]:
        """The row of a measure's periods or labels, and the place of each in it."""
        if (feed, name) not in self._parts:
            context, measure = self._context, self._context.model.measures[name]
            keys: Sequence[Any]
            if feed == "period":
                keys = range(period_count(context.model, name))
                row: Row = {
                    key: context.tick.count(measure[key] or 0) for key in ("every", "period")
                }
            else:
                labels = context.labels
                keys = sorted(part_labels(labels, name), key=labels.code)
                slot = KIND if measure["by"] == "kind" else labels.to_read(measure["by"])
                row = {"attribute": slot, "labels": [*map(labels.code, keys)]}
            row["tallies"] = [None] * len(keys)
            self._parts[feed, name] = row, {key: place for place, key in enumerate(keys)}
            self._observe(name, row)
        return self._parts[feed, name]

    def _tally(self, group: Group, cells: Sequence[FigureSpec], *, is_time: bool) -> int:
        shape, tallies = group.shape, self.tables["tallies"]
        is_whole = cells is shape.cells
        moments = is_whole or any(cell.position in _OWN_FIGURES for cell in cells)
        bins = is_whole or any(cell.is_percentile for cell in cells)
        bounds = [self._context.tick.count(bound) if is_time else bound for bound in shape.bounds]
        tallies.append((moments, bins, shape.percents, bounds, is_time))
        return len(tallies) - 1

    def gauge(self, feed: tuple[Any, ...]) -> int:
        """Add the gauge of a variable's entry, of a level by expression, or of a count of jobs."""
        gauges, values, name = self.tables["gauges"], self._context.values, feed[1]
        if feed[0] == "variable":
            gauges.append(((), (), values.memory.cell(name, feed[2])))
            return len(gauges) - 1
        measure, watched = self._context.model.measures[name], None
        if measured_word(measure):
            if feed[0] != "by" or measure["kind"] in (None, feed[2]):
                self._observe(name, len(gauges), *feed[2:])
        else:
            watched = values.watched(measure["level"], FieldPath(None, f"measures.{name}.level"))
        gauges.append((measure["percentiles"], measure["within"], watched))
        return len(gauges) - 1

    def _observe(self, name: str, observer: int | Row, only: str | None = None) -> None:
        context, measure = self._context, self._context.model.measures[name]
        kind = context.labels.kind_index.get(only or measure["kind"], -1)
        moments: Sequence[str] = ("enters",)
        value: tuple[int, ...] = ()
        if word := measured_word(measure):
            moments = _MOMENTS[word][measure["over"]]
        else:
            value = (context.values.number(measure["of"], FieldPath(None, f"measures.{name}.of")),)
        self.tables["observers"] += [
            (context.index[node], moment, kind, observer, *value)
            for node in measure["at"]
            for moment in moments
        ]
