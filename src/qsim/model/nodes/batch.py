"""Batch machines: servers whose units take several jobs at a time."""

from collections.abc import Iterator

from qsim.expr import Builtin
from qsim.model.errors import Mistake
from qsim.model.fields.numbers import SOME_JOBS, or_infinite
from qsim.model.fields.roles import PATIENCE_FIELD, ValueRole
from qsim.model.fields.trees import key_tree
from qsim.model.fields.validators import RecordField, record
from qsim.model.fields.values import LOOKUP_KEY
from qsim.model.nodes.base import Fields

BATCH_SIZE = "batch_size"
"""The attribute in which each job of a load is told its size."""
SOME_SIZE = Builtin("number")
"""Stands for a whole number that only the run knows."""


def _batch_mistakes(batch: Fields) -> Iterator[Mistake]:
    if batch["max"] < batch["min"]:
        yield Mistake(f"must be at least the min of {batch['min']}", ("max",))


BATCH = record(
    min=RecordField(SOME_JOBS, "The jobs that must wait before a load starts.", 1),
    max=RecordField(or_infinite(SOME_JOBS), "The most jobs in a load."),
    same=RecordField(
        LOOKUP_KEY.with_role(ValueRole(None, tree=key_tree)),
        "An attribute or expression in which the jobs of a load agree.",
        None,
    ),
    timeout=RecordField(PATIENCE_FIELD, "The wait after which a smaller load starts.", None),
).with_check(_batch_mistakes)
