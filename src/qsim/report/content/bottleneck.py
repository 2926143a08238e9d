"""Which station holds a run back."""

from typing import NamedTuple

from qsim.report.content.cells import mean_of
from qsim.report.tidy import Simulated

_WORDING = {
    "server": "works {:.0%} of the time that it is up",
    "agv": "is busy {:.0%} of the time",
    "resource": "is in use {:.0%} of the time",
    "conveyor": "carries {:.0%} of what it can",
}


class Strain(NamedTuple):
    """The `share` of a station's capacity that was used."""

    node: str
    type: str
    share: float

    def __str__(self) -> str:
        return f"{self.node} {_WORDING[self.type].format(self.share)}"


def strains(outcome: Simulated) -> list[Strain]:
    """Every station whose figures were kept, in the model's order."""
    found = (
        Strain(node.name, node.type, _share(outcome, node.name, node.type))
        for node in outcome.model.nodes
        if node.type in _WORDING
    )
    return [strain for strain in found if strain.share >= 0]


def bottleneck(outcome: Simulated) -> Strain | None:
    """The station with the least to spare. Time spent blocked is another station's doing."""
    busy = (strain for strain in strains(outcome) if strain.share > 0)
    return max(busy, key=lambda strain: strain.share, default=None)


def _share(outcome: Simulated, name: str, node_type: str) -> float:
    if node_type == "conveyor":
        settings = outcome.settings
        end = settings.until if settings.batches else mean_of(outcome, "run.time")
        assert isinstance(end, int | float)  # batches need a run of fixed length
        window = (end - settings.warmup) / (settings.batches or 1)
        used = mean_of(outcome, f"{name}.moved")
        possible = mean_of(outcome, f"{name}.max_rate") * window
    else:
        used = mean_of(outcome, f"{name}.utilization")
        possible = 1 - mean_of(outcome, f"{name}.down") if node_type == "server" else 1
    return 0 if possible <= 0 else min(used / possible, 1)
