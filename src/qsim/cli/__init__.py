"""The command `qsim`: starts a command, and turns what goes wrong into a message and a status."""

import atexit
import gc
import sys
import warnings
from concurrent.futures import BrokenExecutor
from typing import NoReturn

from qsim.cli.commands import app
from qsim.lowering import UnknownMetric
from qsim.model import ModelError
from qsim.report.text import printable
from qsim.study.errors import StudyError, StudyWarning

_FAILED, _BAD_INPUT = 1, 2  # Typer itself gives 2 for a bad flag and 130 for Ctrl-C


def main() -> None:
    atexit.register(gc.freeze)  # the last sweep for garbage takes a quarter of a short run's time
    with warnings.catch_warnings():
        warnings.simplefilter("always", StudyWarning)
        warnings.showwarning = lambda message, *_, **__: _say("warning", message)
        try:
            app(prog_name="qsim")
        except (ModelError, StudyError, UnknownMetric) as error:
            _fail("\n".join([str(error), *getattr(error, "__notes__", ())]), _BAD_INPUT)
        except MemoryError:
            _fail("out of memory", _FAILED)
        except (OSError, ModuleNotFoundError, BrokenExecutor) as error:
            _fail(error, _FAILED)


def _fail(message: object, status: int) -> NoReturn:
    _say("error", message)
    sys.exit(status)


def _say(label: str, message: object) -> None:
    for line in str(message).split("\n"):
        print(f"{label}: {printable(line)}", file=sys.stderr)
