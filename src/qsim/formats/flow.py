"""Data as one line of YAML, as people write it."""

import json
import re
from collections.abc import Mapping

_PLAIN = re.compile(r"[^\W\d][\w.-]*(?: [\w.-]+)*|\d+(?:\.\d+)? [a-z]+")
_WORDS = ("true", "false", "null")


def as_flow(data: object) -> str:
    if isinstance(data, Mapping):
        return "{" + ", ".join(f"{as_flow(key)}: {as_flow(data[key])}" for key in data) + "}"
    if isinstance(data, list | tuple):
        return f"[{', '.join(map(as_flow, data))}]"
    if isinstance(data, str) and _PLAIN.fullmatch(data) and data.casefold() not in _WORDS:
        return data
    text = json.dumps(data, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in text)
