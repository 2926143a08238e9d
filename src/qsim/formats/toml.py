"""TOML. It has no null, so in a list an empty table stands for one: `steps = [[4, {}, 1]]`."""

import datetime
import re
import tomllib
from collections import deque
from typing import Any

import tomli_w

from qsim.formats.positions import Positions, Scanner
from qsim.model.errors import ModelError, shown


def parse(text: str) -> tuple[Any, Positions]:
    # tomllib recurses without a bound, and takes quadratic time over a long dotted key.
    deque(Scanner(text).toml(), maxlen=0)
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(str(error), text) from None
    except ValueError:
        raise ModelError("a number has too many digits") from None
    return _from_toml(data), Scanner(text).toml()


def _syntax_error(message: str, text: str) -> ModelError:
    place = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", message, re.DOTALL)
    if place is None:
        return ModelError(f"this is not valid TOML: {message}")
    line = int(place[2])
    written = text.split("\n", line)[line - 1].strip()
    problem = place[1].replace("Cannot overwrite a value", "a key is given twice")
    return ModelError(
        f"this is not valid TOML: {problem}: {shown(written)}", line=line, column=int(place[3])
    )


def _from_toml(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _from_toml(value) for key, value in data.items()}
    if isinstance(data, list):
        return [None if item == {} else _from_toml(item) for item in data]
    return data.isoformat() if isinstance(data, datetime.date | datetime.time) else data


def _to_toml(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _to_toml(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_to_toml(item) for item in data]
    return {} if data is None else data


def dumps(data: dict[str, Any]) -> str:
    return tomli_w.dumps(_to_toml(data))
