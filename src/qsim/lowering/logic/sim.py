"""`sim`: what a model's Python functions can read and, in an action, change.

A number that is whole comes as an int, so that it can be an index or a count.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from qsim.expr import Shape, Type
from qsim.expr.state import JOB_FIELDS
from qsim.model.errors import did_you_mean, shown
from qsim.model.limits import MAX_MAGNITUDE

if TYPE_CHECKING:
    from qsim.lowering.logic.callbacks import Session


class Sim:
    """The running replication, as the one argument of a function. Valid only during the call."""

    __slots__ = ("_session", "_views", "job", "params", "state", "variables")

    def __init__(self, session: "Session") -> None:
        self._session = session
        self._views: dict[str, NodeView] = {}
        self.job: Any = _job_class(session)()
        """Its attributes, `kind`, `priority`, `born` and the rest, by name or in [ ]."""
        self.variables: Any = _variables_class(session)()
        self.params = SimpleNamespace(
            **{k: v if isinstance(v, tuple) else v + 0 for k, v in session.model.params.items()}
        )
        self.state = SimpleNamespace()
        """The functions' own, and empty as each replication starts."""

    @property
    def now(self) -> float:
        now: float = self._session.frame.now
        return now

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
        return self.node(self._session.model.nodes[int(self._session.read(word, repr(word)))].name)

    def node(self, name: str) -> "NodeView":
        if name not in self._views:
            position = self._session.position(name)
            states = self._session.model.nodes[position]._states
            self._views[name] = _view_class(states)(self._session, position)
        return self._views[name]

    @property
    def rng(self) -> np.random.Generator:
        """A stream of its own for this field and this replication's seed."""
        session = self._session
        return session.generators.get(session.current.stream) or session.new_generator()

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

    __slots__ = ("_node", "_position", "_session", "name")

    def __init__(self, session: "Session", position: int) -> None:
        self._session, self._position = session, position
        self._node = session.model.nodes[position]
        self.name = self._node.name

    def __getattr__(self, field: str) -> float:
        hint = did_you_mean(field, self._node._states)
        raise AttributeError(
            f"the {self._node.type} {shown(self.name)} has no {shown(field)}{hint}"
        )

    def __repr__(self) -> str:
        return f"<node {self.name!r}>"


@cache
def _view_class(states: tuple[str, ...]) -> type[NodeView]:
    def reader(field: str) -> property:
        def read(view: NodeView) -> float:
            found: float = view._session.frame.state(view._position, field)
            return int(found) if found.is_integer() else found

        return property(read)

    return type("NodeView", (NodeView,), {"__slots__": (), **{s: reader(s) for s in states}})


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

    def built_in(name: str) -> Any:
        found = np.nan
        if name in ("kind", "priority", *JOB_FIELDS):
            found = session.frame.read("job_number" if name == "number" else name)
        if found == found:
            return session.labels.text(found) if name == "kind" else _tidy(found)
        session.read("born", "job")
        hint = did_you_mean(name, {*session.slots, "kind", "priority", *JOB_FIELDS} - {name})
        raise AttributeError(f"this job has no attribute {shown(name)}{hint}")

    def reader(name: str, slot: int | None) -> Callable[[object], Any]:
        def read(_: object) -> Any:
            found = session.frame.attribute(slot)
            return session.decode(found) if found == found else built_in(name)

        return read if slot is not None else lambda _: built_in(name)

    class Job(_Named):
        __slots__ = ()

        def __getattr__(self, name: str) -> Any:
            return reader(name, session.slots.get(session.labels.attribute(name)))(self)

        def __setattr__(self, name: str, value: object) -> None:
            session.set_attribute(name, value)

    for name in (*session.slots, "kind", "priority", *JOB_FIELDS):
        if not name.startswith("__"):
            read = reader(name, slot := session.slots.get(name))
            fast = None if slot is None else session.frame.attribute_accessor(slot, read)
            setattr(Job, name, fast or property(read))
    return Job


def _variables_class(session: "Session") -> type:
    declared = session.memory.variables

    def accessor(name: str) -> Any:
        shape = declared[name].shape

        def read(_: object) -> Any:
            return _view(session, name, shape, 0)

        def write(_: object, value: Any) -> None:
            _store(session, name, shape, 0, value)

        if shape.items:
            view = read(None)
            return property(lambda _: view, write)
        largest = 0 if declared[name].timetable else MAX_MAGNITUDE
        return session.frame.variable_accessor(session.memory.index(name), read, write, largest)

    class Variables(_Named):
        __slots__ = ()

        def __getattr__(self, name: str) -> Any:
            hint = did_you_mean(name, declared)
            raise AttributeError(f"there is no variable {shown(name)}{hint}")

    for name in declared:
        if not name.startswith("__"):
            setattr(Variables, name, accessor(name))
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
