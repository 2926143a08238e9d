"""The wording of each kind of report."""

from qsim.model import Model
from qsim.report.content import comparison, run, sweep, unsimulated
from qsim.report.content.method import warmup_advice
from qsim.report.document import Document
from qsim.report.tidy import Reportable
from qsim.study.comparison import Comparison
from qsim.study.solution import Solution
from qsim.study.sweeps import Sweep
from qsim.study.warmup import WarmupAdvice
from qsim.theory import Loads


def describe(thing: Reportable | Model) -> Document:
    """What there is to say about a result or a model."""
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
