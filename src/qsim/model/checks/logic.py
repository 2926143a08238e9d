"""Variables, measures, controllers and the sources that they call on must fit together."""

from collections.abc import Iterator

from qsim.model.checks.network import ModelUnderCheck
from qsim.model.errors import Mistake
from qsim.model.measures import measured_word
from qsim.model.nodes.controller import Controller
from qsim.model.nodes.sources import NO_ARRIVALS, Source


def logic_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    yield from _shared_names(model)
    if model.is_whole and not model.broken and not model.rules.has_functions:
        for path, node in model.sound:
            if isinstance(node, Source) and not (
                node._has_arrivals or node.name in model.rules.made
            ):
                problem = f"{NO_ARRIVALS}, or an action that says make({node.name})"
                yield Mistake(problem, (*path, "arrival"))


def endless_controllers(model: ModelUnderCheck) -> Iterator[Mistake]:
    for path, node in model.sound:
        if (
            isinstance(node, Controller)
            and not node._has_an_end
            and node.name in model.rules.makers
        ):
            problem = "this controller makes jobs for ever, so 'until: empty' would not end"
            yield Mistake(f"{problem}; give it a stop", path)


def _shared_names(model: ModelUnderCheck) -> Iterator[Mistake]:
    """A measure of a keyword may have a node's name, as it always could, if no figures clash."""
    taken = "has this name already, and nodes, measures and variables share their names"
    for name in model.variables:
        if name in model.named or name in model.measures:
            owner = "a node" if name in model.named else "a measure"
            yield Mistake(f"{owner} {taken}", ("variables", name))
    for name, measure in model.measures.items():
        if name in model.named and not measured_word(measure):
            yield Mistake(f"a node {taken}", ("measures", name))
