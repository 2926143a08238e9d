"""What a field has read from a file: a trace, a fit or a profile."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any


class Loaded:
    """A model keeps it, so that it needs the file only once."""

    @property
    def written(self) -> Any:
        """The field as it was given, from which it can be read again."""
        raise NotImplementedError

    @property
    def file(self) -> str | None:
        """The file's name as the model writes it; None for a data frame."""
        raise NotImplementedError

    def to_data(self) -> Any:
        """All of it as JSON can hold it, so that a stored study needs no other file."""
        raise NotImplementedError

    def by_name(self) -> Any:
        """The data for a reader who has the file."""
        return self.to_data() if self.file is None else self.written


Write = Callable[[Loaded], Any]
"""What to put in the place of something loaded, as a model is turned into data."""


def as_it_is(loaded: Loaded) -> Loaded:
    return loaded


def in_full(loaded: Loaded) -> Any:
    return loaded.to_data()


def by_name(loaded: Loaded) -> Any:
    return loaded.by_name()


def as_written(loaded: Loaded) -> Any:
    return loaded.written


_MEMORY: ContextVar[dict[str, Any] | None] = ContextVar("loaded", default=None)


@contextmanager
def remembering(contents: dict[str, Any] | None = None) -> Iterator[dict[str, Any]]:
    """Within the block, what is loaded is kept by its `key_of`, and what is kept is not loaded
    again. A template passes its own `contents`, which it saves."""
    memory = next(each for each in (contents, _MEMORY.get(), {}) if each is not None)
    token = _MEMORY.set(memory)
    try:
        yield memory
    finally:
        _MEMORY.reset(token)


def key_of(written: str | Mapping[str, Any]) -> str:
    if isinstance(written, str):
        return written
    text = json.dumps(
        written, sort_keys=True, default=lambda each: id(getattr(each, "frame", each))
    )
    return hashlib.sha256(text.encode()).hexdigest()[:16]
