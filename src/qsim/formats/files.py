"""Writing a file whole or not at all."""

import os
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Literal

_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_temporary_files: set[Path] = set()


@contextmanager
def whole_file(path: str | os.PathLike[str], mode: Literal["w", "wb"] = "w") -> Iterator[IO[Any]]:
    """A file to write, which takes the place of `path` only if the block ends without an error.

    Text is UTF-8, with line ends as written. A pipe or a device is written to directly.
    """
    options: dict[str, Any] = {"encoding": "utf-8", "newline": ""} if mode == "w" else {}
    with _temporary_beside(path) as temporary:
        with open(temporary or path, mode, **options) as file:
            yield file
            if temporary and not file.closed:
                file.flush()
                os.fsync(file.fileno())
        if temporary:
            with suppress(FileNotFoundError):
                shutil.copymode(path, temporary)
            temporary.replace(os.path.realpath(path))


def probe(path: str | os.PathLike[str]) -> None:
    """Raise the OSError that writing `path` would meet at its start. Nothing is changed."""
    with _temporary_beside(path) as temporary:
        if temporary:
            temporary.write_bytes(b"\n")
            if os.path.lexists(path):
                with suppress(FileNotFoundError):  # a link to a file that is yet to be made
                    open(path, "r+b").close()  # read-only, or held open by another program
            else:  # Windows says that a name is too long, or not allowed, only on making the file
                open(path, "xb").close()
                os.remove(path)


@contextmanager
def tidy_on_termination() -> Iterator[None]:
    """Let SIGTERM remove the temporary files of all threads before it ends the process.

    Only the main thread can arrange that. A handler that the program has set is left alone.
    """
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in _ENDING_SIGNALS:
                if signal.getsignal(number) is signal.SIG_DFL:
                    restore.callback(signal.signal, number, signal.signal(number, _terminate))
        yield


def _terminate(number: int, _frame: object) -> None:
    for temporary in list(_temporary_files):
        with suppress(OSError):
            temporary.unlink()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


@contextmanager
def _temporary_beside(path: str | os.PathLike[str]) -> Iterator[Path | None]:
    """A name that is gone after the block, or None for a pipe or a device. Errors name `path`."""
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".{target.name[:50]}.{os.urandom(6).hex()}.tmp"
    with tidy_on_termination():
        _temporary_files.add(temporary)
        try:
            yield None if os.path.exists(path) and not os.path.isfile(path) else temporary
        except OSError as error:
            if error.filename in (None, str(temporary)):
                raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None
            raise
        finally:
            with suppress(OSError):
                temporary.unlink()
            _temporary_files.discard(temporary)
