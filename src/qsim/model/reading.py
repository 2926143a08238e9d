"""From data to the checked fields of a model."""

import math
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from qsim.model.changes import scenario_mistakes
from qsim.model.checks import ModelUnderCheck, network_mistakes, run_mistakes, settle_attributes
from qsim.model.checks.traces import doubts_behind, match_labels_as_typed
from qsim.model.errors import Mistake, ModelError, refuse, shown
from qsim.model.fields.data import depends_on_scope, is_pending, to_data
from qsim.model.fields.frozen import FrozenDict
from qsim.model.fields.loaded import remembering
from qsim.model.fields.numbers import QUANTITY, SCOPE, Scope
from qsim.model.fields.part import Layout, salvage
from qsim.model.fields.size import check_size
from qsim.model.fields.validators import (
    MISSING,
    TEXT,
    Validator,
    Vocabulary,
    expected,
    fold,
    is_list,
    read_each,
    table,
)
from qsim.model.limits import MAX_MISTAKES, MAX_NODES
from qsim.model.logic.resolving import resolve
from qsim.model.nodes import NODE_TYPES, Node
from qsim.model.settings import PARAMETER_NAME, PARAMETER_VALUE

FORMAT = 1
IGNORED = {"$schema": "Where an editor finds this schema.", "id": "Ignored; cc-des writes it."}
"""The fields that a file may have for the sake of other tools."""
SAVED = {
    "changes": "Changes by path that are made once the templates are expanded.",
    "files": "The content of the files that the model names, to be used in their place.",
}
"""The fields that saving adds to a model with templates."""
Fields = Mapping[str, Any]

NODES = Validator(
    tuple, {"type": "array", "items": {"anyOf": list(NODE_TYPES.values())}, "minItems": 1}
)
"""Only describes the list: `_read_nodes` reads it, and goes on past a broken node."""

_TYPES = Vocabulary(NODE_TYPES)
_PARAMETERS = table(Validator(lambda data: data, {}), PARAMETER_NAME)


def given_fields(model: Layout, data: object, mistakes: list[Mistake]) -> dict[str, Any]:
    """The fields of a file by their keywords, as yet unread."""
    if not isinstance(data, Mapping):
        raise expected("a model: fields such as nodes and run", data)
    given = Vocabulary(("format", *model.validators, *IGNORED, *SAVED)).fields(data, mistakes)
    given = {name: value for name, value in given.items() if name not in IGNORED}
    _check_format(given.pop("format", None))
    files = given.get("files")
    logs = (
        [each for each in files.values() if isinstance(each, dict) and "times" in each]
        if isinstance(files, dict)
        else []
    )
    check_size(given, exempt=_inline_traces(given.setdefault("nodes", None)) | set(map(id, logs)))
    return given


def read_given(
    model: Layout,
    given: Fields,
    folder: Path,
    mistakes: list[Mistake],
    *,
    is_expanded: bool = False,
) -> Fields:
    """The fields of a flat model. One that `is_expanded` from a template may have lists in its
    parameters."""
    if is_list(nodes := given["nodes"]):
        nodes = [to_data(n) if isinstance(n, Node) and depends_on_scope(n) else n for n in nodes]
    return _read(model, model.defaults, {**given, "nodes": nodes}, folder, mistakes, is_expanded)


def read_changes(
    model: Layout, base: Fields, data: Fields, folder: Path, *, is_expanded: bool = False
) -> Fields:
    """The fields of `base`, with those in `data` read anew. Node objects are taken as they are."""
    return _read(model, base, data, folder, [], is_expanded)


def _inline_traces(nodes: object) -> set[int]:
    """The ids of the traces that the data spells out. The limit on size passes over them, since
    a stored study must open however long its trace is."""
    listed = nodes if isinstance(nodes, list) else ()
    return {id(node["trace"]) for node in listed if isinstance(node, dict) and "trace" in node}


def _check_format(version: object) -> None:
    if version is not None and not (
        isinstance(version, str | int | float) and TEXT.read(version) == str(FORMAT)
    ):
        problem = f"this version of qsim reads format {FORMAT}, not {shown(version)}"
        raise ModelError(problem, field="format")


@remembering()
def _read(
    model: Layout,
    base: Fields,
    data: Fields,
    folder: Path,
    mistakes: list[Mistake],
    is_expanded: bool,
) -> Fields:
    fields = {**base, **{name: model.defaults[name] for name in data}}

    def read_fields(*names: str) -> None:
        given = (name for name in names if data.get(name) is not None)
        fields.update(
            read_each(((name, model.validators[name], data[name]) for name in given), mistakes)
        )

    read_fields("time_unit")
    params, broken = dict(fields["params"]), set[int]()
    token = SCOPE.set(Scope(params, fields["time_unit"], folder))
    try:
        if data.get("params") is not None:
            _read_params(data["params"], params, mistakes, is_expanded)
            fields["params"] = FrozenDict(params)
        read_fields(*(name for name in data if name not in ("time_unit", "params", "nodes")))
        if "nodes" in data:
            fields["nodes"] = _read_nodes(
                data["nodes"], folder, fields["time_unit"], broken, mistakes
            )
        if any(value != value for value in params.values()):
            broken.update(index for index, node in enumerate(fields["nodes"]) if is_pending(node))
        network = ModelUnderCheck(fields, broken, mistakes)
        is_changed = not {"nodes", "kinds", "measures", "variables"}.isdisjoint(data)
        if is_changed:
            match_labels_as_typed(network)
        unresolved = resolve(network) if is_changed else []
        checks = [mistakes, doubts_behind(network, unresolved), unresolved, run_mistakes(network)]
        if is_changed:
            checks += [() if unresolved else settle_attributes(network), network_mistakes(network)]
        if "scenarios" in data and network.is_whole:
            checks.append(scenario_mistakes(model, fields, is_expanded=is_expanded))
        refuse(map(network.with_node_name, chain.from_iterable(checks)))
    finally:
        SCOPE.reset(token)
    resolved = {name: vars(network)[name] for name in ("kinds", "measures", "variables")}
    return fields | resolved | {"nodes": tuple(network.nodes)}


def _read_params(
    data: object, params: dict[str, Any], mistakes: list[Mistake], has_lists: bool
) -> None:
    """Fill `params` in the order written, so that each may use those before it."""
    written = read_each([("params", _PARAMETERS, data)], mistakes).get("params", {})
    found: list[Mistake] = []
    for name in written:
        # A wrong parameter is nan, so that its uses add no mistakes of their own.
        validator = PARAMETER_VALUE if has_lists else QUANTITY
        params[name] = read_each([(name, validator, written[name])], found).get(name, math.nan)
        if len(found) >= MAX_MISTAKES:
            break
    mistakes += (mistake.under("params") for mistake in found)


def _read_nodes(
    data: Any, folder: Path, time_unit: str | None, broken: set[int], mistakes: list[Mistake]
) -> list[Node]:
    """Read each node and its files. One with a mistake is added to `broken`, and kept as far as
    it can be read, so that routes to it and from it are still checked."""
    if not is_list(data) or not 1 <= len(data) <= MAX_NODES:
        problem = f"expected a list of nodes, not {shown(data)}"
        if data is None or is_list(data):
            problem = f"a model must list from 1 to {MAX_NODES:,} nodes"
        refuse([*mistakes, Mistake(problem, ("nodes",))])
    nodes = []
    for index, entry in enumerate(data):
        found: list[Mistake] = []
        nodes.append(entry if isinstance(entry, Node) else _read_node(entry, found))
        try:
            nodes[-1] = nodes[-1]._with_files(folder, time_unit)
        except ModelError as error:
            found += error._mistakes
        if found:
            mistakes += (
                mistake._replace(node=nodes[-1].name).under("nodes", index) for mistake in found
            )
            broken.add(index)
            if len(mistakes) >= MAX_MISTAKES:
                refuse(mistakes)
    return nodes


def _read_node(data: object, mistakes: list[Mistake]) -> Node:
    try:
        cls, fields = _type_and_fields(data)
    except ModelError as error:
        mistakes += error._mistakes
        return salvage(Node, data if isinstance(data, Mapping) else {}, [])
    return salvage(cls, fields, mistakes)


def _type_and_fields(data: object) -> tuple[type[Node], dict[Any, Any]]:
    if not isinstance(data, Mapping):
        raise expected("a node, such as {type: sink, name: out}", data)
    fields = dict(data)
    key = "type" if "type" in data else next((key for key in data if fold(key) == "type"), None)
    if key is None:
        raise ModelError(f"{MISSING}{_TYPES.hint(None)}", field="type")
    word = fields.pop(key)
    if (found := _TYPES.find(word)) is None:
        raise ModelError(f"{shown(word)} is not a type of node{_TYPES.hint(word)}", field="type")
    return NODE_TYPES[found], fields
