"""What a model holds beside its nodes.

kinds:    {name: {"priority": value | None, "attrs": {name: value},
                  "route": ({"at": node, "service": value | None}, ...) | None}}
"""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

import numpy as np

from qsim.expr.tokens import PARAMETER
from qsim.expr.units import UNITS
from qsim.model.errors import Mistake, ModelError, did_you_mean, shown
from qsim.model.fields.data import to_data
from qsim.model.fields.frozen import EMPTY, FrozenDict
from qsim.model.fields.numbers import COUNT, POSITIVE_COUNT, QUANTITY, SOME_JOBS, SPAN, TIME, number
from qsim.model.fields.part import Part, part, read_part
from qsim.model.fields.roles import ATTRS_FIELD, PRIORITY_FIELD, WORK_FIELD
from qsim.model.fields.validators import (
    NAME,
    TEXT,
    RecordField,
    Validator,
    as_text,
    expected,
    fold,
    is_list,
    listing,
    optional,
    or_name,
    record,
    table,
)
from qsim.model.limits import MAX_REPLICATIONS

_COMPLETED = record(
    completed=RecordField(POSITIVE_COUNT, "The number of jobs to count after the warm-up."),
    at=RecordField(NAME, "The server, delay or sink that counts them."),
)


def _read_until(data: object) -> Any:
    if isinstance(data, Mapping):
        return _COMPLETED.read(data)
    if fold(data) == "empty":
        return "empty"
    if isinstance(data, str) and data.isalpha():
        raise ModelError(f"expected a time, not {shown(data)}{did_you_mean(data, ['empty'])}")
    return SPAN.read(data)


_UNTIL = Validator(_read_until, {"anyOf": [SPAN, {"const": "empty"}, _COMPLETED]})


@part
class Run(Part):
    """How a model is run unless the caller says otherwise.

    Args:
        until: When a run ends: a time, `empty`, or {completed, at}. It includes the warm-up.
        warmup: The time at which all figures start afresh.
        replications: The number of independent runs.
        seed: The seed of the first replication; each later one adds 1.
        max_events: The most events in a run that has no fixed end.
        max_jobs: The most jobs in the model at once.
    """

    until: Annotated[float | Literal["empty"] | Mapping[str, Any] | None, _UNTIL] = None
    warmup: Annotated[float, TIME] = 0
    replications: Annotated[int, number(1, MAX_REPLICATIONS, whole=True)] = 1
    seed: Annotated[int, COUNT] = 1
    max_events: Annotated[int, POSITIVE_COUNT] = 10**9
    max_jobs: Annotated[int, SOME_JOBS] = 5_000_000

    def _mistakes(self) -> Iterator[Mistake]:
        if isinstance(self.until, int | float) and self.warmup >= self.until:
            problem = f"{self.warmup} leaves nothing to measure before until, at {self.until}"
            yield Mistake(problem, ("warmup",))


DEFAULT_RUN = read_part(Run, {})
RUN = Validator(
    lambda data: read_part(Run, to_data(data) if isinstance(data, Run) else data), {"allOf": [Run]}
)

TIME_UNIT = NAME.then(lambda word: UNITS.get(word.strip(". ").casefold(), word))


def _or_empty(entry: Validator) -> Validator:
    return entry.around(
        lambda data: entry.read({} if data is None else data), optional(entry).schema
    )


_STEP = record(
    at=RecordField(NAME, "The node."),
    service=RecordField(
        WORK_FIELD, "The service time at this step, in place of the server's.", None
    ),
)
_KIND = record(
    priority=RecordField(
        PRIORITY_FIELD, "The priority of these jobs, unless their source gives one.", None
    ),
    attrs=RecordField(ATTRS_FIELD, "Their attributes, unless their source gives them.", EMPTY),
    route=RecordField(listing(or_name(_STEP, "at")), "The steps that `to: next` follows.", None),
)
KINDS = table(_or_empty(_KIND))


def _parameter_name(name: str) -> str:
    if not re.fullmatch(PARAMETER, name):
        raise expected("a parameter's name of letters, digits and _, starting with a letter", name)
    return name


PARAMETER_NAME = NAME.then(_parameter_name)
_ITEM = Validator(lambda data: (TEXT if isinstance(data, str) else PARAMETER_VALUE).read(data), {})
_LIST = listing(_ITEM, may_be_empty=True)
PARAMETER_VALUE: Validator = Validator(
    lambda data: (_LIST if is_list(data) else QUANTITY).read(data), {"anyOf": [QUANTITY, _LIST]}
)
PARAMS = table(PARAMETER_VALUE, PARAMETER_NAME)


def _frozen(data: Any) -> Any:
    """Any data, kept as written until its scenario is used. An empty table is None, as in TOML."""
    data = to_data(data.item() if isinstance(data, np.generic) else data)
    if isinstance(data, Mapping):
        return FrozenDict({as_text(key): _frozen(entry) for key, entry in data.items()}) or None
    if is_list(data):
        return tuple(map(_frozen, data))
    if data is None or isinstance(data, bool):
        return data
    return (TEXT if isinstance(data, str) else QUANTITY).read(data)


SCENARIOS = table(_or_empty(table(Validator(_frozen, {}))))
