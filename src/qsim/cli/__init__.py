"""The command `qsim`."""

import os
import signal
from contextlib import suppress

_INTERRUPTED = 130


def main() -> None:
    """Run the command line. During the imports Ctrl-C ends the process at once, since a library
    may turn a KeyboardInterrupt into an error of its own."""
    handler = signal.getsignal(signal.SIGINT)
    if handler is signal.default_int_handler:
        with suppress(ValueError):  # off the main thread
            signal.signal(signal.SIGINT, lambda *_: os._exit(_INTERRUPTED))
    try:
        try:
            from qsim.cli.status import run_command
        finally:
            with suppress(ValueError, TypeError):
                signal.signal(signal.SIGINT, handler)
        run_command()
    except KeyboardInterrupt:
        raise SystemExit(_INTERRUPTED) from None
