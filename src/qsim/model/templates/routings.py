"""The routes of kinds, from a table with a row for each step."""

from collections.abc import Mapping
from posixpath import normpath
from typing import Any

from qsim.model.errors import Mistake, ModelError, Path, did_you_mean, refuse, shown
from qsim.model.fields.validators import as_text, fold
from qsim.model.templates.bindings import Bindings
from qsim.model.templates.expansion import Written
from qsim.model.templates.files import Files

_COLUMNS = ("kind", "at", "service")


def table_key(kinds: object) -> Any:
    """The key of `kinds` that names a table, if any. A kind called `table` has no text."""
    entries = kinds.items() if isinstance(kinds, Mapping) else ()
    return next(
        (key for key, entry in entries if fold(key) == "table" and isinstance(entry, str)), None
    )


def with_routes(
    kinds: Mapping[Any, Any], files: Files, bindings: Bindings
) -> tuple[dict[Any, Any], dict[Path, Written]]:
    """The kinds with the table's routes, and where each of those steps is written."""
    key = table_key(kinds)
    name, where = normpath(kinds[key]), Written(("kinds", key))
    merged = {as_text(kind): entry for kind, entry in kinds.items() if kind != key}
    routes: dict[str, list[Any]] = {}
    written: dict[Path, Written] = {}
    with where.blamed():
        rows = files.table(name, ("kind", "at"))
        _check_header(name, [fold(header) for header in next(iter(rows.values()), ())])
    for number, row in rows.items():
        at = where._replace(turns=(f"{name}, row {number}",))
        with at.blamed():
            cells = {fold(header): bindings.fill(files.cell(cell)) for header, cell in row.items()}
            refuse(
                Mistake(f"the cell under {shown(c)} is empty")
                for c in _COLUMNS[:2]
                if cells[c] is None
            )
            route = routes.setdefault(kind := as_text(cells["kind"]), [])
        written["kinds", kind, "route", len(route)] = at
        route.append({"at": cells["at"], "service": cells.get("service")})
    for kind, route in routes.items():
        own = merged.get(kind) or {}
        if isinstance(own, Mapping) and "route" in map(fold, own):
            refuse([Mistake(f"{name} gives this kind a route already", ("kinds", kind, "route"))])
        merged[kind] = {**own, "route": route} if isinstance(own, Mapping) else own
    return merged, written


def _check_header(name: str, header: list[str]) -> None:
    """Further columns are remarks, unless one is spelt almost like a column that is missing."""
    others = [word for word in header if word not in _COLUMNS]
    for column in _COLUMNS:
        hint = "" if column in header else did_you_mean(column, others)
        if column not in header and (hint or column != "service"):
            found = hint.replace("did you mean", "is it meant to be")
            raise ModelError(f"{name} has no column {shown(column)}{found}")
