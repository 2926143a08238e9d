"""A study at each point of a grid of values."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from qsim.model import Model
from qsim.study.display import Plotted
from qsim.study.requirement import Requirement
from qsim.study.study import Study


@dataclass(frozen=True, eq=False)
class Point:
    """The `values` that were set, by path, and the study of the model with them."""

    values: Mapping[str, Any]
    metrics: Study


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Plotted):
    """The points of the grid, the last path varying fastest."""

    model: Model
    points: tuple[Point, ...]
    requirements: tuple[Requirement, ...] = ()
    notes: tuple[str, ...] = ()

    _plots = ("sweep",)

    @cached_property
    def best(self) -> Point | None:
        """The first point whose whole intervals meet the requirements, if any were given."""
        return next(filter(self._meets, self.points), None) if self.requirements else None

    def _meets(self, point: Point) -> bool:
        return all(requirement._holds(point.metrics) for requirement in self.requirements)

    def __repr__(self) -> str:
        return f"<Sweep of {len(self.points)} points>"
