"""What attributes and variables can come to hold, from all that a model gives to them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from qsim.expr.leaves import Attribute, Label, Number
from qsim.expr.state import Builtin, SomeNode
from qsim.expr.tree import Expr, Type
from qsim.expr.variables import Local, Variable

Holder = tuple[type[Expr], str]
"""An attribute or a variable: the class of its tree, and its name."""


class Contents(NamedTuple):
    """What a tree can give."""

    labels: frozenset[str]
    numbers: frozenset[str]
    """The constant ones, as text."""
    has_other_numbers: bool
    is_known: bool
    """Not where a Python function has a say."""
    is_variable: bool
    """Whether it comes from a variable, which may be set from outside."""


class Flow:
    """The entries of a list or table are not told apart."""

    def __init__(self, columns: Iterable[str] = ()) -> None:
        self._columns = set(columns)
        self._given: defaultdict[Holder, list[Expr]] = defaultdict(list)
        self._contents: dict[Holder, Contents] = {}
        self.is_open = False
        """Whether Python functions act, and so may give anything to anything."""

    def holder(self, tree: Expr) -> Holder | None:
        if isinstance(tree, Attribute):
            folded = tree.name.casefold()
            return Attribute, folded if folded in self._columns else tree.name
        if isinstance(tree, Builtin) and tree.name == "previous":
            return Attribute, "kind"
        return (Variable, tree.name) if isinstance(tree, Variable) else None

    def give(self, holder: Holder, tree: Expr) -> None:
        is_column = holder[0] is Attribute and holder[1].casefold() in self._columns
        self._given[(Attribute, holder[1].casefold()) if is_column else holder].append(tree)

    def given(self, tree: Expr) -> list[Expr]:
        """The trees that an attribute, a variable or a loop's name gets its values from."""
        if isinstance(tree, Local):
            return [tree.source] if tree.source else []
        holder = self.holder(tree)
        return self._given.get(holder, []) if holder else []

    def _ends(self, tree: Expr, seen: set[Holder]) -> Iterator[Expr]:
        """The outcomes of a tree, with each attribute and variable followed to what it is given."""
        pending = [tree]
        for each in pending:  # grows
            for end in each.outcomes():
                holder = self.holder(end)
                if holder is None and not (isinstance(end, Local) and end.source):
                    yield end
                elif holder is None or holder not in seen:
                    seen.update([holder] if holder else ())
                    pending += self.given(end)
                if isinstance(end, Builtin) and holder:
                    yield Label("")  # before a unit's first job

    def contents(self, tree: Expr) -> Contents:
        holder = None if isinstance(tree, Builtin) else self.holder(tree)
        if holder in self._contents:
            return self._contents[holder]
        passed = set[Holder]()
        ends = list(self._ends(tree, passed))
        others = {end.type for end in ends if not isinstance(end, Label | Number | SomeNode)}
        nodes = [name for end in ends if isinstance(end, SomeNode) for name in end.candidates]
        contents = Contents(
            frozenset([*(end.text for end in ends if isinstance(end, Label)), *nodes]),
            frozenset(end.text for end in ends if isinstance(end, Number)),
            bool(others),
            not self.is_open and others <= {Type.NUMBER},
            any(cls is Variable for cls, _ in passed),
        )
        if holder:
            self._contents[holder] = contents
        return contents
