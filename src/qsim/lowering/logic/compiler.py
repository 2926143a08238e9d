"""From the tree of an expression to bytecode, which works in the model's unit, not in ticks."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from qsim import expr
from qsim.expr import Expr, Type
from qsim.lowering.logic.assembler import Assembler, Jumps
from qsim.lowering.logic.entries import Measure, fixed_offset, offset_of
from qsim.lowering.logic.memory import Cell

if TYPE_CHECKING:
    from qsim.lowering.rows.values import FieldPath, Values

_SIGNS = {"+": "add", "-": "sub", "*": "mul", "/": "div", "//": "floordiv", "%": "mod", "^": "pow"}
_COMPARISONS = {"<": "lt", "<=": "le", ">": "lt", ">=": "le", "==": "eq", "!=": "ne"}
_AGGREGATES = {"sum": ("add", 0.0), "min": ("min", float("inf")), "max": ("max", -float("inf"))}
_LONGEST_UNROLLED = 64


class Compiler(Assembler):
    """For one program. Each method emits what works out a tree, and gives the cell of its result.
    No such cell may be written to, since it can be that of a constant or a variable."""

    def __init__(self, values: "Values", whole: Expr, place: "FieldPath") -> None:
        super().__init__(values.memory, whole)
        self.values, self.place = values, place
        self._locals: dict[int, Cell] = {}

    def value(self, tree: Expr) -> Cell:
        with self.working_on(tree):
            return self._value(tree)

    def _value(self, tree: Expr) -> Cell:
        match tree:
            case expr.Number() | expr.Label():
                return self.memory.constant(self.memory.code(tree))
            case expr.Attribute():
                return self._attribute(tree)
            case expr.Variable(name):
                if (offset := fixed_offset(tree)) is not None:
                    return self.memory.cell(name, offset)
                return self.result("load", self.offset(tree), self.memory.index(name))
            case expr.Local():
                return self.local(tree)
            case expr.Builtin("previous"):
                return self.result("previous", self.value(expr.Label("")))
            case expr.Builtin(name):
                return self.result("job_number" if name == "number" else name)
            case expr.NodeState(node, field) | expr.SomeNodeState(node, field):
                return self.result("state", self._node(node), field)
            case expr.SomeNode():
                return self._name_of(tree)
            case expr.Arithmetic(signs, operands):
                return self._arithmetic(signs, operands)
            case expr.Function(name, operands):
                return self._function(name, [*map(self.value, operands)])
            case expr.Aggregate():
                return self._aggregate(tree)
            case expr.Comparison((sign,), operands):
                left, right = (self._compared(each, operands) for each in operands)
                return self._compare(sign, left, right)
            case expr.Logical("not", (operand,)):
                return self.result("not", self.value(operand))
            case expr.Comparison() | expr.Logical() | expr.Member():
                return self._either(tree, expr.Number(1), expr.Number(0))
            case expr.If(condition, options) if tree.span:
                return self._either(condition, *options)
            case expr.Indexed(key, options):
                cell, count = self.value(key), len(options)
                with self.working_on(key):
                    position = self.result("index", cell, self.memory.constant(count))
                return self.switch(position, range(count), lambda at: self.value(options[at]))
            case expr.VaryingDraw():
                return self._varying_draw(tree)
        return self.result("value", self.values.row(tree, self.place))

    def local(self, local: expr.Local) -> Cell:
        if local.number not in self._locals:
            self._locals[local.number] = self.memory.temporary()
        return self._locals[local.number]

    def offset(self, variable: expr.Variable, measure: Measure | None = None) -> Cell:
        keys = [(key, self.value(key)) for key in variable.keys]
        return offset_of(self, variable.shape, keys, measure)

    def _attribute(self, attribute: expr.Attribute) -> Cell:
        slot, built_in = self.values.labels.to_read(attribute.name)
        is_number = attribute.type is Type.NUMBER
        if slot >= 0 and built_in is None:
            return self.result("number" if is_number else "attribute", slot)
        if slot < 0 and built_in in ("kind", "priority"):
            cell = self.result(built_in)
        else:
            cell = self.result("value", self.values.row(attribute, self.place))
        return self._function("number", [cell]) if is_number and built_in != "priority" else cell

    def _node(self, node: str | expr.SomeNode | None) -> Cell:
        """The cell of a node's position."""
        if isinstance(node, str):
            return self.memory.constant(self.values.nodes[node])
        if node is None or isinstance(node.which, str):
            return self.result("here" if node is None else str(node.which))
        with self.working_on(node):
            names = self.memory.key_list([*self.values.nodes])
            return self.result("find", self.value(node.which), names)

    def _name_of(self, node: expr.SomeNode) -> Cell:
        named = sorted({(self.values.nodes[name], name) for name in node.candidates})
        positions, names = zip(*named, strict=True)
        return self.switch(
            self._node(node), positions, lambda at: self.value(expr.Label(names[at]))
        )

    def _arithmetic(self, signs: Sequence[str], operands: Sequence[Expr]) -> Cell:
        cell = self.value(operands[0])
        for sign, operand in zip(signs, operands[1:], strict=True):
            other = self.value(operand)
            with self.working_on(operand if sign in ("/", "//", "%") else self._origin):
                cell = self.operate(sign, cell, other)
        return self.snapped(cell, expr.Arithmetic(tuple(signs), tuple(operands)))

    def operate(self, sign: str, left: Cell, right: Cell) -> Cell:
        if sign == "^" and right == self.memory.constant(2):
            return self.result("mul", left, left)
        return self.result(_SIGNS[sign], left, right)

    def snapped(self, cell: Cell, tree: Expr) -> Cell:
        """A sum or difference of times is put on its tick, where it is on paper."""
        is_sum = isinstance(tree, expr.Arithmetic) and tree.signs[-1] in ("+", "-", "%")
        return self._snap(cell, tree) if is_sum and self.values.times.is_from_clock(tree) else cell

    def _snap(self, cell: Cell, tree: Expr) -> Cell:
        self.values.count_as_time(tree)
        return self.result("snap", cell)

    def _compared(self, tree: Expr, operands: Sequence[Expr]) -> Cell:
        """What is compared with the clock is a time too."""
        cell, is_from_clock = self.value(tree), self.values.times.is_from_clock
        if not any(map(is_from_clock, operands)):
            return cell
        is_snapped = self.instructions[-1:] and self.instructions[-1][:2] == ("snap", cell)
        return cell if is_snapped or isinstance(tree, expr.Builtin) else self._snap(cell, tree)

    def _compare(self, sign: str, left: Cell, right: Cell) -> Cell:
        return self.result(_COMPARISONS[sign], *((right, left) if ">" in sign else (left, right)))

    def _function(self, name: str, cells: Sequence[Cell]) -> Cell:
        cell = cells[0]
        if name == "number":
            self.emit("require_number", 0, cell)
        elif name not in ("min", "max"):
            cell = self.result(name, cell)
        for other in cells[1:]:
            cell = self.result(name, cell, other)
        return cell

    def _either(self, condition: Expr, then: Expr, otherwise: Expr) -> Cell:
        out, to_otherwise = self.memory.temporary(), self.jumps_if(condition, False)
        self.emit("move", out, self.value(then))
        to_end = self.jump()
        self.land(to_otherwise)
        self.emit("move", out, self.value(otherwise))
        self.land(to_end)
        return out

    def jumps_if(self, condition: Expr, truth: bool) -> Jumps:
        """Emit a test that jumps if the condition's truth is `truth`, and otherwise goes on."""
        with self.working_on(condition):
            match condition:
                case expr.Logical("not", (operand,)):
                    return self.jumps_if(operand, not truth)
                case expr.Logical(word, operands):
                    deciding = word == "or"
                    decided = [at for each in operands for at in self.jumps_if(each, deciding)]
                case expr.Comparison(signs, operands) if len(signs) > 1:
                    deciding, decided = False, self._failing_links(signs, operands)
                case expr.Member(operands):
                    deciding, decided = True, self._matches(operands)
                case _:
                    return self.jump("jump_if" if truth else "jump_unless", self.value(condition))
        if truth == deciding:
            return decided
        undecided = self.jump()
        self.land(decided)
        return undecided

    def _failing_links(self, signs: Sequence[str], operands: Sequence[Expr]) -> Jumps:
        left, failing = self._compared(operands[0], operands), Jumps()
        for sign, operand in zip(signs, operands[1:], strict=True):
            right = self._compared(operand, operands)
            failing += self.jump("jump_unless", self._compare(sign, left, right))
            left = right
        return failing

    def _matches(self, operands: Sequence[Expr]) -> Jumps:
        subject, matches = self._compared(operands[0], operands), Jumps()

        def compare(other: Cell) -> None:
            matches.extend(self.jump("jump_if", self.result("eq", subject, other)))

        for operand in operands[1:]:
            if isinstance(operand, expr.Variable) and operand.type is Type.COLLECTION:
                self._each_entry(operand, compare)
            else:
                compare(self._compared(operand, operands))
        return matches

    def _aggregate(self, aggregate: expr.Aggregate) -> Cell:
        out = self.memory.temporary()
        if aggregate.name == "len":
            self.offset(aggregate.collection, (out, lambda shape: len(shape.items)))
            return out
        operation, start = _AGGREGATES[aggregate.name]
        self.emit("move", out, self.memory.constant(start))
        self._each_entry(aggregate.collection, lambda entry: self.emit(operation, out, out, entry))
        return out

    def _each_entry(self, collection: expr.Variable, emit: Callable[[Cell], None]) -> None:
        name, start, size = collection.name, fixed_offset(collection), collection.shapes[0].size
        if start is not None and size <= _LONGEST_UNROLLED:
            for offset in range(start, start + size):
                emit(self.memory.cell(name, offset))
            return
        at, count = self.memory.temporary(), self.memory.temporary()
        first = self.offset(collection, (count, lambda shape: shape.size))
        with self.counting(at, first, self.result("add", first, count)):
            emit(self.result("load", at, self.memory.index(name)))

    def _varying_draw(self, draw: expr.VaryingDraw) -> Cell:
        """A draw outside `min` and `max` is made again, with the same parameters."""
        place, (family, fields) = self.place, draw.distribution._family
        cells = {}
        for name, tree in zip(draw.names, draw.parameters, strict=True):
            self.place = place if draw.span else place.at(name)  # each text counts its own draws
            cells[name] = self.value(tree)
        self.place = place
        for name, held in vars(draw.distribution).items():
            if name not in cells and held is not None:
                cells[name] = self.memory.constant(held)
        row = [self.memory.temporary() for _ in fields]
        for cell, name in zip(row, fields, strict=True):
            self.emit("move", cell, cells[name])
        again, stream = len(self.instructions), self.values.stream(place.of_draw(draw.stream))
        out = self.result("draw", (family, len(fields), stream), row[0])
        if "min" in cells:
            self.emit("jump_if", 0, self._compare("<", out, cells["min"]), again)
        if "max" in cells:
            self.emit("jump_if", 0, self._compare(">", out, cells["max"]), again)
        return out
