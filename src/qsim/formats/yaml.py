"""YAML 1.2, read as mappings, lists and scalars only.

The data is built from ruamel.yaml's events and not by its loaders. So no tag makes an object,
limits hold before memory is spent, and `no`, `8:30`, `007` and `2026-01-01` stay as typed.
"""

import io
import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError
from ruamel.yaml.representer import SafeRepresenter

from qsim.formats.positions import Positions, line_at
from qsim.model.errors import ModelError, Path, shown
from qsim.model.fields.size import TOO_DEEP
from qsim.model.limits import MAX_ALIASED_ENTRIES, MAX_NESTING

_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys((".inf", ".Inf", ".INF"), float("inf")),
}
_NUMBER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,99}|(?=\.[0-9]))(\.[0-9]*)?([eE][-+]?[0-9]+)?")
_CURLY_QUOTED = re.compile("[\u201c\u201e\u2018]([^\u201c\u201d\u201e\u2018]*)[\u201d\u201c\u2019]")
"""What a word processor makes of quotes."""
_STANDARD = "tag:yaml.org,2002:"
_TAGS = {
    None,
    "!",
    *(_STANDARD + name for name in ("str", "int", "float", "bool", "null", "seq", "map")),
}


def parse(text: str) -> tuple[Any, Positions]:
    # YAML forbids a tab only as indentation, but ruamel.yaml also after a value or a colon.
    spaced = re.sub(r"(?m)(^[ \t]*[^\s#])|\t", lambda match: match[1] or " ", text)
    builder = _Builder(YAML(typ="safe", pure=True).parse(spaced))
    try:
        return builder.document(), builder.positions
    except MarkedYAMLError as error:
        raise _syntax_error(error) from None
    except ReaderError as error:
        problem = f"YAML does not allow the character {chr(error.character)!r}"
        raise ModelError(problem, line=line_at(text, error.position)) from None
    except ModelError:
        raise
    except (ValueError, OverflowError, AssertionError) as error:  # bad escapes and %YAML versions
        raise ModelError(f"this is not valid YAML: {error}") from None


def parse_value(text: str) -> Any:
    """One value as a model file would spell it, such as `4` or `{exp: 2}`."""
    return parse(text)[0]


def _syntax_error(error: MarkedYAMLError) -> ModelError:
    problem = f"this is not valid YAML: {error.problem}"
    if "'\\t'" in problem:
        problem += "; use spaces, not tabs"
    elif error.context and error.context_mark:
        problem += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    return ModelError(
        problem, line=error.problem_mark.line + 1, column=error.problem_mark.column + 1
    )


def _mistake(message: str, event: Any) -> ModelError:
    return ModelError(message, line=event.start_mark.line + 1)


def _scalar(event: Any) -> Any:
    text = event.value
    if event.tag in ("!", _STANDARD + "str") or (event.style and event.tag is None):
        return text
    if curly := _CURLY_QUOTED.fullmatch(text):
        return curly[1]
    if number := _NUMBER.fullmatch(text):
        return float(text) if number.lastindex else int(text)
    return _WORDS.get(text, text)


class _Builder:
    def __init__(self, stream: Iterator[Any]) -> None:
        self.events = stream
        self.positions: list[tuple[Path, int]] = []
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.written = self.aliased = 0

    def document(self) -> Any:
        data = None
        for event in self.events:
            if isinstance(event, events.NodeEvent):
                content = self.node(event, ())
                if data is not None and content is not None:
                    raise _mistake(
                        "a file holds one model, but a second document starts here", event
                    )
                data = data if content is None else content
        return data

    def node(self, event: Any, path: Path) -> Any:
        if len(path) > MAX_NESTING:
            raise _mistake(TOO_DEEP, event)
        if isinstance(event, events.AliasEvent):
            return self.alias(event)
        if event.tag not in _TAGS:
            raise _mistake(
                f"a model is plain data, so it cannot use the tag {shown(event.tag)}", event
            )
        before = self.written + self.aliased
        self.written += 1
        if isinstance(event, events.MappingStartEvent):
            data: Any = self.mapping(path)
        elif isinstance(event, events.SequenceStartEvent):
            data = [self.entry(item, item, (*path, i)) for i, item in enumerate(self.items())]
        else:
            data = _scalar(event)
            self.written += len(event.value) // 100  # so that aliases cannot multiply a long text
        if event.anchor is not None:
            self.anchors[event.anchor] = data, self.written + self.aliased - before
        return data

    def entry(self, start: Any, event: Any, path: Path) -> Any:
        self.positions.append((path, start.start_mark.index))
        return self.node(event, path)

    def items(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), events.CollectionEndEvent):
            yield event

    def mapping(self, path: Path) -> dict[Any, Any]:
        own: dict[Any, Any] = {}
        merged: dict[Any, Any] = {}
        for event in self.items():
            key = self.node(event, (*path, ""))
            if isinstance(key, dict | list):
                raise _mistake("a key must be a word or a number", event)
            key = str(key).lower() if isinstance(key, bool) else key  # or true would be the key 1
            if key in own:
                raise _mistake(f"{shown(key)} is given twice", event)
            value = self.entry(event, next(self.events), (*path, str(key)))
            if key != "<<" or getattr(event, "style", None):
                own[key] = value
                continue
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise _mistake("<< merges mappings, such as *defaults", event)
                merged.update({name: source[name] for name in source if name not in merged})
        return merged | own

    def alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            raise _mistake(f"no anchor {shown(event.anchor)} ends before this alias", event)
        data, size = self.anchors[event.anchor]
        self.aliased += size
        if self.aliased > MAX_ALIASED_ENTRIES:
            raise _mistake(f"aliases may repeat at most {MAX_ALIASED_ENTRIES:,} entries", event)
        return data


class _Representer(SafeRepresenter):
    def text(self, text: str) -> Any:
        style = "'" if _CURLY_QUOTED.fullmatch(text) else None
        return self.represent_scalar(_STANDARD + "str", text, style)


_Representer.add_representer(str, _Representer.text)


def dumps(data: dict[str, Any]) -> str:
    writer, text = YAML(typ="safe", pure=True), io.StringIO()
    writer.Representer = _Representer
    writer.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    writer.width = 2**31  # folding can change the spaces in a long name
    writer.dump(data, text)
    return text.getvalue()
