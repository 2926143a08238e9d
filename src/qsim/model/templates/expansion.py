"""From the entries of `nodes` to flat nodes: loops are unrolled, and files are included.

The entries are gone through twice. The first pass only counts, and skips the turns that must
count alike, so that an expansion past a limit is refused before any of it is made.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from posixpath import dirname, join, normpath
from typing import Any, NamedTuple

from qsim.model.errors import Mistake, ModelError, Path, did_you_mean, refuse, shown
from qsim.model.fields.size import TOO_LARGE
from qsim.model.fields.validators import MISSING, NAME, Vocabulary, as_text, expected, fold
from qsim.model.limits import MAX_EMPTY_TURNS, MAX_ENTRIES, MAX_INCLUDE_DEPTH, MAX_NODES
from qsim.model.settings import TIME_UNIT
from qsim.model.templates.bindings import CLOSE, OPEN, Bindings, unmarked
from qsim.model.templates.files import Files
from qsim.model.templates.loops import (
    TOO_MANY,
    Turn,
    axes,
    is_table,
    rows_of,
    turns,
    values_of,
    words_used,
)
from qsim.model.templates.naming import Prefixer, with_folder
from qsim.model.templates.places import Places

STRUCTURE = ("for", "nodes", "include")
_GROUP = Vocabulary(("for", "nodes"))
_INCLUDE = Vocabulary(("for", "include", "name", "with"))
_INCLUDED = Vocabulary(("params", "variables", "nodes", "measures", "kinds", "time_unit"))
_NOT_INCLUDED = Vocabulary(
    ("format", "name", "description", "run", "scenarios", "generator", "clock", "$schema", "id")
)


class Written(NamedTuple):
    """Where a piece of the flat model is written."""

    path: Path = ()
    files: tuple[str, ...] = ()
    """The included files that lead to it, the innermost last."""
    turns: tuple[str, ...] = ()
    """The loops' values and the names of the inclusions that made it."""

    def at(self, *steps: str | int) -> "Written":
        return Written((*self.path, *steps), self.files, self.turns)

    @property
    def folder(self) -> str:
        return dirname(self.files[-1]) if self.files else ""

    def placed(self, mistake: Mistake) -> Mistake:
        """A mistake whose path starts at this piece, as one of its file."""
        if mistake.within is not None or mistake.file is not None:
            return mistake
        return mistake._replace(
            message=unmarked(mistake.message),
            path=(*self.path, *mistake.path),
            file=self.files[-1] if self.files else None,
            within=unmarked("; ".join(self.turns)),
        )

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except ModelError as error:
            refuse(map(self.placed, error._mistakes))


class Flat(NamedTuple):
    """What entries come to, each with where it is written."""

    nodes: list[tuple[Any, Written]]
    variables: list[tuple[str, Any, Written]]
    measures: list[tuple[str, Any, Written]]


class Expansion:
    def __init__(self, files: Files, top: Bindings, kinds: object) -> None:
        self._files, self._top, self._kinds = files, top, kinds
        self._included: dict[str, dict[str, Any]] = {}
        self._sizes: dict[object, _Size] = {}
        self._deciding: dict[str, list[str]] = {}  # the parameters that decide each file's size

    def of(self, entries: list[Any]) -> Flat:
        self._size(entries, self._top, Written())
        flat = Flat([], [], [])
        self._add(entries, self._top, Written(), flat)
        return flat

    def _add(self, entries: list[Any], bindings: Bindings, where: Written, flat: Flat) -> None:
        for index, entry in enumerate(entries):
            at = where.at("nodes", index)
            with at.blamed():
                loop, body = _parts(entry)
                for inner, label in self._turns(loop, body, bindings, at):
                    turn = Written(at.path, at.files, (*at.turns, label)) if label else at
                    try:
                        self._add_one(body, inner, turn, flat)
                    except ModelError as error:
                        refuse(map(turn.placed, error._mistakes))

    def _add_one(self, body: Any, bindings: Bindings, where: Written, flat: Flat) -> None:
        if isinstance(body, _Group):
            self._add(body.nodes, bindings, where, flat)
        elif isinstance(body, _Include):
            self._include(body, bindings, where, flat)
        else:
            node = bindings.fill(body)
            is_moved = where.folder and isinstance(node, Mapping)
            flat.nodes.append((with_folder(node, where.folder) if is_moved else node, where))

    def _turns(self, loop: Any, body: Any, bindings: Bindings, where: Written) -> Iterable[Turn]:
        if loop is None:
            return [(bindings, "")]
        if is_table(loop):
            return rows_of(loop, words_used(body), bindings, self._files, where.folder)
        return turns(axes(loop), bindings)

    def _include(self, body: "_Include", outer: Bindings, where: Written, flat: Flat) -> None:
        data, bindings, inside = self._open(body, outer, where)
        prefix, own = inside.turns[-1].removeprefix("as "), Flat([], [], [])
        for field, found in (("variables", own.variables), ("measures", own.measures)):
            with inside.at(field).blamed():
                if not isinstance(given := data.get(field) or {}, Mapping):
                    raise expected("entries of the form name: value", given)
                filled = bindings.fill(given)
                found += [(as_text(k), entry, inside.at(field, k)) for k, entry in filled.items()]
        self._add(data["nodes"], bindings, inside, own)
        names = [name_of(node) for node, _ in own.nodes]
        prefixer = Prefixer(
            prefix, {*names}, {name for name, *_ in (*own.variables, *own.measures)}
        )
        places = Places(prefix, {*names}, self._files)
        for (node, at), name in zip(own.nodes, names, strict=True):
            renamed = prefixer.data(places.node(node))
            if name:
                renamed[_name_key(node)] = f"{prefix}.{name}"
            flat.nodes.append((renamed, at))
        flat.variables.extend((f"{prefix}.{k}", prefixer.data(v), at) for k, v, at in own.variables)
        for name, measure, at in own.measures:
            flat.measures.append((f"{prefix}.{name}", prefixer.measure(measure), at))

    def _open(
        self, body: "_Include", outer: Bindings, where: Written
    ) -> tuple[dict[str, Any], Bindings, Written]:
        """An included file's fields, its parameters, and its place."""
        with _under("name"):
            prefix = unmarked(NAME.read(outer.fill(body.name)))
        with _under("include"):
            name = normpath(join(where.folder, unmarked(NAME.read(outer.fill(body.file)))))
            if name in where.files:
                circle = " > ".join((*where.files[where.files.index(name) :], name))
                raise ModelError(f"these files include each other in a circle: {circle}")
            if len(where.files) >= MAX_INCLUDE_DEPTH:
                raise ModelError(f"files may be included {MAX_INCLUDE_DEPTH} deep at most")
            content = self._files.model(name)
        inside = Written((), (*where.files, name), (*where.turns, f"as {prefix}"))
        if name not in self._included:
            with inside.blamed():
                self._included[name] = self._fields(content)
        data = self._included[name]
        params = data.get("params") or {}
        for key in body.given.keys() - params.keys():
            problem = (
                f"{name} has no parameter {shown(key)}{did_you_mean(str(key), map(str, params))}"
            )
            refuse([Mistake(problem, ("with", str(key)))])
        bindings = self._top.plus({})
        for key, default in params.items():
            if body.given.get(key) is not None:
                value = _passed_down(outer.worked_out(body.given[key], ("with", key)))
            else:
                with inside.blamed():
                    value = bindings.worked_out(default, ("params", key))
            bindings = bindings.plus({key: value})
        return data, bindings, inside

    def _fields(self, content: Any) -> dict[str, Any]:
        """The fields that are included. A file may have others, so that it can also run alone."""
        if not isinstance(content, Mapping):
            raise expected("a model: fields such as params and nodes", content)
        mistakes: list[Mistake] = []
        data = _INCLUDED.fields(
            {k: v for k, v in content.items() if not _NOT_INCLUDED.find(k)}, mistakes
        )
        if not isinstance(data.get("nodes"), list):
            mistakes.append(Mistake("expected a list of nodes", ("nodes",)))
        if not isinstance(data.get("params") or {}, Mapping):
            mistakes.append(Mistake("expected entries of the form name: value", ("params",)))
        if data.get("kinds") and not self._kinds:
            mistakes.append(Mistake("kinds are not included; list them in the model", ("kinds",)))
        if data.get("time_unit") and TIME_UNIT.read(data["time_unit"]) != self._top.time_unit:
            problem = "an included file's times are in the model's unit; give both the same"
            mistakes.append(Mistake(problem, ("time_unit",)))
        refuse(mistakes)
        return data

    def _size(self, entries: list[Any], bindings: Bindings, where: Written) -> "_Size":
        """What entries come to. Raises ModelError as soon as that is past a limit."""
        size = _Size()
        for index, entry in enumerate(entries):
            at = where.at("nodes", index)
            with at.blamed():
                loop, body = _parts(entry)
                if loop is None or is_table(loop):
                    for inner, label in self._turns(loop, body, bindings, at):
                        turn = at._replace(turns=(*at.turns, label)) if label else at
                        size = size.plus(self._size_of_one(body, inner, turn), 1)
                else:
                    size = size.plus(self._size_of_loop(axes(loop), body, bindings, at), 1)
        return size

    def _size_of_loop(
        self, listed: list[tuple[str, Any]], body: Any, bindings: Bindings, where: Written
    ) -> "_Size":
        if not listed:
            return self._size_of_one(body, bindings, where)
        (name, spec), *rest = listed
        values = values_of(spec, name, bindings)
        is_alike = name not in words_used((rest, _structure(body)))
        size = _Size()
        for value in values[:1] if is_alike else values:
            turn = where._replace(turns=(*where.turns, f"{name} = {shown(value)}"))
            with turn.blamed():
                one = self._size_of_loop(rest, body, bindings.plus({name: value}), turn)
            size = size.plus(one, len(values) if is_alike else 1)
        return size

    def _size_of_one(self, body: Any, bindings: Bindings, where: Written) -> "_Size":
        if isinstance(body, _Group):
            return self._size(body.nodes, bindings, where)
        if not isinstance(body, _Include):
            return _Size(1, _pieces(body))
        named = where.files, repr(body.file)
        if named in self._sizes:
            return self._sizes[named]
        with where.blamed():
            data, inner, inside = self._open(body, bindings, where)
        file = inside.files[-1]
        if file not in self._deciding:
            self._deciding[file] = sorted(words_used(_structure(_Group(data["nodes"]))))
        key = file, repr([inner.values.get(word) for word in self._deciding[file]])
        if key not in self._sizes:
            own = _Size(0, _pieces((data.get("variables"), data.get("measures"))))
            self._sizes[key] = own.plus(self._size(data["nodes"], inner, inside), 1)
        if not self._deciding[file] and "$" not in named[1]:
            self._sizes[named] = self._sizes[key]
        return self._sizes[key]


class _Size(NamedTuple):
    nodes: int = 0
    pieces: int = 0
    turns: int = 0
    """Those that make no node count too, since they take time."""

    def plus(self, other: "_Size", times: int) -> "_Size":
        size = _Size(
            self.nodes + times * other.nodes,
            self.pieces + times * other.pieces,
            self.turns + times * (other.turns + (not other.nodes)),
        )
        if size.nodes > MAX_NODES or size.pieces > MAX_ENTRIES:
            raise ModelError(TOO_MANY if size.nodes > MAX_NODES else TOO_LARGE)
        if size.turns > MAX_EMPTY_TURNS:
            raise ModelError(f"loops may have at most {MAX_EMPTY_TURNS:,} turns that make no nodes")
        return size


class _Group(NamedTuple):
    nodes: list[Any]


class _Include(NamedTuple):
    file: Any
    name: Any
    given: Mapping[Any, Any]


def _parts(entry: Any) -> tuple[Any, Any]:
    """An entry's `for`, and what is repeated: a group, an inclusion or the data of a node."""
    words = {fold(key): key for key in entry} if isinstance(entry, Mapping) else {}
    mistakes: list[Mistake] = []
    if "include" in words:
        fields = _INCLUDE.fields(entry, mistakes)
        if fields.get("name") is None:
            mistakes.append(Mistake(MISSING, ("name",)))
        if not isinstance(given := fields.get("with") or {}, Mapping):
            mistakes.append(Mistake("expected entries of the form parameter: value", ("with",)))
        refuse(mistakes)
        return fields.get("for"), _Include(fields["include"], fields["name"], given)
    if "nodes" in words and "type" not in words:
        fields = _GROUP.fields(entry, mistakes)
        if not isinstance(fields["nodes"], list):
            mistakes.append(Mistake("expected a list of nodes", ("nodes",)))
        refuse(mistakes)
        return fields.get("for"), _Group(fields["nodes"])
    if "for" in words:
        return entry[words["for"]], {key: entry[key] for key in entry if key != words["for"]}
    return None, entry


def _structure(body: Any) -> Any:
    """All in a body that can decide how many nodes it makes."""
    if isinstance(body, _Group):
        entries = (entry for entry in body.nodes if isinstance(entry, Mapping))
        return [
            _structure(_Group(v)) if fold(k) == "nodes" and isinstance(v, list) else v
            for e in entries
            for k, v in e.items()
            if fold(k) in (*STRUCTURE, "with")
        ]
    return (body.file, body.given) if isinstance(body, _Include) else None


def _pieces(data: object) -> int:
    if isinstance(data, Mapping | list | tuple):
        return len(data) + sum(map(_pieces, data.values() if isinstance(data, Mapping) else data))
    return 0


def _passed_down(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _passed_down(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return list(map(_passed_down, value))
    return OPEN + value + CLOSE if isinstance(value, str) else value


def _name_key(node: Mapping[Any, Any]) -> Any:
    return "name" if "name" in node else next((key for key in node if fold(key) == "name"), None)


def name_of(node: object) -> str:
    """The name in a node's data, or "" if it has none that can be read."""
    name = node.get(_name_key(node)) if isinstance(node, Mapping) else None
    try:
        return unmarked(as_text(name))
    except ModelError:
        return ""


@contextmanager
def _under(field: str) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        refuse(each if each.file else each.under(field) for each in error._mistakes)
