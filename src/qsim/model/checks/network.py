"""A model as the checks see it: perhaps with mistakes in it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from qsim.model.errors import Mistake, Path, did_you_mean, shown
from qsim.model.jobs import Use, uses
from qsim.model.nodes import Node, routes_of
from qsim.model.routes import NEXT, subroutes
from qsim.model.settings import Run

_DEFINING = ("type", "name", "kind", "attrs", "set", "trace", "initial", "kinds", "params", "nodes")


class ModelUnderCheck:
    """Only the names in a broken node can be trusted, so rules pass over it. What the model as
    a whole lacks is judged only if it `is_whole`: no mistake can be the reason for the lack."""

    def __init__(
        self, fields: Mapping[str, Any], broken: Collection[int], mistakes: Iterable[Mistake]
    ) -> None:
        self.nodes: list[Node] = list(fields["nodes"])
        self.kinds: Mapping[str, Mapping[str, Any]] = fields["kinds"]
        self.measures: Mapping[str, Mapping[str, Any]] = fields["measures"]
        self.run: Run = fields["run"]
        self.generator: str = fields["generator"]
        self.broken, self.is_whole = broken, not any(map(self._may_hide_something, mistakes))
        self.named = {node.name: node for node in self.nodes if node.name is not None}
        self.sound = [
            (("nodes", index), node) for index, node in enumerate(self.nodes) if index not in broken
        ]
        self._broken_names = {self.nodes[index].name for index in broken}
        self._uses: list[Use] | None = None
        self._routes: list[tuple[Path, Any]] | None = None

    def _may_hide_something(self, mistake: Mistake) -> bool:
        """Whether it is in a field, perhaps misspelt, that defines what other fields refer to."""
        node = self.node_at(mistake.path)
        field = next(iter(mistake.path[2:] if node else mistake.path), "type")
        if node and field in vars(node):
            return field in _DEFINING
        return bool(did_you_mean(str(field), _DEFINING))

    @property
    def uses(self) -> list[Use]:
        if self._uses is None:
            self._uses = list(uses(self))
        return self._uses

    @property
    def routes(self) -> list[tuple[Path, Any]]:
        """Every route, and each one nested in it down to the names, with its node's field."""
        if self._routes is None:
            self._routes = [
                (("nodes", index, *field), inner)
                for index, node in enumerate(self.nodes)
                for field, route in routes_of(node)
                for inner in subroutes(route)
            ]
        return self._routes

    def sound_node(self, name: str) -> Node | None:
        return None if name in self._broken_names else self.named.get(name)

    def is_next(self, target: str) -> bool:
        return target not in self.named and target.casefold() == NEXT

    def node_at(self, path: Path) -> Node | None:
        if len(path) > 1 and path[0] == "nodes" and isinstance(path[1], int):
            return self.nodes[path[1]]
        return None

    def with_node_name(self, mistake: Mistake) -> Mistake:
        node = self.node_at(mistake.path)
        return mistake if node is None else mistake._replace(node=node.name)

    def name_mistakes(
        self, path: Path, name: str, types: Collection[str], role: str
    ) -> Iterator[Mistake]:
        """The mistake, if any, in using `name` where a node of one of `types` is needed."""
        node = self.named.get(name)
        if node is None:
            fitting = (key for key, n in self.named.items() if type(n) is Node or n.type in types)
            yield Mistake(f"there is no node {shown(name)}{did_you_mean(name, fitting)}", path)
        elif type(node) is not Node and node.type not in types:
            yield Mistake(f"{shown(name)} is of type {node.type}, but {role}", path)
