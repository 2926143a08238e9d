"""From the tree of actions to bytecode."""

from qsim import expr
from qsim.expr import Expr
from qsim.lowering.logic.assembler import Jumps
from qsim.lowering.logic.compiler import Compiler
from qsim.lowering.logic.entries import fixed_offset
from qsim.lowering.logic.memory import Cell


class ActionCompiler(Compiler):
    _exits: Jumps
    """Those of the innermost loop."""

    def _value(self, tree: Expr) -> Cell:
        """Actions give 0."""
        match tree:
            case expr.Block(actions):
                place = self.place
                for index, action in enumerate(actions):
                    self.place = place if tree.span else place.at(index)  # texts of their own
                    self.value(action)
                self.place = place
            case expr.Assign():
                self._assign(tree)
            case expr.Branches(conditions, blocks):
                ends = Jumps()
                for condition, block in zip(conditions, blocks, strict=False):
                    to_next = self.jumps_if(condition, False)
                    self.value(block)
                    ends += self.jump() if len(blocks) > 1 else []
                    self.land(to_next)
                for block in blocks[len(conditions) :]:
                    self.value(block)
                self.land(ends)
            case expr.Loop():
                self._loop(tree)
            case expr.Break():
                self._exits += self.jump()
            case expr.Make(source, count):
                self.emit("make", 0, self.values.nodes[source], self.value(count))
            case expr.Stop():
                self.emit("stop")
            case _:
                return super()._value(tree)
        return self.memory.constant(0)

    def _loop(self, loop: expr.Loop) -> None:
        """The bounds are worked out once. Rounding them keeps 0.1 * 30 from giving 31 turns."""
        start = self.value(loop.start)
        stop = self.result("ceil" if loop.step > 0 else "floor", self.value(loop.stop))
        outer = getattr(self, "_exits", [])
        with self.counting(self.local(loop.counter), start, stop, loop.step) as self._exits:
            self.value(loop.body)
        self._exits = outer

    def _assign(self, assign: expr.Assign) -> None:
        """As in Python, the keys of `x[key] += 1` are worked out once."""
        target, labels = assign.target, self.values.labels
        if isinstance(target, expr.Variable):
            index, offset = self.memory.index(target.name), self.offset(target)
            fixed = fixed_offset(target)
            old = None
            if assign.sign:
                is_fixed = fixed is not None
                old = self.value(target) if is_fixed else self.result("load", offset, index)
                if target.type is not expr.Type.NUMBER:
                    self.emit("require_number", 0, old)
            self.emit("store", index, offset, self._new(assign, old))
            return
        new = self._new(assign, self.value(target) if assign.sign else None)
        if isinstance(target, expr.Local):
            self.emit("move", self.local(target), new)
        elif target.name in ("kind", "priority"):
            self.emit(f"set_{target.name}", 0, new)
        else:
            self.emit("set_attribute", labels.slot(target.name), new)

    def _new(self, assign: expr.Assign, old: Cell | None) -> Cell:
        given = self.value(assign.value)
        if old is None:
            return given
        return self.snapped(self.operate(assign.sign, old, given), assign.result)
