"""Which engine runs a model: the block engine if the allow-list names all that the model uses,
and otherwise the event loop."""

from typing import NamedTuple

from qsim.lowering.engines.allowed import NeedsEvents, check_allowed
from qsim.lowering.engines.groups import Group, groups
from qsim.lowering.tables import ModelTables


class EngineChoice(NamedTuple):
    """The block engine's groups of nodes; or none, and the field that asks for the event loop."""

    groups: list[Group]
    field: str | None = None

    @property
    def engine(self) -> str:
        return "blocks" if self.groups else "events"


EVENT_LOOP = EngineChoice([])


def choose_engine(network: ModelTables) -> EngineChoice:
    """The choice rests on the model alone, never on what is recorded of it."""
    try:
        check_allowed(network)
        return EngineChoice(groups(network))
    except NeedsEvents as refusal:
        return EngineChoice([], refusal.args[0])
