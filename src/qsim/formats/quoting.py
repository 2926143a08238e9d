"""Advice for an expression that YAML took apart because it lacks quotes.

Inside {...} or [...], commas and brackets end unquoted text, so `{service: tri(1, 2, 4)}` has
three keys. Anywhere, a colon with a space after it starts a value.
"""

import json
import re

from qsim.model.errors import Mistake

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'[^']*+'"""
_KEY = re.compile(rf"""(?!(?:if|elif|for)[ (])(?:{_QUOTED}|[^:,\[\]{{}}"'#]++) *:(?: |$)""")
_STRING = re.compile(rf"(?:{_QUOTED})(?= *(?:[,\]}}#]|$))")
_PIECE = re.compile(rf"{_QUOTED}|\$\{{[^{{}}]*\}}| #|.")
_LONGEST_LINE = 2000


def with_quoting_advice(mistakes: list[Mistake], text: str) -> list[Mistake]:
    """The mistakes, with one piece of advice in place of all those on a line that needs quotes."""
    lines = text.split("\n")
    found = []
    for mistake in mistakes:
        line = lines[mistake.line - 1] if mistake.line and mistake.line <= len(lines) else ""
        mended = _with_quotes(line) if len(line) <= _LONGEST_LINE else line
        if mended != line:
            printable = "".join(c if c.isprintable() else " " for c in mended.strip())
            advice = (
                "YAML splits text at ': ', and inside {...} or [...] also at commas and brackets, "
                f"so the expression needs quotes:\n    {printable}"
            )
            mistake = Mistake(advice, node=mistake.node, line=mistake.line, file=mistake.file)
        found.append(mistake)
    return list(dict.fromkeys(found))


def _with_quotes(line: str) -> str:
    """The line, with quotes round each value that YAML would split."""
    at = len(line) - len(line.lstrip(" -"))
    out, may_be_key = line[:at], True
    goes_on = (line.rstrip().endswith(",") and "{" not in line) or line.count("}") > line.count("{")
    inside = ["{"] if goes_on else []  # the brackets that are open
    while at < len(line) and line[at] != "#":
        end, piece = at + 1, line[at]
        if piece in "{[}],":
            inside = [*inside, piece] if piece in "{[" else inside if piece == "," else inside[:-1]
            may_be_key = True
        elif piece != " ":
            whole = (may_be_key and _KEY.match(line, at)) or _STRING.match(line, at)
            end = whole.end() if whole else _end_of_value(line, at, is_inline=bool(inside))
            is_value = not (whole or (may_be_key and inside[-1:] == ["{"]))
            piece, may_be_key = line[at:end], False
            if is_value and _is_split(piece, is_inline=bool(inside)):
                piece = json.dumps(piece, ensure_ascii=False)
        out, at = out + piece, end
    return out + line[at:]


def _end_of_value(line: str, start: int, *, is_inline: bool) -> int:
    """Where the writer meant the text to end: outside its own brackets and quotes."""
    depth, end = 0, len(line)
    for piece in _PIECE.finditer(line, start):
        if piece[0] == " #" or (is_inline and depth == 0 and piece[0] in (",", "]", "}")):
            end = piece.start()
            break
        depth += (piece[0] in ("(", "[")) - (piece[0] in (")", "]"))
    return max(len(line[:end].rstrip()), start + 1)


def _is_split(value: str, *, is_inline: bool) -> bool:
    """Text that is no expression is let be: there the mistake is a missing comma or bracket."""
    if is_inline and (
        re.search(r"\$\{[^{}]*\}", value) or (value[0] == "*" and not value[1:].isalnum())
    ):
        return True
    if any(value.count(start) != value.count(end) for start, end in ("()", "[]")) or "{" in value:
        return False
    if value[0] in "'\"":
        return bool(re.match(rf"(?:{_QUOTED}) *(?:[=!]=|i[fn] |not )", value))
    is_statement = ": " in value and re.search(r"\b(?:if|for|else)\b.*: .*[=(]", value)
    return bool(is_statement or (is_inline and re.search(r",|\w\[|\bin \[|\(.*\[", value)))
