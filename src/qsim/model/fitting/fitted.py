"""What the fields that are fitted to a file have in common."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Self, TypeVar

import numpy as np

from qsim.model.errors import ModelError, Path
from qsim.model.fields.data import to_data
from qsim.model.fields.loaded import Loaded, key_of, remembering
from qsim.model.fields.part import Part
from qsim.model.fields.size import SCALARS
from qsim.model.fields.validators import RecordField, Validator
from qsim.model.table.options import Frame

FOUND = RecordField(
    Validator(lambda data: data, {"type": "object"}),
    "What was found in the file, which saving adds to be used in its place.",
    None,
)

Finding = TypeVar("Finding")


class Fitted(Loaded):
    """Until a model takes it in, nothing has been found."""

    options: Mapping[str, Any]
    """As they are written, without `found`."""
    time_unit: str | None
    notes: Sequence[str] = ()
    is_estimate = True
    """Whether other data of the same kind would have given another."""

    @property
    def written(self) -> Any:
        return self._wrapped(dict(self.options))

    @property
    def file(self) -> str | None:
        name = str(self.options["file"])
        return None if name == str(Frame(None)) else name

    def to_data(self) -> Any:
        return self._wrapped({**self.options, "file": str(self.options["file"]), **self._found()})

    def _wrapped(self, options: dict[str, Any]) -> dict[str, Any]:
        return {"fit": options} if self.is_estimate else options

    def _found(self) -> dict[str, Any]:
        """The entry `found`, if there is one yet."""
        raise NotImplementedError

    def resampled(self, generator: np.random.Generator, count: int) -> Iterator[Self]:
        """The fits to so many bootstrap samples of its data."""
        raise NotImplementedError

    @property
    def traits(self) -> tuple[float, float]:
        """Two numbers that sum it up, by which its effect is told from that of other fits."""
        raise NotImplementedError


def options_of(record: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in to_data(record).items() if name != "found"}


def found_once(
    fitted: Callable[[Any], Fitted], options: Mapping[str, Any], stored: Any, context: object
) -> Fitted:
    """What `fitted` makes of what is `stored`, or of None to read the file. A model reads each
    file once for the same options and `context`."""
    with remembering() as memory:
        key = key_of({**options, "context": context})
        known = memory.get(key) if stored is None else None
        if isinstance(known, Fitted):
            return known
        if isinstance(known, Mapping):  # from the `files` of a saved template
            stored = known.get("fit", known).get("found")
        try:
            memory[key] = result = fitted(stored)
        except ValueError as error:
            raise ModelError(str(error)) from None
        except (TypeError, LookupError, AttributeError, ArithmeticError):
            if stored is None:
                raise
            raise ModelError("this is not what qsim saved; remove it", field="found") from None
    return result


def fits_in(value: object, path: Path = ()) -> Iterator[tuple[Path, Fitted]]:
    """Each fit in a model's fields, with the path to it."""
    if isinstance(value, Fitted):
        yield path, value
    elif isinstance(value, Part | dict | tuple):
        held = vars(value) if isinstance(value, Part) else value
        for step, entry in enumerate(held) if isinstance(held, tuple) else held.items():
            if type(entry) not in SCALARS:
                yield from fits_in(entry, (*path, step))


def fits_of(fields: Mapping[str, Any]) -> list[tuple[Path, Fitted]]:
    """Those of a whole model."""
    return [*fits_in({name: fields[name] for name in ("nodes", "kinds", "variables", "measures")})]


def place_of(fields: Mapping[str, Any], path: Path) -> str:
    """Such as `desk.service`."""
    steps = (fields["nodes"][path[1]].name, *path[2:]) if path[0] == "nodes" else path
    return ".".join(map(str, steps))
