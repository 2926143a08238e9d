"""The run's settings must suit the model."""

from collections.abc import Iterator, Mapping

from qsim.model.checks.logic import endless_controllers
from qsim.model.checks.network import ModelUnderCheck
from qsim.model.errors import Mistake
from qsim.model.fields.roles import NodeRole, Trait
from qsim.model.nodes.sources import Source, has_an_end

_COUNTER = NodeRole(
    Trait.COUNTS_COMPLETED, "only a server, a delay or a sink counts completed jobs"
)


def run_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    until = model.run.until
    if until == "empty":
        for path, node in model.sound:
            if isinstance(node, Source) and not has_an_end(node):
                problem = (
                    "this source never ends, so 'until: empty' would not; give it a stop or a max"
                )
                yield Mistake(problem, path)
        yield from endless_controllers(model)
    elif isinstance(until, Mapping):
        yield from model.name_mistakes(("run", "until", "at"), until["at"], _COUNTER)
    if model.generator == "xorshift32" and not 1 <= model.run.seed < 2**32:
        problem = f"the generator xorshift32 needs a seed from 1 to {2**32 - 1}"
        yield Mistake(f"{problem}, not {model.run.seed}", ("run", "seed"))
