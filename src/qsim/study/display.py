"""Printing, frames and plots of a result. They import the report layer only when used."""

from typing import TYPE_CHECKING, ClassVar

from qsim.study.errors import StudyError

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame


class Displayed:
    """Prints as a table, shows as HTML in a notebook, and converts to a data frame."""

    _kind: ClassVar[str]
    """The module of `qsim.report.kinds` that reports it."""
    _frames: ClassVar[tuple[str, ...]] = ("estimates",)

    def __str__(self) -> str:
        from qsim.report import render

        return render(self).rstrip("\n")

    def _repr_html_(self) -> str:
        from qsim.report.page import fragment

        return fragment(self)

    def to_frame(self, kind: str | None = None) -> "DataFrame":
        """A tidy pandas frame of the estimates. A study also has "replications" and "series"."""
        from qsim.report import frames

        frame: DataFrame = getattr(frames, _chosen(kind, self._frames))(self)
        return frame


class Plotted(Displayed):
    """Can also be drawn."""

    _plots: ClassVar[tuple[str, ...]]

    def plot(self, kind: str | None = None) -> "Figure":
        """A matplotlib figure.

        A result or study has "shares" (the default), "queues", "waits", "timeline", "network",
        "lead_time" and "periods". An optimisation has "progress" and "landscape".
        """
        from qsim.report import plots

        figure: Figure = getattr(plots, _chosen(kind, self._plots))(self)
        return figure


def _chosen(kind: str | None, kinds: tuple[str, ...]) -> str:
    if kind is not None and kind not in kinds:
        raise StudyError(f"unknown kind {kind!r}; there is {', '.join(map(repr, kinds))}")
    return kind or kinds[0]
