"""Read the part of the QNAP2 language that describes plain networks of queues."""

from itertools import islice
from pathlib import Path

from qsim.formats.qnp.network import model_data, name_faults, run_faults
from qsim.formats.qnp.parser import Parser
from qsim.model import Model
from qsim.model.errors import found_in, refuse
from qsim.model.limits import MAX_FAULTS
from qsim.model.model import Origin


def parse_qnp(text: str, file: str) -> Model:
    """Raises ModelError with the line and column of each fault."""
    parser = Parser(text)
    script = parser.script
    faults = list(islice(parser.faults(), MAX_FAULTS))
    if script.has_all_names:
        faults += islice(name_faults(script), MAX_FAULTS - len(faults))
    with found_in(file):
        refuse(sorted(faults, key=lambda fault: (fault.line, fault.column)) or run_faults(script))
    return Model._from_data(model_data(script), Origin(file, Path(file).absolute().parent))
