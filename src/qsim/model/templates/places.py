"""A node's place is by default its name. So in an included file, a place that has the name of one
of the file's nodes takes the same prefix. Other places are shared with the including file."""

from collections.abc import Collection, Mapping
from typing import Any

from qsim.model.fields.validators import as_text, fold
from qsim.model.templates.files import Files


class Places:
    def __init__(self, prefix: str, nodes: Collection[str], files: Files) -> None:
        self._prefix, self._nodes, self._files = prefix, nodes, files

    def node(self, data: Any) -> Any:
        """What is not of the right shape stays as it is, to be refused when it is read."""
        return self._entries(data, self._field) if isinstance(data, Mapping) else data

    def _entries(self, data: Mapping[Any, Any], rename: Any) -> dict[Any, Any]:
        return {key: rename(fold(key), entry) for key, entry in data.items()}

    def _field(self, word: str, entry: Any) -> Any:
        match word, entry:
            case "place" | "home" | "pick" | "drop", _:
                return self._choice(entry)
            case "stations", _:
                return self._keys(entry)
            case "graph", Mapping():
                return self._entries(entry, self._graph_field)
            case "distances", _:
                table = self._files.distances(entry) if isinstance(entry, str) else entry
                if isinstance(table, Mapping):
                    return {self._name(start): self._keys(row) for start, row in table.items()}
        return entry

    def _graph_field(self, word: str, entry: Any) -> Any:
        match word, entry:
            case "nodes", list():
                return [*map(self._name, entry)]
            case "edges", list():
                return [
                    [*map(self._name, lane[:2]), *lane[2:]] if isinstance(lane, list) else lane
                    for lane in entry
                ]
        return self._keys(entry)

    def _choice(self, data: Any) -> Any:
        """A place, or a {by, map} table of them."""

        def field(word: str, entry: Any) -> Any:
            if word == "map" and isinstance(entry, Mapping):
                return {label: self._choice(place) for label, place in entry.items()}
            return self._choice(entry) if word == "default" else entry

        return self._entries(data, field) if isinstance(data, Mapping) else self._name(data)

    def _keys(self, data: Any) -> Any:
        is_table = isinstance(data, Mapping)
        return {self._name(place): entry for place, entry in data.items()} if is_table else data

    def _name(self, place: Any) -> Any:
        is_own = isinstance(place, str | int) and as_text(place) in self._nodes
        return f"{self._prefix}.{as_text(place)}" if is_own else place
