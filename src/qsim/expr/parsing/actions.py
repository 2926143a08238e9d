"""The grammar of actions. As in Python, a block is the rest of its line or the indented lines.

statement = target ("=" | "+=" | "-=" | "*=" | "/=") expression | call
          | "if" expression ":" block {"elif" expression ":" block} ["else" ":" block]
          | "for" NAME "in" expression ":" block | "break" | "pass"
"""

from functools import lru_cache

from qsim.expr.limits import MAX_ACTIONS_LENGTH
from qsim.expr.messages import ExpressionError, UnreadableError
from qsim.expr.parsing.expressions import ExpressionParser
from qsim.expr.parsing.syntax import Syntax, joined
from qsim.expr.tokens import Token, tokens

_ENDS = ("line", "end", "elif", "else")


@lru_cache(maxsize=4096)
def parse_actions(text: str) -> Syntax:
    if len(text) > MAX_ACTIONS_LENGTH:
        raise ExpressionError(f"actions may have at most {MAX_ACTIONS_LENGTH:,} characters")
    parser = _ActionParser(tokens(text, lines=True))
    block = parser.lines(-1)
    if parser.peek().kind != "end":
        raise UnreadableError("this line is indented unlike those above it", parser.peek().span)
    return block


def _indent(token: Token) -> int:
    """That of the line that the token is on."""
    text, start, _ = token.span
    line = text[text.rfind("\n", 0, start) + 1 : start].expandtabs()
    return len(line) - len(line.lstrip())


class _ActionParser(ExpressionParser):
    def lines(self, outer: int) -> Syntax:
        """The lines that are indented alike, and further than `outer`."""
        self._skip_blank_lines()
        first, statements = self.peek(), []
        if first.kind == "end" or _indent(first) <= outer:
            raise self.unexpected("an action" if outer < 0 else "an indented action")
        while self.peek().kind != "end" and _indent(self.peek()) == _indent(first):
            statements += self._line()
            if self.last.kind != "line" and self.peek().kind not in ("line", "end"):
                raise self.unexpected("the end of the action")
            self._skip_blank_lines()
        return Syntax("block", first.span, tuple(statements))

    def _skip_blank_lines(self) -> None:
        while self.accept("line"):
            pass

    def _line(self) -> list[Syntax]:
        statements = [self._statement()]
        while self.last.kind != "line" and self.accept(";") and self.peek().kind not in _ENDS:
            statements.append(self._statement())
        return statements

    def _block(self, head: Token) -> Syntax:
        self.take(":")
        with self.nested():
            if self.peek().kind in ("line", "end"):
                return self.lines(_indent(head))
            return Syntax("block", self.peek().span, tuple(self._line()))

    def _statement(self) -> Syntax:
        if head := self.accept("if"):
            return self._branches(head)
        if head := self.accept("for"):
            name, _ = self.take("name", "a name"), self.take("in")
            return Syntax("for", name.span, (self.expression(), self._block(head)), (name.text,))
        first = self.peek()
        if first.kind in ("elif", "else"):
            raise UnreadableError("there is no 'if' for this, indented alike", first.span)
        if first.text == "while" and self.peek(1).kind != "=":
            raise UnreadableError("there is no 'while'; use 'for' with 'break'", first.span)
        target = self.expression()
        if sign := self.accept("=", "+=", "-=", "*=", "/="):
            return joined("assign", [target, self.expression()], [sign.kind])
        if target.kind == "name" and target.word in ("break", "pass"):
            return Syntax(target.word, target.span)
        if target.kind == "call":
            return Syntax("command", target.span, target.parts, target.words)
        if self.peek().kind not in (*_ENDS, ";"):
            raise self.unexpected("= or +=")
        hint = "; to assign, write one =" if target.words == ("==",) else ""
        raise UnreadableError(f"this is no action, such as 'stock -= 1'{hint}", target.span)

    def _branches(self, head: Token) -> Syntax:
        """Conditions and their blocks in turn, and last the block of `else` if there is one."""
        parts = [self.expression(), self._block(head)]
        while self._continues(head):
            if self.accept("else"):
                parts.append(self._block(head))
                break
            self.take("elif")
            parts += [self.expression(), self._block(head)]
        return Syntax("branches", head.span, tuple(parts))

    def _continues(self, head: Token) -> bool:
        """Whether an `elif` or `else` of this `if` comes next."""
        self._skip_blank_lines()
        return self.peek().kind in ("elif", "else") and _indent(self.peek()) == _indent(head)
