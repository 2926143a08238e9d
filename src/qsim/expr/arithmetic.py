"""Numbers written as text: `1/48`, `90%`, `3 - 2*$x`, `90 s`, `1h 30min`, `8:30`.

    sum     = product {("+" | "-") product}
    product = signed {("*" | "/") signed | UNIT {NUMBER UNIT}}
    signed  = ("+" | "-") signed | atom [("^" | "**") signed]
    atom    = NUMBER ["%"] | CLOCK | "$" NAME | "(" sum ")"

A unit covers the product before it, so `1/2 h` is half an hour. That would misread
`2 * 1h 30min` and `8 h / 30 min`, which are refused. The work is done in fractions and rounded
once, so `3 * 0.1` is 0.3. The length of the text and the size of each step are bounded, which
bounds the time.
"""

import re
from collections.abc import Mapping
from decimal import Context, Decimal, InvalidOperation, Overflow
from fractions import Fraction

from qsim.expr.messages import NO_COMMAS, ExpressionError, did_you_mean, shown

MAX_FORMULA_LENGTH = 300
MAX_NESTING = 50

SECONDS = {
    "ns": Fraction(1, 10**9),
    "us": Fraction(1, 10**6),
    "ms": Fraction(1, 1000),
    "s": Fraction(1),
    "min": Fraction(60),
    "h": Fraction(3600),
    "d": Fraction(86_400),
    "wk": Fraction(604_800),
}
_SPELLINGS = {
    "ns": "nanosecond nanoseconds",
    "us": "\N{GREEK SMALL LETTER MU}s microsecond microseconds",
    "ms": "msec millisecond milliseconds",
    "s": "sec secs second seconds",
    "min": "m mins minute minutes",
    "h": "hr hrs hour hours",
    "d": "day days",
    "wk": "w wks week weeks",
}
UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in (unit, *words.split())}
"""Each case-folded spelling of a unit, to its key in SECONDS."""

PARAMETER = r"[^\W\d]\w*"
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?"
_CLOCK = r"[0-9]+:[0-5][0-9](?::[0-5][0-9](?:\.[0-9]+)?)?(?![0-9])"
_TOKEN = (
    rf"(?P<clock>{_CLOCK})|(?P<number>{_NUMBER})|\$(?P<parameter>{PARAMETER})"
    r"|(?P<word>[^\W\d]+)|(?P<sign>\*\*|\S)"
)
_MOST_BITS = 8192
_DIGITS = Context(prec=40)


def constant(
    text: str, time_unit: str | None, params: Mapping[str, float], durations: bool
) -> float:
    """The number that `text` stands for, with durations in `time_unit`."""
    if len(text) > MAX_FORMULA_LENGTH:
        raise ExpressionError(f"a number may be written in at most {MAX_FORMULA_LENGTH} characters")
    try:
        return float(_Parser(text, time_unit, params, durations).whole())
    except ZeroDivisionError:
        raise ExpressionError(f"{shown(text)} divides by zero") from None
    except (OverflowError, Overflow):
        raise ExpressionError(f"{shown(text)} is too large") from None


def parameters_in(text: str) -> list[str]:
    return re.findall(rf"\$({PARAMETER})", text)


class _Parser:
    def __init__(
        self, text: str, time_unit: str | None, params: Mapping[str, float], durations: bool
    ) -> None:
        self.text, self.time_unit, self.params, self.durations = text, time_unit, params, durations
        found = re.finditer(_TOKEN, text.replace("\N{MINUS SIGN}", "-"))
        tokens = [(match.lastgroup, match[match.lastindex or 0]) for match in found]
        self.ahead = [("end", ""), *reversed(tokens)]
        self.depth = 0

    def whole(self) -> Fraction:
        value = self.sum()
        self.take("end")
        return value

    def sum(self) -> Fraction:
        value = self.product()
        while sign := self.accept("+", "-"):
            value += self.product() if sign == "+" else -self.product()
        return value

    def product(self) -> Fraction:
        is_lone_number = self.ahead[-1][0] == "number" and self.ahead[-2][0] == "word"
        value, has_unit = self.signed(), False
        while True:
            if sign := self.accept("*", "/"):
                value *= self.signed() if sign == "*" else 1 / self.signed()
            elif self.ahead[-1][0] == "word":
                value *= self.unit(self.take("word"))
                if has_unit or (self.ahead[-1][0] == "number" and not is_lone_number):
                    raise ExpressionError(f"{shown(self.text)}: put each duration in brackets")
                has_unit = True
                while self.ahead[-1][0] == "number":
                    value += Fraction(self.take("number")) * self.unit(self.take("word"))
            else:
                return value

    def signed(self) -> Fraction:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise ExpressionError(f"{shown(self.text)} is nested more than {MAX_NESTING} deep")
        if sign := self.accept("+", "-"):
            value = self.signed() if sign == "+" else -self.signed()
        else:
            value = self.atom()
            if self.accept("^", "**"):
                value = self.power(value, self.signed())
        self.depth -= 1
        return value

    def power(self, base: Fraction, exponent: Fraction) -> Fraction:
        if base == 0 and exponent < 0:
            raise ZeroDivisionError
        bits = max(base.numerator.bit_length(), base.denominator.bit_length()) * abs(exponent)
        if exponent.denominator == 1 and bits <= _MOST_BITS:
            return base**exponent.numerator
        try:  # the C library's pow differs between systems in the last bit
            return Fraction(float(_DIGITS.power(Decimal(float(base)), Decimal(float(exponent)))))
        except InvalidOperation:
            raise ExpressionError(f"{shown(self.text)} is not a real number") from None

    def atom(self) -> Fraction:
        if self.accept("("):
            value = self.sum()
            if not self.accept(")"):
                raise self.unreadable()
            return value
        if self.ahead[-1][0] == "parameter":
            return self.parameter(self.take("parameter"))
        if self.ahead[-1][0] == "clock":
            parts = self.take("clock").split(":")
            if self.ahead[-1][0] == "word":
                raise ExpressionError(
                    f"{shown(self.text)}: a clock time is hours:minutes on a 24-hour clock, "
                    "with no word after it"
                )
            hours = sum(Fraction(part) / 60**place for place, part in enumerate(parts))
            return hours * self.unit("h")
        return Fraction(self.take("number")) / (100 if self.accept("%") else 1)

    def parameter(self, name: str) -> Fraction:
        if name not in self.params:
            hint = did_you_mean(name, self.params) or "; list it in 'params', ahead of its uses"
            raise ExpressionError(f"there is no parameter {shown(name)}{hint}")
        return Fraction(repr(float(self.params[name])))

    def unit(self, word: str) -> Fraction:
        if word == "M":
            raise ExpressionError(f"{shown(self.text)}: M could mean millions, months or minutes")
        if word.casefold() not in UNITS:
            hint = did_you_mean(word, UNITS) or f"; the units are {', '.join(SECONDS)}"
            raise ExpressionError(f"{shown(self.text)}: {shown(word)} is not a unit of time{hint}")
        if not self.durations:
            raise ExpressionError(f"expected a plain number, not the duration {shown(self.text)}")
        if self.time_unit not in SECONDS:
            raise ExpressionError(
                f"the duration {shown(self.text)} needs the model's time_unit "
                f"to be one of {', '.join(SECONDS)}"
            )
        return SECONDS[UNITS[word.casefold()]] / SECONDS[self.time_unit]

    def accept(self, *signs: str) -> str | None:
        kind, token = self.ahead[-1]
        return self.take("sign") if kind == "sign" and token in signs else None

    def take(self, kind: str) -> str:
        if self.ahead[-1][0] != kind:
            raise self.unreadable()
        return self.ahead.pop()[1]

    def unreadable(self) -> ExpressionError:
        token, hint = self.ahead[-1][1], ""
        if token == ",":
            hint = f"; {NO_COMMAS}"
        elif token in self.params:
            hint = f"; did you mean '${token}'?"
        elif re.match(r"[^/]+/\s*[^\W\d]", self.text) and token.casefold() in UNITS:
            hint = "; a source takes 'rate: 3' with 'per: 1 h'"
        elif re.match(r"[^\W\d]+\(", self.text):
            hint = "; a distribution is written as in {exp: 2}"
        return ExpressionError(f"expected a number, not {shown(self.text)}{hint}")
