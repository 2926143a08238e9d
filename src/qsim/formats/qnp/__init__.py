"""Read the part of the QNAP2 language that describes plain networks of queues."""

from itertools import islice
from pathlib import Path

from qsim.formats.qnp.network import model_data, name_mistakes, run_mistakes
from qsim.formats.qnp.parser import Parser
from qsim.model import Model
from qsim.model.errors import found_in, refuse
from qsim.model.limits import MAX_MISTAKES
from qsim.model.model import Origin


def parse_qnp(text: str, file: str) -> Model:
    """Raises ModelError with the line and column of each mistake."""
    parser = Parser(text)
    script = parser.script
    mistakes = list(islice(parser.mistakes(), MAX_MISTAKES))
    if script.has_all_names:
        mistakes += islice(name_mistakes(script), MAX_MISTAKES - len(mistakes))
    with found_in(file):
        refuse(
            sorted(mistakes, key=lambda mistake: (mistake.line, mistake.column))
            or run_mistakes(script)
        )
    return Model._from_data(model_data(script), Origin(file, Path(file).absolute().parent))
