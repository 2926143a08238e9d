"""The wording that several kinds of report share."""

from collections.abc import Iterable, Iterator

from qsim.model import Model
from qsim.report.document import Document, Table
from qsim.report.kinds import kind_of
from qsim.report.tidy import Reportable


def describe(thing: Reportable | Model) -> Document:
    """What there is to say about a result or a model."""
    if isinstance(thing, Model):
        from qsim.report.content.model import describe_model

        return describe_model(thing)
    document = kind_of(thing).describe(thing)
    return document._replace(tables=list(_with_each_caveat_once(document.tables)))


def _with_each_caveat_once(tables: Iterable[Table]) -> Iterator[Table]:
    said: set[str] = set()
    for table in tables:
        yield table._replace(caveats=[text for text in table.caveats if text not in said])
        said.update(table.caveats)
