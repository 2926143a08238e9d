"""What the actions of a model can do: which sources they call on, and what they change."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from qsim.expr import Make, Variable, assignments
from qsim.model.jobs import Use
from qsim.model.nodes import Node
from qsim.model.nodes.controller import Controller
from qsim.model.walks import reachable


class Rules:
    def __init__(self, nodes: Sequence[Node], values: Iterable[Use]) -> None:
        self.made: set[str] = set()
        """The sources that a `make` names."""
        self.assigned: set[str] = set()
        """The variables that are assigned to."""
        self.makers: set[str] = set()
        """The controllers whose own actions hold a `make`."""
        self.has_functions = False
        """Whether an action is a Python function, which may do all of this."""
        self._causes: defaultdict[Hashable, list[Hashable]] = defaultdict(list)
        for use in values:
            node = nodes[use.path[1]] if isinstance(use.path[1], int) else None
            controller = node.name if isinstance(node, Controller) else None
            if use.role.gives == "action":
                self._note(use, controller)
            if controller and use.role.gives in ("action", "condition"):
                self._causes[controller] += (("set", name) for name in use.tree.reads.variables)

    def _note(self, actions: Use, controller: str | None) -> None:
        tree = actions.tree
        sources = [make.source for make in tree.find(Make)]
        variables = [target.name for target, _ in assignments(tree) if isinstance(target, Variable)]
        self.made.update(sources)
        self.assigned.update(variables)
        self.has_functions |= tree.reads.calls
        if controller:
            self.makers.update([controller] if sources else ())
            self._causes[None] += [controller] if sources or tree.reads.calls else ()
            for name in variables:
                self._causes["set", name].append(controller)

    def leading_to_jobs(self) -> set[Hashable]:
        """The controllers that may make jobs, also by changing what another controller reads."""
        return reachable([None], self._causes)
