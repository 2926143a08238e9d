"""The trees of a model's values and routes, gathered in one walk."""

from collections import defaultdict

from qsim.expr import Expr
from qsim.model import Model, Server
from qsim.model.fields.roles import RouteRole
from qsim.model.fields.trees import route_tree
from qsim.model.jobs import Carried, roles, uses
from qsim.model.nodes.batch import BATCH_SIZE


class ModelIndex:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.routes: defaultdict[str, list[tuple[str, Expr]]] = defaultdict(list)
        """The routes out of each node, with the field that holds each."""
        self.route_trees: dict[int, Expr] = {}
        """The same trees, by the `id` of the route as the node holds it."""
        found = []
        for path, role, value in roles(model):
            if isinstance(role, RouteRole):
                value = self.route_trees.setdefault(id(value), route_tree(value))
                self.routes[model.nodes[int(path[1])].name].append((str(path[2]), value))
            found.append((path, role, value))
        self.values = list(uses(model, found))
        self.told: defaultdict[str, list[str]] = defaultdict(list)
        """The attributes in which each node tells a job what it got: its `as`, or a load's size."""
        sizes = Carried(model, self.values).given.get(BATCH_SIZE, ()) if _has_batches(model) else ()
        for use in (*self.values, *sizes):
            if use.sets and use.path[0] == "nodes" and use.path[2] in ("needs", "batch"):
                self.told[model.nodes[int(use.path[1])].name].append(use.sets)
        self.actions = [use for use in self.values if use.role.gives == "action"]


def _has_batches(model: Model) -> bool:
    return any(isinstance(node, Server) and node.batch for node in model.nodes)
