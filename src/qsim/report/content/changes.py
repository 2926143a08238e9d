"""What differs between two models, in words."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from qsim.model import Model, ModelError
from qsim.model.changes import changed_at
from qsim.model.fields.data import to_data
from qsim.model.fields.loaded import by_name
from qsim.report.content.wording import path_title
from qsim.report.text import as_typed, shortened

_MOST = 6
_LONGEST = 60
_NO_CHANGE_OF_SUBSTANCE = ("name", "description", "scenarios", "run", "format")


def changes(base: Model, other: Model) -> list[str]:
    """Such as "units of desk: 3 → 4"."""
    found = [
        f"{path_title(other, path.removeprefix('params.'))}: {words}"
        for path, words in _differences(_by_path(base), _by_path(other), "")
    ]
    return found[:_MOST] + [f"and {len(found) - _MOST:,} more"] * (len(found) > _MOST)


def _by_path(model: Model) -> dict[str, Any]:
    """The nodes are as they are written, so that a parameter's uses do not count as changes."""
    data = model._to_data(by_name)
    nodes = {n.get("name", f"nodes.{at}"): n for at, n in enumerate(data.pop("nodes"))}
    for path, value in dict(data.pop("changes", ())).items():  # which a template keeps apart
        name = max((name for name in nodes if path.startswith(f"{name}.")), key=len, default=None)
        with suppress(ModelError):
            if name is not None:
                nodes[name] = changed_at(
                    nodes[name], path[len(name) + 1 :], value, path, is_merged=False
                )
                nodes[name] = to_data(nodes[name], by_name)
                continue
        data[path] = value
    return {k: v for k, v in data.items() if k not in _NO_CHANGE_OF_SUBSTANCE} | nodes


def _differences(old: Any, new: Any, path: str) -> Iterator[tuple[str, str]]:
    if old == new:
        return
    is_table = isinstance(old, Mapping) and isinstance(new, Mapping)
    if is_table and (path.count(".") < 1 or old.keys() == new.keys()):
        for key in dict.fromkeys((*old, *new)):
            yield from _differences(old.get(key), new.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, ends in enumerate(zip(old, new, strict=True)):
            yield from _differences(*ends, f"{path}.{at}")
    elif "." not in path and None in (old, new):
        yield path, "added" if old is None else "removed"
    else:
        texts = (
            "default" if it is None else shortened(as_typed(it), _LONGEST) for it in (old, new)
        )
        yield path, " → ".join(texts)
