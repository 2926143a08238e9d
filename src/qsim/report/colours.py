"""The colours that plots, pages and animations share."""

from collections.abc import Iterable
from itertools import cycle

INK, MUTED, RULE, PALE = "#1c2530", "#5b6775", "#dde2e8", "#bcd4ec"
BLUE, AMBER, RED, GREEN = "#2a6fb5", "#e8a33d", "#b5382f", "#2c8560"
PURPLE, CYAN, BROWN, GREY = "#7d5ba6", "#4bb3cf", "#8a6a4a", "#97a2af"
PALETTE = (BLUE, AMBER, GREEN, RED, PURPLE, CYAN, BROWN, MUTED)

STATE_COLOURS = {
    "working": BLUE,
    "setting up": CYAN,
    "blocked": AMBER,
    "failed": RED,
    "maintenance": PURPLE,
    "off duty": GREY,
    "idle": RULE,
}
# No amber and no red, which mean blocked and failed.
KIND_COLOURS = (BLUE, GREEN, PURPLE, CYAN, BROWN, "#d078a8", "#9bb83f", "#1f3d63")


def kind_colours(kinds: Iterable[str]) -> dict[str, str]:
    """A colour for each kind of job. They repeat after the eighth."""
    return dict(zip(kinds, cycle(KIND_COLOURS)))
