"""Changes by path, such as `desk.service.mean`, turned into the data to read again."""

import re
from collections.abc import Container, Iterator, Mapping
from typing import Any

from qsim.model.distributions import DISTRIBUTIONS, Distribution
from qsim.model.errors import Mistake, ModelError, did_you_mean, refuse, shown
from qsim.model.fields.data import depends_on_scope, to_data
from qsim.model.fields.frozen import Record
from qsim.model.fields.loaded import Loaded, as_it_is, as_written
from qsim.model.fields.part import Layout, Part, layout
from qsim.model.fields.size import check_size
from qsim.model.fields.validators import as_text, expected, fold
from qsim.model.limits import MAX_NESTING
from qsim.model.nodes import Node

Fields = Mapping[str, Any]
_LONGEST_PATH = 10_000


class _Draw(dict[str, Any]):
    """A distribution under change: {key: {parameter: value}}."""


def changed_data(model: Layout, fields: Fields, changes: object) -> dict[str, Any]:
    """The data of each field that the changes touch. Nodes that they leave alone stay objects."""
    if not isinstance(changes, Mapping):
        raise expected("changes such as {'desk.units': 4}", changes)
    check_size(changes)
    paths = _Paths(model, fields)
    edited: dict[str | int, Any] = {}
    mistakes: list[Mistake] = []
    for path, value in changes.items():
        try:
            head, rest = paths.start(path)
            held = fields["nodes"][head] if isinstance(head, int) else fields[head]
            is_merged = isinstance(held, Part) or head in ("params", "variables")
            nested = (
                value if is_merged and not rest and isinstance(value, Mapping) else {rest: value}
            )
            for inner, entry in nested.items():
                change = _changed_variable if head == "variables" else _changed
                edited[head] = change(edited.get(head, held), as_text(inner), entry)
        except ModelError as error:
            mistakes += (Mistake(f"cannot set {shown(path)}: {f.message}") for f in error._mistakes)
    refuse(mistakes)
    return _to_data(model, fields, edited)


def _to_data(model: Layout, fields: Fields, edited: dict[str | int, Any]) -> dict[str, Any]:
    is_new_unit = "time_unit" in edited
    if is_new_unit or "params" in edited:
        for name in model.validators:
            if name != "nodes" and name not in edited and depends_on_scope(fields[name]):
                edited[name] = fields[name]
        for index, node in enumerate(fields["nodes"]):
            if index not in edited and (is_new_unit or depends_on_scope(node)):
                edited[index] = node

    write = as_written if is_new_unit else as_it_is
    data: dict[str, Any] = {}
    for head, value in edited.items():
        if isinstance(head, str):
            data[head] = to_data(value, write)
        else:
            if "nodes" not in data:
                data["nodes"] = list(fields["nodes"])
            data["nodes"][head] = to_data(value, write)
    return data


def head_of(model: Layout, fields: Fields, path: object) -> tuple[str, str]:
    """The model's field that a path leads into, and the path's rest. It is "nodes" also for a
    node that is not there, since a template may make it for other parameters."""
    try:
        head, rest = _Paths(model, fields).start(path)
    except ModelError:
        return "nodes", ""
    return (head, rest) if isinstance(head, str) else ("nodes", rest)


def changed_at(data: Any, rest: str, value: Any, path: str, *, is_merged: bool) -> Any:
    """Data as it is written, with a change at `rest`."""
    nested = value if is_merged and not rest and isinstance(value, Mapping) else {rest: value}
    try:
        for inner, entry in nested.items():
            data = _changed(data, as_text(inner), entry)
    except ModelError as error:
        refuse(Mistake(f"cannot set {shown(path)}: {each.message}") for each in error._mistakes)
    return data


def scenario_mistakes(model: Layout, fields: Fields, *, is_expanded: bool) -> Iterator[Mistake]:
    """Paths that lead nowhere. The values are checked when their scenario is used, and so are the
    paths beside a parameter that may change what a template makes."""
    paths = _Paths(model, fields)
    for name, changes in fields["scenarios"].items():
        if is_expanded and any(head_of(model, fields, path)[0] == "params" for path in changes):
            continue
        for path in changes:
            try:
                paths.start(path)
            except ModelError as error:
                yield from (mistake.under("scenarios", name, path) for mistake in error._mistakes)


class _Paths:
    def __init__(self, model: Layout, fields: Fields) -> None:
        self.model, self.fields = model, fields
        self.positions = {node.name: index for index, node in enumerate(fields["nodes"])}

    def start(self, path: object) -> tuple[str | int, str]:
        """The node's position or the model's field that a path begins with, and its rest."""
        if not isinstance(path, str) or len(path) > _LONGEST_PATH:
            raise expected("a parameter or a path such as 'desk.units'", path)
        params, bare = self.fields["params"], path.removeprefix("$")
        entry = re.fullmatch(r"(\w+)(\.\d+|\[\d+\])+", bare)
        if bare in params or (entry and isinstance(params.get(entry[1]), tuple)):
            return "params", re.sub(r"\[(\d+)\]", r".\1", bare)
        name, rest = _split(path, self.positions)
        field = self.model.vocabulary.find(name)
        variables = self.fields["variables"]
        if (
            _variable(path, variables)
            and not field
            and (name not in self.positions or path in variables)
        ):
            return "variables", path
        if name in self.positions and (rest or not field):
            node = self.fields["nodes"][self.positions[name]]
            if _has_field(node, rest) or field != "variables" or not _variable(rest, variables):
                _check_field(node, rest)
                return self.positions[name], rest
        if field is None or field == "nodes":
            known = [*self.positions, *self.fields["params"], *variables, "run"]
            name = name.removeprefix("$")
            raise ModelError(
                f"there is no node or parameter {shown(name)}{did_you_mean(name, known)}"
            )
        if field == "run":
            _check_field(self.fields["run"], rest)
        elif field in ("params", "kinds", "variables") and rest:
            known = self.fields[field]
            name, inner = _split(rest, known)
            name = _variable(rest, known) or name if field == "variables" else name
            if name not in known and (inner or field != "kinds"):
                raise ModelError(f"{field} has no {shown(name)}{did_you_mean(name, known)}")
        return field, rest


def _variable(path: str, variables: Container[str]) -> str | None:
    """The variable that a path starts with. That of an included file has a dot in its name."""
    name = _split(path.partition("[")[0], variables)[0]
    return name if name in variables else None


def _first_step(path: str) -> str:
    return re.split(r"[.\[]", path, maxsplit=1)[0]


def _has_field(part: Part, path: str) -> bool:
    name = _first_step(path)
    return not path or name == "type" or layout(type(part)).vocabulary.find(name) is not None


def _check_field(part: Part, path: str) -> None:
    if not _has_field(part, path):
        name, vocabulary = _first_step(path), layout(type(part)).vocabulary
        owner = f"a {part.type}" if isinstance(part, Node) else "run"
        raise ModelError(f"{owner} has no field {shown(name)}{vocabulary.hint(name)}")


def _split(path: str, names: Container[str]) -> tuple[str, str]:
    """The longest of `names` that starts the path, or else its first step; and the rest."""
    if path.count(".") > MAX_NESTING * 2:
        raise ModelError("the path has too many steps")
    head = path
    while head not in names and "." in head:
        head = head.rpartition(".")[0]
    return head, path[len(head) + 1 :]


def _changed_variable(held: Any, path: str, value: Any, *, is_table: bool = True) -> Any:
    """Variables, or a part of one, with a change. The path may leave out the words `table` and
    `timetable`, and the value the word `label`. An entry that a table lacks is refused."""
    word = next(iter(held), "") if isinstance(held, Mapping) and not is_table else ""
    if not path:
        is_bare = not isinstance(value, Mapping | None)
        return {word: value} if word == "label" and is_bare else value
    if word in ("table", "timetable"):
        step, _, rest = path.partition(".")
        inner = rest if step == word and step not in held[word] else path
        change = _changed_variable if word == "table" else _changed
        return {word: change(held[word], inner, value)}
    if is_table:
        step, rest = _split(path, held)
        if step not in held:
            step, rest = _split(re.sub(r"\[([^]]*)\]", r".\1", path), held)
        if step not in held:
            raise ModelError(f"there is no {shown(step)} here{did_you_mean(step, held)}")
        entry = _changed_variable(held[step], rest, value, is_table=False)
        return {key: each for key, each in {**held, step: entry}.items() if each is not None}
    return _changed(held, path, value)


def _changed(held: Any, path: str, value: Any) -> Any:
    """`held`, with `value` at `path`. Only what is on the path is copied."""
    if not path:
        return value
    if isinstance(held, Loaded):
        held = {"file": held.written} if isinstance(held.written, str) else held.written
    if isinstance(held, Distribution):
        held = _Draw({held._key: held._parameters()})
    if isinstance(held, _Draw):
        return _changed_draw(held, path, value)
    if isinstance(held, tuple | list):
        step, _, rest = path.partition(".")
        names = [item.get("name") if isinstance(item, Mapping) else None for item in held]
        step = str(names.index(step)) if step in names else step  # as a cause of downtime has
        if not (step.isdecimal() and len(step) < 10 and int(step) < len(held)):
            raise expected(f"a position in the list, from 0 to {len(held) - 1}", step)
        items = list(held)
        items[int(step)] = _changed(items[int(step)], rest, value)
        return items
    entries = _entries(held)
    step, rest = _split(path, entries)
    if step not in entries:
        step, rest = _split(re.sub(r"\[(\d+)\]", r".\1", path), entries)
        step = next((key for key in entries if fold(key) == fold(step)), step)
    entries[step] = _changed(entries.get(step), rest, value)
    if entries[step] is None:
        del entries[step]
    return entries


def _entries(held: Any) -> dict[str, Any]:
    if isinstance(held, Part):
        return held._written()
    if isinstance(held, Record):
        return {key: held[key] for key in held.written}
    return dict(held) if isinstance(held, Mapping) else {}


def _changed_draw(draw: _Draw, path: str, value: Any) -> Any:
    """A distribution with one change. `service.exp.mean` and `service.mean` are the same path."""
    [(key, parameters)] = draw.items()
    step, _, rest = path.partition(".")
    bounds = {name: parameters[name] for name in ("min", "max") if name in parameters}
    if fold(step) in DISTRIBUTIONS:
        if fold(step) != key or not rest:
            return {step: _changed(None, rest, value), **(bounds if fold(step) == key else {})}
        path = rest
    is_replaced = key == "exp" and fold(path) in ("mean", "rate")
    return _Draw({key: _changed(bounds if is_replaced else parameters, path, value)})
