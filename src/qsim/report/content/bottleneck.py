"""Which station holds a run back."""

from typing import NamedTuple

from qsim.report.content.cells import mean_of
from qsim.report.tidy import Simulated

_IN_USE = "is in use {:.0%} of the time"
_WORDING = {
    "server": "works {:.0%} of the time that it is up",
    "agv": "is busy {:.0%} of the time",
    "conveyor": "carries {:.0%} of what it can",
}


class CapacityUse(NamedTuple):
    """The `share` of a station's capacity that was used."""

    node: str
    type: str
    share: float

    def __str__(self) -> str:
        return f"{self.node} {_WORDING.get(self.type, _IN_USE).format(self.share)}"


def capacity_uses(outcome: Simulated) -> list[CapacityUse]:
    """Every station whose figures were kept, in the model's order."""
    found = (CapacityUse(n.name, n.type, _share(outcome, n.name)) for n in outcome.model.nodes)
    return [use for use in found if use.share >= 0]


def bottleneck(outcome: Simulated) -> CapacityUse | None:
    """The station with the least to spare. Time spent blocked is another station's doing."""
    busy = (use for use in capacity_uses(outcome) if use.share > 0)
    return max(busy, key=lambda use: use.share, default=None)


def _share(outcome: Simulated, name: str) -> float:
    """What a node moved of its greatest rate, or its utilization while up; else nan."""
    if f"{name}.recirculated" in outcome:  # its items ride only part of the way
        used, possible = (mean_of(outcome, f"{name}.{it}") for it in ("on_belt.average", "slots"))
    elif f"{name}.max_rate" in outcome:
        settings = outcome.settings
        end = settings.until if settings.batches else mean_of(outcome, "run.time")
        assert isinstance(end, int | float)  # batches need a run of fixed length
        window = (end - settings.warmup) / (settings.batches or 1)
        used = mean_of(outcome, f"{name}.moved")
        possible = mean_of(outcome, f"{name}.max_rate") * window
    else:
        used = mean_of(outcome, f"{name}.utilization")
        possible = 1 - mean_of(outcome, f"{name}.down") if f"{name}.down" in outcome else 1
    return 0 if possible <= 0 else min(used / possible, 1)
