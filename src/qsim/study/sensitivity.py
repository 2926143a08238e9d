"""How much each input matters: each is moved down and up in turn, on common random numbers."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

from qsim.model import Model, ModelError
from qsim.model.fields.data import to_data
from qsim.model.fields.loaded import as_it_is
from qsim.study.comparison import Difference, Differences
from qsim.study.display import Plotted
from qsim.study.errors import StudyError, errors_labelled
from qsim.study.notes import lack_intervals, merged_notes, warn
from qsim.study.running.plan import Plan, require_model
from qsim.study.runs import run_studies
from qsim.study.settings import is_share
from qsim.study.study import Study

REPLICATIONS = 100
"""If neither the model nor the caller asks for more than one."""
MOST_INPUTS = 1000
_MOST_PROBLEMS = 5
_TIMES = {"arrival": "arrival", "rate": "rate_factor", "service": "service", "time": "time"}
"""The fields that are moved as a whole, each with the field that is scaled to do so."""


@dataclass(frozen=True, eq=False)
class Effect:
    """What the low and the high value of an input do to a figure; None where it cannot go."""

    low: Difference | None
    high: Difference | None


class Move(NamedTuple):
    """An input's low or high: what it is shown as, and the changes that make it."""

    shown: Any
    changes: Mapping[str, Any]


@dataclass(frozen=True, eq=False, repr=False)
class Sensitivity(Plotted):
    """The study of the `base` model, and `effects[path][metric]`, as differences from it.

    `inputs` has each path's low and high value; a time that moves as a whole has texts such as
    "-10%".
    """

    model: Model
    base: Study
    inputs: Mapping[str, tuple[Any, Any]]
    effects: Mapping[str, Mapping[str, Effect]]
    notes: tuple[str, ...] = ()
    _by: float | None = None

    _kind = "sensitivity"
    _plots = ("tornado",)

    def __repr__(self) -> str:
        return f"<Sensitivity to {len(self.inputs)} inputs>"


def sensitivity(
    model: Model,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    by: float = 0.1,
    **options: Any,
) -> Sensitivity:
    """Move each input down and up, one at a time, and estimate what that does to each metric.

    `vary` gives the low and the high value of each parameter or path. Without it, every parameter
    and each arrival and service time as a whole moves `by` that share. The options are those of
    `replicate`, of which `metrics` names the figures.
    """
    if not is_share(by):
        raise StudyError(f"by is a share between 0 and 1, such as 0.1 for 10%, not {by!r}")
    plan = Plan.from_keywords(options)
    if require_model(model).run.replications == 1 and not (plan.batches or plan.precision):
        plan.replications = plan.replications or REPLICATIONS
    model = plan.applied(model)
    notes: list[str] = []
    moves = dict(_given(vary)) if vary else dict(_default_moves(model, by, notes))
    if not 0 < len(moves) <= MOST_INPUTS:
        raise StudyError(
            f"there are {len(moves):,} inputs to move; name 1 to {MOST_INPUTS:,} of them with vary="
            " (--vary PATH=LOW,HIGH)"
        )
    # Scaling may put a draw on another stream, so every run has each time scaled, if only by 1.
    common = {} if vary else {p: v for _, each in _times(model, 1) for p, v in each.items()}
    runs: dict[tuple[str, int], Model] = {}
    for path, pair in moves.items():
        for side, move in enumerate(pair):
            if move is not None:
                with errors_labelled(f"{path}={move.shown}"):
                    runs[path, side] = model.with_values({**common, **move.changes})
    labels = ["base", *(f"{path} {('low', 'high')[side]}" for path, side in runs)]
    first = model.with_values(common) if common else model
    base, *others = studies = run_studies([first, *runs.values()], plan, labels, paired=True)
    gaps = {k: Differences(s, base, plan.confidence) for k, s in zip(runs, others, strict=True)}

    def gap(path: str, side: int, metric: str) -> Difference | None:
        return gaps[path, side].get(metric) if (path, side) in gaps else None

    effects = {path: {m: Effect(gap(path, 0, m), gap(path, 1, m)) for m in base} for path in moves}
    notes += merged_notes(dict(zip(labels, studies, strict=True)))
    notes += _new_problems(base, dict(zip(labels[1:], others, strict=True)))
    if lack_intervals(studies):
        notes.append("one replication gives no interval, so no effect can be told from chance")
    warn(notes)
    shown = {path: (low and low.shown, high and high.shown) for path, (low, high) in moves.items()}
    return Sensitivity(model, base, shown, effects, tuple(notes), None if vary else by)


def _new_problems(base: Study, moved: Mapping[str, Study]) -> list[str]:
    """A move that overloads a station has an effect that only grows with the length of the run."""
    known = {(problem.kind, problem.nodes) for problem in base.problems}
    return [
        f"with {label}: {problem.message}"
        for label, study in moved.items()
        for problem in [each for each in study.problems if (each.kind, each.nodes) not in known][:1]
    ][:_MOST_PROBLEMS]


Moves = Iterator[tuple[str, tuple[Move | None, Move | None]]]


def _given(vary: Mapping[str, Iterable[Any]]) -> Moves:
    if not isinstance(vary, Mapping):
        raise StudyError("vary gives a low and a high value by path, as in {'work': (0.9, 1.1)}")
    for path, values in vary.items():
        is_list = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
        if len(pair := [*values] if is_list else []) != 2:
            raise StudyError(f"{path} needs a low and a high value, such as 0.9,1.1")
        yield path, (Move(pair[0], {path: pair[0]}), Move(pair[1], {path: pair[1]}))


def _default_moves(model: Model, by: float, notes: list[str]) -> Moves:
    for name, value in model.params.items():
        low, high = (_moved_parameter(model, name, value, share) for share in (-by, by))
        if low or high:
            yield name, (low, high)
        if not (low and high):
            way = "up" if low else "down" if high else "by a share"
            notes.append(f"{name} cannot move {way}; to set its ends, use --vary {name}=LOW,HIGH")
    for (path, low_changes), (_, high_changes) in zip(
        _times(model, 1 - by), _times(model, 1 + by), strict=True
    ):
        yield path, (Move(f"-{by * 100:g}%", low_changes), Move(f"+{by * 100:g}%", high_changes))


def _moved_parameter(model: Model, name: str, value: Any, share: float) -> Move | None:
    """One that the model needs whole, such as a number of units, moves by at least 1."""
    for whole in (False, True):
        moved = _shifted(value, share, whole)
        try:
            if moved != value:
                model.with_values({name: moved})
                each = f"{100 * share:+g}%" if not whole else "up" if share > 0 else "down"
                return Move(f"each {each}" if isinstance(moved, tuple) else moved, {name: moved})
        except ModelError:
            continue
    return None


def _shifted(value: Any, share: float, whole: bool) -> Any:
    if isinstance(value, tuple):
        return tuple(_shifted(each, share, whole) for each in value)
    if not isinstance(value, Real) or not value:
        return value
    step = abs(float(value)) * share
    step = math.copysign(max(round(abs(step)), 1), share) if whole else step
    moved = float(f"{float(value) + step:.12g}")
    return int(moved) if moved.is_integer() else moved


def _times(model: Model, factor: float) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each arrival and service time by its path, with the changes that scale it."""

    def scaled(value: Any) -> Any:
        return {"scaled": [factor, to_data(1 if value is None else value, as_it_is)]}

    routed: dict[str, dict[str, Any]] = {}
    for kind, its in model.kinds.items():
        for number, step in enumerate(its["route"] or ()):
            if step["service"] is not None:
                path = f"kinds.{kind}.route.{number}.service"
                routed.setdefault(f"{step['at']}.service", {})[path] = scaled(step["service"])
    for node in model.nodes:
        for field, target in _TIMES.items():
            path, fields = f"{node.name}.{field}", vars(node)
            changes = routed.get(path, {})
            if fields.get(field) not in (None, 0):
                changes = changes | {f"{node.name}.{target}": scaled(fields[target])}
            if changes:
                yield path, changes
