"""From the syntax of actions to their tree."""

from collections.abc import Iterator
from contextlib import contextmanager

from qsim.expr.actions import Assign, Block, Branches, Break, Loop, Make, Stop
from qsim.expr.leaves import Attribute, Label, Number
from qsim.expr.messages import ExpressionError, UnknownNameError, did_you_mean, shown
from qsim.expr.operators import If
from qsim.expr.parsing.syntax import Syntax
from qsim.expr.resolving import names
from qsim.expr.resolving.expressions import FALSE, TRUE, Resolver
from qsim.expr.selections import Indexed
from qsim.expr.state import JOB_FIELDS
from qsim.expr.tree import Expr, Type
from qsim.expr.variables import Aggregate, Local, Variable


def attributes_made(actions: Syntax) -> Iterator[str]:
    """Those that `job.x = ...` assigns to."""
    for each in actions.walk():
        if each.kind == "assign" and each.word == "=" and (name := _of_job(each.parts[0])):
            yield name


def _of_job(target: Syntax) -> str | None:
    if target.kind not in ("field", "index") or target.parts[0].dotted != "job":
        return None
    if target.kind == "field":
        return None if target.word in JOB_FIELDS else target.word
    return str(target.parts[1].span)[1:-1] if target.parts[1].kind == "label" else None


class ActionResolver(Resolver):
    _loops = _locals_made = 0

    def _on_block(self, syntax: Syntax) -> Expr:
        return Block(tuple(map(self.anything, syntax.parts)))

    def _on_pass(self, syntax: Syntax) -> Expr:
        return Block(())

    def _on_break(self, syntax: Syntax) -> Expr:
        if not self._loops:
            raise ExpressionError("there is no loop to break out of")
        return Break()

    def _on_assign(self, syntax: Syntax) -> Expr:
        target, sign = self._target(syntax.parts[0]), syntax.word[:-1]
        is_priority = target == Attribute("priority")
        if sign:
            self.as_number(target)
            if isinstance(target, Attribute):
                target = Attribute(target.name, Type.NUMBER).located(target.span)
        if sign or is_priority or target.type is Type.NUMBER:
            return Assign(target, self.number(syntax.parts[1]), sign)
        value = self.value(syntax.parts[1])
        if target.type is Type.LABEL and value.type is Type.NUMBER:
            problem = f"{shown(str(target.span))} holds a label, and this is a number"
            raise ExpressionError(problem, value.span)
        is_flag = isinstance(target, Attribute) and target.name in self.symbols.flags
        if is_flag and (value.is_condition or str(value.span).casefold() in ("true", "false")):
            value = If(value, (Label("true"), Label("false"))).located(value.span)
        return Assign(target, value)

    def _target(self, syntax: Syntax) -> Attribute | Variable:
        text = str(syntax.span)
        if text in self.locals:
            raise ExpressionError(f"{shown(text)} is the loop's, and cannot be set", syntax.span)
        try:
            target = self.value(syntax)
        except UnknownNameError as error:
            if syntax.kind != "name" or "did you mean" in error.problem:
                raise
            advice = "list it in 'variables'"
            advice += f", or write job.{text} for a new attribute" * self.place.has_job
            problem = f"there is no variable or attribute {shown(text)}; {advice}"
            raise UnknownNameError(problem, syntax.span) from None
        if not isinstance(target, Attribute | Variable):
            problem = f"{shown(text)} cannot be set: only variables and attributes can"
            raise ExpressionError(problem, syntax.span)
        if isinstance(target, Variable) and target.name in self.symbols.timetables:
            problem = f"{shown(target.name)} follows a timetable, and cannot be set"
            raise ExpressionError(problem, syntax.span)
        return target

    def _on_branches(self, syntax: Syntax) -> Expr:
        pairs = len(syntax.parts) // 2
        first = self.number(syntax.parts[0])
        with self.uncertain():
            others = [self.number(part) for part in syntax.parts[2 : 2 * pairs : 2]]
            blocks = [*syntax.parts[1::2], *syntax.parts[2 * pairs :]]
            return Branches((first, *others), tuple(map(self.anything, blocks)))

    def _on_command(self, syntax: Syntax) -> Expr:
        word, parts = syntax.word, syntax.parts
        if word == "stop" and not parts:
            return Stop()
        if word != "make" or len(parts) not in (1, 2):
            problem = "the calls that act are make(source), make(source, count) and stop()"
            raise ExpressionError(problem)
        source = parts[0].dotted or str(parts[0].span)
        if parts[0].kind == "label":
            source = source[1:-1]
        elif parts[0].kind == "call" and parts[0].word == "node":
            source = str(names.named_node(self, parts[0]))
        nodes = self.symbols.nodes
        if source not in nodes or nodes[source].type != "source":
            hint = did_you_mean(source, (name for name in nodes if nodes[name].type == "source"))
            problem = f"there is no source {shown(str(parts[0].span).strip(_QUOTES))}{hint}"
            raise ExpressionError(problem, parts[0].span)
        count = self.number(parts[1]) if len(parts) == 2 else TRUE
        if count.range[1] < 0 and self.is_certain:
            raise ExpressionError("the count cannot be negative", count.span)
        return Make(source, count)

    def _local(self, source: Expr | None = None) -> Local:
        self._locals_made += 1
        return Local(self._locals_made, source.type if source else Type.NUMBER, source)

    @contextmanager
    def _in_loop(self, syntax: Syntax, value: Expr) -> Iterator[None]:
        name, symbols = syntax.word, self.symbols
        if name in self.locals or name in symbols.variables or symbols.attribute(name):
            problem = f"{shown(name)} stands for something already; give the loop another name"
            raise ExpressionError(problem, syntax.span)
        self.locals[name], self._loops = value, self._loops + 1
        with self.uncertain():
            yield
        del self.locals[name]
        self._loops -= 1

    def _on_for(self, syntax: Syntax) -> Expr:
        over, body = syntax.parts
        counter = self._local()
        if over.kind == "call" and over.word == "range":
            start, stop, step = self._range(over)
            with self._in_loop(syntax, counter):
                return Loop(counter, start, stop, step, self.anything(body))
        before, length, item = self._items(over, counter)
        is_whole = item.type is Type.COLLECTION
        value = item if is_whole else self._local(item)
        with self._in_loop(syntax, value):
            first = [Assign(value, item)] if isinstance(value, Local) else []
            turn = Block((*first, self.anything(body))).located(body.span)
        return Block((*before, Loop(counter, FALSE, length, 1, turn).located(syntax.span)))

    def _range(self, call: Syntax) -> tuple[Expr, Expr, int]:
        bounds = [self.number(part) for part in call.parts]
        if len(bounds) not in (1, 2, 3):
            raise ExpressionError("write range(n), range(first, end), or a step too", call.span)
        start, stop, step = [FALSE, *bounds, TRUE] if len(bounds) == 1 else [*bounds, TRUE][:3]
        if not isinstance(step, Number) or not step.value or step.value % 1 != 0:
            raise ExpressionError("the step must be a constant whole number, not 0", step.span)
        return start, stop, int(step.value)

    def _items(self, over: Syntax, counter: Local) -> tuple[list[Expr], Expr, Expr]:
        """What to do before a loop over a list or table, its length, and the item of a turn.
        As in Python, the items of a table are its keys."""
        if over.kind == "list" and over.parts:
            items = tuple(map(self.value, over.parts))
            kept = [
                item if isinstance(item, Number | Label) else self._local(item) for item in items
            ]
            return _keeping(kept), Number(len(items)), _nth(counter, kept).located(over.span)
        collection = self.collection(over, "range(n), a list,")
        keys = {shape.keys for shape in collection.shapes}
        if keys != {None}:
            if len(keys) > 1:
                raise ExpressionError("these tables must all have the same keys", over.span)
            labels = [Label(key) for key in keys.pop() or ()]
            return [], Number(len(labels)), _nth(counter, labels).located(over.span)
        kept = [k if isinstance(k, Number | Label) else self._local(k) for k in collection.keys]
        fixed = Variable(collection.name, collection.shape, tuple(kept)).located(over.span)
        return _keeping(kept), Aggregate("len", fixed), fixed.item(counter).located(over.span)


_QUOTES = "'\""


def _keeping(values: "list[Number | Label | Local]") -> list[Expr]:
    return [Assign(each, each.source) for each in values if isinstance(each, Local) and each.source]


def _nth(counter: Local, items: "list[Number | Label | Local] | list[Label]") -> Indexed:
    return Indexed(counter, tuple(items))
