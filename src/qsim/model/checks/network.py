"""A model as the checks see it: perhaps with mistakes in it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import Any

from qsim.expr import Expr
from qsim.model.errors import Mistake, Path, did_you_mean, shown
from qsim.model.fields.roles import Found, NodeRole, RouteRole
from qsim.model.fields.routes import NEXT
from qsim.model.fields.trees import route_tree
from qsim.model.fields.validators import as_text
from qsim.model.jobs import Carried, Use, roles, uses
from qsim.model.logic.variables import Declared, declare
from qsim.model.nodes import Node
from qsim.model.rules import Rules
from qsim.model.settings import Run

_DEFINING = (
    "type",
    "name",
    "kind",
    "attrs",
    "set",
    "trace",
    "initial",
    "kinds",
    "params",
    "nodes",
    "variables",
)
"""The fields that define what other fields refer to."""


class ModelUnderCheck:
    """A node with a mistake is `broken`, and only the names in it can be trusted; the others are
    `sound`. The model `is_whole` if no mistake can be the reason why it lacks something, such as
    an attribute. Only then is such a lack reported."""

    def __init__(
        self, fields: Mapping[str, Any], broken: Collection[int], mistakes: Iterable[Mistake]
    ) -> None:
        self.nodes: list[Node] = list(fields["nodes"])
        self.kinds: Mapping[str, Mapping[str, Any]] = fields["kinds"]
        self.measures: Mapping[str, Mapping[str, Any]] = fields["measures"]
        self.variables: Mapping[str, Any] = fields["variables"]
        self.params: Mapping[str, float] = fields["params"]
        self.time_unit: str | None = fields["time_unit"]
        self._scenarios = fields["scenarios"]
        self.run: Run = fields["run"]
        self.generator: str = fields["generator"]
        self.broken, self.is_whole = broken, not any(map(self._may_hide_something, mistakes))
        self.refresh()

    def refresh(self) -> None:
        """Forget what was derived from the nodes, kinds, measures and variables."""
        for name in ("roles", "uses", "carried", "rules", "routes", "pieces", "_declared"):
            vars(self).pop(name, None)
        broken = self.broken
        self.named = {node.name: node for node in self.nodes if node.name is not None}
        self.sound = [
            (("nodes", index), node) for index, node in enumerate(self.nodes) if index not in broken
        ]
        self._broken_names = {self.nodes[index].name for index in broken}

    def _may_hide_something(self, mistake: Mistake) -> bool:
        """Whether it is in one of the defining fields, perhaps misspelt."""
        node = self.node_at(mistake.path)
        field = next(iter(mistake.path[2:] if node else mistake.path), "type")
        if node and field in vars(node):
            return field in _DEFINING
        return bool(did_you_mean(str(field), _DEFINING))

    @cached_property
    def _declared(self) -> Mapping[str, Declared]:
        return {name: declare(variable) for name, variable in self.variables.items()}

    @cached_property
    def scenario_words(self) -> set[str]:
        """Names and labels that may come into use in a scenario."""
        return set(_words(self._scenarios))

    @cached_property
    def roles(self) -> list[Found]:
        return list(roles(self))

    @cached_property
    def uses(self) -> list[Use]:
        return list(uses(self, self.roles))

    @cached_property
    def carried(self) -> Carried:
        return Carried(self, self.uses)

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.nodes, self.uses)

    @cached_property
    def routes(self) -> list[tuple[Path, RouteRole, Expr]]:
        return [(p, role, route_tree(v)) for p, role, v in self.roles if type(role) is RouteRole]

    @cached_property
    def pieces(self) -> list[tuple[Path, Expr]]:
        """Every piece of the tree of every value and route, with the field that it is in."""
        trees = [(use.path, use.tree) for use in self.uses if use.value is not use.tree]
        trees += [(path, tree) for path, _, tree in self.routes]
        return [(path, piece) for path, tree in trees for piece in tree.walk()]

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

    def name_mistakes(self, path: Path, name: str, role: NodeRole) -> Iterator[Mistake]:
        """The mistake, if any, in naming this node for the role."""

        def fits(node: Node) -> bool:
            return role.trait in node._traits or type(node) is Node  # whose type is unknown

        if (node := self.named.get(name)) is None:
            hint = did_you_mean(name, (key for key, each in self.named.items() if fits(each)))
            yield Mistake(f"there is no node {shown(name)}{hint}", path)
        elif not fits(node):
            yield Mistake(f"{shown(name)} is of type {node.type}, but {role.demand}", path)


def _words(data: object) -> Iterator[str]:
    if isinstance(data, Mapping):
        for key, entry in data.items():
            yield from (key, *key.split("."), *_words(entry))
    elif isinstance(data, tuple):
        yield from chain.from_iterable(map(_words, data))
    elif data is not None:
        yield as_text(data)
