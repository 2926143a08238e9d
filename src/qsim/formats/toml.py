"""TOML. It has no null, so in a list an empty table stands for one: `steps = [[4, {}, 1]]`."""

import datetime
import re
import tomllib
from collections import deque
from typing import Any
from uuid import uuid4

import tomli_w

from qsim.formats.positions import Positions, Scanner
from qsim.model.errors import ModelError, shown

_ORDERED = ("variables", "set", "attrs")  # an entry may use those above it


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


def dumps(data: dict[str, Any]) -> str:
    inline: list[str] = []
    mark = uuid4().hex

    def convert(item: Any, in_order: bool = False) -> Any:
        if isinstance(item, list):
            return [convert(each) for each in item]
        if not isinstance(item, dict):
            return {} if item is None else item
        table = {key: convert(value, key in _ORDERED) for key, value in item.items()}
        if not in_order or all(not isinstance(each, dict | list) for each in table.values()):
            return table
        # tomli_w moves tables behind other entries, but not within a list of lists.
        for key, value in table.items():
            nested = tomli_w.dumps({"x": [[value]]}, indent=0)
            inline.append(nested.removeprefix("x = [\n[\n").removesuffix(",\n],\n]\n"))
            table[key] = f"{mark}-{len(inline) - 1}"
        return table

    def filled(text: str) -> str:
        return re.sub(f'"{mark}-(\\d+)"', lambda found: filled(inline[int(found[1])]), text)

    return filled(tomli_w.dumps(convert(data)))
