"""Model files, told apart by their suffix."""

import os
from importlib import import_module
from pathlib import Path
from typing import Any

from qsim.formats.files import whole_file
from qsim.formats.positions import with_lines, with_look_alikes
from qsim.formats.quoting import with_quoting_advice
from qsim.model import Model, ModelError
from qsim.model.errors import Mistake, did_you_mean, found_in, shown
from qsim.model.fields.loaded import Loaded
from qsim.model.fields.size import check_size
from qsim.model.garbage import uncollected
from qsim.model.limits import MAX_FILE_BYTES
from qsim.model.model import Origin
from qsim.model.templates.files import Locate
from qsim.model.text import decoded

_FORMATS = {".yaml": "YAML", ".yml": "YAML", ".json": "JSON", ".toml": "TOML", ".qnp": "QNP"}


def load(path: str | os.PathLike[str]) -> Model:
    """Read a model from a .yaml, .json, .toml or .qnp file. Traces are looked for beside it.

    Raises ModelError, with every mistake that the file has, also if it cannot be read.
    """
    file = os.fspath(path)
    return parse_model(_text_of(file), file)


def _text_of(file: str) -> str:
    name = _format_of(file)
    try:
        with open(file, "rb") as stream:
            content = stream.read(MAX_FILE_BYTES[name] + 1)
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot be read: {_reason(file, error)}", file=file) from None
    _check_length(content, name, file)
    try:
        return decoded(content)
    except UnicodeError:
        raise ModelError("this cannot be read as text; save it as UTF-8", file=file) from None


def parse_model(text: str, file: str) -> Model:
    """The model in `text`, as if it had been read from `file`."""
    name = _format_of(file)
    if name == "QNP":
        from qsim.formats.qnp import parse_qnp

        return parse_qnp(text, file)
    with found_in(file), uncollected():
        data, locate = _parse(text, name)
        try:
            return Model._from_data(data, Origin(file, Path(file).absolute().parent))
        except ModelError as error:
            elsewhere = [mistake for mistake in error._mistakes if mistake.file]
            error._mistakes = (
                locate([each for each in error._mistakes if not each.file]) + elsewhere
            )
            raise


def read_included(name: str, path: Path) -> tuple[Any, Locate]:
    """The data of an included file, and what gives mistakes their lines in it."""
    try:
        if (syntax := _format_of(name)) == "QNP":
            raise ModelError("a .qnp file cannot be included")
        if path.exists() and not path.is_file():
            raise ModelError("this is not a file")
        text = _text_of(os.fspath(path))
    except ModelError as error:
        raise ModelError(f"{shown(name)}: {error._mistakes[0].message}") from None
    try:
        data, locate = _parse(text, syntax)
        check_size(data)
    except ModelError as error:
        error._mistakes = [mistake._replace(file=name) for mistake in error._mistakes]
        raise
    return data, locate


def read_value(text: str) -> Any:
    """One value as YAML spells it."""
    return _syntax("YAML").parse_value(text)


def _parse(text: str, name: str) -> tuple[Any, Locate]:
    def advised(mistakes: list[Mistake]) -> list[Mistake]:
        return with_quoting_advice(mistakes, text) if name == "YAML" else mistakes

    try:
        data, positions = _syntax(name).parse(text)
    except ModelError as error:
        error._mistakes = advised([with_look_alikes(mistake, text) for mistake in error._mistakes])
        raise
    return data, lambda mistakes: advised(with_lines(mistakes, text, positions))


def save(model: Model, path: str | os.PathLike[str]) -> None:
    """Write a model so that `load` gives an equal one, with its parameters and formulas."""
    file = os.fspath(path)
    name = _format_of(file)
    if name == "QNP":
        raise ModelError("a model can be saved as .yaml, .json or .toml, but not .qnp", file=file)
    folder = Path(file).absolute().parent

    def is_at_hand(named: str) -> bool:
        """Whether a file's name still leads to it from the new folder."""
        here, there = folder / named, model._origin.folder / named
        return here.is_file() and there.is_file() and here.samefile(there)

    def write(loaded: Loaded) -> Any:
        return loaded.written if loaded.file and is_at_hand(loaded.file) else loaded.to_data()

    is_commented = name == "YAML" and model._commented is not None
    text = str(model) if is_commented else dumps(model._to_data(write, is_at_hand), name)
    content = text.encode()
    _check_length(content, name, file)
    with whole_file(file, "wb") as stream:
        stream.write(content)


def dumps(data: dict[str, Any], name: str) -> str:
    """The text of a model's data as YAML, JSON or TOML."""
    return str(_syntax(name).dumps(data))


def _check_length(content: bytes, name: str, file: str) -> None:
    if len(content) > MAX_FILE_BYTES[name]:
        advice = (
            "; keep long logs in trace files" if name == "JSON" else "; JSON suits large models"
        )
        problem = f"a {name} model may be at most {MAX_FILE_BYTES[name] // 2**20} MB"
        raise ModelError(problem + advice, file=file)


def _format_of(file: str) -> str:
    suffix = Path(file).suffix.lower()
    if suffix not in _FORMATS:
        raise ModelError(f"a model file's name must end in {', '.join(_FORMATS)}", file=file)
    return _FORMATS[suffix]


def _syntax(name: str) -> Any:
    """The module with a format's `parse` and `dumps`, imported on use for a quick start."""
    return import_module(f"qsim.formats.{name.lower()}")


def _reason(file: str, error: Exception) -> str:
    reason = getattr(error, "strerror", None) or str(error)
    if isinstance(error, FileNotFoundError) and (folder := Path(file).parent).is_dir():
        reason += did_you_mean(Path(file).name, (path.name for path in folder.glob("*.*")))
    return reason
