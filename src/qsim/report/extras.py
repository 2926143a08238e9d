"""Saying how to get the optional packages."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def frames_extra(purpose: str) -> Iterator[None]:
    """Around an import of pandas or pyarrow, which qsim does not install by itself."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{purpose} needs the extra 'frames' of qsim: pip install pandas pyarrow",
            name=error.name,
        ) from error
