"""The parameters in force at one place of a template, and filling them into its data."""

import re
from collections.abc import Callable, Mapping
from math import fsum
from typing import Any, NamedTuple

from qsim.expr.arithmetic import is_constant
from qsim.expr.quick import quick_constant
from qsim.expr.tokens import PARAMETER
from qsim.model.errors import ModelError, Path, did_you_mean, refuse, shown
from qsim.model.fields.numbers import evaluate
from qsim.model.fields.size import check_size
from qsim.model.fields.validators import as_text, is_list
from qsim.model.limits import MAX_FILLED_TEXT

OPEN, CLOSE = "\ue000", "\ue001"
"""Stand round text that an including file has passed down, whose names are not the included
file's. Each level of inclusion adds one pair, and `naming` takes it off."""

_REFERENCE = re.compile(
    rf"(?:\b(sum|min|max|len)\(\s*(?=\$\w+[^,()]*\)))?\$(?:\{{([^{{}}]*)\}}|({PARAMETER}))"
)
_WHOLE = re.compile(rf"\$({PARAMETER})")
_COUNTING = re.compile(rf"({PARAMETER})(?: *([-+]) *([0-9]{{1,9}}))?")
_BARE_NAME = re.compile(rf"(?<![\w$.]){PARAMETER}\b(?!\()")
_FORMULA = re.compile(r"[$+*/^(:%]|\d[ -]")
_OF_LISTS: dict[str, Callable[[Any], Any]] = {"sum": fsum, "min": min, "max": max, "len": len}


def unmarked(text: str) -> str:
    return text.replace(OPEN, "").replace(CLOSE, "")


class Bindings(NamedTuple):
    numbers: Mapping[str, float]
    """The model's own parameters that are numbers. The flat model keeps these as `$name`."""
    time_unit: str | None
    values: Mapping[str, Any]
    """Those that are filled in: lists, and the parameters of loops and of included files."""
    is_strict: bool = False
    """Whether `${...}` must mean something. Outside templates, a name may just look like that."""

    def plus(self, values: Mapping[str, Any]) -> "Bindings":
        return Bindings(self.numbers, self.time_unit, {**self.values, **values}, True)

    def fill(self, data: Any, path: Path = ()) -> Any:
        """The data with the parameters filled in. Raises ModelError."""
        if isinstance(data, str):
            if "$" not in data:
                return data
            try:
                return self._text(data)
            except ModelError as error:
                refuse(mistake.under(*path) for mistake in error._mistakes)
        if isinstance(data, Mapping):
            filled = {}
            for key, entry in data.items():
                name = key if "$" not in str(key) else self._as_text(self.fill(key, path), key)
                is_fixed = type(entry) in (int, float) or (type(entry) is str and "$" not in entry)
                filled[name] = entry if is_fixed else self.fill(entry, (*path, str(key)))
            if len(filled) < len(data):
                raise ModelError("two keys come to the same", field=".".join(map(str, path)))
            return filled
        if isinstance(data, list | tuple):
            return [self.fill(entry, (*path, index)) for index, entry in enumerate(data)]
        return data

    def worked_out(self, data: Any, path: Path = ()) -> Any:
        """A value for a parameter: filled in, and with its formulas as numbers."""
        filled = self.fill(list(data) if is_list(data) else data, path)
        if isinstance(filled, list | dict):
            check_size(filled)
        return self._worked_out(filled, path)

    def _worked_out(self, value: Any, path: Path) -> Any:
        if is_list(value):
            return [self._worked_out(item, (*path, at)) for at, item in enumerate(value)]
        if isinstance(value, str) and _FORMULA.search(value) and is_constant(value):
            try:
                return self.number(value)
            except ModelError as error:
                refuse(mistake.under(*path) for mistake in error._mistakes)
        return value

    def number(self, text: str) -> float:
        """What a formula comes to. It is an int if it is whole."""
        filled = self._text(text) if "$" in text else text
        if not isinstance(filled, str | int | float):
            raise ModelError(f"expected a number, not {shown(filled)}")
        if isinstance(filled, str):
            filled = unmarked(filled).strip()
            is_whole = filled.isascii() and filled.isdecimal() and len(filled) < 16
            filled = int(filled) if is_whole else evaluate(filled, self.time_unit, self.numbers)
        return int(filled) if filled % 1 == 0 else float(filled)

    def _text(self, text: str) -> Any:
        """Text that is one reference and no more becomes the value itself, be it a list."""
        if (whole := _WHOLE.fullmatch(text)) and whole[1] in self.values:
            return self.values[whole[1]]
        filled, position = "", 0
        while found := _REFERENCE.search(text, position):
            filled += text[position : found.start()]
            position = found.end()
            if found[2] is not None:
                filled += text[found.start() : found.start(2) - 2] + self._braced(found[2])
            elif found[3] not in self.values:
                filled += found[0]
            else:
                value, position = self._indexed(found[3], text, position)
                if found[1] and isinstance(value, list) and text[position:].lstrip()[:1] == ")":
                    value, position = _of_list(found[1], value), text.index(")", position) + 1
                elif found[1]:
                    filled += f"{found[1]}("
                if not filled and position == len(text):
                    return value
                filled += _spelt(found[3], value, filled, text[position:])
            if len(filled) > MAX_FILLED_TEXT:
                raise ModelError(f"text may grow to at most {MAX_FILLED_TEXT:,} characters")
        return filled + text[position:]

    def _indexed(self, name: str, text: str, position: int) -> tuple[Any, int]:
        """A parameter with the constant indices that follow it applied, and where those end."""
        value = self.values[name]
        while isinstance(value, list) and text[position : position + 1] == "[":
            end = _closing(text, position)
            inner = self._text(text[position + 1 : end])
            if end == len(text) or (isinstance(inner, str) and not is_constant(unmarked(inner))):
                break  # an index that is known only as the model runs
            index = self.number(inner) if isinstance(inner, str) else inner
            if not isinstance(index, int | float) or index % 1 or not 0 <= index < len(value):
                raise ModelError(
                    f"{shown(name)} has positions 0 to {len(value) - 1}, not {shown(index)}"
                )
            value, position = value[int(index)], end + 1
        return value, position

    def _braced(self, inner: str) -> str:
        """What `${inner}` stands for: a parameter as text, or a formula of parameters."""
        name = inner.strip()
        if name in self.values:
            return self._as_text(self.values[name], name)
        counting = _COUNTING.fullmatch(name)
        if counting and counting[2] and type(start := self.values.get(counting[1])) is int:
            return str(start + int(counting[2] + counting[3]))

        def with_dollar(word: re.Match[str]) -> str:
            return f"${word[0]}" if word[0] in self.values or word[0] in self.numbers else word[0]

        value = self._text(formula := _BARE_NAME.sub(with_dollar, name))
        if not isinstance(value, str) or (
            re.fullmatch(r"\$\w+\[.*\]", formula) and "[" not in value
        ):
            return self._as_text(value, name)
        if (number := quick_constant(value, self.numbers)) is not None:
            return as_text(number)
        if is_constant(unmarked(value)):
            return as_text(self.number(value))
        if not self.is_strict:
            return f"${{{inner}}}"
        word = next(iter(_BARE_NAME.findall(formula)), name)
        hint = did_you_mean(word, [*self.values, *self.numbers])
        raise ModelError(f"${{{shown(name)[1:-1]}}}: there is no parameter {shown(word)}{hint}")

    def _as_text(self, value: object, name: str) -> str:
        if isinstance(value, list | dict):
            raise ModelError(f"{shown(name)} is a list or table, and cannot be filled into text")
        return "" if value is None else unmarked(as_text(value))


def _closing(text: str, start: int) -> int:
    """The position of the bracket that closes the one at `start`, or else the end of the text."""
    depth = 0
    for position in range(start, len(text)):
        depth += (text[position] == "[") - (text[position] == "]")
        if not depth:
            return position
    return len(text)


def _of_list(function: str, items: list[Any]) -> float:
    is_numeric = all(isinstance(item, int | float) for item in items)
    if function != "len" and not (is_numeric and (items or function == "sum")):
        raise ModelError(f"{function} needs a list of numbers, not {shown(items)}")
    result: float = _OF_LISTS[function](items)
    return int(result) if result % 1 == 0 else float(f"{result:.15g}")


def _spelt(name: str, value: Any, before: str = "", after: str = "") -> str:
    """A value as it is written inside an expression."""
    if isinstance(value, list):
        items = (repr(unmarked(v)) if isinstance(v, str) else _spelt(name, v) for v in value)
        return f"[{', '.join(items)}]"
    if value is None or isinstance(value, Mapping) or callable(value):
        what = "empty" if value is None else shown(value)
        raise ModelError(f"{shown(name)} is {what}, and cannot stand in an expression")
    if not isinstance(value, str):
        return text if (text := as_text(value))[0] != "-" else f"({text})"
    text, levels = unmarked(value), len(value) - len(value.lstrip(OPEN))
    if all(map(str.isidentifier, text.split("."))) or before.endswith(("'", '"')):
        return value
    if after.startswith(".") or before.endswith("make("):
        spelt = f"node({text!r})" if after.startswith(".") else repr(text)
        return OPEN * levels + spelt + CLOSE * levels
    return value if text.isdecimal() else f"({value})"
