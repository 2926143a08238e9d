"""Starts a command, and turns what goes wrong into a message and an exit status."""

import atexit
import gc
import sys
import warnings
from concurrent.futures import BrokenExecutor

from qsim.cli.commands import app
from qsim.lowering import UnknownMetric
from qsim.model import ModelError
from qsim.report.text import printable
from qsim.study.errors import StudyError, StudyWarning

_BAD_INPUT = (ModelError, StudyError, UnknownMetric)  # status 2, as Typer gives for a bad flag
_OTHER_ERRORS = (MemoryError, OSError, ModuleNotFoundError, BrokenExecutor)  # status 1


def run_command() -> None:
    atexit.register(gc.freeze)  # the last garbage collection takes a quarter of a short run's time
    with warnings.catch_warnings():
        warnings.simplefilter("always", StudyWarning)
        warnings.showwarning = lambda message, *_, **__: _say("warning", str(message))
        try:
            app(prog_name="qsim", windows_expand_args=False)
        except* (*_BAD_INPUT, *_OTHER_ERRORS) as group:
            errors = group.exceptions
        else:
            return
    for error in errors:
        _say("error", "\n".join([_in_words(error), *getattr(error, "__notes__", ())]))
    sys.exit(2 if isinstance(errors[0], _BAD_INPUT) else 1)


def _in_words(error: BaseException) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    return "out of memory" if isinstance(error, MemoryError) else str(error)


def _say(label: str, message: str) -> None:
    for line in message.split("\n"):
        print(f"{label}: {printable(line)}", file=sys.stderr)
