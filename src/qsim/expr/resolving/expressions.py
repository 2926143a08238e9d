"""From the syntax of an expression to its tree: names are resolved, types are checked, and
constants are worked out."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from fractions import Fraction

from qsim.expr.leaves import Attribute, Label, Number
from qsim.expr.messages import ExpressionError, Span, UndefinedError, did_you_mean, shown
from qsim.expr.operators import Arithmetic, Comparison, Function, If, Logical, Member
from qsim.expr.parsing.expressions import units_after_division
from qsim.expr.parsing.syntax import Syntax
from qsim.expr.resolving import calls, folding, names
from qsim.expr.state import SomeNode
from qsim.expr.symbols import Place, Symbols
from qsim.expr.tree import Expr, Type
from qsim.expr.units import SECONDS, UNITS
from qsim.expr.variables import Variable

TRUE, FALSE = folding.number(Fraction(1)), folding.number(Fraction(0))


class Resolver:
    """For one text. It has a method `_on_KIND` for each kind of syntax."""

    def __init__(self, symbols: Symbols, place: Place, whole: Syntax) -> None:
        self.symbols, self.place = symbols, place
        self.locals: dict[str, Expr] = {}
        self.is_certain = True
        """Whether what is being resolved is worked out whenever the whole is."""
        draws = (each for each in whole.walk() if each.kind in ("call", "command"))
        starts = sorted(each.span.start for each in draws if each.word in symbols.draws)
        self.streams = {start: number for number, start in enumerate(starts)}

    def anything(self, syntax: Syntax) -> Expr:
        """A number, a label, a list or a table."""
        try:
            tree: Expr = getattr(self, f"_on_{syntax.kind}")(syntax)
        except ExpressionError as error:
            raise error if error.span else type(error)(error.problem, syntax.span) from None
        return tree if tree.span else replace(tree).located(syntax.span)  # type: ignore[type-var]

    def value(self, syntax: Syntax) -> Expr:
        """A number or a label."""
        tree = self.anything(syntax)
        if isinstance(tree, Variable) and tree.type is Type.COLLECTION:
            keys = tree.shapes[0].keys
            example = f"{syntax.span}[{shown(keys[0]) if keys else 0}]"
            what = f"{shown(str(syntax.span))} is a {'table' if keys else 'list'}"
            raise ExpressionError(f"{what}; pick an entry, as in {example}", syntax.span)
        return tree

    def number(self, syntax: Syntax) -> Expr:
        return self.as_number(self.value(syntax))

    def as_number(self, tree: Expr) -> Expr:
        """What may be a label is checked as the model runs."""
        if tree.type is Type.NUMBER:
            return tree
        if isinstance(tree, If):
            then, otherwise = map(self.as_number, tree.options)
            return If(tree.condition, (then, otherwise)).located(tree.span)
        if tree.type is Type.LABEL:
            what = "the name of a node" if isinstance(tree, SomeNode) else "a label"
            text = tree.text if isinstance(tree, Label) else str(tree.span)
            raise ExpressionError(f"{shown(text)} is {what}, and a number is needed", tree.span)
        if isinstance(tree, Attribute) and tree.name not in self.symbols.flags:
            return Attribute(tree.name, Type.NUMBER).located(tree.span)
        number: Expr = Function("number", (tree,)).located(tree.span)
        if isinstance(tree, Attribute):
            for label, is_true in self.symbols.flags[tree.name].items():
                is_label = Comparison(("==",), (tree, Label(label))).located(tree.span)
                number = If(is_label, (TRUE if is_true else FALSE, number)).located(tree.span)
        return number

    @contextmanager
    def uncertain(self) -> Iterator[None]:
        """For a branch that may never be taken, where constants need not have a result."""
        before, self.is_certain = self.is_certain, False
        try:
            yield
        finally:
            self.is_certain = before

    def untaken(self, resolve: Callable[[Syntax], Expr], syntax: Syntax) -> None:
        """Check the names in a branch that a constant rules out."""
        labels = (str(each.span)[1:-1] for each in syntax.walk() if each.kind == "label")
        self.symbols.untaken_labels.update(labels)
        try:
            with self.uncertain():
                resolve(syntax)
        except UndefinedError:
            pass

    def folded(self, operation: str, operands: Sequence[Expr]) -> Number | None:
        constants = [operand for operand in operands if isinstance(operand, Number)]
        try:
            return folding.fold(operation, constants) if len(constants) == len(operands) else None
        except UndefinedError:
            if self.is_certain:
                raise
            return None

    def function(self, name: str, *operands: Expr) -> Expr:
        return self.folded(name, operands) or Function(name, operands)

    def arithmetic(self, signs: Sequence[str], operands: Sequence[Expr]) -> Expr:
        first, done = operands[0], 0
        for sign, operand in zip(signs, operands[1:], strict=True):
            if sign in ("/", "//", "%") and operand == FALSE and self.is_certain:
                raise UndefinedError("this divides by zero", operand.span)
        while done < len(signs) and (both := self.folded(signs[done], [first, operands[done + 1]])):
            first, done = both, done + 1
        if done == len(signs):
            return first
        return Arithmetic(tuple(signs[done:]), (first, *operands[done + 1 :]))

    def _on_number(self, syntax: Syntax) -> Expr:
        return folding.number(Fraction(syntax.word))

    def _on_percent(self, syntax: Syntax) -> Expr:
        return folding.number(Fraction(syntax.word) / 100)

    def _on_clock(self, syntax: Syntax) -> Expr:
        parts = enumerate(syntax.word.split(":"))
        hours = sum(Fraction(part) / 60**place for place, part in parts)
        return folding.number(hours * self._unit("h"))

    def _on_label(self, syntax: Syntax) -> Expr:
        return Label(str(syntax.span)[1:-1])

    def _on_parameter(self, syntax: Syntax) -> Expr:
        name, params = syntax.word[1:], self.symbols.params
        if name in self.symbols.variables and name not in params:
            raise ExpressionError(f"{shown(name)} is a variable, which is written without the $")
        if name not in params:
            hint = did_you_mean(name, params) or "; list it in 'params', ahead of its uses"
            raise ExpressionError(f"there is no parameter {shown(name)}{hint}")
        return Number(float(params[name]))

    def _unit(self, word: str) -> Fraction:
        if not self.symbols.has_durations:
            raise ExpressionError("expected a plain number, not a duration")
        if self.symbols.time_unit not in SECONDS:
            units = ", ".join(SECONDS)
            raise ExpressionError(f"a duration needs the model's time_unit to be one of {units}")
        return SECONDS[UNITS[word.casefold()]] / SECONDS[self.symbols.time_unit]

    def _on_unit(self, syntax: Syntax) -> Expr:
        product, unit = self.number(syntax.parts[0]), folding.number(self._unit(syntax.word))
        if isinstance(product, Arithmetic) and set(product.signs) <= {"*", "/"}:
            *others, last = product.operands
            if product.signs[-1] == "*" and (duration := self.folded("*", [last, unit])):
                return Arithmetic(product.signs, (*others, duration))
        return self.arithmetic("*", [product, unit])

    _on_divided_unit = _on_unit

    def _on_group(self, syntax: Syntax) -> Expr:
        tree = self.anything(syntax.parts[0])
        for unit in () if isinstance(tree, Number) else units_after_division(syntax.parts[0]):
            text, start, end = unit.span
            divisor = unit.parts[0].parts[-1].span.start
            bracketed = f"{text[start:divisor]}({text[divisor:end]})"
            raise ExpressionError(
                f"a unit covers the whole product before it; write {bracketed} to divide by a "
                f"duration, or else ({unit.parts[0].span}) {unit.word}",
                Span(text, divisor, end),
            )
        return tree

    def _on_signed(self, syntax: Syntax) -> Expr:
        operand = self.number(syntax.parts[0])
        return operand if syntax.word == "+" else self.function("neg", operand)

    def _on_arithmetic(self, syntax: Syntax) -> Expr:
        return self.arithmetic(syntax.words, [self.number(part) for part in syntax.parts])

    def _on_comparison(self, syntax: Syntax) -> Expr:
        operands = [self.value(part) for part in syntax.parts]
        for index, sign in enumerate(syntax.words):
            pair = operands[index : index + 2]
            if sign not in ("==", "!="):
                operands[index : index + 2] = map(self.as_number, pair)
            else:
                operands[index : index + 2] = self._comparable(pair[0], pair[1:])
        constants = [each for each in operands if isinstance(each, Number | Label)]
        if len(constants) < len(operands):
            return Comparison(syntax.words, tuple(operands))
        return TRUE if all(map(folding.holds, syntax.words, constants, constants[1:])) else FALSE

    def _comparable(self, left: Expr, others: Sequence[Expr]) -> list[Expr]:
        """Refuses a number beside a label. An attribute that is true or false is 1 or 0."""
        trees = [left, *others]
        for number, other in (pair for each in others for pair in ((left, each), (each, left))):
            is_number = number.type is Type.NUMBER and not isinstance(number, Number)
            if is_number and isinstance(other, Label) and not other.is_numeral:
                problem = f"{shown(str(number.span))} is a number, and is never this label"
                raise ExpressionError(problem, other.span)
        if any(tree.type is Type.LABEL for tree in trees):
            return trees
        flags = self.symbols.flags
        return [
            self.as_number(tree) if isinstance(tree, Attribute) and tree.name in flags else tree
            for tree in trees
        ]

    def _on_member(self, syntax: Syntax) -> Expr:
        value, among = self.value(syntax.parts[0]), syntax.parts[1]
        if among.kind == "list":
            options = [self.value(part) for part in among.parts]
        else:
            collection = self.collection(among, "a list, as in ['a', 'b'],")
            keys = {shape.keys for shape in collection.shapes}
            if keys == {None} and all(
                not item.items for shape in collection.shapes for item in shape.variants
            ):
                return Member((value, collection))
            if len(keys) > 1 or None in keys:
                problem = "'in' needs a list of numbers or labels, or tables with the same keys"
                raise ExpressionError(problem, among.span)
            options = [Label(key) for key in keys.pop() or ()]
        operands = self._comparable(value, options) if among.kind == "list" else [value, *options]
        constants = [each for each in operands if isinstance(each, Number | Label)]
        if len(constants) < len(operands):
            return Member(tuple(operands))
        is_in = any(folding.holds("==", constants[0], other) for other in constants[1:])
        return TRUE if is_in else FALSE

    def collection(self, syntax: Syntax, wanted: str) -> Variable:
        tree = self.anything(syntax)
        if not isinstance(tree, Variable) or not all(shape.items for shape in tree.shapes):
            problem = f"expected {wanted} or a variable that is a list or table"
            raise ExpressionError(problem, syntax.span)
        return tree

    def _on_not(self, syntax: Syntax) -> Expr:
        operand = self.number(syntax.parts[0])
        if isinstance(operand, Number):
            return FALSE if operand.value else TRUE
        return Logical("not", (operand,))

    def _on_logical(self, syntax: Syntax) -> Expr:
        deciding = TRUE if syntax.word == "or" else FALSE
        operands: list[Expr] = []
        is_decided = False
        for part in syntax.parts:
            if is_decided:
                self.untaken(self.number, part)
                continue
            with self.uncertain() if operands else nullcontext():
                operand = self.number(part)
            is_decided = isinstance(operand, Number) and bool(operand.value) == bool(deciding.value)
            if not isinstance(operand, Number) or (is_decided and operands):
                operands.append(operand)
        if operands:
            return Logical(syntax.word, tuple(operands))
        return deciding if is_decided else folding.number(1 - Fraction(deciding.value))

    def _on_if(self, syntax: Syntax) -> Expr:
        then, condition, otherwise = syntax.parts
        test = self.number(condition)
        if isinstance(test, Number):
            self.untaken(self.value, otherwise if test.value else then)
            return self.value(then if test.value else otherwise)
        with self.uncertain():
            return If(test, (self.value(then), self.value(otherwise)))

    def _on_name(self, syntax: Syntax) -> Expr:
        return names.name(self, syntax)

    def _on_field(self, syntax: Syntax) -> Expr:
        return names.field(self, syntax)

    def _on_index(self, syntax: Syntax) -> Expr:
        return names.index(self, syntax)

    def _on_call(self, syntax: Syntax) -> Expr:
        return calls.call(self, syntax)

    def _on_list(self, syntax: Syntax) -> Expr:
        raise ExpressionError("this is a list; pick an item, as in [4, 6, 5][n]")

    def _on_keyword(self, syntax: Syntax) -> Expr:
        raise ExpressionError("only a distribution takes its arguments by name")


def check_finite(tree: Expr) -> None:
    """Refuse a constant that is beyond the doubles, unless it was written as `inf`."""
    for number in tree.find(Number):
        if number.exact is not None and not math.isfinite(number.value):
            raise UndefinedError("this is too large", number.span or tree.span)
