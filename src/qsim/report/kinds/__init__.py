"""How each kind of result is reported: a module for each, named by the result's `_kind`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

if TYPE_CHECKING:
    from qsim.report.document import Document
    from qsim.report.tidy import Reportable, Tidy


class Kind(Protocol):
    """The functions of such a module."""

    def describe(self, thing: Any) -> "Document":
        """What the terminal and the page say."""

    def as_data(self, thing: Any) -> dict[str, Any]:
        """The JSON, without `format` and `version`."""

    def as_rows(self, thing: Any) -> "Tidy":
        """The CSV file and the data frame."""


def kind_of(thing: "Reportable") -> Kind:
    return cast(Kind, import_module(f"{__name__}.{thing._kind}"))
