"""The flags of one command, sorted into changes to the model, study options and output."""

import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from os import urandom
from os.path import realpath
from pathlib import Path
from typing import Any, get_args

from typer import BadParameter

from qsim import examples, report
from qsim.cli.flags import Format
from qsim.formats import load, whole_file
from qsim.model import Model
from qsim.report.tidy import Reportable
from qsim.study.notes import warn
from qsim.study.study import Study

EXAMPLE = "example:"
_RUN_BLOCK = ("until", "warmup", "seed", "max_jobs")


class Invocation:
    """One call of a command. `options` are the keywords for its Python function."""

    def __init__(self, flags: dict[str, Any]) -> None:
        given = {name: value for name, value in flags.items() if value not in (None, [], ())}
        self.output: Path | None = given.pop("output", None)
        self.save: Path | None = given.pop("save", None)
        self.log: Path | None = given.pop("log", None)
        self._written = [realpath(path) for path in (self.output, self.save, self.log) if path]
        if len(set(self._written)) < len(self._written):
            raise BadParameter("--output, --save and --log each need a file of their own")
        self.format: str = given.pop("format", None) or _format_of(self.output)
        if (self.format == "xlsx") != (_format_of(self.output) == "xlsx"):
            raise BadParameter("a workbook is --format xlsx, with an --output that ends in .xlsx")
        self._changes = dict(given.pop("set", ()))
        self._changes |= {f"run.{name}": given.pop(name) for name in _RUN_BLOCK if name in given}
        if "precision" in given:
            given["precision"] = dict(given["precision"])
        if "scheduler" in given:
            given["executor"] = given.pop("scheduler")
        self.options = given

    def model(self, source: str) -> Model:
        """The model in a file or an example, with the changes that the flags make."""
        self.keep_from_writing(source, "the model")
        is_example = source.startswith(EXAMPLE)
        model = examples.load(source.removeprefix(EXAMPLE)) if is_example else load(source)
        return model.with_values(self._changes) if self._changes else model

    def keep_from_writing(self, source: str, what: str) -> None:
        if realpath(source) in self._written:
            raise BadParameter(f"{source!r} is {what}, and would be written over")

    @property
    def model_syntax(self) -> str:
        """That in which a model is to be written."""
        suffix = self.output.suffix.lower() if self.output else ""
        return "JSON" if self.format == "json" else "TOML" if suffix == ".toml" else "YAML"

    def report(self, thing: Reportable) -> None:
        """Write each output whatever becomes of the others, and then raise what went wrong."""
        if self.format == "csv" and "series" in self.options:
            warn(["a CSV file holds the figures alone; the series are in --format json"])
        errors: list[Exception] = []

        def attempt(write: Callable[[], None], path: Path | None) -> bool:
            try:
                write()
            except Exception as error:
                if not getattr(error, "filename", None):
                    error.add_note(f"{path or 'standard output'} was not written")
                errors.append(error)
                return False
            return True

        if isinstance(thing, Study) and self.save:
            attempt(partial(_write_or_rescue, thing.save, self.save), self.save)
        if not attempt(partial(self._print, thing), self.output) and self.output:
            attempt(partial(report.show, thing), None)
        if isinstance(thing, Study) and (log := self.log):
            attempt(lambda: thing.log.save(log), log)
        if errors:
            raise errors[0] if len(errors) == 1 else ExceptionGroup("outputs failed", errors)

    def _print(self, thing: Reportable) -> None:
        if self.format == "table" and self.output is None:
            report.show(thing)
            sys.stdout.flush()
        elif self.format == "xlsx" and self.output:
            from qsim.report.workbook import as_workbook

            _write_or_rescue(partial(_write_bytes, as_workbook(thing)), self.output)
        else:
            self.write(report.render(thing, self.format))

    def write(self, text: str) -> None:
        """Write to --output or standard output, as UTF-8 whatever the locale."""
        if self.format == "xlsx":
            raise BadParameter("this is plain text, and cannot be written as a workbook")
        if self.output is None:
            sys.stdout.buffer.write(text.encode())
            sys.stdout.buffer.flush()
        else:
            _write_or_rescue(partial(_write_bytes, text.encode()), self.output)


def _write_bytes(data: bytes, path: Path) -> None:
    with whole_file(path, "wb") as file:
        file.write(data)


def _write_or_rescue(write: Callable[[Path], None], path: Path) -> None:
    """If `path` cannot be written, try the temporary folder, and say so in the error."""
    try:
        write(path)
    except OSError as error:
        with suppress(OSError):
            copy = Path(tempfile.gettempdir(), f"qsim-{urandom(4).hex()}-{path.name[-50:]}")
            write(copy)
            error.add_note(f"it was written to {copy} instead")
        raise


def _format_of(output: Path | None) -> str:
    suffix = output.suffix.lower().removeprefix(".") if output else ""
    return "html" if suffix == "htm" else suffix if suffix in get_args(Format) else "table"
