"""What can be wrong between the parts of a model. Each check takes linear time."""

from collections.abc import Iterator

from qsim.model.checks.attributes import settle_attributes
from qsim.model.checks.ending import run_faults
from qsim.model.checks.network import Network
from qsim.model.checks.references import reference_faults
from qsim.model.checks.room import room_faults
from qsim.model.errors import Fault

__all__ = ["Network", "network_faults", "run_faults", "settle_attributes"]


def network_faults(network: Network) -> Iterator[Fault]:
    yield from reference_faults(network)
    yield from room_faults(network)
