"""The checks between the parts of a model. Each check takes linear time."""

from collections.abc import Iterator

from qsim.model.checks.attributes import settle_attributes
from qsim.model.checks.claims import claim_mistakes
from qsim.model.checks.ending import run_mistakes
from qsim.model.checks.logic import logic_mistakes
from qsim.model.checks.network import ModelUnderCheck
from qsim.model.checks.references import reference_mistakes
from qsim.model.checks.room import room_mistakes
from qsim.model.checks.transport import transport_mistakes
from qsim.model.errors import Mistake


def network_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    yield from reference_mistakes(model)
    yield from logic_mistakes(model)
    yield from claim_mistakes(model)
    yield from room_mistakes(model)
    yield from transport_mistakes(model)
