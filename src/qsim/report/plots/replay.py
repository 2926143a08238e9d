"""Running seeds again, within a budget, for what a study does not keep."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from qsim.report.content.cells import mean_of
from qsim.report.log import COLUMNS
from qsim.report.tidy import Simulated
from qsim.study.analysis.series import Series
from qsim.study.log import Rows
from qsim.study.running.plan import Plan
from qsim.study.runs import run_studies

_MOST_VISITS = 200_000
_MOST_EVENTS = 50_000_000
_MOST_REPLICATIONS = 200


class Visits(NamedTuple):
    """Rows of the log, whose column `node` points into `nodes`, and `kind` into `kinds`."""

    rows: Rows
    nodes: Sequence[str]
    kinds: Sequence[str]
    is_cut_short: bool

    def at(self, node: str) -> Rows:
        chosen = self.rows["node"] == self.nodes.index(node)
        return {name: column[chosen] for name, column in self.rows.items()}


class _Enough(Exception):
    """Ends a replay early."""


def first_visits(outcome: Simulated) -> Visits:
    """The visits that were not over by the end of the warm-up, up to a limit."""
    log, warmup = outcome.log, outcome.settings.warmup
    batches: list[Rows] = [{name: np.empty(0, dtype) for name, dtype in COLUMNS.items()}]
    room = _MOST_VISITS

    def receive(rows: Rows) -> None:
        nonlocal room
        kept = ~(rows["exit"] < warmup)
        batches.append({name: rows[name][kept] for name in COLUMNS})
        room -= int(kept.sum())
        if room <= 0:
            raise _Enough

    program = log._program()
    with suppress(_Enough):
        log._replay(program, receive)
    rows = {name: np.concatenate([batch[name] for batch in batches]) for name in COLUMNS}
    return Visits(rows, program.nodes, program.kinds, is_cut_short=room <= 0)


def levels(outcome: Simulated, names: Sequence[str]) -> Mapping[str, Series]:
    """These levels over time, in the first replications."""
    seeds = outcome.log._seeds  # raises if this qsim would not repeat the study
    events = mean_of(outcome, "run.events")
    affordable = _MOST_EVENTS / events if events > 0 else _MOST_REPLICATIONS
    plan = Plan(
        replications=min(len(seeds), _MOST_REPLICATIONS, max(2, int(affordable))),
        metrics="run.time",
        confidence=outcome.settings.confidence,
        series=names,
    )
    (study,) = run_studies([plan.applied(outcome.model)], plan)
    return {name: study.series[name] for name in names}
