"""What a single run and a study have in common."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from qsim.lowering import Problem
from qsim.model import Model
from qsim.model.measures import Synonyms
from qsim.study.analysis.estimates import Estimate
from qsim.study.analysis.metrics import Metrics, Value
from qsim.study.display import Plotted
from qsim.study.errors import StudyError
from qsim.study.log import EventLog
from qsim.study.running.replay import repeats
from qsim.study.settings import Settings
from qsim.study.storage.record import FreshRecord, Record
from qsim.version import __version__

if TYPE_CHECKING:
    from qsim.report.animation import Animation

_BY_CHANCE = ("saturated", "unfinished")  # some batches of any busy run show these by chance


class Outcome(Metrics[Value], Plotted):
    """Simulated figures by metric name, with all that is needed to repeat them."""

    _kind = "run"
    _plots = ("shares", "queues", "waits", "timeline", "network", "lead_time", "periods")

    _asked: Sequence[str] = ()
    """The metrics that were asked for by name, which a report always shows."""

    def __init__(self, model: Model, settings: Settings, record: Record) -> None:
        super().__init__(record.names)
        self._model = model
        self._settings = settings
        self._record = record

    @property
    def model(self) -> Model:
        """The model that ran."""
        return self._model

    @property
    def settings(self) -> Settings:
        """The settings that it ran with."""
        return self._settings

    @property
    def version(self) -> str:
        """The version of qsim that ran it."""
        return self._record.version

    @property
    def problems(self) -> list[Problem]:
        """Lost jobs, saturated stations, deadlocks and unfinished work."""
        least = (self.settings.batches or 0) / 2
        return [
            problem
            for problem in self._record.problems
            if problem.kind not in _BY_CHANCE or problem.replications >= least
        ]

    @property
    def log(self) -> EventLog:
        """The event log, to save as a file or to read as a data frame."""
        if not self._is_repeatable:
            raise StudyError(
                f"the log comes from running the seeds again, and qsim {__version__} does not "
                f"repeat the figures that qsim {self.version} stored in this study"
            )
        seed = self.settings.seed
        return EventLog(self.model, range(seed, seed + self.settings.replications))

    def animate(
        self, start: float | str = 0, end: float | str | None = None, *, seed: int | None = None
    ) -> "Animation":
        """A replay of the first replication, or of that with this seed, from `start` to `end`.
        A notebook shows it, and its `save` writes it as one HTML file."""
        from qsim.report.animation import Animation

        return Animation(self.log._journal(seed), start, end)

    def _estimate(self, metric: str) -> Estimate:
        """A metric in one shape, whether it was replicated or run once."""
        value: Any = self[metric]
        if isinstance(value, Estimate):
            return value
        return Estimate(value, math.nan, math.nan, int(not math.isnan(value)))

    def _synonyms(self) -> Synonyms:
        return self._model._synonyms

    @cached_property
    def _is_repeatable(self) -> bool:
        record = self._record
        return isinstance(record, FreshRecord) or repeats(self.model, self.settings, record)
