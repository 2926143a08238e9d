"""The trees of a model's values and routes, gathered in one walk."""

from collections import defaultdict

from qsim.expr import Expr
from qsim.model import Model
from qsim.model.fields.roles import RouteRole
from qsim.model.fields.trees import route_tree
from qsim.model.jobs import roles, uses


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
        self.actions = [use for use in self.values if use.role.gives == "action"]
