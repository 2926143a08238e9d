"""The files that a template names: included models, and tables."""

import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from qsim.model.errors import Mistake, ModelError, shown
from qsim.model.fields.validators import as_text

Locate = Callable[[list[Mistake]], list[Mistake]]


class Syntax(NamedTuple):
    """What the layer of formats lends to a model, which knows no syntax itself."""

    read: Callable[[str, Path], tuple[Any, Locate]]
    """From a file's name and path to its data, and what gives mistakes their lines in it."""
    value: Callable[[str], Any]
    """One value as YAML spells it."""


class Files:
    """`contents` has each file's data by its name from the model's folder. What is not there is
    read from the disk, and added."""

    def __init__(self, contents: Mapping[str, Any], folder: Path, syntax: Syntax) -> None:
        self.contents, self.folder, self.syntax = dict(contents), folder, syntax
        self.locate: dict[str, Locate] = {}

    def model(self, name: str) -> Any:
        if name not in self.contents:
            path = self.folder / name
            if "\0" in name or not path.resolve().is_relative_to(self.folder.resolve()):
                raise ModelError(f"{shown(name)} does not lie beside the model or below it")
            self.contents[name], self.locate[name] = self.syntax.read(name, path)
        return self.contents[name]

    def table(self, name: str, wanted: Collection[str]) -> dict[int, dict[str, Any]]:
        """The rows by their numbers in the file. The header has one of the `wanted` words."""
        if name not in self.contents:
            try:
                self.contents[name] = _read_table(name, self.folder, wanted)
            except ValueError as error:
                raise ModelError(str(error)) from None
        content = self.contents[name] if isinstance(self.contents[name], Mapping) else {}
        header, rows = content.get("header"), content.get("rows")
        if not (isinstance(header, list) and isinstance(rows, Mapping)) or not all(
            as_text(row).isdecimal() and isinstance(cells, list) and len(cells) == len(header)
            for row, cells in rows.items()
        ):
            raise ModelError(f"{shown(name)} is not a table")
        names = list(map(as_text, header))
        return {
            int(row): {k: None if v == "" else v for k, v in zip(names, cells, strict=True)}
            for row, cells in rows.items()
        }

    def distances(self, name: str) -> Any:
        """A from-to table, or its name if it cannot be read: its node then says why."""
        from qsim.model.table.from_to import read_distances  # on use, for a quick start

        if name not in self.contents:
            try:
                self.contents[name] = read_distances(name, self.folder)
            except ValueError:
                return name
        return self.contents[name]

    def cell(self, value: Any) -> Any:
        """A cell may hold a form, such as {exp: 2}."""
        if not (isinstance(value, str) and value[:1] + value[-1:] in ("{}", "[]")):
            return value
        try:
            return self.syntax.value(value)
        except ModelError:
            return value  # which the field refuses, if it is no label


def _read_table(name: str, folder: Path, wanted: Collection[str]) -> dict[str, Any]:
    from qsim.model.table.header import first_filled, naming  # on use, for a quick start
    from qsim.model.table.numbers import read_numbers
    from qsim.model.table.opening import open_table

    demand = "a table needs a row that names its columns"
    columns = open_table(name, folder, [naming(wanted), first_filled], demand=demand).by_header()
    cells = []
    for column in columns.values():
        numbers = read_numbers(column)
        cells.append([_meaning(cell, numbers.get(cell)) for cell in column.cells])
    rows = next(iter(columns.values())).rows
    return {
        "header": [column.header for column in columns.values()],
        "rows": {
            str(row): list(line) for row, line in zip(rows, zip(*cells, strict=True), strict=True)
        },
    }


def _meaning(cell: str, number: float | None) -> str | float:
    """`007` and `1.10` may be names, so they stay text, which a field reads as it needs to."""
    if number is None or abs(number) > 1e15:
        return cell
    if (
        re.fullmatch(r"[0-9.]+", cell)
        and cell != as_text(number)
        and cell.count(".") < 2
        and float(cell) == number
    ):
        return cell
    return int(number) if number % 1 == 0 else number
