"""What is wrong with a model, and where."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple, Self

from qsim.expr.messages import NO_COMMAS as NO_COMMAS
from qsim.expr.messages import did_you_mean as did_you_mean
from qsim.expr.messages import shown as shown
from qsim.model.limits import MAX_MISTAKES

Path = tuple[str | int, ...]
"""The keys and list positions that lead to a piece of a model's data."""


class Mistake(NamedTuple):
    message: str
    path: Path = ()
    node: str | None = None
    line: int | None = None
    column: int | None = None
    file: str | None = None
    """An included file that it is in, from the model's folder."""
    within: str | None = None
    """The values or rows for which a template made the node, once that has been looked up."""

    def under(self, *steps: str | int) -> Self:
        """The same mistake, seen from the data that holds its own at `steps`."""
        return self._replace(path=(*steps, *self.path))

    def describe(self, file: str | None) -> str:
        path, node = self.path, None if self.node is None else shown(self.node)
        while len(path) > 1 and path[0] == "nodes" and isinstance(index := path[1], int):
            path, node = path[2:], node or f"number {index + 1}"  # groups nest
        if self.file is not None:
            file = os.path.join(os.path.dirname(file or ""), self.file)
        within = self.within and f"({''.join(filter(str.isprintable, self.within[:300]))})"
        field = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
        places = (
            (file, self.line and f"line {self.line}", self.column and f"column {self.column}"),
            (node and f"node {node}", field and f"field {shown(field.removeprefix('.'))}"),
        )
        in_file, in_model = (", ".join(str(word) for word in place if word) for place in places)
        return ": ".join(
            filter(None, (in_file, f"{in_model} {within or ''}".strip(), self.message))
        )


class ModelError(ValueError):
    """A model that cannot be read or run. The message has a line for each mistake."""

    def __init__(
        self,
        message: str,
        *,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        node: str | None = None,
        field: str | None = None,
    ) -> None:
        super().__init__(message)
        self._file = file
        self._mistakes = [Mistake(message, () if field is None else (field,), node, line, column)]

    def __str__(self) -> str:
        lines = [mistake.describe(self._file) for mistake in self._mistakes]
        if len(lines) >= MAX_MISTAKES:
            lines.append(f"Stopped after {MAX_MISTAKES} faults.")
        return "\n".join(lines)


def refuse(mistakes: Iterable[Mistake]) -> None:
    """Raise one error for all the mistakes, if there are any."""
    if found := list(islice(mistakes, MAX_MISTAKES)):
        error = ModelError(found[0].message)
        error._mistakes = found
        raise error


@contextmanager
def found_in(file: str | None) -> Iterator[None]:
    """Name the file in a ModelError from the block, whose inner calls would tell a user nothing."""
    try:
        yield
    except ModelError as error:
        error._file = file
        raise error.with_traceback(None) from None
