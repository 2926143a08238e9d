"""The types of node. A class that states a `type` is entered in NODE_TYPES as it is defined."""

from qsim.model.nodes import controller, flow, server, sources, transport
from qsim.model.nodes.base import NODE_TYPES, Node, Sender, most_units, needs_of, routes_of
from qsim.model.nodes.sources import BaseSource, has_an_end
