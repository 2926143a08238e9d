"""Variables in a tree, and the shapes of lists and tables."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from qsim.expr.leaves import Label, Number
from qsim.expr.tree import Expr, Reads, Type, tree_class


@dataclass(frozen=True)
class Shape:
    """A number or a label, or a list or table of shapes. Its entries are stored depth first."""

    type: Type
    items: tuple["Shape", ...] = ()
    keys: tuple[str, ...] | None = None
    """Those of a table."""

    @cached_property
    def offsets(self) -> list[int]:
        """Where each item starts, and last the number of entries."""
        return [0, *accumulate(item.size for item in self.items)]

    @property
    def size(self) -> int:
        return self.offsets[-1] if self.items else 1

    @cached_property
    def variants(self) -> tuple["Shape", ...]:
        """The items, without repeats."""
        return tuple(dict.fromkeys(self.items))

    @cached_property
    def positions(self) -> dict[str, int]:
        """Those of a table's keys."""
        return {key: position for position, key in enumerate(self.keys or ())}

    def position(self, key: Expr) -> int | None:
        """That of the item for a constant key, if there is one."""
        if not isinstance(key, Number | Label):
            return None
        if self.keys is not None:
            return self.positions.get(key.text)
        is_position = key.text.isdecimal() and key.text.isascii()
        return int(key.text) if is_position and int(key.text) < len(self.items) else None

    def entries(self, start: int = 0) -> Iterator[tuple[tuple[str, ...], int, Type]]:
        """The keys or positions that lead to each entry, its offset and its type."""
        if not self.items:
            yield (), start, self.type
        for index, item in enumerate(self.items):
            step = str(index) if self.keys is None else self.keys[index]
            for steps, offset, type_ in item.entries(start + self.offsets[index]):
                yield (step, *steps), offset, type_


@tree_class
class Variable(Expr):
    """A variable, or what the `keys` lead to inside it."""

    name: str
    shape: Shape = field(compare=False)
    keys: tuple[Expr, ...] = ()

    @cached_property
    def shapes(self) -> tuple[Shape, ...]:
        """Those that the keys can lead to."""
        shapes: tuple[Shape, ...] = (self.shape,)
        for key in self.keys:
            found: list[Shape] = []
            for shape in shapes:
                position = shape.position(key)
                found += shape.variants if position is None else [shape.items[position]]
            shapes = tuple(dict.fromkeys(found)) if len(found) > 1 else tuple(found)
        return shapes

    @property
    def type(self) -> Type:
        types = {shape.type for shape in self.shapes}
        if Type.COLLECTION in types:
            return Type.COLLECTION
        return types.pop() if len(types) == 1 else Type.ANY

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.keys

    @property
    def own_reads(self) -> Reads:
        return Reads(variables=(self.name,))

    def item(self, key: Expr) -> "Variable":
        return Variable(self.name, self.shape, (*self.keys, key))


@tree_class
class Aggregate(Expr):
    """The sum, min or max of all the entries of a list or table, or the `len` of its items."""

    name: str
    collection: Variable

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.collection,)


@tree_class
class Local(Expr):
    """The name that a loop gives to each of its values, or a value that it keeps."""

    number: int
    """Tells it from the others of the same text."""
    type: Type = field(default=Type.NUMBER)
    source: Expr | None = field(default=None, compare=False)
    """What it holds a copy of, unless it counts."""
