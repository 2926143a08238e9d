"""The types of node."""

from qsim.model.nodes.base import Node, Receiver, Sender, needs_of, routes_of
from qsim.model.nodes.flow import (
    Combine,
    Delay,
    Gate,
    Join,
    Junction,
    Release,
    Seize,
    Separate,
    Sink,
    Split,
)
from qsim.model.nodes.server import Resource, Server, most_units
from qsim.model.nodes.sources import BaseSource, Burst, Source, has_an_end
from qsim.model.nodes.transport import Agv, Conveyor, lanes

__all__ = [
    "NODE_TYPES",
    "Agv",
    "BaseSource",
    "Burst",
    "Combine",
    "Conveyor",
    "Delay",
    "Gate",
    "Join",
    "Junction",
    "Node",
    "Receiver",
    "Release",
    "Resource",
    "Seize",
    "Sender",
    "Separate",
    "Server",
    "Sink",
    "Source",
    "Split",
    "has_an_end",
    "lanes",
    "most_units",
    "needs_of",
    "routes_of",
]

_CLASSES: tuple[type[Node], ...] = (
    *(Source, Burst, Server, Delay, Junction, Sink),
    *(Resource, Conveyor, Agv, Gate),
    *(Seize, Release, Split, Join, Combine, Separate),
)
NODE_TYPES = {cls.type: cls for cls in _CLASSES}
