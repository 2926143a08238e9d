"""Python functions in stored studies and checkpoints, which hold their names and never code."""

from types import CodeType
from typing import Any, NoReturn

from qsim.model import Model
from qsim.model.fields.expressions import Call
from qsim.study.errors import StudyError

_KEY = "$function"


class Absent:
    """Stands for a function in the model of a stored study."""

    def __init__(self, name: str) -> None:
        self.__qualname__ = name

    def __call__(self, _sim: object) -> NoReturn:
        raise StudyError(
            f"the model needs the Python function {self.__qualname__}, of which a stored study "
            "keeps only the name; build the model again to run it"
        )


def require_functions(model: Model) -> None:
    """Refuse to run the model of a stored study if it had functions."""
    for call in model._functions:
        if isinstance(call.function, Absent):
            call.function(None)


def as_json(value: Any) -> Any:
    """For what `json` cannot write: a function, or a number of NumPy's."""
    return {_KEY: value.name, "to": value.to} if isinstance(value, Call) else float(value)


def from_json(data: dict[str, Any]) -> Any:
    return Call(Absent(data[_KEY]), data["to"]) if data.keys() == {_KEY, "to"} else data


def fingerprint(call: Call) -> list[object]:
    """The names and constants in a function's code, and the numbers and texts that it refers to.

    They tell most edits of a function, and stay the same in another process.
    """
    function = getattr(call.function, "func", call.function)  # of a partial
    code = getattr(function, "__code__", None)
    if code is None:
        return [call.name]
    values = [
        *_words(code),
        *(function.__globals__.get(name) for name in code.co_names),
        *(cell.cell_contents for cell in function.__closure__ or ()),
        *(function.__defaults__ or ()),
        *getattr(call.function, "args", ()),
        *getattr(call.function, "keywords", {}).values(),
    ]
    return [call.name, *(each for each in values if isinstance(each, str | int | float))]


def _words(code: CodeType) -> list[object]:
    inner = (_words(each) if isinstance(each, CodeType) else [each] for each in code.co_consts)
    return [*code.co_names, *(word for words in inner for word in words)]
