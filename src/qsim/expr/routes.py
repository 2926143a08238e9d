"""The classes that only routes have."""

from qsim.expr.tree import Expr, Reads, Selection, Type, tree_class


@tree_class
class Target(Expr):
    """A node. In a checked model, a name that no node has is `next`: the kind's next step."""

    name: str
    type = Type.ROUTE


@tree_class
class Cycle(Selection):
    """The options take turns."""

    options: tuple[Expr, ...]


@tree_class
class First(Selection):
    """The first option that has room for the job."""

    options: tuple[Expr, ...]

    @property
    def own_reads(self) -> Reads:
        return Reads(nodes=tuple(dict.fromkeys(targets(self))))


@tree_class
class Least(Selection):
    """The node with the least `count` (work, present or waiting), each with its extra added."""

    options: tuple[Target, ...]
    extras: tuple[float, ...]
    count: str
    available: bool
    jockey: int | None

    @property
    def own_reads(self) -> Reads:
        return Reads(nodes=tuple(dict.fromkeys(targets(self))))


@tree_class
class Lowest(Selection):
    """The node with the lowest `score`, in which `there` is the candidate."""

    options: tuple[Target, ...]
    score: Expr
    available: bool = False

    @property
    def children(self) -> tuple[Expr, ...]:
        return *self.options, self.score


@tree_class
class CalledRoute(Selection):
    """The node that a Python function names."""

    call: Expr
    options: tuple[Target, ...]
    is_listed: bool = True
    """Whether the model lists the options. Otherwise they are all the nodes that take jobs."""
    type = Type.ROUTE

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.call, *self.options


def targets(route: Expr) -> list[str]:
    """The names that a route can end in, in the order written, with repeats."""
    return [end.name for end in route.outcomes() if isinstance(end, Target)]
