"""`sim`: what a model's Python functions can read and, in an action, change.

A number that is whole comes as an int, so that it can be an index or a count.
"""

from collections.abc import Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from qsim.expr import Shape, Type
from qsim.expr.state import JOB_FIELDS
from qsim.model.errors import did_you_mean, shown

if TYPE_CHECKING:
    from qsim.lowering.logic.callbacks import Session


class Sim:
    """The running replication, as the one argument of a function. Valid only during the call."""

    __slots__ = ("_session", "job", "params", "state", "variables")

    def __init__(self, session: "Session") -> None:
        self._session = session
        self.job: Any = _job_class(session)()
        """Its attributes, `kind`, `priority`, `born` and the rest, by name or in [ ]."""
        self.variables: Any = _variables_class(session)()
        self.params = SimpleNamespace(**{k: v + 0 for k, v in session.model.params.items()})
        self.state = SimpleNamespace()
        """The functions' own, and empty as each replication starts."""

    @property
    def now(self) -> float:
        return float(self._session.frame.now)

    @property
    def wip(self) -> int:
        return int(self._session.frame.read("wip"))

    @property
    def unit(self) -> int:
        return int(self._session.read("unit", "unit"))

    @property
    def previous(self) -> str:
        code = self._session.frame.read("previous")
        return "" if code != code else self._session.labels.text(code)

    @property
    def here(self) -> "NodeView":
        return self._node_at("here")

    @property
    def next(self) -> "NodeView":
        return self._node_at("next")

    @property
    def there(self) -> "NodeView":
        return self._node_at("there")

    def _node_at(self, word: str) -> "NodeView":
        return NodeView(self._session, int(self._session.read(word, f"{word!r}")))

    def node(self, name: str) -> "NodeView":
        return NodeView(self._session, self._session.position(name))

    @property
    def rng(self) -> np.random.Generator:
        """A stream of its own for this field and this replication's seed."""
        return self._session.generator()

    def make(self, source: str, count: float = 1) -> None:
        session = self._session
        position = session.position(source)
        if session.model.nodes[position].type != "source":
            raise ValueError(f"{shown(source)} is no source")
        if not 0 <= count < np.inf:
            raise ValueError(f"{count} is no count of jobs")
        session.acting().make(position, count)

    def stop(self) -> None:
        self._session.acting().stop()


class NodeView:
    """A node's `name`, and what expressions can read of it, such as `waiting`."""

    __slots__ = ("_position", "_session")

    def __init__(self, session: "Session", position: int) -> None:
        self._session, self._position = session, position

    @property
    def name(self) -> str:
        return self._session.model.nodes[self._position].name

    def __getattr__(self, field: str) -> float:
        node = self._session.model.nodes[self._position]
        if field not in node._states:
            hint = did_you_mean(field, node._states)
            raise AttributeError(f"the {node.type} {shown(node.name)} has no {shown(field)}{hint}")
        return _tidy(self._session.frame.state(self._position, field))

    def __repr__(self) -> str:
        return f"<node {self.name!r}>"


def _tidy(number: float) -> float:
    return int(number) if number.is_integer() else number


class _Named:
    """Names that are no identifiers are reached with [ ]."""

    __slots__ = ()

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    def __setitem__(self, name: str, value: object) -> None:
        setattr(self, name, value)


def _job_class(session: "Session") -> type:
    """Known attributes are properties, which are several times faster than __getattr__."""

    def read(name: str, slot: int | None) -> Any:
        found = np.nan if slot is None else session.frame.attribute(slot)
        if found == found:
            return session.decode(found)
        session.read("born", "job")
        if name == "kind":
            return session.labels.text(session.frame.read(name))
        if name == "priority" or name in JOB_FIELDS:
            return _tidy(session.read("job_number" if name == "number" else name, name))
        hint = did_you_mean(name, {*session.slots, "kind", "priority", *JOB_FIELDS} - {name})
        raise AttributeError(f"this job has no attribute {shown(name)}{hint}")

    def reader(name: str, slot: int | None) -> property:
        return property(lambda _: read(name, slot))

    class Job(_Named):
        __slots__ = ()

        def __getattr__(self, name: str) -> Any:
            return read(name, session.slots.get(session.labels.attribute(name)))

        def __setattr__(self, name: str, value: object) -> None:
            session.set_attribute(name, value)

    for name in (*session.slots, "kind", "priority", *JOB_FIELDS):
        if not name.startswith("__"):
            setattr(Job, name, reader(name, session.slots.get(name)))
    return Job


def _variables_class(session: "Session") -> type:
    declared = session.memory.variables

    def missing(name: str) -> AttributeError:
        return AttributeError(f"there is no variable {shown(name)}{did_you_mean(name, declared)}")

    def reader(name: str) -> property:
        shape, cell = declared[name].shape, session.memory.cell(name)
        if shape.items:
            return property(lambda _: _view(session, name, shape, 0))
        return property(lambda _: session.decode(session.frame.cell(cell)))

    class Variables(_Named):
        __slots__ = ()

        def __getattr__(self, name: str) -> Any:
            raise missing(name)

        def __setattr__(self, name: str, value: object) -> None:
            if name not in declared:
                raise missing(name)
            _store(session, name, declared[name].shape, 0, value)

    for name in declared:
        if not name.startswith("__"):
            setattr(Variables, name, reader(name))
    return Variables


def _view(session: "Session", name: str, shape: Shape, offset: int) -> Any:
    if not shape.items:
        return session.decode(session.frame.cell(session.memory.cell(name, offset)))
    return (_ListView if shape.keys is None else _TableView)(session, name, shape, offset)


def _store(session: "Session", name: str, shape: Shape, offset: int, value: object) -> None:
    if session.memory.variables[name].timetable:
        raise TypeError(f"{shown(name)} follows a timetable, and cannot be set")
    if shape.items:
        raise TypeError(f"{shown(name)} is a list or table here; set its entries one by one")
    code = session.encode(value, takes_labels=shape.type is not Type.NUMBER)
    session.acting().store(session.memory.index(name), offset, code)


class _View:
    def __init__(self, session: "Session", name: str, shape: Shape, offset: int) -> None:
        self._session, self._name, self._shape, self._offset = session, name, shape, offset

    def _position(self, key: Any) -> int:
        raise NotImplementedError

    def _item(self, key: Any) -> tuple["Session", str, Shape, int]:
        position, shape = self._position(key), self._shape
        offset = self._offset + shape.offsets[position]
        return self._session, self._name, shape.items[position], offset

    def __len__(self) -> int:
        return len(self._shape.items)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return [self[index] for index in range(len(self))[key]]
        return _view(*self._item(key))

    def __setitem__(self, key: Any, value: object) -> None:
        _store(*self._item(key), value)


class _ListView(_View, Sequence[Any]):
    def _position(self, key: int) -> int:
        if not -len(self) <= key < len(self):
            raise IndexError(f"{shown(self._name)} has positions 0 to {len(self) - 1}, not {key}")
        return range(len(self))[key]

    def __repr__(self) -> str:
        return repr(list(self))


class _TableView(_View, Mapping[str, Any]):
    def _position(self, key: object) -> int:
        return self._shape.positions[key if isinstance(key, str) else str(key)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._shape.positions)

    def __repr__(self) -> str:
        return repr(dict(self))
