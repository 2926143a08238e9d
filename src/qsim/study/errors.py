"""What a study raises and warns with, apart from the errors of a model."""

from collections.abc import Iterator
from contextlib import contextmanager


class StudyError(ValueError):
    """A study cannot be done as it was asked for."""


class StudyWarning(UserWarning):
    """A study finished, but its figures need a caveat."""


@contextmanager
def errors_labelled(label: str | None) -> Iterator[None]:
    """Add to an error which of several scenarios or points it came from."""
    try:
        yield
    except Exception as error:
        if label is not None:
            error.add_note(f"this was for {label}")
        raise
