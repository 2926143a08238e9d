"""The grammar of expressions.

    expression = logical ["if" logical "else" expression]
    logical    = comparison {("and" | "or") comparison}
    comparison = {"not"} sum ({("<" | "<=" | "==" | ...) sum} | ["not"] "in" sum)
    sum        = product {("+" | "-") product}
    product    = signed {("*" | "/" | "//" | "%") signed | UNIT {NUMBER UNIT}}
    signed     = ("+" | "-") signed | operand [("^" | "**") signed]
    operand    = atom {"." NAME | "[" expression "]"}
    atom       = NUMBER ["%"] | CLOCK | LABEL | PARAMETER | NAME ["(" arguments ")"]
               | "(" expression ")" | "[" arguments "]"

A unit covers the product before it, so `1/2 h` is half an hour. That would misread
`2 * 1h 30min`, `8 h / 30 min` and `now / 1 h`, which are refused.
"""

from functools import lru_cache

from qsim.expr.limits import MAX_EXPRESSION_LENGTH
from qsim.expr.messages import ExpressionError, UnreadableError, did_you_mean, shown
from qsim.expr.parsing.syntax import Syntax, TokenReader, joined
from qsim.expr.tokens import KEYWORDS, Token, tokens
from qsim.expr.units import SECONDS, UNITS

_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_OPERAND_STARTS = ("number", "clock", "label", "parameter", "name", "(", "[")


@lru_cache(maxsize=4096)
def parse(text: str, *, figures: bool = False) -> Syntax:
    """With `figures`, a name may have dots in it, as the names of metrics do."""
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise ExpressionError(
            f"an expression may have at most {MAX_EXPRESSION_LENGTH:,} characters"
        )
    parser = ExpressionParser(tokens(text, figures=figures))
    syntax = parser.expression()
    parser.take("end", "an operator")
    return syntax


class ExpressionParser(TokenReader):
    def expression(self) -> Syntax:
        value = self._logical()
        if self.accept("if"):
            condition = self._logical()
            self.take("else")
            with self.nested():
                value = joined("if", [value, condition, self.expression()])
        return Syntax("group", value.span, (value,)) if _divides_by_unit(value) else value

    def _logical(self) -> Syntax:
        runs = [[self._comparison()]]
        while word := self.accept("and", "or"):
            runs += [[]] * (word.kind == "or")
            runs[-1].append(self._comparison())
        return joined("logical", [joined("logical", run, ["and"]) for run in runs], ["or"])

    def _comparison(self) -> Syntax:
        if word := self.accept("not"):
            with self.nested():
                inner = self._comparison()
            return Syntax("not", word.span.to(inner.span), (inner,))
        parts, signs = [self._sum()], []
        if word := self.accept("in", "not"):
            if word.kind == "not":
                self.take("in")
            member = joined("member", [*parts, self._sum()])
            return member if word.kind == "in" else Syntax("not", member.span, (member,))
        while sign := self.accept(*_COMPARISONS):
            signs.append(sign.kind)
            parts.append(self._sum())
        return joined("comparison", parts, signs)

    def _sum(self) -> Syntax:
        parts, signs = [self._product()], []
        while sign := self.accept("+", "-"):
            signs.append(sign.kind)
            parts.append(self._product())
        return joined("arithmetic", parts, signs)

    def _product(self) -> Syntax:
        is_lone_number = self.peek().kind == "number" and self.peek(1).kind == "name"
        parts, has_unit = [self._signed()], False
        signs: list[str] = []
        while token := self.accept("*", "/", "//", "%", "name"):
            if token.kind != "name":
                signs.append(token.kind)
                parts.append(self._signed())
                continue
            terms = [self._with_unit(joined("arithmetic", parts, signs), token, signs[-1:])]
            if has_unit or (self.peek().kind == "number" and not is_lone_number):
                raise ExpressionError("put each duration in brackets", token.span)
            while number := self.accept("number"):
                terms.append(self._with_unit(_leaf(number), self.take("name", "a unit"), []))
            parts, signs, has_unit = [joined("arithmetic", terms, "+" * (len(terms) - 1))], [], True
        return joined("arithmetic", parts, signs)

    def _with_unit(self, product: Syntax, unit: Token, last_sign: list[str]) -> Syntax:
        word = unit.text
        if word == "M":
            raise ExpressionError("M could mean millions, months or minutes", unit.span)
        if word.casefold() in KEYWORDS:
            raise UnreadableError(f"write {shown(word.casefold())} in small letters", unit.span)
        if word.casefold() not in UNITS:
            units = f"; the units are {', '.join(SECONDS)}, and a product needs its *"
            hint = did_you_mean(word, UNITS) or units
            raise ExpressionError(f"{shown(word)} is not a unit of time{hint}", unit.span)
        kind = "divided_unit" if last_sign and last_sign != ["*"] else "unit"
        return Syntax(kind, product.span.to(unit.span), (product,), (word,))

    def _signed(self) -> Syntax:
        with self.nested():
            if sign := self.accept("+", "-"):
                inner = self._signed()
                return Syntax("signed", sign.span.to(inner.span), (inner,), (sign.kind,))
            value = self._after(self._atom())
            if self.accept("^", "**"):
                return joined("arithmetic", [value, self._signed()], "^")
            return value

    def _after(self, value: Syntax) -> Syntax:
        while sign := self.accept(".", "["):
            if sign.kind == ".":
                name = self.accept(*KEYWORDS) or self.take("name", "a name")
                value = Syntax("field", value.span.to(name.span), (value,), (name.text,))
            else:
                key = self.expression()
                value = Syntax("index", value.span.to(self.take("]").span), (value, key))
        return value

    def _atom(self) -> Syntax:
        token = self.accept("in") if self.peek(1).kind == "." else None  # a node named `in`
        token = token._replace(kind="name") if token else self.accept(*_OPERAND_STARTS)
        if token is None:
            raise self.unexpected("a number or a name")
        if token.kind == "(":
            value = self.expression()
            return Syntax("group", token.span.to(self.take(")").span), (value,))
        if token.kind == "[":
            items = self._arguments("]")
            return Syntax("list", token.span.to(self.last.span), items)
        if token.kind == "name" and self.accept("("):
            arguments = self._arguments(")")
            return Syntax("call", token.span.to(self.last.span), arguments, (token.text,))
        if token.kind == "number" and self._is_percent(token):
            return Syntax("percent", token.span.to(self.take("%").span), (), (token.text,))
        if token.kind == "clock" and self.peek().kind == "name":
            problem = "a clock time is hours:minutes on a 24-hour clock, with no word after it"
            raise ExpressionError(problem, self.peek().span)
        return _leaf(token)

    def _is_percent(self, number: Token) -> bool:
        sign, following = self.peek(), self.peek(1).kind
        if sign.kind != "%" or following in _OPERAND_STARTS:
            return False
        return sign.span.start == number.span.end or following not in ("+", "-")

    def _arguments(self, closing: str) -> tuple[Syntax, ...]:
        found = []
        while not self.accept(closing):
            if closing == ")" and self.peek().kind == "name" and self.peek(1).kind == "=":
                name, _ = self.take("name"), self.take("=")
                value = self.expression()
                found.append(Syntax("keyword", name.span.to(value.span), (value,), (name.text,)))
            else:
                found.append(self.expression())
            if self.peek().kind != closing:
                self.take(",", f"',' or {shown(closing)}")
        return tuple(found)


def _leaf(token: Token) -> Syntax:
    return Syntax(token.kind, token.span, (), (token.text,))


def units_after_division(syntax: Syntax) -> list[Syntax]:
    """Those that are not inside further brackets."""
    inner = (part for part in syntax.parts if part.kind != "group")
    found = [unit for part in inner for unit in units_after_division(part)]
    return [syntax, *found] if syntax.kind == "divided_unit" else found


def _divides_by_unit(syntax: Syntax) -> bool:
    return syntax.kind != "group" and bool(units_after_division(syntax))
