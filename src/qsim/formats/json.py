"""JSON."""

import json
from typing import Any

from qsim.formats.positions import Positions, Scanner, line_at
from qsim.model.errors import ModelError, Path, shown
from qsim.model.fields.size import TOO_DEEP, TOO_LARGE
from qsim.model.limits import MAX_ENTRIES


def parse(text: str) -> tuple[Any, Positions]:
    # Counted beforehand, because 3 bytes of "[]," become 60 bytes of memory.
    if sum(map(text.count, ",[{")) > MAX_ENTRIES:
        raise ModelError(TOO_LARGE)

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(entries := dict(pairs)) < len(pairs):
            raise _repeated_key(text)
        return entries

    try:
        return json.loads(text, object_pairs_hook=without_repeats), Scanner(text).json()
    except json.JSONDecodeError as error:
        problem = f"this is not valid JSON: {error.msg.removesuffix(' at')}"
        raise ModelError(problem, line=error.lineno, column=error.colno) from None
    except RecursionError:
        raise ModelError(TOO_DEEP) from None
    except ModelError:
        raise
    except ValueError:
        raise ModelError("a number has too many digits") from None


def _repeated_key(text: str) -> ModelError:
    seen: set[Path] = set()
    for path, offset in Scanner(text).json():
        if path in seen:
            return ModelError(f"{shown(path[-1])} is given twice", line=line_at(text, offset))
        seen.add(path)
    return ModelError("a key is given twice, in two spellings")


def dumps(data: dict[str, Any]) -> str:
    """A line for each field of the model, and for each node."""

    def line(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)

    def field(name: str, value: Any) -> str:
        if isinstance(value, list):
            return f"  {line(name)}: [\n    " + ",\n    ".join(map(line, value)) + "\n  ]"
        return f"  {line(name)}: {line(value)}"

    return "{\n" + ",\n".join(field(*entry) for entry in data.items()) + "\n}\n"
