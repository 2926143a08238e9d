"""JSON."""

import json
from collections.abc import Sequence
from typing import Any

from qsim.model.errors import ModelError, Path


class Document:
    def __init__(self, text: str) -> None:
        try:
            self.data = json.loads(text)
        except json.JSONDecodeError as error:
            raise ModelError(error.msg, line=error.lineno, column=error.colno) from None

    def lines(self, paths: Sequence[Path]) -> list[int | None]:
        return [None for _ in paths]


def dumps(data: Any) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
