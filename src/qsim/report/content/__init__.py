"""The wording of each kind of report."""

from collections.abc import Iterable, Iterator

from qsim.model import Model
from qsim.report.content import comparison, run, sweep, unsimulated
from qsim.report.content.method import warmup_advice
from qsim.report.document import Document, Table
from qsim.report.tidy import Reportable
from qsim.study.comparison import Comparison
from qsim.study.solution import Solution
from qsim.study.sweeps import Sweep
from qsim.study.warmup import WarmupAdvice
from qsim.theory import Loads


def describe(thing: Reportable | Model) -> Document:
    """What there is to say about a result or a model."""
    document = _document(thing)
    return document._replace(tables=list(_with_each_caveat_once(document.tables)))


def _with_each_caveat_once(tables: Iterable[Table]) -> Iterator[Table]:
    said: set[str] = set()
    for table in tables:
        yield table._replace(caveats=[text for text in table.caveats if text not in said])
        said.update(table.caveats)


def _document(thing: Reportable | Model) -> Document:
    match thing:
        case Comparison():
            return comparison.describe(thing)
        case Sweep():
            return sweep.describe(thing)
        case WarmupAdvice():
            return warmup_advice(thing)
        case Solution():
            return unsimulated.solution(thing)
        case Loads():
            return unsimulated.loads(thing)
        case Model():
            return unsimulated.model(thing)
    return run.describe(thing)
