"""The bundled models."""

from pathlib import Path

from qsim.formats import parse_model
from qsim.model import Model, ModelError, did_you_mean
from qsim.model.errors import shown

__all__ = ["load", "names", "text"]

_FOLDER = Path(__file__).parent


def names() -> list[str]:
    """The names of the examples."""
    return sorted(file.stem for file in _FOLDER.glob("*.yaml"))


def text(name: str) -> str:
    """An example's YAML file, with its comments. An unknown name raises ModelError."""
    if name not in names():
        hint = did_you_mean(name, names()) or f"; the examples are {', '.join(names())}"
        raise ModelError(f"there is no example {shown(name)}{hint}")
    return (_FOLDER / f"{name}.yaml").read_text(encoding="utf-8")


def load(name: str) -> Model:
    """An example as a model."""
    return parse_model(text(name), f"{name}.yaml")


def _logs() -> list[str]:
    return sorted(file.stem for file in _FOLDER.glob("*.csv"))


def _log(name: str) -> Path:
    """The file of a bundled event log. An unknown name raises ModelError."""
    if name not in _logs():
        raise ModelError(f"there is no example log {shown(name)}; there is {', '.join(_logs())}")
    return _FOLDER / f"{name}.csv"
