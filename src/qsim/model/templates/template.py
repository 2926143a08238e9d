"""A model as it was written, kept beside the flat one to expand it again and to save it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path as Folder
from typing import Any, NamedTuple

import numpy as np

from qsim.model.changes import changed_at, changed_data, head_of
from qsim.model.errors import Mistake, ModelError, Path, refuse
from qsim.model.fields.data import to_data
from qsim.model.fields.loaded import Loaded, Write, remembering
from qsim.model.fields.numbers import QUANTITY
from qsim.model.fields.part import Layout
from qsim.model.fields.size import check_size
from qsim.model.fields.validators import fold, is_list, optional, read_each
from qsim.model.reading import Fields, read_changes, read_given
from qsim.model.settings import TIME_UNIT
from qsim.model.templates.bindings import Bindings
from qsim.model.templates.expansion import STRUCTURE, Expansion, Written, name_of
from qsim.model.templates.files import Files, Syntax
from qsim.model.templates.naming import Patterns, file_fields
from qsim.model.templates.routings import table_key, with_routes

_EXPANDED_ANEW = ("params", "time_unit")
_SETTINGS = (
    "name",
    "description",
    "start_time",
    "scenarios",
    "targets",
    "run",
    "generator",
    "clock",
)
_ALIKE_SHOWN = 3
_PATTERN_REFUSED = re.compile(r"""(no node|a list, not) ['"][^'"]*\*""")


def is_template(given: Fields) -> bool:
    """Whether the fields of a file plainly need expanding. This does not look into the nodes."""
    nodes, params = given.get("nodes"), given.get("params")
    return (
        not {"changes", "files"}.isdisjoint(given)
        or table_key(given.get("kinds")) is not None
        or (isinstance(params, Mapping) and any(map(is_list, params.values())))
        or (
            is_list(nodes)
            and any(type(n) is dict and not n.keys().isdisjoint(STRUCTURE) for n in given["nodes"])
        )
    )


def may_be_template(data: object, error: ModelError) -> bool:
    """Whether data that cannot be read as it is may be read once it is expanded."""
    return any(_PATTERN_REFUSED.search(each.message) for each in error._mistakes) or _has_marks(
        data
    )


def _has_marks(data: object) -> bool:
    if isinstance(data, Mapping):
        return any(fold(key) in ("for", "include") or _has_marks(v) for key, v in data.items())
    if isinstance(data, list | tuple):
        return any(map(_has_marks, data))
    return isinstance(data, str) and "${" in data


class Template(NamedTuple):
    data: Mapping[str, Any]
    """The fields of the file."""
    changes: Mapping[str, Any]
    """By path, those to make in the flat model each time that it is expanded."""
    files: Mapping[str, Any]
    """The content of each file that it names."""

    @classmethod
    def of(cls, given: Fields) -> "Template":
        data = _copied(given)
        extra = {name: data.pop(name, None) or {} for name in ("changes", "files")}
        for name, entries in extra.items():
            if not isinstance(entries, Mapping):
                raise ModelError("expected entries of the form name: value", field=name)
        return cls(data, **extra)

    def read(
        self, model: Layout, folder: Folder, syntax: Syntax, mistakes: list[Mistake]
    ) -> tuple[Fields, "Template"]:
        """The fields of the flat model, and this template with the files that it has read."""
        files, written = Files(self.files, folder, syntax), dict[Path, Written]()
        with _placed(written, files), remembering(files.contents):
            flat, bindings = _expanded(self.data, files, written)
            named = [
                (index, key, node[key])
                for index, node in enumerate(
                    flat["nodes"] if isinstance(flat["nodes"], list) else ()
                )
                if isinstance(node, dict)
                for key in file_fields(node)
            ]
            for index, key, name in named:
                flat["nodes"][index][key] = files.contents.get(name, name)
            fields = read_given(model, flat, folder, mistakes, is_expanded=True)
            files.contents |= {
                name: to_data(vars(fields["nodes"][at])[key]) for at, key, name in named
            }
            if self.changes:
                fields = _changed(model, fields, self.changes, bindings, folder)
        return fields, self._replace(files=files.contents)

    def changed(
        self,
        model: Layout,
        fields: Fields,
        changes: Mapping[str, Any],
        folder: Folder,
        syntax: Syntax,
    ) -> tuple[Fields, "Template"]:
        """The same after changes by path. Only a new parameter or unit expands it again."""
        check_size(changes)
        data, kept, is_anew = dict(self.data), dict(self.changes), False
        for path, value in _copied(changes).items():
            head, rest = head_of(model, fields, path)
            if head in (*_EXPANDED_ANEW, *_SETTINGS):
                data[head] = changed_at(
                    data.get(head), rest, value, path, is_merged=head in ("params", "run")
                )
                is_anew |= head in _EXPANDED_ANEW
            else:
                kept.pop(path, None)
                kept[path] = value
        if isinstance(data.get("run"), Mapping):  # whose order a checkpoint would tell apart
            data["run"] = dict(sorted(data["run"].items()))
        template = Template(data, kept, self.files)
        if data.get("time_unit") != self.data.get("time_unit"):  # in which files are read
            files = {
                name: each for name, each in self.files.items() if not isinstance(each, Loaded)
            }
            template = template._replace(files=files)
        if is_anew:
            return template.read(model, folder, syntax, [])
        return _changed(model, fields, changes, _parameters(data, {}), folder), template

    def to_data(self, write: Write, is_at_hand: Callable[[str], bool]) -> dict[str, Any]:
        """The data of a file. It holds the content of each named file that is not at hand."""
        files = {}
        for name, each in self.files.items():
            content = to_data(each, write)
            if not (content == each.written if isinstance(each, Loaded) else is_at_hand(name)):
                files[name] = content
        extra = {"changes": self.changes, "files": files}
        written = {name: value for name, value in self.data.items() if value is not None}
        data: dict[str, Any] = to_data(written | {k: v for k, v in extra.items() if v}, write)
        return data


def _copied(data: Any) -> Any:
    """Data of dicts and lists that no caller can change, from that of a file or of Python code."""
    data = data if type(data) in (dict, list) else to_data(data)
    if isinstance(data, Mapping):
        return {key: _copied(entry) for key, entry in data.items()}
    if is_list(data):
        return list(map(_copied, data))
    return data.item() if isinstance(data, np.generic) else data


def _parameters(data: Fields, written: dict[str, Any]) -> Bindings:
    """The model's own parameters. Each is added to `written` as the flat model has it."""
    given = data.get("params") if isinstance(data.get("params"), Mapping) else {}
    unit = read_each([("", optional(TIME_UNIT), data.get("time_unit"))], []).get("")
    numbers: dict[str, float] = {}
    lists: dict[str, Any] = {}
    bindings = Bindings(numbers, unit, lists)
    for name, value in (given or {}).items():
        with Written(("params", str(name))).blamed():
            written[name] = bindings.fill(value)
            if isinstance(written[name], list):
                written[name] = lists[name] = bindings.worked_out(value)
            elif isinstance(written[name], str):
                numbers[name] = bindings.number(written[name])
            else:
                numbers[name] = QUANTITY.read(written[name])
    return bindings


def _expanded(
    data: Fields, files: Files, written: dict[Path, Written]
) -> tuple[dict[str, Any], Bindings]:
    """The data of the flat model. Where its pieces are written is added to `written`."""
    params: dict[str, Any] = {}
    bindings, flat = _parameters(data, params), dict(data)
    for name in data.keys() - {"nodes", "params", "scenarios"}:
        flat[name] = bindings.fill(data[name], (name,))
    flat["params"] = params or data.get("params")
    if table_key(flat.get("kinds")) is not None:
        flat["kinds"], steps = with_routes(flat["kinds"], files, bindings)
        written |= steps
    if not isinstance(data["nodes"], list):
        return flat, bindings
    found = Expansion(files, bindings, flat.get("kinds")).of(data["nodes"])
    written |= {("nodes", index): where for index, (_, where) in enumerate(found.nodes)}
    for field, included in (("variables", found.variables), ("measures", found.measures)):
        if included and isinstance(own := flat.get(field) or {}, Mapping):
            flat[field] = {**own, **{name: entry for name, entry, _ in included if name not in own}}
            written |= {(field, name): where for name, _, where in included if name not in own}
    nodes = [node for node, _ in found.nodes]
    check_size(
        nodes, exempt={id(n["trace"]) for n in nodes if isinstance(n, dict) and "trace" in n}
    )
    patterns = Patterns(list(map(name_of, nodes)))
    for index, node in enumerate(nodes):
        if "*" in repr(node):
            with written["nodes", index].blamed():
                nodes[index] = patterns.data(node)
    flat |= {name: patterns.data(flat[name]) for name in ("kinds", "measures") if name in flat}
    return flat | {"nodes": nodes}, bindings


def _changed(
    model: Layout, fields: Fields, changes: Mapping[str, Any], bindings: Bindings, folder: Folder
) -> Fields:
    filled = {
        path: value if str(path).startswith("scenarios") else bindings.fill(value)
        for path, value in changes.items()
    }
    if "*" in repr(filled):
        patterns = Patterns([node.name for node in fields["nodes"]])
        for path, value in filled.items():
            key = str(path).rpartition(".")[2]
            filled[path] = patterns.data({key: value})[key]
    return read_changes(
        model, fields, changed_data(model, fields, filled), folder, is_expanded=True
    )


@contextmanager
def _placed(written: Mapping[Path, Written], files: Files) -> Iterator[None]:
    """Move the mistakes of the flat model to where they are written, with the lines of those in
    included files. Of those that one piece of a template makes, only the first few are kept."""
    try:
        yield
    except ModelError as error:
        by_file: defaultdict[str | None, list[Mistake]] = defaultdict(list)
        seen: Counter[object] = Counter()
        for mistake in (_moved(each, written) for each in error._mistakes):
            seen[mistake.file, mistake.path] += 1
            if (
                not mistake.within
                or seen[mistake.file, mistake.path] <= _ALIKE_SHOWN
                or "row" in mistake.within
            ):
                by_file[mistake.file].append(mistake)
        refuse(
            each
            for file, found in by_file.items()
            for each in (files.locate[file](found) if file in files.locate else found)
        )


def _moved(mistake: Mistake, written: Mapping[Path, Written]) -> Mistake:
    if mistake.within is None and mistake.file is None:
        for length in (2, 4):
            if where := written.get(mistake.path[:length]):
                return where.placed(mistake._replace(path=mistake.path[length:]))
    return mistake
