"""The values that a `for` runs through."""

import re
from collections.abc import Iterator, Mapping, Sequence
from posixpath import join, normpath
from typing import Any

from qsim.expr.tokens import PARAMETER
from qsim.model.errors import Mistake, ModelError, refuse, shown
from qsim.model.limits import MAX_NODES
from qsim.model.templates.bindings import Bindings, unmarked
from qsim.model.templates.files import Files

Turn = tuple[Bindings, str]
"""The parameters in one turn of a loop, and how messages name that turn."""

TOO_MANY = f"a model may have at most {MAX_NODES:,} nodes, and this would make more"


def words_used(entry: object) -> set[str]:
    """The words that follow a `$` in a template, or stand in a `${...}`."""
    text = repr(entry)
    braced = re.findall(r"\$\{([^{}]*)\}", text)
    bare = re.findall(PARAMETER, " ".join(braced))
    return {*re.findall(rf"\$({PARAMETER})", text), *map(str.strip, braced), *bare}


def values_of(spec: object, name: str, bindings: Bindings) -> Sequence[Any]:
    """Those of one parameter: a range such as 1..$n, with both ends, or a list."""
    if isinstance(spec, str) and ".." in spec:
        try:
            first, last = map(bindings.number, spec.split("..", 1))
            if not (isinstance(first, int) and isinstance(last, int)):
                raise ModelError(f"a range has whole numbers at its ends, not {first}..{last}")
            if last - first >= MAX_NODES:
                raise ModelError(TOO_MANY)
        except ModelError as error:
            refuse(mistake.under("for", name) for mistake in error._mistakes)
        return range(int(first), int(last) + 1)
    values = bindings.worked_out(spec, ("for", name))
    if not isinstance(values, list):
        problem = f"expected a list, or a range such as 1..$n, not {shown(spec)}"
        refuse([Mistake(problem, ("for", name))])
    return list(values)


def axes(spec: object) -> list[tuple[str, Any]]:
    """The parameters of a `for` that names no table. Each may use those before it."""
    if not isinstance(spec, Mapping) or not spec:
        problem = f"expected a loop such as {{i: 1..5}}, or a .csv or .xlsx file, not {shown(spec)}"
        raise ModelError(problem, field="for")
    for name in spec:
        if not (isinstance(name, str) and re.fullmatch(PARAMETER, name)):
            raise ModelError(f"{shown(name)} cannot be the name of a parameter", field="for")
    return list(spec.items())


def is_table(spec: object) -> bool:
    return isinstance(spec, str) and ".." not in spec.replace("../", "")


def rows_of(spec: str, used: set[str], bindings: Bindings, files: Files, folder: str) -> list[Turn]:
    """A column serves under its header, and in any letter case and with _ for a space."""
    name = normpath(join(folder, unmarked(str(bindings.fill(spec, ("for",))))))
    try:
        rows = files.table(name, used | {word.replace("_", " ") for word in used})
    except ModelError as error:
        refuse(mistake.under("for") for mistake in error._mistakes)
    headers = {_folded(header): header for row in list(rows.values())[:1] for header in row}
    spellings = {header: header for header in headers.values()}
    spellings |= {
        word: headers[_folded(word)]
        for word in used - spellings.keys()
        if _folded(word) in headers and word not in bindings.values and word not in bindings.numbers
    }
    return [
        (
            bindings.plus({word: files.cell(row[header]) for word, header in spellings.items()}),
            f"{name}, row {number}",
        )
        for number, row in rows.items()
    ]


def _folded(header: str) -> str:
    return header.casefold().replace(" ", "_")


def turns(listed: Sequence[tuple[str, Any]], bindings: Bindings) -> Iterator[Turn]:
    """Each combination of the values, the last parameter varying fastest."""
    (name, spec), *rest = listed
    for value in values_of(spec, name, bindings):
        inner = bindings.plus({name: value})
        label = f"{name} = {value if type(value) is int else shown(value)}"
        if rest:
            yield from ((each, f"{label}, {more}") for each, more in turns(rest, inner))
        else:
            yield inner, label
