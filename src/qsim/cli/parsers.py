"""From the text of a flag to the value that the Python interface takes."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from typer import BadParameter

from qsim.formats.files import probe
from qsim.study.errors import StudyError
from qsim.study.ranges import range_values

Value = TypeVar("Value")

_FOREIGN_SUFFIXES = re.compile(
    r"\.(xls[xmb]?|od[stp]|numbers|pdf|docx?|rtf|pptx?|png|svg|jpe?g|gif|xml|tsv|parquet|feather"
    r"|arrow|h5|hdf5|sqlite|db|pkl|pickle|npy|mat|rds|ipynb|gz|bz2|xz|7z|tar|zip|npz)"
)


def value(text: str) -> Any:
    """Anything that a YAML model could hold in that place."""
    from qsim.formats.yaml import parse_value

    try:
        return parse_value(text)
    except ValueError as error:
        raise BadParameter(f"cannot read {text!r}: {error}") from None


def time(text: str) -> Any:
    """A time. Empty text, as from an unset shell variable, is refused."""
    if (found := value(text)) is None:
        raise BadParameter(f"expected a time, not {text!r}")
    return found


def count(text: str) -> int:
    """A whole number, also as 1e6."""
    number = value(text)
    if type(number) is int or (isinstance(number, float) and number.is_integer()):
        return int(number)
    raise BadParameter(f"expected a whole number, not {text!r}")


def share(text: str) -> float:
    """0.02 or 2%."""
    number = text.strip().removesuffix("%")
    try:
        return float(number if number == text.strip() else f"{number.strip()}e-2")
    except ValueError:
        raise BadParameter(f"expected a share such as 0.05 or 5%, not {text!r}") from None


def items(text: str) -> list[Any]:
    """A list such as 1,2,5, with any range in it left as text."""
    return list(value(f"[{text}]"))


def values(text: str) -> list[Any]:
    """A list such as 1,2,5, whose items may be ranges with both ends: 2..6 or 0.5..2:0.25."""
    try:
        return [
            each
            for item in items(text)
            for each in (range_values(item) if isinstance(item, str) else None) or [item]
        ]
    except StudyError as error:
        raise BadParameter(str(error)) from None


def pairs(
    read: Callable[[str], Value],
) -> Callable[[Iterable[str] | None], list[tuple[str, Value]]]:
    """A callback for a repeated flag of the form NAME=TEXT."""

    def read_all(texts: Iterable[str] | None) -> list[tuple[str, Value]]:
        found: dict[str, Value] = {}
        for text in texts or ():
            name, _, rest = (part.strip() for part in text.partition("="))
            if not name or not rest:
                raise BadParameter(f"expected a name, = and a value, not {text!r}")
            if name in found:
                raise BadParameter(f"{name!r} is given twice")
            found[name] = read(rest)
        return list(found.items())

    return read_all


def report_file(path: Path | None) -> Path | None:
    return _writable(path, "use .xlsx, .csv, .json, .html or .txt", ".xlsx")


def text_file(path: Path | None) -> Path | None:
    return _writable(path, "it is plain text")


def page_file(path: Path | None) -> Path | None:
    if path is not None and path.suffix.lower() not in (".html", ".htm"):
        raise BadParameter(f"{path}: an animation is a web page, so its name must end in .html")
    return _writable(path, "")


def study_file(path: Path | None) -> Path | None:
    return _writable(path, "a stored study is a zip archive, best named .study", ".zip", ".npz")


def log_file(path: Path | None) -> Path | None:
    if path is not None:
        from qsim.report.log import check_log_path

        check_log_path(path)
    return _writable(path, "", ".parquet")


def _writable(path: Path | None, advice: str, *own_suffixes: str) -> Path | None:
    """Refuse now, not after an hour's run, a file that cannot be made or would be misnamed."""
    if path is None:
        return None
    suffix = path.suffix.lower()
    if suffix not in own_suffixes and _FOREIGN_SUFFIXES.fullmatch(suffix):
        raise BadParameter(f"{path}: this cannot be written as {suffix}; {advice}")
    try:
        if not path.parent.is_dir():
            raise BadParameter(f"{path}: there is no folder {str(path.parent)!r}")
        probe(path)
    except OSError as error:
        raise BadParameter(f"{path} cannot be written: {error.strerror}") from None
    return path
